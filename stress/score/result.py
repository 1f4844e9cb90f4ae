"""What scoring returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from stress.align.alignment import Alignment
from stress.lexicon.targets import Target
from stress.sound.recording import Recording

RESULT_FORMAT = 1
Verdict = Literal["unscorable", "monosyllable", "correct", "equal", "misplaced"]


@dataclass(frozen=True)
class SyllableResult:
    """Times are seconds in the file. `p_strong` is P(primary) + P(secondary)."""

    index: int
    start: float
    end: float
    vowel_start: float
    vowel_end: float
    p_strong: float
    p_primary: float
    phones: str = ""


@dataclass(frozen=True)
class WordResult:
    """`guessed` says that the pronunciation came from spelling rules and no dictionary."""

    index: int
    word: str
    verdict: Verdict
    expected: str = ""
    heard: str = ""
    p_error: float | None = None
    reason: str = ""
    confidence: float | None = None
    guessed: bool = False
    syllables: tuple[SyllableResult, ...] = ()


@dataclass(frozen=True)
class Result:
    """One trial. `recording` and `alignment` are what the verdicts rest on, if there was audio."""

    words: tuple[WordResult, ...]
    recording: Recording | None = field(default=None, repr=False, compare=False)
    alignment: Alignment = field(default_factory=list, repr=False, compare=False)
    targets: Sequence[Target] = field(default=(), repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        return {"format": RESULT_FORMAT, "words": [asdict(word) for word in self.words]}

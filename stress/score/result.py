"""What scoring returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from stress.align.alignment import Alignment
from stress.lexicon.patterns import Verdict
from stress.lexicon.targets import Target
from stress.sound.recording import Recording

RESULT_FORMAT = 2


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
    """One word's verdict, with the target and the pattern heard in the letters `S s W -`.

    `reason` says why a word is `unscorable`, which syllable was dropped, or that a homograph passes
    either way. `guessed` says that the phones came from spelling rules and no dictionary.
    `close_call` says that `p_error` leans against the verdict, so the word is worth a listen.
    """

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
    close_call: bool = False


@dataclass(frozen=True)
class Result:
    """One trial. `recording` and `alignment` are what the verdicts rest on, if there was audio."""

    words: tuple[WordResult, ...]
    recording: Recording | None = field(default=None, repr=False, compare=False)
    alignment: Alignment = field(default_factory=list, repr=False, compare=False)
    targets: Sequence[Target] = field(default=(), repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """Return the words as plain data for JSON, with the number of the format."""
        words = [
            vars(word) | {"syllables": tuple(dict(vars(syllable)) for syllable in word.syllables)}
            for word in self.words
        ]
        return {"format": RESULT_FORMAT, "words": words}

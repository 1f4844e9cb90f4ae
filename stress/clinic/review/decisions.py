"""The decisions of a review, and the file that keeps them. docs/review.md gives its format."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import msgspec

from stress.clinic.ear import Ear
from stress.errors import LexstressError
from stress.files import flush_to_disk, refuse_newer_format, replacing
from stress.sheet.ratings import Judgement

DECISIONS = "review.json"
DECISIONS_FORMAT = 1
BEATS = (*get_args(Judgement), "unscorable")
Span = tuple[float | None, float | None]  # seconds in the recording; None is that end of it


@dataclass(frozen=True)
class Stimulus:
    """What the child was asked to say, by the sheet's columns. Its fields are a stored format."""

    text: str
    pattern: str = ""
    phones: str = ""
    set: str = ""


@dataclass(frozen=True)
class TrialKey:
    """What a trial is known by, whichever row it has and wherever its recording lies.

    `repeat` counts the earlier rows that are the same in all else.
    """

    fingerprint: str
    audio: str
    speaker: str
    date: str
    word: Stimulus
    span: Span
    repeat: int = 0

    @property
    def id(self) -> str:
        return _digest(self)


@dataclass(frozen=True)
class Decision:
    """All that was decided about one trial. `word` and `span` replace the sheet's.

    `ears` are by word index. `added` is the id of a trial that the review itself added.
    """

    trial: TrialKey
    added: str = ""
    discarded: bool = False
    word: Stimulus | None = None
    span: Span | None = None
    ears: dict[int, Ear] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return self == Decision(self.trial)


def read_decisions(folder: Path) -> list[Decision]:
    """Return a results folder's decisions. A damaged file is refused, and so never replaced."""
    path = folder / DECISIONS
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(path, stored["format"], DECISIONS_FORMAT)
        decisions = msgspec.convert(stored["decisions"], list[Decision], str_keys=True)
        if any(ear.beats not in (None, *BEATS) for d in decisions for ear in d.ears.values()):
            raise ValueError("unknown judgement")
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        raise LexstressError(
            f"{path}: not a file of review decisions, or damaged; restore it, or move it away"
        ) from error
    return decisions


def write_decisions(folder: Path, decisions: Sequence[Decision]) -> None:
    """Replace the file in one step, and return only when the disk has it."""
    lines = ",\n".join(map(json.dumps, msgspec.to_builtins(decisions)))
    with replacing(folder / DECISIONS) as partial, partial.open("w", encoding="ascii") as file:
        file.write(f'{{"format": {DECISIONS_FORMAT}, "decisions": [\n{lines}\n]}}\n')
        flush_to_disk(file)


def decisions_digest(decisions: Sequence[Decision]) -> str:
    """Return a short text that is the same for the same decisions in any order."""
    return _digest(sorted(map(_digest, decisions)))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(msgspec.to_builtins(value)).encode()).hexdigest()[:16]

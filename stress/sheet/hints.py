"""What the user says about a sheet or a folder, where it cannot be worked out."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from stress.errors import LexstressError
from stress.sheet.values import keyword

# Each role that a column can have, and what it is called in messages.
ROLES = {
    "audio": "recording",
    "text": "word",
    "pattern": "target",
    "phones": "pronunciation",
    "start": "start",
    "end": "end",
    "duration": "duration",
    "speaker": "child",
    "age": "age",
    "date": "date",
    "phase": "phase",
    "set": "set",
    "textgrid": "TextGrid",
    "tier": "tier",
    "picture": "picture",
    "rater": "rating of stress",
    "errors": "rating of stress",  # in which yes means wrong
    "sounds": "rating of sounds",
    "smooth": "rating of smoothness",
    "ignore": "carried along",
}
# For each order of a date: its name, and where the year, the month and the day stand.
ORDERS = {
    "dmy": ("day first", (2, 1, 0)),
    "mdy": ("month first", (2, 0, 1)),
    "ymd": ("year first", (0, 1, 2)),
}
_OTHER_NAMES = {
    **{"recording": "audio", "word": "text", "target": "pattern", "child": "speaker"},
    **{"visit": "date", "rating": "rater", "beats": "rater", "none": "ignore"},
}


@dataclass(frozen=True)
class Hints:
    """`roles` gives a role by a column's name. `speaker` and `date` hold for every trial."""

    tier: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)
    date_order: str = ""
    speaker: str = ""
    date: str = ""


NO_HINTS = Hints()


@dataclass
class Reading:
    """One reading of an input: the hints, the notes so far, and the columns that were seen."""

    hints: Hints = NO_HINTS
    notes: list[str] = field(default_factory=list)
    shareable_notes: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)

    def named_role(self, column: str) -> str:
        """Return the role that the user gave a column, a folder level or the like, if any."""
        for name, role in self.hints.roles.items():
            if _plain(name) == _plain(column):
                self.seen.add(name)
                return role
        return ""

    def note(self, sentence: str, *, shareable: bool = False) -> None:
        """Tell the user something. Only a note that names no child or file is `shareable`."""
        if sentence not in self.notes:
            self.notes.append(sentence)
            self.shareable_notes += [sentence] * shareable


def parse_roles(options: Iterable[str]) -> dict[str, str]:
    """Return the roles in options such as `Kiddo=child`, which may also be the other way round."""
    roles = {}
    for option in options:
        name, _, role = (part.strip() for part in option.rpartition("="))
        if not _role(role):
            name, role = role, name
        if not name or not _role(role):
            raise LexstressError(
                f"--column {option!r}: write NAME=ROLE, where the role is one of child, date,"
                " audio, word, target, phones, start, end, duration, age, phase, set, rater,"
                " errors, sounds, smooth or ignore"
            )
        roles[name] = _role(role)
    return roles


def _role(typed: str) -> str:
    role = _OTHER_NAMES.get(typed.lower(), typed.lower())
    return role if role in ROLES else ""


def _plain(name: str) -> str:
    return re.sub(r"[\s_?]", "", keyword(name))

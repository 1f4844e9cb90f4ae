"""The role of each column of a sheet, from its header and, where that is not enough, its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.dates import find_date
from stress.sheet.headers import HEADERS, PERSONAL, SAID_TARGET, header_key, unit_of
from stress.sheet.hints import ROLES, Reading
from stress.sheet.marks import HeaderQuestion
from stress.sheet.names import WORD_SET
from stress.sheet.rater_columns import question_of, rater_roles
from stress.sheet.rating_headers import names_a_listener
from stress.sheet.ratings import share_of, spelled_out
from stress.sheet.table import Row, Table
from stress.sheet.values import header_words, keyword

_RATED = ("rater", "sounds", "smooth")
_ABOUT_TARGETS = re.compile(r"target|expect|intend|should|goal|word type|^(sw ws|ws sw)$")


@dataclass(frozen=True)
class Column:
    """`name` is the role's name or, for ratings and for what is only carried along, the header.

    Only a column of ratings has a `question`.
    """

    index: int
    header: str
    role: str
    name: str
    unit: str = ""
    question: HeaderQuestion | None = None


def records(path: Path, table: Table) -> list[dict[str, str]]:
    """Return each row by column: a known one under its role's name, any other under its header."""
    columns = find_columns(path, table.header, table.rows, Reading())
    return [{column.name: row[column.index] for column in columns} for row in table.rows]


def find_columns(path: Path, header: Row, rows: Sequence[Row], reading: Reading) -> list[Column]:
    """Return the columns that have a header or any cell, with the role of each."""
    cells = [[row[i] for row in rows] for i in range(len(header))]
    header = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(header, 1)]
    roles = {i: role for i, name in enumerate(header) if (role := reading.named_role(name))}
    for role in HEADERS:
        if list(roles.values()).count(role) > 1:
            raise LexstressError(f"{path}: two columns cannot both be the {ROLES[role]}")
        if role not in roles.values():
            free = [i for i in range(len(header)) if i not in roles]
            if (chosen := _choose(path, role, free, header, cells)) is not None:
                roles[chosen] = role
    free = [i for i in range(len(header)) if i not in roles]
    for words in (cells[i] for i, role in roles.items() if role == "text"):
        for i in (i for i in free if names_a_listener(header_words(header[i]))):
            cells[i] = list(map(spelled_out, cells[i], words))
    roles |= rater_roles({i: (header[i], cells[i]) for i in free}, reading)
    columns: dict[str, Column] = {}
    for i, typed in enumerate(header):
        role = "rater" if roles.get(i) == "errors" else roles.get(i, "ignore")
        question = question_of(typed, reading.named_role(typed)) if role in _RATED else None
        name = role if role in HEADERS else typed
        if role not in HEADERS and (name in HEADERS or name in columns):
            name = f"{name} (column {i + 1})"
        if typed != f"column {i + 1}" or any(cells[i]):
            columns[name] = Column(i, typed, role, name, unit_of(typed), question)
    return list(columns.values())


def _choose(
    path: Path, role: str, free: Sequence[int], header: Row, cells: Sequence[Row]
) -> int | None:
    """Return the column that best fits a role: a filled one first, and then by its header."""
    keys = {i: header_key(header[i]) for i in free}
    ranks = {i: HEADERS[role].index(key) for i, key in keys.items() if key in HEADERS[role]}
    for i in free if role == "pattern" else []:
        if i not in ranks and (rank := _rank_as_targets(header[i], cells[i])) is not None:
            ranks[i] = rank
    ranks = {i: rank for i, rank in ranks.items() if _can_hold(role, keys[i], cells[i])}
    ranked = sorted(ranks, key=lambda i: (not any(cells[i]), ranks[i]))
    for i in ranked[1:]:
        best = ranked[0]
        twins = keys[i] == keys[best] and unit_of(header[i]) == unit_of(header[best])
        if twins and any(cells[i]) and cells[i] != cells[best]:
            raise LexstressError(f"{path}: two columns are named {keys[i]}; rename one")
        personal = role == "speaker" and keys[i] in PERSONAL
        if personal and _tells_apart(cells[i], cells[best]):
            raise LexstressError(
                f"{path}: both {header[best]!r} and {header[i]!r} could name the child, and they"
                f' differ; say which with --column "{header[i]}=child"'
            )
    return ranked[0] if ranked else None


def _rank_as_targets(header: str, cells: Row) -> int | None:
    """Return the rank of a column that only its cells show to hold the targets, if it does."""
    key, first, last = header_key(header), len(SAID_TARGET), len(HEADERS["pattern"])
    if key == "target" and not any(map(WORD_SET.fullmatch, cells)):
        # Beside a column of words, it gives their stress, if only by capitals.
        return first if share_of(cells, "heard") else last
    if key == "correct":
        return last if share_of(cells, "heard") == 1 else None
    about_targets = key and _ABOUT_TARGETS.search(header_words(header))
    return first if about_targets and share_of(cells, "heard") > 0.5 else None


def _can_hold(role: str, key: str, cells: Row) -> bool:
    """Whether a column's cells allow the role that its header suggests."""
    filled = [cell for cell in cells if cell]
    if role == "pattern":
        # Without a 0, the numbers are those of the stressed syllables.
        numbered = "0" not in filled and all(cell.isdigit() for cell in filled)
        if numbered and filled and key == "beats":
            return False  # They count the beats, or say that all were right.
        if set(filled) == {"1"} and key.startswith("correct"):
            return False
        return numbered or share_of(cells, "judgement") <= 0.5
    if role == "phones" or key == "prompt":
        return share_of(cells, "judgement") <= 0.5
    if role == "text" and key in ("target", "item"):
        return share_of(cells, "heard") < 1 and not (filled and all(map(str.isdigit, filled)))
    if role in ("start", "end") and key in ("from", "to"):
        return all(re.search(r"\d", cell) for cell in filled)
    if role == "date" and key in ("recorded", "when", "timestamp"):
        return any(map(find_date, filled))
    if role == "speaker" and key == "name" and len(set(filled)) == len(filled) > 4:
        return not all(cell.islower() or "_" in cell for cell in filled)  # the names of the trials
    if role == "speaker" and len(set(filled)) > 1 and share_of(cells, "heard") == 1:
        return False  # beside Target, Child may hold what the child said
    if role == "speaker" and key == "id":  # 1, 2, 3 and so on count the rows
        return len(filled) < 5 or filled != [str(n) for n in range(1, len(filled) + 1)]
    return True


def _tells_apart(finer: Row, coarser: Row) -> bool:
    pairs = {(keyword(a), keyword(b)) for a, b in zip(finer, coarser, strict=True) if a and b}
    return len(pairs) > len({coarse for _, coarse in pairs})

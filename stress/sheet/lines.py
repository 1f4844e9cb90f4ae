"""Sorting the rows of a sheet into headers, headings, totals and trials."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.blocks import SHARED, labelled_values
from stress.sheet.drafts import Draft
from stress.sheet.headers import field_of
from stress.sheet.hints import Reading
from stress.sheet.locate import is_file, locate
from stress.sheet.names import CHILD_ID, split_name
from stress.sheet.rating_headers import rated_aspect
from stress.sheet.table import Row, Table, read_tables
from stress.sheet.values import header_words

_TOTAL = re.compile(
    r"((sub|grand )?totals?|mean|average|sum|(percent|%) ?(correct)?):?", re.IGNORECASE
)


@dataclass
class Line:
    """A row of trials, or else a heading: one cell, or labelled values such as `Child: Maya`."""

    header: tuple[str, ...]
    cells: Row
    place: str
    heading: str = ""
    values: dict[str, str] = field(default_factory=dict)
    draft: Draft | None = None


def find_tables(path: Path, reading: Reading, skipped: list[str] | None = None) -> list[Table]:
    """Return the tables of a file whose headers name a recording and a word."""
    return read_tables(path, lambda row: _is_header(row, reading), skipped)


def _role(header: str, reading: Reading) -> str | None:
    return reading.named_role(header) or field_of(header)


def _is_header(row: Row, reading: Reading) -> bool:
    roles = {_role(cell, reading) for cell in row if cell}
    return "audio" in roles and bool(roles & {"text", "textgrid"})


def no_header(path: Path, reading: Reading) -> LexstressError:
    """Return the error for a file with no table, which names the column that is missing."""

    def has(role: str) -> bool:
        return bool(read_tables(path, lambda row: any(_role(c, reading) == role for c in row)))

    missing = [role for role in ("audio", "text") if not has(role)] or ["audio", "text"]
    return LexstressError(
        f"{path}: no column named {' or '.join(missing)}; the header needs audio and text,"
        f' or say which column it is with --column "NAME={missing[0]}"'
    )


def table_lines(path: Path, table: Table, reading: Reading) -> Iterator[Line]:
    """Yield a table's rows and headings. A further header starts a table of its own."""
    where = f"{path}: {table.tab + ', ' if table.tab else ''}row"
    header = tuple(table.header)
    for row in table.title:
        values, lone = labelled_values(row), [cell for cell in row if cell]
        if values or (row is table.title[-1] and len(lone) == 1):
            yield Line((), row, f"{where} 1", lone[0], values)
    roles = [_role(name, reading) for name in header]
    for number, row in zip(table.numbers, table.rows, strict=True):
        row = row + [""] * (len(header) - len(row))
        line = Line(header, row, f"{where} {number}")
        audio, text = (_cell(row, roles, role) for role in ("audio", "text"))
        if re.search(r"\.\w{2,4}\"?$", audio) and not labelled_values([audio]):
            yield line
            continue
        filled = [cell for cell in row if cell]
        if number == table.numbers[0] and (joined := _with_subheader(header, row, roles)):
            header = joined
        elif _is_header(row, reading):
            header = tuple(row[: max(i for i, cell in enumerate(row) if cell) + 1])
        elif _TOTAL.fullmatch(filled[0]) and not (audio and text):
            continue
        elif values := labelled_values(row):
            yield replace(line, heading=filled[0], values=values)
        elif len(filled) == 1 and _is_heading(path, row, roles):
            yield replace(line, heading=filled[0])
        else:
            yield line
        roles = [_role(name, reading) for name in header]


def _cell(row: Row, roles: Sequence[str | None], role: str) -> str:
    return next((c for c, its in zip(row, roles, strict=False) if its == role and c), "")


def _with_subheader(
    header: Sequence[str], row: Row, roles: Sequence[str | None]
) -> tuple[str, ...] | None:
    """Join a header of two rows, such as `Rater 1` over `Sounds`, `Beats` and `Smooth`."""
    below = ["" if i < len(header) and cell == header[i] else cell for i, cell in enumerate(row)]
    names = [cell for cell in below if cell]
    if len(names) < 2 or _cell(below, roles, "audio"):
        return None
    if not all(field_of(name) or rated_aspect(header_words(name)) for name in names):
        return None
    joined, group = [], ""
    for i, name in enumerate(below):
        group = (header[i] if i < len(header) else "") or (group if name else "")
        alone = field_of(name) not in (None, "pattern") and not field_of(f"{group} {name}")
        joined.append(name if alone else f"{group} {name}".strip())
    return tuple(joined)


def _is_heading(path: Path, row: Row, roles: Sequence[str | None]) -> bool:
    """Whether a row's only cell heads a block, and is not a trial that lacks a word or a file."""
    cell, role = next(pair for pair in zip_longest(row, roles) if pair[0])
    if role == "text":
        found, rest = split_name(cell)
        return "date" in found or bool(CHILD_ID.fullmatch(rest))
    if role == "audio":
        return not is_file(locate(path.parent, cell))
    return role not in (*SHARED, "textgrid", "start", "end")

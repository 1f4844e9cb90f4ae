"""A table with named columns, found in a CSV, TSV or Excel file as people really save them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from stress.errors import LexstressError
from stress.files import read_text
from stress.sheet.kinds import WORKBOOK_SUFFIXES
from stress.sheet.workbooks import worksheets

MAX_BYTES = 20_000_000
MAX_COLUMNS = 500
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
_TITLE_ROWS = 50  # how far down the header may be
_FORMULA = re.compile(r"\s*[=+\-@](?!\d*\.?\d*$)")

Row = list[str]
IsHeader = Callable[[Row], bool]


@dataclass(frozen=True)
class Table:
    """Rows are at least as long as the header. `tab` is the worksheet's name, in a workbook.

    `title` holds the rows above the header, and `numbers` the place of each row, counted from 1 as
    a spreadsheet shows it.
    """

    header: Row
    rows: list[Row]
    tab: str = ""
    title: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


def read_tables(path: Path, is_header: IsHeader, skipped: list[str] | None = None) -> list[Table]:
    """Return the table under the first row that `is_header` accepts, for each visible worksheet.

    The names of the other worksheets that hold anything are added to `skipped`.
    """
    try:
        size = path.stat().st_size
    except OSError as error:
        raise LexstressError(f"{path}: {error.strerror}") from error
    if size > MAX_BYTES:
        raise LexstressError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB; split it")
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return _delimited(path, is_header)
    tables = []
    for tab, grid in worksheets(path, MAX_CELLS):
        if grid and (table := _under_header(path, grid, is_header, tab)):
            tables.append(table)
        elif grid != [] and skipped is not None:
            skipped.append(tab)
    return tables


def as_text(cell: str) -> str:
    """Return a user's text, marked so that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _under_header(path: Path, grid: Iterable[Row], is_header: IsHeader, tab: str) -> Table | None:
    numbered = ((number, cells) for number, row in enumerate(grid, 1) if (cells := _tidy(row)))
    title = []
    for _, header in islice(numbered, _TITLE_ROWS):
        if is_header(header):
            break
        title.append(header)
    else:
        return None
    if len(header) > MAX_COLUMNS:
        raise LexstressError(f"{path}: more than the limit of {MAX_COLUMNS} columns")
    most_rows = min(MAX_ROWS, MAX_CELLS // len(header))
    # Sheets that were pasted together repeat their header.
    below = list(islice((entry for entry in numbered if entry[1] != header), most_rows + 1))
    if len(below) > most_rows:
        limit = f"{MAX_ROWS:,} rows" if most_rows == MAX_ROWS else f"{MAX_CELLS:,} cells"
        raise LexstressError(f"{path}: more than the limit of {limit}; split it")
    rows = [row + [""] * (len(header) - len(row)) for _, row in below]
    return Table(header, rows, tab, title, [number for number, _ in below])


def _tidy(row: Row) -> Row:
    """Return the cells without stray spaces, and without the empty ones at the row's end."""
    cells = [cell and _unmarked(cell.strip().strip("\ufeff\u200b\x1a")) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unmarked(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _delimited(path: Path, is_header: IsHeader) -> list[Table]:
    lines = [line + "\n" for line in read_text(path).split("\n")]
    top = list(islice((line for line in lines if line.strip(",;\t| \n")), _TITLE_ROWS))
    csv.field_size_limit(MAX_BYTES)

    def header_width(delimiter: str) -> int:
        rows = map(_tidy, _line_by_line(top, delimiter))
        whole = map(_tidy, csv.reader(top, delimiter=delimiter, skipinitialspace=True))
        return max(len(next(filter(is_header, some), [])) for some in (rows, whole))

    delimiter = max(",;\t|", key=header_width)
    try:
        table = _under_header(path, _strictly(lines, delimiter), is_header, "")
    except csv.Error:
        # A quotation mark that was typed, not saved, must not swallow the rows below it.
        table = _under_header(path, _line_by_line(lines, delimiter), is_header, "")
    return [table] if table else []


def _strictly(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    edges = (delimiter, "\n")
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
        joined = "".join(row)
        # Two ditto marks among the names of files look like the quotes around one cell.
        quoted = "." in joined and (delimiter in joined or "\n" in joined)
        if quoted and any(cell.startswith(edges) and cell.endswith(edges) for cell in row):
            raise csv.Error
        yield row


def _line_by_line(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    ditto = re.compile(rf'(?<![^{delimiter}])"(?=[{delimiter}\n])')
    for line in lines:
        if '"' not in ditto.sub("", line):
            line = line.replace('"', "〃")
        yield from csv.reader([line], delimiter=delimiter, skipinitialspace=True)

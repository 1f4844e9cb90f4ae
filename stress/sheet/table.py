"""A table with named columns, found in a CSV, TSV or Excel file as people really save them."""

import csv
import datetime
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from stress.errors import LexstressError
from stress.files import read_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
MAX_BYTES = 20_000_000
MAX_COLUMNS = 500
MAX_CELLS = 5_000_000
_TITLE_ROWS = 50  # how far down the header may be
_FORMULA = re.compile(r"\s*[=+\-@](?!\d*\.?\d*$)")

Row = list[str]
IsHeader = Callable[[Row], bool]


@dataclass(frozen=True)
class Table:
    """Rows are at least as long as the header. `tab` is the worksheet's name, in a workbook."""

    header: Row
    rows: list[Row]
    tab: str = ""


def read_tables(path: Path, is_header: IsHeader) -> list[Table]:
    """The table under the first row that `is_header` accepts, for each visible worksheet."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise LexstressError(f"{path}: {error.strerror}") from error
    if size > MAX_BYTES:
        raise LexstressError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB; split it")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        grids = _worksheets(path)
    else:
        grids = _delimited(path, is_header)
    tables = [table for tab, grid in grids if (table := _under_header(grid, is_header, tab))]
    if any(len(table.header) > MAX_COLUMNS for table in tables):
        raise LexstressError(f"{path}: more than the limit of {MAX_COLUMNS} columns")
    return tables


def as_text(cell: str) -> str:
    """A user's text, marked so that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _under_header(grid: Iterable[Row], is_header: IsHeader, tab: str) -> Table | None:
    rows = (cells for row in grid if any(cells := [_tidy(cell) for cell in row]))
    header = next(filter(is_header, islice(rows, _TITLE_ROWS)), None)
    if header is None:
        return None
    # Sheets that were pasted together repeat their header.
    return Table(header, [r + [""] * (len(header) - len(r)) for r in rows if r != header], tab)


def _tidy(cell: str) -> str:
    cell = cell.strip().strip("\ufeff\u200b\x1a")
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _delimited(path: Path, is_header: IsHeader) -> Iterator[tuple[str, Iterable[Row]]]:
    text = read_text(path)
    lines = [line + "\n" for line in text.split("\n")]
    top = list(islice((line for line in lines if line.strip(",;\t| \n")), _TITLE_ROWS))
    csv.field_size_limit(MAX_BYTES)

    def header_width(delimiter: str) -> int:
        table = _under_header(_split(top, delimiter), is_header, "")
        return len(table.header) if table else 0

    yield "", _split(lines, max(",;\t|", key=header_width))


def _split(lines: Sequence[str], delimiter: str) -> list[Row]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        # A quotation mark that was typed, not saved, must not swallow the rows below it.
        readers = (csv.reader([line], delimiter=delimiter, skipinitialspace=True) for line in lines)
        return [row for reader in readers for row in reader]


def _worksheets(path: Path) -> Iterator[tuple[str, Iterable[Row]]]:
    import python_calamine as calamine

    has_merges = path.suffix.lower() != ".ods"
    try:
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as workbook:
            for tab in workbook.sheets_metadata:
                shown = tab.visible == calamine.SheetVisibleEnum.Visible
                if shown and tab.typ == calamine.SheetTypeEnum.WorkSheet:
                    sheet = workbook.get_sheet_by_name(tab.name, load_merged_cells=has_merges)
                    if math.prod(edge + 1 for edge in sheet.end or ()) > MAX_CELLS:
                        raise LexstressError(
                            f"{path}: {tab.name} is over the limit of {MAX_CELLS:,} cells"
                        )
                    stored = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    cells = [[_typed(cell) for cell in row] for row in stored]
                    for first, last in sheet.merged_cell_ranges if has_merges else []:
                        # An id merged down its rows belongs to each of them.
                        for row in cells[first[0] + 1 : last[0] + 1]:
                            row[first[1] : first[1] + 1] = cells[first[0]][first[1] : first[1] + 1]
                    yield tab.name, cells
    except calamine.PasswordError as error:
        raise LexstressError(f"{path}: has a password; save a copy without it") from error
    except calamine.CalamineError as error:
        raise LexstressError(f"{path}: not a workbook, or damaged") from error
    except OSError as error:
        raise LexstressError(f"{path}: {error.strerror}") from error


def _typed(cell: object) -> str:
    """A worksheet's value as someone would have typed it."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds():.15g}"
    return str(getattr(cell, "value", cell))  # an error such as #N/A must not read as empty

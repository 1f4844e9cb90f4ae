"""Writing rows as they come, to CSV files for programs and to a workbook for Excel."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from stress.sheet.table import as_text

Row = Sequence[str | float | None]
AddRows = Callable[[Iterable[Row]], None]


@contextmanager
def csv_file(path: Path) -> Iterator[AddRows]:
    """Yield a function that adds rows to a new CSV file, with users' text kept from running."""
    with path.open("wb") as file:

        def add(rows: Iterable[Row]) -> None:
            file.write(csv_lines(map(guarded, rows)))

        yield add


def csv_lines(rows: Iterable[Row]) -> bytes:
    """Return rows as lines of a CSV file. A row that may hold users' text must be `guarded`."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")


def guarded(row: Row) -> Row:
    """Return a row with no text that a spreadsheet would run as a formula."""
    return [_guarded_text(cell) if isinstance(cell, str) else cell for cell in row]


@lru_cache(maxsize=1024)
def _guarded_text(cell: str) -> str:
    """A pattern such as -SW is for programs to read, and stays as it is."""
    return as_text(cell) if cell.strip("-SsW") else cell


@contextmanager
def workbook(path: Path) -> Iterator[Callable[[str], AddRows]]:
    """Yield a function that starts a worksheet by name. The first row added is its header."""
    import xlsxwriter

    book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent})
    bold = book.add_format({"bold": True, "bottom": 1})
    tabs: list[_Worksheet] = []

    def worksheet(name: str) -> AddRows:
        tabs.append(_Worksheet(book.add_worksheet(name), bold))
        return tabs[-1].add

    yield worksheet
    for tab in tabs:
        tab.finish()
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from error


class _Worksheet:
    """Every string is stored as text, so that Excel neither runs nor converts it."""

    def __init__(self, sheet: Any, header_format: Any) -> None:
        self._sheet, self._header_format = sheet, header_format
        self._rows = self._columns = 0

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if not self._rows:
                self._fit_columns(row)
            style = None if self._rows else self._header_format
            for column, cell in enumerate(row):
                if isinstance(cell, int | float):
                    self._sheet.write_number(self._rows, column, cell)
                elif cell:
                    text = cell.encode(errors="replace").decode()  # a file's name may be any bytes
                    self._sheet.write_string(self._rows, column, text, style)
            self._rows += 1

    def finish(self) -> None:
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, self._rows - 1, self._columns - 1)

    def _fit_columns(self, header: Row) -> None:
        self._columns = len(header)
        for column, name in enumerate(header):
            width = 24 if name in ("audio", "reason") else len(str(name)) + 5
            self._sheet.set_column(column, column, width)

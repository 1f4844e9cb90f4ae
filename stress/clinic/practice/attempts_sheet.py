"""attempts.csv. People edit it, so rows are only ever added, in the form in which they saved it."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from stress.errors import LexstressError
from stress.files import file_version, flush_to_disk, read_text, replacing
from stress.sheet.headers import field_of
from stress.sheet.table import as_text

COLUMNS = ("audio", "text", "pattern", "phones", "speaker", "date", "time", "set")
_WAV_NAME = re.compile(r"(?<=[/\\])[^/\\\n]+?\.wav")

Row = dict[str, str]  # The cells of `COLUMNS`.


@dataclass(frozen=True)
class _Layout:
    """`columns` has one of `COLUMNS` for each cell of the header, or "" for the user's own."""

    header_line: int
    delimiter: str
    columns: list[str]

    def read(self, lines: Sequence[str]) -> list[list[str]]:
        """Return the cells of each row under the header."""
        below = (line + "\n" for line in lines[self.header_line + 1 :])
        return list(csv.reader(below, delimiter=self.delimiter))


class AttemptsSheet:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._layout: _Layout | None = None
        self._as_left: tuple[int, ...] | None = None
        self._as_last_seen: tuple[int, ...] | None = None

    @property
    def was_edited(self) -> bool:
        """Whether the file may differ from how `include` last left it."""
        return self._as_left is None or self._as_left != file_version(self._path)

    def has_settled(self) -> bool:
        """Return whether the file is as it was when this was last asked."""
        before, self._as_last_seen = self._as_last_seen, file_version(self._path)
        return before == self._as_last_seen

    def read_rows(self) -> list[Row]:
        """Return the rows that name a recording. A file that is not such a sheet is refused."""
        lines = self._lines()
        layout = self._find_layout(lines)
        rows = (dict(zip(layout.columns, cells, strict=False)) for cells in layout.read(lines))
        return [
            {name: row.get(name, "") for name in COLUMNS}
            for row in rows
            if row.get("audio", "").endswith(".wav")
        ]

    def include(self, rows: Sequence[Row]) -> None:
        """Add those of `rows` that the sheet lacks. If it was not edited, it lacks them all."""
        was_edited, self._as_left = self.was_edited, None
        if was_edited:
            as_read, lines = file_version(self._path), self._lines()
            self._layout = None
            listed = {name for line in lines for name in _WAV_NAME.findall(line)}
            rows = [row for row in rows if PurePosixPath(row["audio"]).name not in listed]
            if not rows:
                self._as_left = as_read
                return
        if rows:
            self._layout = self._layout or self._prepare_for_rows()
            self._append(rows, self._layout)
        self._as_left = file_version(self._path)

    def _prepare_for_rows(self) -> _Layout:
        """Leave the sheet in UTF-8, with all of `COLUMNS` and a whole last line."""
        lines = self._lines()
        layout = self._find_layout(lines)
        missing = [name for name in COLUMNS if name not in layout.columns]
        if missing:
            # They go beyond every cell in use, which may be a note under no header.
            spare = max(map(len, layout.read(lines)), default=0) - len(layout.columns)
            lines[layout.header_line] += layout.delimiter.join([""] * max(spare + 1, 1) + missing)
        # Excel takes a file for UTF-8 only if it starts with this mark.
        saved = self._path.read_bytes() if self._path.exists() else b""
        if missing or not (saved.startswith(codecs.BOM_UTF8) and saved.endswith(b"\r\n")):
            with replacing(self._path) as partial:
                partial.write_text("\n".join(lines) + "\n", "utf-8-sig", newline="\r\n")
        return self._find_layout(lines)

    def _append(self, rows: Sequence[Row], layout: _Layout) -> None:
        text = io.StringIO()
        cells = ([as_text(row.get(name, "")) for name in layout.columns] for row in rows)
        csv.writer(text, delimiter=layout.delimiter).writerows(cells)
        with self._path.open("ab") as file:
            file.write(text.getvalue().encode())
            flush_to_disk(file)

    def _lines(self) -> list[str]:
        text = read_text(self._path).lstrip("\ufeff") if self._path.exists() else ""
        return text.rstrip("\n").split("\n") if text.strip() else [",".join(COLUMNS)]

    def _find_layout(self, lines: Sequence[str]) -> _Layout:
        for number, line in enumerate(lines):
            for delimiter in ",;\t|":
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                columns = _columns(cells)
                if "audio" in columns and "text" in columns:
                    return _Layout(number, delimiter, columns)
        raise LexstressError(
            f"{self._path}: not a sheet of attempts, as no header has audio and text;"
            " mend it or move it away"
        )


def _columns(header: Sequence[str]) -> list[str]:
    """Return our column for each cell: the one of that name, or else the one it was renamed to."""
    names = [cell.strip().lower() for cell in header]
    columns = [""] * len(header)
    for column in COLUMNS:
        renamed = (i for i, name in enumerate(names) if field_of(name) == column)
        place = names.index(column) if column in names else next(renamed, None)
        if place is not None and not columns[place]:
            columns[place] = column
    return columns

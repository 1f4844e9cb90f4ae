"""Attempts on disk: a WAV file for each, and a sheet that `lexstress score` reads."""

import csv
import datetime
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from stress.errors import LexstressError
from stress.files import replacing
from stress.sheet.columns import field_of, has_field, records
from stress.sheet.table import as_text, read_tables
from stress.sheet.word_list import Prompt
from stress.sound.audio import write_wav

SHEET = "attempts.csv"
COLUMNS = ("audio", "text", "pattern", "phones", "speaker", "date", "time", "set")


class Attempts:
    """A row waits in a file of its own until it is in the sheet, so a kill can lose neither.

    That also covers the hours when the sheet is open in Excel, which locks it on Windows.
    """

    def __init__(self, folder: Path) -> None:
        self.sheet = folder / SHEET
        self._folder = folder
        self._waiting = folder / ".waiting"
        self._columns = list(COLUMNS)
        self._as_left: tuple[int, int] | None = None

    def save(self, samples: np.ndarray, prompt: Prompt, speaker: str) -> str:
        """Returns the audio's name once it and its row are safely on disk."""
        now = datetime.datetime.now()
        stem = f"{now:%H%M%S-%f}-{_plain(prompt.text)}"
        audio = f"{_plain(speaker) or 'audio'}/{now:%Y-%m-%d}/{stem}.wav"
        cells = (audio, prompt.text, prompt.pattern, prompt.phones, speaker)
        row = (*cells, f"{now:%Y-%m-%d}", f"{now:%H:%M:%S}", prompt.set)
        with _durably(self._waiting / f"{now:%Y%m%d}-{stem}.json") as partial:
            partial.write_text(json.dumps(dict(zip(COLUMNS, row, strict=True))))
        with _durably(self._folder / audio) as partial:
            write_wav(partial, samples)
        return audio

    def list_waiting(self) -> None:
        """Move the waiting rows into the sheet."""
        files = sorted(self._waiting.glob("[0-9]*.json"))
        rows = [json.loads(file.read_text()) for file in files]
        rows = [row for row in rows if (self._folder / row["audio"]).exists()]
        as_left, self._as_left = self._as_left, None
        if as_left and as_left == self._state():
            self._write(self.sheet, "a", rows)
        elif rows:
            self._rewrite(rows)
        else:
            self._read()  # a sheet that is not ours is refused before anyone practises
        self._as_left = self._state() if rows else None
        for file in files:
            file.unlink()

    def _rewrite(self, rows: list[dict[str, str]]) -> None:
        """Someone may have saved the sheet in another dialect, or added a rater's column."""
        headers, kept = self._read()
        again = {row["audio"] for row in rows}
        self._columns = list(dict.fromkeys([*headers, *COLUMNS]))
        header = {name: headers.get(name, name) for name in self._columns}
        with replacing(self.sheet) as partial:
            self._write(
                partial, "w", [header, *(r for r in kept if r["audio"] not in again), *rows]
            )

    def _read(self) -> tuple[dict[str, str], list[dict[str, str]]]:
        if not self.sheet.exists():
            return {}, []
        tables = read_tables(
            self.sheet, lambda row: has_field(row, "audio") and has_field(row, "text")
        )
        if not tables or any(any(row[len(tables[0].header) :]) for row in tables[0].rows):
            raise LexstressError(f"{self.sheet}: not a sheet of attempts; mend it or move it away")
        rows = records(self.sheet, tables[0])
        typed = {field_of(header): header for header in reversed(tables[0].header)}
        return {name: typed.get(name, name) for row in rows[:1] for name in row}, rows

    def _write(self, path: Path, mode: str, rows: list[dict[str, str]]) -> None:
        with path.open(mode, encoding="utf-8-sig", newline="") as file:
            cells = ([as_text(row.get(name, "")) for name in self._columns] for row in rows)
            csv.writer(file).writerows(cells)
            file.flush()
            os.fsync(file.fileno())

    def _state(self) -> tuple[int, int] | None:
        if not self.sheet.exists():
            return None
        status = self.sheet.stat()
        return status.st_size, status.st_mtime_ns


@contextmanager
def open_attempts(folder: Path) -> Iterator[Attempts]:
    (folder / ".waiting").mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".waiting" / "lock", blocking=False):
            attempts = Attempts(folder)
            attempts.list_waiting()
            yield attempts
    except Timeout as error:
        raise LexstressError(f"{folder}: another lexstress serve is saving here") from error


@contextmanager
def _durably(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())


def _plain(text: str) -> str:
    return re.sub(r"\W+", "_", text)[:40].strip("_")

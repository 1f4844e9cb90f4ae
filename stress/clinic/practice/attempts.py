"""Attempts on disk: a WAV file for each, and a sheet of them that `lexstress score` reads.

The sheet is the user's to edit, so it cannot be trusted to remember. Each row is first written
to a journal, and from there to the sheet, again whenever the sheet has lost it.
"""

import csv
import datetime
import json
import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from stress.clinic.practice.attempts_sheet import AttemptsSheet, Row
from stress.errors import LexstressError
from stress.files import flush_to_disk, refuse_newer_format, replacing
from stress.sheet.word_list import Prompt
from stress.sound.audio import write_wav

SHEET = "attempts.csv"
JOURNAL = ".attempts.jsonl"
JOURNAL_FORMAT = 2  # In format 1, each row waited in a file of its own until it was in the sheet.
_WAITING = ".waiting"  # Format 1's folder. It still holds the lock, which every version must see.


class Attempts:
    """The attempts in one folder. Use `open_attempts`, which keeps other processes out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sheet = folder / SHEET
        self._sheet = AttemptsSheet(self.sheet)
        self._one_writer = threading.Lock()
        self._rows = _read_journal(folder / JOURNAL)  # By the take's id.
        self._take_over_older_rows()
        self._unlisted: list[Row] = []
        self._warned = False

    def save(
        self,
        samples: np.ndarray,
        prompt: Prompt,
        speaker: str,
        take_id: str | None = None,
        time: datetime.datetime | None = None,
    ) -> str:
        """Save 16 kHz samples and their row safely, and return the audio's name in the folder.

        A take with a known `take_id` is not saved again. `time` is when it was spoken, in local
        time, and is now by default.
        """
        with self._one_writer:
            row = self._rows.get(take_id or "")
            if row is None:
                row = self._new_row(prompt, speaker, time or datetime.datetime.now())
                self._journal({take_id or row["audio"]: row})
            # The row comes first, so that no recording is ever without one.
            if not (self.folder / row["audio"]).exists():
                save_wav(self.folder / row["audio"], samples)
                self._unlisted.append(row)
            return row["audio"]

    def update_sheet(self) -> None:
        """Add a row to the sheet for each recording that has none there.

        A sheet that is locked, as Excel locks it on Windows, or spoilt, only gets a warning.
        """
        with self._one_writer:
            rows = list(self._rows.values()) if self._sheet.was_edited else self._unlisted
            try:
                if rows:
                    self._sheet.include([r for r in rows if (self.folder / r["audio"]).exists()])
                self._unlisted, self._warned = [], False
            except (OSError, LexstressError, csv.Error) as error:
                if not self._warned:
                    logging.getLogger(__name__).warning("rows will be added later: %s", error)
                self._warned = True

    def watch_sheet(self) -> None:
        """Update the sheet, unless an editor may be saving it now. Call it every few seconds."""
        if self._sheet.has_settled():
            self.update_sheet()

    def _new_row(self, prompt: Prompt, speaker: str, time: datetime.datetime) -> Row:
        day = f"{plain_name(speaker) or 'audio'}/{time:%Y-%m-%d}"
        while True:
            audio = f"{day}/{time:%H%M%S-%f}-{plain_name(prompt.text)}.wav"
            if not (self.folder / audio).exists():
                break
            time += datetime.timedelta(microseconds=1)
        return {
            "audio": audio,
            "text": prompt.text,
            "pattern": prompt.pattern,
            "phones": prompt.phones,
            "speaker": speaker,
            "date": f"{time:%Y-%m-%d}",
            "time": f"{time:%H:%M:%S}",
            "set": prompt.set,
        }

    def _take_over_older_rows(self) -> None:
        """Journal the rows that only the sheet or format 1's waiting files hold."""
        files = sorted((self.folder / _WAITING).glob("[0-9]*.json"))
        rows = [*self._sheet.read_rows(), *(json.loads(file.read_text()) for file in files)]
        known = {row["audio"] for row in self._rows.values()}
        if older := {row["audio"]: row for row in rows if row["audio"] not in known}:
            self._journal(older)
        for file in files:
            file.unlink()

    def _journal(self, rows: dict[str, Row]) -> None:
        with (self.folder / JOURNAL).open("a", encoding="utf-8") as file:
            for take_id, row in rows.items():
                # The line's end comes first, in case a crash left the last line unfinished.
                file.write("\n" + json.dumps({"format": JOURNAL_FORMAT, "id": take_id, "row": row}))
            flush_to_disk(file)
        self._rows |= rows


@contextmanager
def open_attempts(folder: Path) -> Iterator[Attempts]:
    """Give the attempts in `folder`, which is made if need be, to this process alone."""
    (folder / _WAITING).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _WAITING / "lock", blocking=False):
            attempts = Attempts(folder)
            attempts.update_sheet()
            yield attempts
            attempts.update_sheet()
    except Timeout as error:
        raise LexstressError(f"{folder}: another lexstress serve is saving here") from error


def save_wav(path: Path, samples: np.ndarray) -> None:
    """Save 16 kHz samples whole or not at all, even if the power fails."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial, partial.open("wb") as file:
        write_wav(file, samples)
        flush_to_disk(file)


def plain_name(text: str) -> str:
    """Return the text as a short part of a file's name."""
    return re.sub(r"\W+", "_", text)[:40].strip("_")


def _read_journal(path: Path) -> dict[str, Row]:
    rows = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValueError):  # A line that a crash cut short has no recording.
            entry = json.loads(line)
            refuse_newer_format(path, entry["format"], JOURNAL_FORMAT)
            rows[entry["id"]] = entry["row"]
    return rows

"""A corpus's utterances in the order in which they are aligned.

They wait in a temporary database, so that memory does not grow with the corpus.
"""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path
from typing import NamedTuple

from stress.corpus.layouts import generic
from stress.corpus.utterances import Fault, Findings, Utterance
from stress.errors import LexstressError

_IN_ORDER = """
    SELECT pickled, count(*) OVER recording FROM utterances
    WINDOW recording AS (PARTITION BY recording)
    ORDER BY min(rowid) OVER recording, start, rowid
"""


class Listed(NamedTuple):
    """`is_alone` says that no other utterance is of the same recording."""

    utterance: Utterance
    is_alone: bool


class Listing:
    """Yields each recording's utterances together, in order of time. `faults` were left out."""

    def __init__(self, database: sqlite3.Connection, findings: Findings) -> None:
        self._database = database
        self.faults: list[Fault] = []
        self.count = 0
        database.execute("CREATE TABLE utterances (id UNIQUE, recording, start, pickled)")
        for found in findings:
            if isinstance(found, Fault):
                self.faults.append(found)
            elif isinstance(found, Utterance):
                self._add(found)

    def __iter__(self) -> Iterator[Listed]:
        for pickled, together in self._database.execute(_IN_ORDER):
            yield Listed(pickle.loads(pickled), together == 1)

    def _add(self, utterance: Utterance) -> None:
        # A file's name may be any bytes, and SQLite takes only valid Unicode.
        key, recording = ascii(utterance.id), ascii(recording_key(utterance))
        query = "SELECT pickled FROM utterances WHERE id = ?"
        if twin := self._database.execute(query, [key]).fetchone():
            # A subset's directory repeats utterances, which are aligned once.
            if not utterance.repeats(pickle.loads(twin[0])):
                self._leave_out(utterance, "the id is used more than once")
        elif cause := utterance.time_fault(inf):
            self._leave_out(utterance, cause)
        else:
            row = key, recording, utterance.start, pickle.dumps(utterance)
            self._database.execute("INSERT INTO utterances VALUES (?, ?, ?, ?)", row)
            self.count += 1

    def _leave_out(self, utterance: Utterance, cause: str) -> None:
        self.faults.append(Fault(f"{utterance.audio}: {cause}", utterance.id))


@contextmanager
def list_corpus(corpus: Path) -> Iterator[Listing]:
    """Read a corpus in any of the generic layouts. Its listing lasts as long as the block."""
    if not corpus.is_dir():
        raise LexstressError(f"{corpus}: no such folder")
    try:
        with closing(sqlite3.connect("")) as database:  # With no name, it is a temporary file.
            listing = Listing(database, generic.prepare(corpus, whole_paths=True))
            if not listing.count and not listing.faults:
                raise LexstressError(f"{corpus}: it lists no utterances")
            yield listing
    except sqlite3.OperationalError as error:
        raise LexstressError(f"{corpus}: cannot list it in a temporary file: {error}") from error


def recording_key(utterance: Utterance) -> tuple[str, Path]:
    """Return what the utterances that share a TextGrid have in common."""
    return utterance.recording_id, utterance.audio

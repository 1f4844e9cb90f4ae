"""A results folder that changes all at once, and only in files that lexstress itself wrote."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from stress.errors import LexstressError
from stress.files import replacing

LEDGER_FORMAT = 1
LAST = "words.csv"  # taken away first and put in place last: where it is, the rest is whole
_STATE = ".lexstress"
_OUTSIDE = re.compile(r"^/|[\\:]|(^|/)\.\.(/|$)")


class Output:
    """Files are named by their path inside the folder, with forward slashes.

    The ledger keeps marks for each file written: its checksum, and any that the writer adds.
    A file whose checksum is not among its marks is the user's.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.staging = folder / _STATE / "partial"
        self._ledger_path = folder / _STATE / "written.json"
        self._ledger = self._read_ledger()
        self._staged: dict[str, tuple[Path, list[str]]] = {}

    def marks(self, name: str) -> list[str]:
        return self._ledger.get(name, [])

    def is_users(self, name: str) -> bool:
        path = self.folder / name
        if not os.path.lexists(path):
            return False
        return not path.is_file() or checksum(path) not in self.marks(name)

    def claim(self, names: Iterable[str]) -> None:
        for name in filter(self.is_users, names):
            raise LexstressError(
                f"{self.folder / name}: holds your own work, which lexstress will not replace;"
                " rename it, or choose another --out"
            )

    def stage(self, name: str, marks: Iterable[str] = ()) -> Path:
        """Where to write a file until `publish` puts it in place."""
        self._staged[name] = self.staging / str(len(self._staged)), list(marks)
        return self._staged[name][0]

    def publish(self) -> None:
        """Replace the last run's files. One that the user has changed stays, with its marks."""
        users = set(filter(self.is_users, self._ledger.keys() | self._staged.keys()))
        self.claim(name for name in users & self._staged.keys() if not name.endswith(".TextGrid"))
        staged = {name: entry for name, entry in self._staged.items() if name not in users}
        new = {name: [checksum(path), *marks] for name, (path, marks) in staged.items()}
        for parent in {name.rpartition("/")[0] for name in new}:
            (self.folder / parent).mkdir(parents=True, exist_ok=True)
        # If the run is killed from here on, the next one must know both versions as its own.
        self._write_ledger(self._ledger | {name: self.marks(name) + new[name] for name in new})
        for name in sorted(self._ledger.keys() - users, key=lambda name: name != LAST):
            (self.folder / name).unlink(missing_ok=True)
        for name in sorted(new, key=lambda name: name == LAST):
            staged[name][0].replace(self.folder / name)
        self._write_ledger({name: self.marks(name) for name in sorted(users)} | new)

    def _read_ledger(self) -> dict[str, list[str]]:
        try:
            stored = json.loads(self._ledger_path.read_bytes())
            if stored["format"] > LEDGER_FORMAT:
                raise LexstressError(f"{self.folder}: written by a newer lexstress; upgrade")
            files = dict(stored["files"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}  # every file then counts as the user's, which loses nothing
        # A folder may come from someone else, and its ledger must not reach outside it.
        return {name: marks for name, marks in files.items() if not _OUTSIDE.search(name)}

    def _write_ledger(self, files: dict[str, list[str]]) -> None:
        with replacing(self._ledger_path) as partial:
            partial.write_text(json.dumps({"format": LEDGER_FORMAT, "files": files}))


@contextmanager
def open_output(folder: Path) -> Iterator[Output]:
    """Publishes what was staged if the block succeeds, and otherwise changes nothing."""
    try:
        (folder / _STATE).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _STATE / "lock", blocking=False):
            output = Output(folder)
            shutil.rmtree(output.staging, ignore_errors=True)
            output.staging.mkdir()
            try:
                yield output
                output.publish()
            finally:
                shutil.rmtree(output.staging, ignore_errors=True)
    except Timeout as error:
        raise LexstressError(f"{folder}: another lexstress is writing here") from error
    except OSError as error:
        raise LexstressError(f"{folder}: cannot write the results: {error.strerror}") from error


def checksum(path: Path, limit: int | None = None) -> str:
    """Of a file's size and contents, or of its size and first `limit` bytes."""
    with path.open("rb") as file:
        value = zlib.crc32(file.read(limit or 0))
        while not limit and (block := file.read(1 << 18)):
            value = zlib.crc32(block, value)
        return f"{os.fstat(file.fileno()).st_size}-{value:08x}"


def unique_name(stem: str, suffix: str, taken: set[str]) -> str:
    """A name not yet in `taken`, even on a disk that ignores case."""
    name, number = stem + suffix, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}{suffix}"
    taken.add(name.casefold())
    return name

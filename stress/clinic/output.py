"""A results folder that changes all at once, and only in files that lexstress itself wrote."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

from filelock import FileLock, Timeout

from stress.errors import LexstressError
from stress.files import refuse_newer_format, replacing

# From format 2 a folder may hold a review, which version 0.2 would ignore. It refuses the folder.
FOLDER_FORMAT = 2
LAST = "words.csv"  # taken away first and put in place last: where it is, the rest is whole
STATE = ".lexstress"
STORED_RUN = "run.bin"  # inside STATE
TEXTGRIDS = "textgrids/"  # where the user is meant to change and add files
_LOCK_SECONDS = 3  # long enough for an open review to finish writing its tables
_OUTSIDE = re.compile(r"^/|[\\:]|(^|/)\.\.(/|$)")


class Output:
    """Files are named by their path inside the folder, with forward slashes.

    The ledger keeps marks for each file written: its `size_and_crc`, and any that the writer adds.
    A file whose `size_and_crc` is not among its marks is the user's.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.staging = folder / STATE / "partial"
        self._ledger_path = folder / STATE / "written.json"
        self._ledger = self._read_ledger()
        # A corpus may have a million files, so each has a number in `staging` and no `Path`.
        self._staged: dict[str, int] = {}
        self._numbers = count()
        self._added_marks: dict[str, Sequence[str]] = {}
        self._kept: set[str] = set()

    @property
    def names(self) -> list[str]:
        """The files that earlier runs wrote."""
        return list(self._ledger)

    def marks(self, name: str) -> list[str]:
        """Return what the ledger notes of a file, which is nothing if no run wrote it."""
        return self._ledger.get(name, [])

    def is_users(self, name: str) -> bool:
        """Whether a file of this name is there that lexstress did not write, or was changed."""
        path = self.folder / name
        if not os.path.lexists(path):
            return False
        try:
            return not path.is_file() or size_and_crc(path) not in self.marks(name)
        except PermissionError as error:
            raise self._in_use(name) from error

    def claim(self, names: Iterable[str]) -> None:
        """Raise `LexstressError` if writing one of these files would replace the user's work."""
        for name in filter(self.is_users, names):
            raise LexstressError(
                f"{self.folder / name}: holds your own work, which lexstress will not replace;"
                " rename it, or choose another --out"
            )

    def stage(self, name: str, marks: Sequence[str] = ()) -> Path:
        """Return where to write a file until `publish` puts it in place."""
        self._staged[name] = next(self._numbers)
        if marks:
            self._added_marks[name] = marks
        return self._staged_path(name)

    def unstage(self, name: str) -> None:
        """Give up a staged file that could not be made."""
        del self._staged[name]

    def keep(self, name: str) -> None:
        """Leave a file of the last run as it is."""
        self._kept.add(name)

    def publish(self) -> None:
        """Replace the last run's files. One that the user has changed stays, with its marks."""
        known = [name for name in self._ledger if name not in self._kept]
        users = set(filter(self.is_users, dict.fromkeys([*known, *self._staged])))
        self.claim(name for name in users & self._staged.keys() if not name.startswith(TEXTGRIDS))
        new = {
            name: [size_and_crc(self._staged_path(name)), *self._added_marks.get(name, ())]
            for name in self._staged
            if name not in users
        }
        for parent in {name.rpartition("/")[0] for name in new}:
            (self.folder / parent).mkdir(parents=True, exist_ok=True)
        # If the run is killed from here on, the next one must know both versions as its own.
        both = {name: marks + new.get(name, []) for name, marks in self._ledger.items()}
        self._write_ledger(new | both)
        old = [name for name in known if name not in users and (self.folder / name).exists()]
        self._swap(old, list(new))
        if both:
            stay = sorted(self._ledger.keys() & (users | self._kept))
            self._write_ledger({name: self.marks(name) for name in stay} | new)

    def _staged_path(self, name: str) -> Path:
        return self.staging / str(self._staged[name])

    def _swap(self, old: list[str], new: list[str]) -> None:
        """Move the old files aside and the new ones in. If one will not move, move all back."""

        def moves() -> Iterator[tuple[str, Path, Path]]:
            for number, name in enumerate(sorted(old, key=lambda name: name != LAST)):
                yield name, self.folder / name, self.staging / f"old-{number}"
            for name in sorted(new, key=lambda name: name == LAST):
                yield name, self._staged_path(name), self.folder / name

        made = 0
        try:
            for name, source, target in moves():
                try:
                    source.replace(target)
                except PermissionError as error:  # Windows moves no file that Excel has open.
                    raise self._in_use(name) from error
                made += 1
            if (self.staging / STORED_RUN).exists():
                # In one step, so that a review never finds the folder without it.
                (self.staging / STORED_RUN).replace(self.folder / STATE / STORED_RUN)
        except BaseException:
            for _, source, target in reversed(list(islice(moves(), made))):
                target.replace(source)
            raise

    def _in_use(self, name: str) -> LexstressError:
        return LexstressError(
            f"{self.folder / name}: cannot be replaced; if it is open in Excel or another"
            " program, close it and try again"
        )

    def _read_ledger(self) -> dict[str, list[str]]:
        try:
            stored = json.loads(self._ledger_path.read_bytes())
            refuse_newer_format(self.folder, stored["format"], FOLDER_FORMAT)
            files = dict(stored["files"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}  # every file then counts as the user's, which loses nothing
        # A folder may come from someone else, and its ledger must not reach outside it.
        return {name: marks for name, marks in files.items() if is_inside(name)}

    def _write_ledger(self, files: dict[str, list[str]]) -> None:
        with replacing(self._ledger_path) as partial:
            partial.write_text(json.dumps({"format": FOLDER_FORMAT, "files": files}))


@contextmanager
def open_output(folder: Path) -> Iterator[Output]:
    """Lock a results folder, and publish what was staged only if the block succeeds."""
    try:
        (folder / STATE).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / STATE / "lock", timeout=_LOCK_SECONDS):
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


def is_inside(name: str) -> bool:
    """Whether a file's name keeps to the results folder, on any system."""
    return not _OUTSIDE.search(name)


def size_and_crc(path: Path, limit: int | None = None) -> str:
    """Return a file's size and the CRC of its contents, or of its first `limit` bytes."""
    with path.open("rb") as file:
        value = zlib.crc32(file.read(limit or 0))
        while not limit and (block := file.read(1 << 18)):
            value = zlib.crc32(block, value)
        return f"{os.fstat(file.fileno()).st_size}-{value:08x}"


def unique_name(stem: str, suffix: str, taken: set[str]) -> str:
    """Return a name not yet in `taken`, even on a disk that ignores case, and add it there."""
    name, number = stem + suffix, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}{suffix}"
    taken.add(name.casefold())
    return name

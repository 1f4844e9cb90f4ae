"""What a run scored, kept in its results folder so that a review need not score it again.

The file is a line of JSON with the `Run`, and then a record for each trial: a line of JSON with its
words, and its clips as MessagePack.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from stress.clinic.batch import Scored
from stress.clinic.clips import Clip
from stress.clinic.options import ScorerOptions
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.output import STATE, STORED_RUN, Output, is_inside
from stress.clinic.review.reviewed import ReviewedTrial
from stress.clinic.sources import Source
from stress.errors import LexstressError
from stress.files import file_version, refuse_newer_format
from stress.sheet.trials import Sheet, Trial

RUN_FORMAT = 1
SCORE_AGAIN = (
    "run the same lexstress score command again, with this folder as --out; your corrected"
    " TextGrids and your decisions are kept"
)


@dataclass(frozen=True)
class Run:
    """What `lexstress score` was given."""

    sheet: Sheet
    options: ScorerOptions
    recordings: list[Source]

    @cached_property
    def sources(self) -> dict[str, Source]:
        """The recordings, by `recording_of` a trial."""
        return {str(source.path): source for source in self.recordings}


@dataclass(frozen=True)
class _Record:
    trial_id: str
    question: str
    words: tuple[MeasuredWord, ...]
    file_duration: float | None
    clip_bytes: int


class PackedTrial(NamedTuple):
    """A trial as the file holds it."""

    record: bytes
    clips: bytes


def pack(reviewed: ReviewedTrial, scored: Scored) -> PackedTrial:
    """Return a trial's result in the form in which it is stored."""
    clips = msgspec.msgpack.encode(scored.clips, enc_hook=_plain_number)
    words, question = scored.outcome.words, question_of(reviewed.trial)
    record = _Record(reviewed.id, question, words, scored.file_duration, len(clips))
    return PackedTrial(_json_line(record), clips)


class RunWriter:
    """Adds each trial to a stored run as it is scored."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._clip_places: dict[int, tuple[int, int]] = {}

    def add(self, row: int, trial: PackedTrial) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(trial.record)
        self._clip_places[row] = self._file.tell(), len(trial.clips)
        self._file.write(trial.clips)

    def clips_of(self, row: int) -> dict[int, Clip]:
        """Read back the clips of a trial that was added."""
        return _read_clips(self._file, *self._clip_places[row])


@contextmanager
def storing(run: Run, decisions: str, output: Output) -> Iterator[RunWriter]:
    """Store a run with the results. `decisions` is the digest of those that its tables follow."""
    folder = output.folder.resolve()

    @cache
    def portable(path: Path) -> str:
        with suppress(ValueError):  # Windows has no path from one drive to another.
            return os.path.relpath(path, folder).replace(os.sep, "/")
        return path.as_posix()

    header = {
        "format": RUN_FORMAT,
        # Results are passed on, so this does not name the home folder.
        "folder": _without_home(folder),
        "decisions": decisions,
        "run": msgspec.to_builtins(run, enc_hook=portable),
    }
    with (output.staging / STORED_RUN).open("w+b") as file:
        file.write(_json_line(header))
        yield RunWriter(file)


class StoredRun:
    """A stored run, read but for its clips. `stamp` changes when another run replaces it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / STATE / STORED_RUN
        self._records: dict[str, tuple[_Record, int]] = {}
        self.stamp = stamp_of(folder)
        with _opened(folder) as (header, file):
            self.decisions: str = header["decisions"]
            self.run = _read_run(header, folder.resolve())
            while line := file.readline():
                record = _read_record(line)
                self._records[record.trial_id] = record, file.tell()
                file.seek(record.clip_bytes, os.SEEK_CUR)

    def scored(self, reviewed: ReviewedTrial, *, with_clips: bool = False) -> Scored | None:
        """Return a trial's result, unless it was scored with another word or other edges."""
        record, offset = self._records.get(reviewed.id, (None, 0))
        if not record or record.question != question_of(reviewed.trial):
            return None
        clips = {}
        if with_clips:
            with self._path.open("rb") as file:
                clips = _read_clips(file, offset, record.clip_bytes)
        return Scored(Outcome(reviewed.trial, record.words), clips, record.file_duration)


def stored_accent(folder: Path) -> str | None:
    """Return the accent that a folder was scored with, without reading its trials."""
    with _opened(folder) as (header, _):
        return msgspec.convert(header["run"]["options"]["accent"], str | None)


def stamp_of(folder: Path) -> tuple[int, ...] | None:
    """Return what tells one stored run from the next, or None if the folder has none."""
    return file_version(folder / STATE / STORED_RUN)


def question_of(trial: Trial) -> str:
    """Return all that a review can change of what the scorer is asked."""
    return json.dumps([trial.text, trial.pattern, trial.phones, trial.start, trial.end])


@contextmanager
def _opened(folder: Path) -> Iterator[tuple[dict[str, Any], IO[bytes]]]:
    """Yield a stored run's first line and the rest of its file, and report any damage in them."""
    path = folder / STATE / STORED_RUN
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline())
            refuse_newer_format(folder, header["format"], RUN_FORMAT)
            yield header, file
    except (ValueError, KeyError, TypeError, msgspec.DecodeError) as error:
        raise LexstressError(f"{path}: damaged; {SCORE_AGAIN}") from error


def _read_record(line: bytes) -> _Record:
    try:
        return msgspec.json.decode(line, type=_Record)
    except msgspec.DecodeError:  # See `_json_line`.
        return msgspec.convert(json.loads(line), _Record, str_keys=True)


def _read_clips(file: IO[bytes], offset: int, size: int) -> dict[int, Clip]:
    file.seek(offset)
    return msgspec.msgpack.decode(file.read(size), type=dict[int, Clip])


def _read_run(header: dict[str, Any], folder: Path) -> Run:
    """Each file is looked for beside the folder as it lies now, and then as it lay."""
    former = Path(os.path.expanduser(header["folder"]))  # noqa: PTH111 (this one never raises)
    sizes = {r["path"]: r["fingerprint"].partition("-")[0] for r in header["run"]["recordings"]}
    listing = cache(_subfolders)

    def is_it(path: Path, name: str) -> bool:
        with suppress(OSError, ValueError):
            return sizes.get(name) in (None, str(path.stat().st_size))
        return False

    def places(name: str) -> Iterator[Path]:
        usual = [Path(os.path.normpath(base / name)) for base in (folder, former)]
        yield from usual
        for path in usual if sizes.get(name) else []:
            # A folder that is gone may have been renamed. The fingerprint has the last word.
            gone = [parent for parent in path.parents if not os.path.exists(parent)]  # noqa: PTH110
            for other in listing(gone[-1].parent) if gone else []:
                yield other / path.relative_to(gone[-1])

    @cache
    def locate(name: str) -> Path:
        return next((path for path in places(name) if is_it(path, name)), next(places(name)))

    run = msgspec.convert(header["run"], Run, dec_hook=lambda _, name: locate(name), str_keys=True)
    # A folder may come from someone else, and must not have files written outside it.
    if not all(is_inside(source.textgrid) for source in run.recordings):
        raise ValueError("a TextGrid lies outside the folder")
    return run


def _subfolders(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if path.is_dir())
    return []


def _without_home(folder: Path) -> str:
    with suppress(ValueError, RuntimeError):
        return f"~/{folder.relative_to(Path.home()).as_posix()}"
    return folder.as_posix()


def _json_line(value: object) -> bytes:
    """Only the standard library's slower JSON can hold a file's name that is not valid Unicode."""
    try:
        return msgspec.json.encode(value, enc_hook=_plain_number) + b"\n"
    except UnicodeEncodeError:
        return json.dumps(msgspec.to_builtins(value, enc_hook=_plain_number)).encode() + b"\n"


def _plain_number(value: Any) -> Any:
    return value.item()  # of a NumPy scalar

"""lhotse's manifests: recordings with supervisions, or cuts.

They are read as plain JSON, since importing lhotse would import torch.
"""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from stress.corpus.folders import listed_file
from stress.corpus.layouts.pipes import AudioSource, read_pipe
from stress.corpus.splits import splits_of
from stress.corpus.utterances import PER_WORD, Fault, Findings, Utterance
from stress.errors import LexstressError

Row = dict[str, Any]
_MALFORMED = (LookupError, TypeError, AttributeError)
_KIND = "recordings|supervisions|cuts"
_SUFFIX = r"\.(jsonl?|ya?ml)(\.gz)?"
# These leave the times and the speech as they are in the file.
_HARMLESS_TRANSFORMS = {"Resample", "Volume", "LoudnessNormalization"}


def is_manifest(path: Path) -> bool:
    return bool(re.fullmatch(f".*({_KIND}).*{_SUFFIX}", path.name))


def prepare(root: Path, manifests: list[Path]) -> Findings:
    """Yield each supervision. Cuts are made from those, so they are read only if there are none."""
    recordings: dict[str, str] = {}  # As JSON, a row takes far less memory.
    if listings := [path for path in manifests if "supervisions" in path.name]:
        for path in (path for path in manifests if "recordings" in path.name):
            with _blamed_on(path):
                recordings |= {row["id"]: json.dumps(row) for row in _rows(path)}
    else:
        listings = [path for path in manifests if "cuts" in path.name]
    splits = splits_of([_set_name(path.relative_to(root)) for path in listings])
    for path, split in zip(listings, splits, strict=True):
        with _blamed_on(path):
            for number, row in enumerate(_rows(path), 1):
                try:
                    if "supervisions" in path.name:
                        recording = json.loads(recordings.get(row["recording_id"], "null"))
                        yield _utterance(path, split, row, recording)
                    else:
                        yield from _of_cut(path, split, row)
                except _MALFORMED as error:
                    yield Fault(f"{path}: entry {number}: a field is missing or wrong: {error}")


def _set_name(path: Path) -> list[str]:
    """The parts of a manifest's path that tell its set from others: not its kind or its shard."""
    name = re.sub(rf"(\.\d+)?{_SUFFIX}$", "", path.name)
    return [*path.parent.parts, *filter(None, re.split(f"[-_.]?(?:{_KIND})[-_.]?", name))]


def _of_cut(path: Path, split: str, cut: Row) -> Findings:
    if "tracks" in cut:
        yield Fault(f"{path}: {cut['id']}: a mixed or padded cut is in no one file", cut["id"])
    for supervision in cut.get("supervisions", ()):
        # A supervision's times count from its cut's start. A mono cut hears only its own channel.
        placed = supervision | {"start": cut["start"] + supervision["start"]}
        if isinstance(cut.get("channel"), int):
            placed["channel"] = cut["channel"]
        yield _utterance(path, split, placed, cut.get("recording"))


def _utterance(
    path: Path, split: str, supervision: Row, recording: Row | None
) -> Utterance | Fault:
    name = str(supervision["id"])
    try:
        if recording is None:
            raise LexstressError(f"the recording {supervision['recording_id']} is not listed")
        source = _source(recording, supervision.get("channel", 0))
    except LexstressError as error:
        return Fault(f"{path}: {name}: {error}", name)
    custom = supervision.get("custom") or {}
    speaker, age = supervision.get("speaker"), custom.get("age")
    return Utterance(
        name,
        "" if speaker is None else str(speaker),
        listed_file(path.parent, source.file),
        str(supervision.get("text") or ""),
        custom.get("split") or split,
        round(supervision["start"], 8),
        round(supervision["start"] + supervision["duration"], 8),
        gender=(supervision.get("gender") or "")[:1].lower() or None,
        age=age if isinstance(age, int | float) else None,
        custom={key: custom[key] for key in PER_WORD if key in custom},
        channel=source.channel,
        recording_id=str(recording["id"]),
    )


def _source(recording: Row, channels: int | list[int]) -> AudioSource:
    """Find the file that holds a supervision's channel, and that channel's place in the file."""
    for transform in recording.get("transforms") or ():
        if transform["name"] not in _HARMLESS_TRANSFORMS:
            raise LexstressError(f"the transform {transform['name']} changes the file's speech")
    wanted = channels if isinstance(channels, list) else [channels]
    source = next((one for one in recording["sources"] if wanted[0] in one["channels"]), None)
    if source is None:
        raise LexstressError(f"the recording {recording['id']} has no channel {wanted[0]}")
    if source["type"] not in ("file", "command"):
        raise LexstressError(f"its audio must be a file, not of the type {source['type']}")
    read = (
        read_pipe(source["source"])
        if source["type"] == "command"
        else AudioSource(source["source"])
    )
    if read.channel is not None or set(source["channels"]) <= set(wanted):
        return read
    return AudioSource(read.file, source["channels"].index(wanted[0]))


def _rows(path: Path) -> Iterator[Row]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        if ".jsonl" in path.suffixes:
            yield from (json.loads(line) for line in file if line.strip())
        elif ".json" in path.suffixes:
            yield from json.load(file)
        else:
            try:  # Only lhotse's oldest manifests need it, so the wheel does not require it.
                import yaml
            except ModuleNotFoundError as error:
                raise LexstressError(f"{path}: to read YAML, run: pip install PyYAML") from error
            try:
                yield from yaml.safe_load(file)
            except yaml.YAMLError as error:
                raise ValueError(error) from error


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, ValueError, *_MALFORMED) as error:
        raise LexstressError(f"{path}: not a lhotse manifest: {error}") from error

"""lhotse's manifests: recordings with supervisions, or cuts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stress.corpus.layouts.kaldi import located
from stress.corpus.splits import split_named
from stress.corpus.utterances import PER_WORD, Fault, Findings, Utterance
from stress.errors import LexstressError


def is_manifest(path: Path) -> bool:
    return bool(
        re.fullmatch(r".*(recordings|supervisions|cuts).*\.(jsonl?|ya?ml)(\.gz)?", path.name)
    )


def prepare(manifests: list[Path]) -> Findings:
    """Cuts are read only where there are no supervisions, as they are made from those."""
    listings = [path for path in manifests if "supervisions" in path.name]
    rows = list(_supervised(listings, manifests) if listings else _cut(manifests))
    channels = defaultdict(set)
    for _, supervision, recording in rows:
        channels[recording and recording.id].add(str(supervision.channel))
    for path, supervision, recording in rows:
        if cause := _fault(supervision, recording, channels):
            yield Fault(f"{path}: {supervision.id}: {cause}")
            continue
        custom = supervision.custom or {}
        age = custom.get("age")
        yield Utterance(
            supervision.id,
            str(supervision.speaker),
            located(path.parent, _source(supervision, recording).source),
            supervision.text or "",
            custom.get("split") or split_named(path.name),
            supervision.start,
            supervision.end,
            (supervision.gender or "")[:1].lower() or None,
            age if isinstance(age, int | float) else None,
            {key: custom[key] for key in PER_WORD if key in custom},
        )


def _supervised(listings: list[Path], manifests: list[Path]) -> Iterator[tuple[Path, Any, Any]]:
    recordings = {r.id: r for path in manifests if "recordings" in path.name for r in _load(path)}
    for path in listings:
        yield from ((path, one, recordings.get(one.recording_id)) for one in _load(path))


def _cut(manifests: list[Path]) -> Iterator[tuple[Path, Any, Any]]:
    for path in (path for path in manifests if "cuts" in path.name):
        for cut in _load(path):
            recording = getattr(cut, "recording", None)
            yield from ((path, one.with_offset(cut.start), recording) for one in cut.supervisions)


def _load(path: Path) -> list[Any]:
    from lhotse import load_manifest

    try:
        return list(load_manifest(path))
    except Exception as error:  # lhotse lets through whatever its parsers raise
        raise LexstressError(f"{path}: not a lhotse manifest: {error}") from error


def _source(supervision: Any, recording: Any) -> Any:
    channel = (
        min(supervision.channel) if isinstance(supervision.channel, list) else supervision.channel
    )
    return next((source for source in recording.sources if channel in source.channels), None)


def _fault(supervision: Any, recording: Any, channels: dict[str, set[str]]) -> str:
    if supervision.speaker is None:
        return "it names no speaker"
    if recording is None or not (source := _source(supervision, recording)):
        return f"the recording {supervision.recording_id} is not listed, or lacks its channel"
    if source.type != "file" or recording.transforms:
        return "its audio must be a file, with no command or transform"
    if len(source.channels) > 1 and len(channels[recording.id]) > 1:
        return "the channels of its file hold different speech; save each as a file of its own"
    return ""

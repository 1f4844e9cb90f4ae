"""A Kaldi data directory."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from stress.corpus.folders import listed_file
from stress.corpus.layouts.pipes import AudioSource, read_pipe
from stress.corpus.utterances import Fault, Findings, Utterance
from stress.errors import LexstressError
from stress.files import read_text
from stress.sound.audio import audio_seconds


class _Segment(NamedTuple):
    recording: str
    start: float = 0.0
    end: float | None = None
    channel: int | None = None


def read_table(path: Path, conflicts: dict[str, str] | None = None) -> dict[str, str]:
    """Return each line's first field, with the rest of the line.

    A key with two different lines is an error or, given `conflicts`, a message there by that key.
    """
    table: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.split(maxsplit=1):
            key, value = fields[0], "".join(fields[1:]).strip()
            if table.setdefault(key, value) != value:
                message = f"{path}: line {number}: {key} is listed twice"
                if conflicts is None:
                    raise LexstressError(message)
                conflicts[key] = message
    return table


def read_data_directory(folder: Path) -> tuple[list[Utterance], list[Fault]]:
    """Return a data directory's utterances in Kaldi's order, each with its `end`, and its faults.

    Only wav.scp is needed. With no `text` the texts are empty, and with no utt2spk each utterance
    is its own speaker.
    """
    seconds = cache(audio_seconds)
    utterances, faults = [], []
    for found in prepare(folder, needs_text=False):
        if isinstance(found, Fault):
            faults.append(found)
        elif isinstance(found, Utterance):
            try:
                end = seconds(found.audio) if found.end is None else found.end
            except LexstressError as error:
                faults.append(Fault(str(error), found.id))
            else:
                utterances.append(replace(found, speaker=found.speaker or found.id, end=end))
    return utterances, faults


def prepare(folder: Path, split: str = "train", *, needs_text: bool = True) -> Findings:
    """Yield what the tables say, and open no audio. With no utt2spk, each `speaker` is empty."""
    conflicts: dict[str, str] = {}

    def optional(name: str) -> dict[str, str]:
        return read_table(folder / name, conflicts) if (folder / name).exists() else {}

    entries = read_table(folder / "wav.scp", conflicts)
    texts = read_table(folder / "text", conflicts) if needs_text else optional("text")
    segments, speakers = optional("segments"), optional("utt2spk")
    genders, ages = optional("spk2gender"), optional("spk2age")
    # Each utterance must be in every one of these.
    tables = {"segments": segments} if segments else {"wav.scp": entries}
    tables |= {"text": texts} if texts or needs_text else {}
    tables |= {"utt2spk": speakers} if speakers else {}

    @lru_cache(maxsize=1000)  # A recording's segments share one path.
    def audio_of(recording: str) -> tuple[Path, int | None]:
        if not (entry := entries.get(recording)):
            raise LexstressError(f"{folder / 'wav.scp'}: nothing is listed for {recording}")
        try:
            source = read_pipe(entry) if entry.endswith("|") else AudioSource(entry)
        except LexstressError as error:
            raise LexstressError(f"{folder / 'wav.scp'}: {recording}: {error}") from error
        return listed_file(folder, source.file), source.channel

    for key in sorted({key for table in tables.values() for key in table}):
        try:
            for name, table in tables.items():
                if not table.get(key):
                    raise LexstressError(f"{folder / name}: nothing is listed for {key}")
            segment = _segment(folder, key, segments[key]) if segments else _Segment(key)
            if conflict := conflicts.get(key) or conflicts.get(segment.recording):
                raise LexstressError(conflict)
            audio, channel = audio_of(segment.recording)
        except LexstressError as error:
            yield Fault(str(error), key)
            continue
        speaker = speakers.get(key, "")
        age = ages.get(speaker, "")
        yield Utterance(
            key,
            speaker,
            audio,
            texts.get(key, ""),
            split,
            segment.start,
            segment.end,
            gender=genders.get(speaker, "")[:1].lower() or None,
            age=float(age) if re.fullmatch(r"\d+(\.\d+)?", age) else None,
            channel=segment.channel if channel is None else channel,
            recording_id=segment.recording,
        )


def _segment(folder: Path, key: str, line: str) -> _Segment:
    """As extract-segments reads it: an end of -1 is the file's, and a channel may follow."""
    try:
        recording, start, end, *rest = line.split()
        channel = int(" ".join(rest)) if rest else None
        return _Segment(recording, float(start), None if float(end) == -1 else float(end), channel)
    except ValueError as error:
        cause = f"{key} needs a recording, a start and an end, with decimal points"
        raise LexstressError(f"{folder / 'segments'}: {cause}") from error

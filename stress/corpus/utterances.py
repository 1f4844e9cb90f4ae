"""Utterances: what a corpus's `prepare` yields, and what later stages read back."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from stress.errors import LexstressError
from stress.sound.audio import RATE
from stress.sound.recording import Recording

RECORDINGS = "recordings.jsonl.gz"
SUPERVISIONS = "supervisions.jsonl.gz"
DESCRIPTION = "corpus.json"
PER_WORD = ("stress", "expert_stress", "expert_accuracy", "nuclei")


@dataclass(frozen=True)
class Utterance:
    """A stretch of one speaker's speech, and its text.

    Stage 0 qualifies `speaker` by the corpus and `id` by the speaker, keeps the id that it was
    given in `source_id`, and fills in `corpus`, `split` and `end`.

    The `PER_WORD` keys of `custom` hold one item per word of `text.split()`: `stress` (digits such
    as "010" that replace the dictionary's label, or None), `expert_stress` and `expert_accuracy`
    (listeners' scores), and `nuclei` (each hand-placed nucleus, as [start, end, phone] in seconds).
    """

    id: str
    speaker: str
    audio: Path
    text: str
    split: str = "train"  # or "dev"; any other name is a test set
    start: float = 0.0
    end: float | None = None
    gender: str | None = None  # "f" or "m"
    age: float | None = None
    custom: dict[str, Any] = field(default_factory=dict)
    corpus: str = ""
    source_id: str = ""

    @property
    def duration(self) -> float:
        assert self.end is not None, "known from stage 0 on"
        return self.end - self.start

    def recording(self) -> Recording:
        """From 16 kHz mono PCM, as stage 0 leaves it: a segment needs no other part of its file."""
        import soundfile

        try:
            with soundfile.SoundFile(self.audio) as file:
                if (file.samplerate, file.channels) != (RATE, 1):
                    raise LexstressError(f"{self.audio}: not 16 kHz mono")
                first = file.seek(round(self.start * RATE))
                samples = file.read(
                    -1 if self.end is None else round(self.end * RATE) - first, "float32"
                )
                return Recording(samples, first / RATE, file.frames / RATE)
        except soundfile.LibsndfileError as error:
            raise LexstressError(f"{self.audio}: missing or damaged") from error


@dataclass(frozen=True)
class Fault:
    """Why something in the corpus was left out: one line, the file and then the cause."""

    message: str


@dataclass(frozen=True)
class Note:
    """A sentence that a reader of the results needs, such as who was set aside for testing."""

    text: str


Findings = Iterator[Utterance | Fault | Note]


@dataclass(frozen=True)
class Description:
    name: str
    synthetic: bool
    notes: list[str]
    sets: dict[str, dict[str, float]]  # speakers, utterances and hours of each split
    format: int = 1


def read_description(data_dir: Path) -> Description:
    return Description(**json.loads((data_dir / DESCRIPTION).read_bytes()))


def read_utterances(data_dir: Path, split: str | None = None) -> list[Utterance]:
    """Stage 0's utterances in Kaldi's order. Importing lhotse to read them would import torch."""
    audio = {
        recording["id"]: Path(recording["sources"][0]["source"])
        for recording in read_json_lines(data_dir / RECORDINGS)
    }
    utterances = []
    for row in read_json_lines(data_dir / SUPERVISIONS):
        custom = row["custom"]
        ours = {key: custom.pop(key, None) for key in ("split", "corpus", "source_id", "age")}
        if split in (None, ours["split"]):
            utterances.append(
                Utterance(
                    row["id"],
                    row["speaker"],
                    audio[row["recording_id"]],
                    row["text"],
                    start=row["start"],
                    end=row["start"] + row["duration"],
                    gender=row.get("gender"),
                    custom=custom,
                    **ours,
                )
            )
    return utterances


def in_shards(utterances: Iterable[Utterance], seconds: float = 300) -> list[list[Utterance]]:
    """Runs of about `seconds` of speech. They rest on the data alone, so --nj changes no result."""
    shards: list[list[Utterance]] = []
    filled = seconds
    for _, of_one_file in groupby(utterances, lambda utterance: utterance.audio):
        if filled >= seconds:
            shards.append([])
            filled = 0
        for utterance in of_one_file:
            shards[-1].append(utterance)
            filled += utterance.duration
    return shards


def read_json_lines(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path) as lines:
        yield from map(json.loads, lines)

"""Built sets on disk: a WAV file for each recording, and one index."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from local.benchmark.bench import Bench
from stress.corpus.utterances import Utterance
from stress.sound.audio import write_wav

_INDEX = "index.json"
_PEAK = 0.7


@dataclass(frozen=True)
class Made:
    """One made recording. `kind` says which of its set's conditions it belongs to."""

    kind: str
    name: str
    speaker: str
    text: str
    samples: np.ndarray
    custom: dict[str, Any] = field(default_factory=dict)


def built_set(
    bench: Bench, name: str, make: Callable[[], Iterable[Made]]
) -> dict[str, list[Utterance]]:
    """The utterances of each kind. The set is made whole, once, and `limit` samples it."""

    def write(folder: Path) -> None:
        index = []
        for made in make():
            file = f"{made.kind.replace(' ', '_').replace(',', '')}.{made.name}.wav"
            loudest = max(_PEAK, float(np.abs(made.samples).max()))
            write_wav(folder / file, made.samples * (_PEAK / loudest))
            index.append([made.kind, file, made.name, made.speaker, made.text, made.custom])
        (folder / _INDEX).write_text(json.dumps(index), "utf-8")

    folder = bench.built(f"sets/{name}.{bench.split}", write)
    kinds: dict[str, list[Utterance]] = {}
    for kind, file, key, speaker, text, custom in json.loads((folder / _INDEX).read_bytes()):
        utterance = Utterance(key, speaker, folder / file, text, bench.split, custom=custom)
        kinds.setdefault(kind, []).append(utterance)
    return {kind: bench.sample(own) for kind, own in kinds.items()}

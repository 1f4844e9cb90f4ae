"""Words said alone, copied in ways that change neither their stress nor their vowels' lengths."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from local.benchmark.bench import Bench
from local.benchmark.inputs import encode
from local.benchmark.sets import alone
from local.benchmark.sets.store import Made, built_set
from local.benchmark.sets.world import Analysis
from stress.corpus.utterances import Utterance
from stress.sound.audio import RATE

ORIGINAL, DELAYED, ECHO = "original", "5 ms more of leading silence", "a room's echo"
WHISPERED = "whispered"
_WORDS = 200
_FORMATS = {"a copy as mp3": ".mp3", "a copy as 48 kHz m4a": ".m4a"}
_REVERBERATION_SECONDS = 0.4  # to fall by 60 dB, as in a furnished room
_ECHO_DB = -6  # against the direct sound


def copies(bench: Bench) -> dict[str, list[Utterance]]:
    """Return the same words in the same order for `ORIGINAL` and for each kind of copy."""
    changes = {ORIGINAL: lambda samples, _: samples, DELAYED: delayed, ECHO: with_echo}
    kinds = _changed(bench, "copies", changes)

    def encode_all(folder: Path) -> None:
        for word in kinds[ORIGINAL]:
            for suffix in _FORMATS.values():
                encode(word.audio, folder / f"{word.id}{suffix}")

    folder = bench.built(f"sets/{bench.sized('formats')}.{bench.split}", encode_all)
    return kinds | {
        kind: [replace(word, audio=folder / f"{word.id}{suffix}") for word in kinds[ORIGINAL]]
        for kind, suffix in _FORMATS.items()
    }


def whispered_words(bench: Bench) -> list[Utterance]:
    return _changed(bench, "whispered", {WHISPERED: whispered})[WHISPERED]


def delayed(samples: np.ndarray, _seed: int) -> np.ndarray:
    """Return the samples after 5 ms of silence."""
    return np.pad(samples, (RATE // 200, 0))


def with_echo(samples: np.ndarray, seed: int) -> np.ndarray:
    """Return the sound in a room whose response is decaying noise, from 5 ms after the sound."""
    seconds = np.arange(round(_REVERBERATION_SECONDS * RATE)) / RATE
    response = np.random.default_rng(seed).standard_normal(len(seconds))
    response *= 10 ** (-3 * seconds / _REVERBERATION_SECONDS) * (seconds >= 0.005)
    response *= 10 ** (_ECHO_DB / 20) / np.linalg.norm(response)
    response[0] = 1
    return np.convolve(samples, response)


def whispered(samples: np.ndarray, _seed: int) -> np.ndarray:
    return Analysis.of(samples, []).whispered().sound()


def _changed(
    bench: Bench, name: str, changes: Mapping[str, Callable[[np.ndarray, int], np.ndarray]]
) -> dict[str, list[Utterance]]:
    def make() -> Iterator[Made]:
        for word in _words(bench):
            samples, seed = word.recording().original, zlib.crc32(word.id.encode())
            for kind, change in changes.items():
                sound = change(samples, seed)
                yield Made(kind, word.id, word.speaker, word.text, sound, word.custom)

    return built_set(bench, bench.sized(name), make)


def _words(bench: Bench) -> Sequence[Utterance]:
    return bench.sample(alone.pooled(alone.ordinary_words(bench)), most=_WORDS)

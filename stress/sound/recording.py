"""One trial's or utterance's sound, with the measurements that several steps share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from stress.errors import LexstressError
from stress.sound.audio import RATE
from stress.sound.spectrum import HOP, frame_count

SPEECH_RMS = 0.1
T = TypeVar("T")


class Recording:
    """16 kHz mono sound. Times count from its first sample, `offset` seconds into its file."""

    def __init__(
        self, samples: np.ndarray, offset: float = 0.0, file_duration: float = 0.0
    ) -> None:
        self.original = samples
        self.offset = offset
        self.file_duration = file_duration or offset + self.duration
        self._shared: dict[object, Any] = {}

    @classmethod
    def cut(cls, samples: np.ndarray, start: float | None, end: float | None) -> "Recording":
        """The part of a file's samples between two times. None means that end of the file."""
        first = round((start or 0) * RATE)
        last = len(samples) if end is None else round(end * RATE)
        if first >= len(samples):
            raise LexstressError(
                f"start is past the end of the audio ({len(samples) / RATE:.2f} s)"
            )
        if not 0 <= first < last:
            raise LexstressError("start must be zero or more, and before end")
        return cls(samples[first:last], first / RATE, len(samples) / RATE)

    @property
    def duration(self) -> float:
        return len(self.original) / RATE

    @property
    def frames(self) -> int:
        return frame_count(len(self.original))

    @cached_property
    def gain(self) -> float:
        """What brings the loudest tenth of a second to `SPEECH_RMS`, whatever the silence."""
        whole = len(self.original) // HOP * HOP
        if not whole:
            return 1.0
        hops = self.original[:whole].reshape(-1, HOP)
        energy = np.concatenate([hops[i : i + 6000].var(1) for i in range(0, len(hops), 6000)])
        loudest = float(np.convolve(energy, np.full(10, 0.1)).max())
        return SPEECH_RMS / loudest**0.5 if loudest > 1e-16 else 1.0

    @cached_property
    def samples(self) -> np.ndarray:
        """The sound with no DC offset and at a standard level: what every model hears."""
        levelled = self.original - self.original.mean(dtype=np.float32)
        levelled *= np.float32(self.gain)
        return levelled

    def shared(self, compute: Callable[["Recording"], T]) -> T:
        """`compute(self)`, worked out once however many steps ask for it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]

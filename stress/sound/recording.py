"""One trial's or utterance's sound, with the measurements that several steps share."""

from collections.abc import Callable
from math import isfinite
from typing import Any, TypeVar

import numpy as np

from stress.errors import LexstressError
from stress.sound.audio import RATE, Audio, Damage
from stress.sound.spectrum import BLOCK, frame_count, variances, whole_hops

SPEECH_RMS = 0.1
T = TypeVar("T")


class Recording:
    """16 kHz mono sound. Times count from its first sample, `offset` seconds into its file.

    `samples` is what every model hears: no DC offset, and multiplied by `gain`, which brings the
    loudest tenth of a second to `SPEECH_RMS` however much silence there is. `damage` lists the
    stretches whose sound is lost, in the file's times.
    """

    def __init__(
        self,
        samples: np.ndarray,
        offset: float = 0.0,
        file_duration: float = 0.0,
        damage: tuple[Damage, ...] = (),
    ) -> None:
        self.gain = _gain(samples)
        self._dc_offset = samples.mean(dtype=np.float32)
        self.samples = samples - self._dc_offset
        self.samples *= np.float32(self.gain)
        self.offset = offset
        self.duration = len(samples) / RATE
        self.frames = frame_count(len(samples))
        self.file_duration = file_duration or offset + self.duration
        self.damage = damage
        self._shared: dict[object, Any] = {}

    @classmethod
    def of(
        cls,
        audio: Audio,
        start: float | None = None,
        end: float | None = None,
        channel: int | None = None,
    ) -> "Recording":
        """Return the part of `audio` between two times in its file. None means that end of it.

        With no `channel`, it takes the one that carries the speech between those times.
        """
        if not (isfinite(start or 0) and isfinite(end or 0)):
            raise LexstressError("start and end must be numbers of seconds")
        first = round((audio.offset if start is None else start) * RATE)
        if first >= round(audio.offset * RATE) + len(audio.samples):
            raise LexstressError(
                f"start is past the end of the audio ({audio.file_duration:.2f} s)"
            )
        if first < 0 or (end is not None and round(end * RATE) <= first):
            raise LexstressError("start must be zero or more, and before end")
        return cls(audio.mono(start, end, channel), first / RATE, audio.file_duration, audio.damage)

    @classmethod
    def cut(cls, samples: np.ndarray, start: float | None, end: float | None) -> "Recording":
        """Return the part of a whole file's 16 kHz mono samples between two times."""
        return cls.of(Audio(samples[:, None], file_duration=len(samples) / RATE), start, end)

    @property
    def original(self) -> np.ndarray:
        """The samples at the file's own level. They are not kept, since an hour takes 230 MB."""
        original = self.samples / np.float32(self.gain)
        original += self._dc_offset
        return original

    def shared(self, compute: Callable[["Recording"], T]) -> T:
        """Return `compute(self)`, worked out once however many steps ask for it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]


def _gain(samples: np.ndarray) -> float:
    hops = whole_hops(samples)
    if not len(hops):
        return 1.0
    blocks = (hops[start : start + BLOCK] for start in range(0, len(hops), BLOCK))
    energy = np.concatenate([variances(block) for block in blocks])
    loudest = float(np.convolve(energy, np.full(10, 0.1)).max())
    return SPEECH_RMS / loudest**0.5 if loudest > 1e-16 else 1.0

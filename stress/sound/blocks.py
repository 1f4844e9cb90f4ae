"""What a decoder yields: blocks of samples, with gaps between them."""

from typing import NamedTuple

import numpy as np

RATE = 16_000
NOT_AUDIO = "not audio, or damaged"


class Gap(NamedTuple):
    """A break in the sound. The next block starts at `end` seconds, which may be at once."""

    end: float
    damaged: bool  # False before a track that starts late, or a part that is read alone


def from_pcm(samples: np.ndarray) -> np.ndarray:
    """Return 16-bit samples as float32, with full scale at 1."""
    block = samples.astype(np.float32)
    block *= np.float32(1 / 32768)
    return block

"""Short-time spectra. Frame `t` stands for the 10 ms from `t * STEP`, and is centred on it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from stress.sound.audio import RATE

HOP = 160
STEP = HOP / RATE
WINDOW = 400
_BLOCK = 512  # frames at a time: keeps the work in cache, and memory flat on long recordings


def frame_count(samples: int, hop: int = HOP) -> int:
    return max(1, (samples + hop // 2) // hop)


def frame_blocks(samples: np.ndarray, window: int = WINDOW, hop: int = HOP) -> Iterator[np.ndarray]:
    """Overlapping frames, placed as Kaldi places them with `--snip-edges=false`."""
    count = frame_count(len(samples), hop)
    for first in range(0, count, _BLOCK):
        start = first * hop + (hop - window) // 2
        end = start + (min(_BLOCK, count - first) - 1) * hop + window
        stretch = samples[max(start, 0) : end]
        if len(stretch) < end - start:
            stretch = np.pad(stretch, (max(-start, 0), max(end - len(samples), 0)), "symmetric")
        yield sliding_window_view(stretch, window)[::hop]


def power(frames: np.ndarray, size: int) -> np.ndarray:
    """The power spectrum of windowed frames, over `size // 2 + 1` bins."""
    # NumPy's default scaling sends float32 input through its slower double-precision loop.
    spectrum = np.fft.rfft(frames, size, norm="forward")
    return (spectrum.real**2 + spectrum.imag**2) * np.float32(size**2)


@cache
def hann(length: int) -> np.ndarray:
    return np.hanning(length + 1)[:-1].astype(np.float32)


@cache
def mel_filters(bands: int, size: int, low: float = 20, high: float = RATE / 2) -> np.ndarray:
    """Kaldi's triangular filters, as a matrix of bins by bands."""
    bins = np.log1p(np.fft.rfftfreq(size, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(low / 700), np.log1p(high / 700), bands + 2)
    distance = np.abs(bins[:, None] - edges[1:-1]) / (edges[1] - edges[0])
    return np.maximum(0, 1 - distance).astype(np.float32)

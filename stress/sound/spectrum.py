"""Short-time spectra. Frame `t` stands for the 10 ms from `t * STEP`, and is centred on it."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from stress.sound.audio import RATE

HOP = 160
STEP = HOP / RATE
WINDOW = 400
BLOCK = 256  # frames at a time: keeps the work in cache, and memory flat on long recordings


def frame_count(samples: int) -> int:
    return max(1, (samples + HOP // 2) // HOP)


def whole_hops(samples: np.ndarray) -> np.ndarray:
    """Return the samples as a row for each 10 ms, less any that are left over."""
    return samples[: len(samples) // HOP * HOP].reshape(-1, HOP)


def variances(hops: np.ndarray) -> np.ndarray:
    """Return the power of each of `whole_hops` about its own mean, faster than `var` does."""
    varying = hops - np.einsum("ij->i", hops)[:, None] / HOP
    power: np.ndarray = np.vecdot(varying, varying) / HOP
    return power


def stretches(samples: np.ndarray, delay: int = 0) -> Iterator[np.ndarray]:
    """Yield the samples under each block of frames.

    Frames are placed as Kaldi does with `--snip-edges=false`, and then `delay` samples later.
    """
    count = frame_count(len(samples))
    for first in range(0, count, BLOCK):
        start = first * HOP + (HOP - WINDOW) // 2 + delay
        end = start + (min(BLOCK, count - first) - 1) * HOP + WINDOW
        stretch = samples[max(start, 0) : end]
        if len(stretch) < end - start:
            stretch = np.pad(stretch, (max(-start, 0), max(end - len(samples), 0)), "symmetric")
        yield stretch


def framed(samples: np.ndarray, window: int = WINDOW, hop: int = HOP) -> np.ndarray:
    """Overlapping frames, as a view of contiguous samples."""
    shape = (len(samples) - window) // hop + 1, window
    return np.ndarray(shape, samples.dtype, samples, 0, (hop * samples.itemsize, samples.itemsize))


def power(frames: np.ndarray, window: np.ndarray, size: int) -> np.ndarray:
    """The power spectrum of each frame, over `size // 2 + 1` bins."""
    # NumPy is several times slower if it has to pad the frames, or is given its default scaling.
    padded = np.empty((len(frames), size), np.float32)
    padded[:, len(window) :] = 0
    np.multiply(frames, window * np.float32(size), out=padded[:, : len(window)])
    magnitude = np.abs(np.fft.rfft(padded, norm="forward"))
    return np.square(magnitude, out=magnitude)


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

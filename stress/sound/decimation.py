"""From 48 kHz to 16 kHz with FFmpeg's own filter, as matrix products that take half its time."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

_FACTOR = 3
# FFmpeg's default filter is a sinc under a Kaiser window.
_REACH = 49  # samples on each side of the one that is kept
_CUTOFF = 0.97  # of the new Nyquist frequency
_KAISER_BETA = 9
# The samples are laid out in rows. The ones kept from a row depend on it and on the next two.
_ROW, _LATER_ROWS = 48, 2


def decimated(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Yield every third sample of blocks (channels, samples), once they are low-pass filtered.

    The sound is mirrored at both ends, as FFmpeg does it.
    """
    waiting = None  # the samples not yet used up. The last of them wait to be mirrored.
    for block in blocks:
        if waiting is None:
            waiting = np.pad(block, ((0, 0), (_REACH, 0)), "reflect")
            continue
        ready = _filtered(waiting)
        yield ready
        waiting = np.concatenate([waiting[:, _FACTOR * ready.shape[1] :], block], axis=1)
    if waiting is not None:
        remaining = round((waiting.shape[1] - _REACH) / _FACTOR)
        padded = np.pad(waiting, ((0, 0), (0, _ROW * (_LATER_ROWS + 1))), "symmetric")
        yield _filtered(padded)[:, :remaining]


def _filtered(samples: np.ndarray) -> np.ndarray:
    """Return the kept samples of each row that has its later rows."""
    channels, length = samples.shape
    rows = samples[:, : length // _ROW * _ROW].reshape(channels, -1, _ROW)
    count = max(0, rows.shape[1] - _LATER_ROWS)
    kept = rows[:, :count] @ _weights()[0]
    for later in range(1, _LATER_ROWS + 1):
        kept += rows[:, later : later + count] @ _weights()[later]
    return kept.reshape(channels, -1)


@cache
def _weights() -> np.ndarray:
    """Return [row, sample in that row, kept sample]."""
    places = np.arange(-_REACH, _REACH + 1)
    taps = np.sinc(places * _CUTOFF / _FACTOR) * np.kaiser(len(places) + 2, _KAISER_BETA)[1:-1]
    weights = np.zeros(((_LATER_ROWS + 1) * _ROW, _ROW // _FACTOR), np.float32)
    for kept in range(_ROW // _FACTOR):
        weights[_FACTOR * kept : _FACTOR * kept + len(taps), kept] = taps / taps.sum()
    return weights.reshape(_LATER_ROWS + 1, _ROW, -1)

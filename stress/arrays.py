"""Indexing many runs of an array at once, where a loop over them would be slow."""

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Return where each run begins, when runs of these lengths lie end to end."""
    return lengths.cumsum() - lengths


def runs(starts: np.ndarray, lengths: np.ndarray, step: int = 1) -> np.ndarray:
    """Return `lengths[i]` numbers counting up by `step` from each `starts[i]`, end to end."""
    offsets = (starts - starts_of(lengths) * step).repeat(lengths)
    return offsets + np.arange(0, len(offsets) * step, step)


def holds_a_run(flags: np.ndarray, length: int) -> bool:
    """Return whether so many flags in a row are set."""
    return bool(np.convolve(flags, np.ones(length)).max() >= length)


def matching(keys: np.ndarray, sorted_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return every pair of places at which the two arrays hold the same key."""
    first = sorted_keys.searchsorted(keys)
    counts = sorted_keys.searchsorted(keys, "right") - first
    return np.arange(len(keys)).repeat(counts), runs(first, counts)

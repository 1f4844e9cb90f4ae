"""Placing each vowel edge that the network found to within a fraction of a frame.

The network has learnt where phoneticians put an edge, so its own uncertainty is the best guide.
The best path's edge jumps by a whole frame with a little noise, while the mean edge barely moves.
"""

import numpy as np

from stress.align.acoustic import SILENCE_ID, VOWEL_IDS, is_vowel
from stress.align.states import StatePath

_STEPS = np.arange(-5, 5)  # from the path's edge to each frame that may move it
_IS_BEFORE = _STEPS < 0
_FRAMES_BETWEEN = np.where(_IS_BEFORE, -_STEPS - 1, _STEPS)
_SHARE = 0.45  # of a phone that each of its two edges may take, so that some is always left
_SOFTENING = 0.7  # neighbouring frames are heard together, so their posteriors are too sure


def posterior_edges(log_posteriors: np.ndarray, path: StatePath) -> np.ndarray:
    """Return the boundaries between the path's nodes in frames, given [frames, phones, states]."""
    lengths, vowel = path.lengths, is_vowel(path.phones)
    edges = path.edges[1:-1].astype(float)
    chosen = np.flatnonzero(vowel[:-1] != vowel[1:])
    room = _SHARE * np.where(_IS_BEFORE, lengths[chosen, None], lengths[chosen + 1, None])
    weights = (room - _FRAMES_BETWEEN).clip(0, 1)
    rows, columns = np.nonzero(weights)
    earlier = chosen[rows]
    frames = log_posteriors.take(path.edges[earlier + 1] + _STEPS[columns], axis=0, mode="clip")
    p_vowel = _p_vowel(frames, path.phones[earlier + 1] == SILENCE_ID)
    p_earlier_phone = np.where(vowel[earlier], p_vowel, 1 - p_vowel)
    # Each frame moves the edge by the chance that it lies on the wrong side.
    weights[rows, columns] *= p_earlier_phone - _IS_BEFORE[columns]
    edges[chosen] += weights.sum(axis=1)
    return edges


def _p_vowel(log_posteriors: np.ndarray, before_pause: np.ndarray) -> np.ndarray:
    """Return each frame's chance of being the vowel. The posteriors are overwritten, for speed."""
    log_posteriors *= np.float32(_SOFTENING)
    posteriors = np.exp(log_posteriors, out=log_posteriors)
    total = posteriors.sum(axis=(1, 2))
    p_vowel = posteriors[:, VOWEL_IDS].sum(axis=(1, 2)) / total
    # Before a pause, whatever still sounds is the vowel's own end.
    silence = posteriors[before_pause, SILENCE_ID].sum(axis=1)
    p_vowel[before_pause] = 1 - silence / total[before_pause]
    return p_vowel

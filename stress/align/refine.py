"""Moving each vowel edge that the search found to where a phonetician would put it.

An HMM's boundary lies where its models happen to cross. Phoneticians mark landmarks: the steep
rise into a vowel, the steep fall out of it, and otherwise the middle of the change in spectrum.
"""

from typing import NamedTuple

import numpy as np

from stress.align.acoustic import SILENCE_ID, is_vowel
from stress.align.states import StatePath
from stress.lexicon.phones import PHONES
from stress.sound.log_mel import band_levels, log_mel
from stress.sound.recording import Recording

_IS_GLIDE = np.array([phone in ("L", "R", "W", "Y") for phone in PHONES])
_FIRST_FORMANT, _FORMANTS = slice(8, 36), slice(12, 60)  # mel bands
# The share of a phone that its start, and its end, may give up: together, never all of it.
_FROM_START, _FROM_END = 0.6, 0.35
_LEAST_VOWEL_FRAMES = 2.5  # a vowel that would be shorter keeps the search's boundaries


class Reach(NamedTuple):
    """Frames that each kind of boundary may move, earlier and later."""

    rise: tuple[int, int]
    fall: tuple[int, int]
    fade: tuple[int, int]
    change: tuple[int, int]


FAR = Reach(rise=(3, 7), fall=(2, 2), fade=(7, 3), change=(3, 3))
# For a network that was trained on edges already moved, and on last vowels to their very end.
NEAR = Reach(rise=(1, 1), fall=(2, 2), fade=(3, 2), change=(0, 0))


def landmark_edges(
    recording: Recording, path: StatePath, reach: Reach, delay: float = 0
) -> np.ndarray:
    """Return the boundaries between the path's nodes, in frames and fractions of one.

    The frames of the recording's `log_mel` are `delay` frames later than those of the path.
    """
    mel = recording.shared(log_mel)
    lengths, phones, edges = path.lengths, path.phones, path.edges[1:-1]
    vowel = is_vowel(phones)
    smooth = vowel[1:] & (vowel | _IS_GLIDE[phones])[:-1]
    into_silence = phones[1:] == SILENCE_ID
    ends = vowel[:-1] & ~vowel[1:]
    first_formant, formants = band_levels(recording, _FIRST_FORMANT, _FORMANTS)
    amplitude = 10 ** (first_formant / 30)
    moved = edges.astype(float)

    earliest, latest = -_FROM_END * lengths[:-1, None], _FROM_START * lengths[1:, None]

    def candidates(chosen: np.ndarray, frames: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        shifts = np.arange(-frames[0], frames[1] + 1)
        allowed = (shifts >= earliest[chosen]) & (shifts <= latest[chosen])
        return np.minimum(np.maximum(edges[chosen, None] + shifts, 1), len(mel) - 2), allowed

    for chosen, curve, frames in (
        (vowel[1:] & ~smooth, amplitude, reach.rise),
        (ends & ~into_silence, -formants, reach.fall),
        (ends & into_silence, -amplitude, reach.fade),
    ):
        moved[chosen] = _steepest(curve, *candidates(chosen, frames)) + delay
    if any(reach.change):
        middles = path.edges[1:] - (lengths + 1) // 2
        before, after = mel[middles[:-1][smooth]], mel[middles[1:][smooth]]
        moved[smooth] = _halfway(mel, before, after, *candidates(smooth, reach.change))
    moved[smooth] += delay
    squeezed = vowel & (
        np.diff(np.concatenate([[0], moved, path.edges[-1:]])) < _LEAST_VOWEL_FRAMES
    )
    return np.where(squeezed[:-1] | squeezed[1:], edges, moved)


def _steepest(curve: np.ndarray, places: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Return the middle of the curve's climb. Its one steepest frame would jump with noise."""
    climb = np.maximum(curve[places] - curve[places - 1], 0) * allowed
    weights = (climb / (climb.max(axis=1, keepdims=True) + 1e-9)) ** 2 + 1e-3 * allowed
    return (weights * places).sum(axis=1) / weights.sum(axis=1)


def _halfway(
    mel: np.ndarray, before: np.ndarray, after: np.ndarray, places: np.ndarray, allowed: np.ndarray
) -> np.ndarray:
    """Return the cut that best parts the frames like `before` from those like `after`."""
    from_middle = mel[places - 1] - (before + after)[:, None] / 2
    cost = np.einsum("bfm,bm->bf", from_middle, after - before).cumsum(axis=1)
    return places[np.arange(len(places)), np.where(allowed, cost, np.inf).argmin(axis=1)]

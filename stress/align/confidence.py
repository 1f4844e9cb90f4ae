"""How sure the aligner is that each word was really said where it put it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, VOWEL_IDS, is_vowel
from stress.align.graph import OTHER_SOUND
from stress.align.states import StatePath
from stress.arrays import starts_of

_BLOCK = 3000  # frames at a time, so that memory stays flat
_WORST_FIT = -10.0
_NEIGHBOURS = 3  # words on each side: a short word says little alone


def word_evidence(path: StatePath, free_scores: np.ndarray) -> np.ndarray:
    """A row for each word of the path: how its phones fit, against the best that any could."""
    lengths = path.durations.sum(axis=1)
    starts = starts_of(lengths)
    phones = path.phones
    spoken = np.repeat(phones, lengths)
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(spoken), _BLOCK))
    own, best_vowel, silence = np.hstack([_fits(free_scores[b], spoken[b]) for b in blocks])
    mean, peak = np.add.reduceat(own, starts) / lengths, np.maximum.reduceat(own, starts)
    vowel_like = np.add.reduceat(best_vowel, starts) / lengths
    silent = np.add.reduceat(silence > -1, starts, dtype=int) / lengths
    vowel = is_vowel(phones)
    other = np.array([node.unit == OTHER_SOUND for node in path.nodes]) * lengths

    inside, firsts = path.word_nodes
    first_node, last_node = inside[firsts], inside[np.append(firsts[1:], len(inside)) - 1]

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[inside].astype(float), firsts)

    def average(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return total(values * weights) / np.maximum(total(weights), 1)

    every = np.ones(len(phones))
    word_fit = average(peak, every)
    kernel = np.r_[np.ones(_NEIGHBOURS), 0, np.ones(_NEIGHBOURS)]
    neighbours, their_fit = (
        np.convolve(values, kernel)[_NEIGHBOURS:-_NEIGHBOURS]
        for values in (np.ones(len(firsts)), word_fit)
    )
    padded = np.pad(other, 1)
    return np.column_stack(
        [
            word_fit,
            *(average(fit, kind) for fit in (mean, peak) for kind in (vowel, ~vowel)),
            average(mean, lengths),
            average(vowel_like, vowel),
            average(peak > -1, every),
            average(peak < -5, every),
            average(lengths == STATES, every),
            average(silent, lengths),
            np.minimum.reduceat(peak[inside], firsts),
            np.log(total(every)),
            np.log(total(vowel)),
            np.log(average(lengths, every)),
            # Other sound that runs straight into the word: it may be part of a longer one.
            np.log1p(padded[first_node] + padded[last_node + 2]),
            neighbours > 0,
            their_fit / np.maximum(neighbours, 1),
        ]
    )


def _fits(free_scores: np.ndarray, spoken: np.ndarray) -> np.ndarray:
    """For each frame, against the best phone: the one spoken, the best vowel, and silence."""
    fits = np.ascontiguousarray(free_scores.T).max(axis=0)
    fits = np.maximum(fits - fits.max(axis=0), _WORST_FIT)
    own = fits[spoken, np.arange(len(spoken))]
    return np.stack([own, fits[VOWEL_IDS].max(axis=0), fits[SILENCE_ID]])


def confidence(evidence: np.ndarray, weights: Mapping[str, Any]) -> np.ndarray:
    """One hidden layer, fitted by `confidence_training`."""
    hidden = np.tanh(evidence @ weights["hidden"] + weights["hidden_bias"])
    return (1 + np.tanh((hidden @ weights["output"] + weights["output_bias"]) / 2)) / 2

"""How sure the aligner is that each word was really said where it put it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from stress.align.acoustic import PHONE_IDS, SILENCE_ID, STATES, VOWEL_IDS, is_vowel
from stress.align.child_speech import NEAR_SOUNDS
from stress.align.graph import NO_WORD
from stress.align.states import StatePath
from stress.align.word_graph import ADDED, ANY_VOWEL, OTHER_SOUND
from stress.lexicon.phones import PHONES, VOWELS

_BLOCK_FRAMES = 3000  # at a time, so that memory stays flat
_WORST_FIT, _POOR_FIT, _GOOD_FIT = -10.0, -5.0, -1.0
_NEIGHBOURS = 3  # words on each side: a short word says little alone
_AROUND = np.array([1.0] * _NEIGHBOURS + [0.0] + [1.0] * _NEIGHBOURS)
# Any vowel may be reduced.
_NEAR_SETS = [NEAR_SOUNDS[phone] + ["AH"] * (phone in VOWELS) for phone in PHONES]
# [near sounds, phones]. A short set repeats itself.
_NEAR = np.column_stack(
    [np.resize([PHONE_IDS[p] for p in near], max(map(len, _NEAR_SETS))) for near in _NEAR_SETS]
)


class WordEvidence(NamedTuple):
    """What confidence rests on. Each field has a value for each word.

    A fit is a phone's score less that of the best phone in the same frame, in nats, so 0 is
    perfect. A phone's peak is its best frame. New fields go last: a stored aligner has weights
    for the fields that there were when it was fitted.
    """

    peak_fit: np.ndarray
    vowel_fit: np.ndarray
    consonant_fit: np.ndarray
    vowel_peak_fit: np.ndarray
    consonant_peak_fit: np.ndarray
    frame_fit: np.ndarray
    any_vowel_fit: np.ndarray  # how well the best vowel fits where a vowel should be
    share_of_good_phones: np.ndarray
    share_of_poor_phones: np.ndarray
    share_of_shortest_phones: np.ndarray
    share_of_silent_frames: np.ndarray
    worst_peak_fit: np.ndarray
    log_phones: np.ndarray
    log_vowels: np.ndarray
    log_frames_per_phone: np.ndarray
    log_adjoining_frames: np.ndarray  # of other sound that runs straight into the word
    has_neighbours: np.ndarray
    neighbours_peak_fit: np.ndarray
    consonant_peak_fit_as_said: np.ndarray  # of the substitute, where the search chose one
    worst_consonant_fit_as_said: np.ndarray
    share_of_substitutes: np.ndarray
    share_of_phones_left_out: np.ndarray
    share_of_syllables_dropped: np.ndarray
    has_added_syllable: np.ndarray
    # A vowel in the adjoining sound suggests that the word is part of a longer one.
    log_vowel_frames_before: np.ndarray
    log_vowel_frames_after: np.ndarray
    log_longest_pause: np.ndarray  # in frames, inside the word
    # With any sound near the one said in its place, as an accent would have it.
    near_vowel_fit: np.ndarray
    near_consonant_fit: np.ndarray
    worst_near_fit: np.ndarray


def word_evidence(path: StatePath, phone_log_likelihoods: np.ndarray) -> np.ndarray:
    """Return [words, fields of `WordEvidence`], given [frames, phones, STATES] scores."""
    lengths, starts, phones, units = path.lengths, path.edges[:-1], path.phones, path.units
    said = np.where(units < ANY_VOWEL, units, phones)
    by_frame = np.repeat([phones, said], lengths, axis=1)
    blocks = (
        slice(start, start + _BLOCK_FRAMES) for start in range(0, path.edges[-1], _BLOCK_FRAMES)
    )
    fit, fit_as_said, near_fit, best_vowel, silence = np.hstack(
        [_fits(phone_log_likelihoods[block], by_frame[:, block]) for block in blocks]
    )
    mean, peak = np.add.reduceat(fit, starts) / lengths, np.maximum.reduceat(fit, starts)
    peak_as_said = np.maximum.reduceat(fit_as_said, starts)
    near = np.add.reduceat(near_fit, starts) / lengths
    silent = np.add.reduceat(silence > _GOOD_FIT, starts, dtype=int) / lengths

    first_node, end_node = path.word_nodes.T
    added = np.array([bool(place and place.syllable == ADDED) for _, _, place in path.nodes])
    inside = np.flatnonzero(path.words != NO_WORD)
    firsts = np.flatnonzero(np.diff(path.words[inside], prepend=NO_WORD))
    # An added syllable's phones are not the word's own, so they weigh nothing.
    every, vowels, consonants, frames = (
        _WordSums(weights * ~added, inside, firsts)
        for weights in (1, is_vowel(phones), ~is_vowel(phones), lengths)
    )
    written = [p.pronunciation for node in first_node.tolist() if (p := path.nodes[node].place)]

    def adjoining(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pick the counts of the nodes just before and after each word, if they are other sound."""
        padded = np.concatenate([[0], counts * (units == OTHER_SOUND), [0]])
        return padded[first_node], padded[end_node + 1]

    word_fit = every.mean(peak)
    neighbours, their_fit = (
        np.convolve(values, _AROUND)[_NEIGHBOURS:-_NEIGHBOURS]
        for values in (np.ones(len(written)), word_fit)
    )
    vowel_before, vowel_after = adjoining(np.add.reduceat(best_vowel == 0, starts, dtype=int))
    pauses = np.append(lengths * (units == SILENCE_ID), 0)
    evidence = WordEvidence(
        peak_fit=word_fit,
        vowel_fit=vowels.mean(mean),
        consonant_fit=consonants.mean(mean),
        vowel_peak_fit=vowels.mean(peak),
        consonant_peak_fit=consonants.mean(peak),
        frame_fit=frames.mean(mean),
        any_vowel_fit=vowels.mean(np.add.reduceat(best_vowel, starts) / lengths),
        share_of_good_phones=every.mean(peak > _GOOD_FIT),
        share_of_poor_phones=every.mean(peak < _POOR_FIT),
        share_of_shortest_phones=every.mean(lengths == STATES),
        share_of_silent_frames=frames.mean(silent),
        worst_peak_fit=every.worst(peak),
        log_phones=np.log(every.count),
        log_vowels=np.log(vowels.count),
        log_frames_per_phone=np.log(frames.count / every.count),
        log_adjoining_frames=np.log1p(sum(adjoining(lengths))),
        has_neighbours=neighbours > 0,
        neighbours_peak_fit=their_fit / np.maximum(neighbours, 1),
        consonant_peak_fit_as_said=consonants.mean(peak_as_said),
        worst_consonant_fit_as_said=consonants.worst(peak_as_said),
        share_of_substitutes=every.mean(said != phones),
        share_of_phones_left_out=np.maximum(1 - every.count / [len(p.phones) for p in written], 0),
        share_of_syllables_dropped=1 - vowels.count / [len(p.syllables) for p in written],
        has_added_syllable=np.maximum.reduceat(added, first_node),
        log_vowel_frames_before=np.log1p(vowel_before),
        log_vowel_frames_after=np.log1p(vowel_after),
        log_longest_pause=np.log1p(np.maximum.reduceat(pauses, path.word_nodes.ravel())[::2]),
        near_vowel_fit=vowels.mean(near),
        near_consonant_fit=consonants.mean(near),
        worst_near_fit=every.worst(near),
    )
    return np.ascontiguousarray(np.array(evidence).T)


class _WordSums:
    """Sums up, word by word, a value that every node has, with a weight for each node.

    `inside` lists the nodes that belong to words, and `firsts` is where each word begins in it.
    """

    def __init__(self, weights: np.ndarray, inside: np.ndarray, firsts: np.ndarray) -> None:
        self._weights, self._inside, self._firsts = weights[inside].astype(float), inside, firsts
        self.count = np.add.reduceat(self._weights, firsts)
        self._divisor = np.maximum(self.count, 1)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[self._inside] * self._weights, self._firsts) / self._divisor

    def worst(self, fits: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(fits[self._inside] * self._weights, self._firsts)


def _fits(phone_log_likelihoods: np.ndarray, phones: np.ndarray) -> np.ndarray:
    """Return each frame's fit of five things, given the phones [(meant, said), frames].

    They are the phone meant, the phone said, the best sound near that, the best vowel and silence.
    """
    by_phone = np.ascontiguousarray(phone_log_likelihoods.T).max(axis=0)
    frames = np.arange(by_phone.shape[1])
    chosen = by_phone.take(phones * len(frames) + frames)
    near = by_phone.take((_NEAR * len(frames)).take(phones[1], axis=1) + frames).max(axis=0)
    scores = np.array([*chosen, near, by_phone[VOWEL_IDS].max(axis=0), by_phone[SILENCE_ID]])
    return np.maximum(scores - by_phone.max(axis=0), _WORST_FIT)


def confidence(evidence: np.ndarray, weights: Mapping[str, Any]) -> np.ndarray:
    """Return the probability that each word was said, by a network with one hidden layer."""
    known = evidence[:, : len(weights["hidden"])]
    hidden = np.tanh(known @ weights["hidden"] + weights["hidden_bias"])
    return (1 + np.tanh((hidden @ weights["output"] + weights["output_bias"]) / 2)) / 2

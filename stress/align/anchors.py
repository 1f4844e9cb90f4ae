"""Cutting a long text where it parts from its recording, so that the search is not lost there.

A reader skips a paragraph or stops early, and a transcript leaves out an aside. Runs of phones that
are heard with no text, and that stand just once in the text, show where the two still agree.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stress.align.acoustic import PHONE_IDS, SILENCE_ID, STATES, best_phones
from stress.lexicon.dictionary import Word

_LONG_TEXT = 100  # words; the search's own beam spans a shorter one
_ANCHOR = 8  # phones
# Between two anchors, text and speech disagree if one has this many phones, and this share, more;
# or if there are so many phones that some should have been anchors.
_MORE_PHONES, _MORE_SHARE, _MOST_PHONES = 15, 0.3, 100


class Piece(NamedTuple):
    """Some words of the text, and the frames in which they are sought."""

    words: slice
    frames: slice


def pieces(words: Sequence[Word], phone_log_likelihoods: np.ndarray) -> list[Piece]:
    """Return the pieces to search apart: each disagreement gets one, and with none there is one.

    `phone_log_likelihoods` is [frames, phones, STATES].
    """
    cuts = _cuts(words, phone_log_likelihoods) if len(words) >= _LONG_TEXT else []
    edges = pairwise([(0, 0), *cuts, (len(words), len(phone_log_likelihoods))])
    return [Piece(slice(a[0], b[0]), slice(a[1], b[1])) for a, b in edges]


def _cuts(words: Sequence[Word], phone_log_likelihoods: np.ndarray) -> list[tuple[int, int]]:
    """Return the index of each word that begins a piece, with its first frame."""
    spoken, starts = _spoken_phones(phone_log_likelihoods)
    written, word_at = bytearray(), {}
    for index, word in enumerate(words):
        for pronunciation in word.pronunciations[:1]:
            word_at[len(written)] = index
            written += bytes(PHONE_IDS[phone] for phone in pronunciation.phones)
    in_text, in_speech = _single_runs(bytes(written)), _single_runs(spoken)
    shared = [(at, in_speech[run]) for run, at in in_text.items() if run in in_speech]
    anchors = _longest_rising([pair for pair in shared if pair[0] in word_at])
    cuts = set()
    for before, after in pairwise([(0, 0), *anchors, (len(written), len(spoken))]):
        fewer, more = sorted((after[0] - before[0], after[1] - before[1]))
        if more - fewer > max(_MORE_PHONES, _MORE_SHARE * more) or more > _MOST_PHONES:
            cuts |= {before, after}
    return [(word_at[at], starts[place]) for at, place in anchors if (at, place) in cuts]


def _spoken_phones(phone_log_likelihoods: np.ndarray) -> tuple[bytes, list[int]]:
    """Return the phones that fit best for a few frames on end, and the first frame of each."""
    best = best_phones(phone_log_likelihoods)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    starts = starts[(np.diff(starts, append=len(best)) >= STATES) & (best[starts] != SILENCE_ID)]
    return bytes(best[starts].tolist()), starts.tolist()


def _single_runs(phones: bytes) -> dict[bytes, int]:
    """Return each run of phones that occurs once, with the index of its middle, in order."""
    places: dict[bytes, int] = {}
    for start in range(len(phones) - _ANCHOR + 1):
        run = phones[start : start + _ANCHOR]
        places[run] = 0 if run in places else start + _ANCHOR // 2
    return {run: place for run, place in places.items() if place}


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the most pairs whose second numbers rise too, which drops the matches by chance."""
    ends: list[int] = []
    lengths = []
    for _, second in pairs:
        lengths.append(bisect_left(ends, second))
        ends[lengths[-1] : lengths[-1] + 1] = [second]
    kept: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(kept):
            kept.append(pair)
    return kept[::-1]

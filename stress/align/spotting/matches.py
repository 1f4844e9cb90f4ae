"""Where some words may have been said, and how likely each place is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stress.align.free_phones import PAUSE, HeardPhones
from stress.align.spotting.edit_distance import best_ending_at_each
from stress.align.spotting.forms import Form, Syllables, forms_of
from stress.align.spotting.frame_fit import mean_fits

_SOUND_AT_EDGE, _MOST_AT_EDGE = 1.5, 4.0  # nats, for sounds between a word and the nearest pause
_WORTH_A_LOOK = -5.0  # by the edit distance alone
_KEPT_AT_EACH_END = 8
# By frames, a match scores its mean fit for each phone and a few more, less what a chance fit would
# give. That allowance stops growing, or a long word would be found in any long stretch of talk.
_CHANCE_FIT, _MORE_PHONES, _MOST_PHONES = -1.6, 3, 6
_FRAMES_WEIGHT = 0.5


class Match(NamedTuple):
    """The heard phones `first:end` may be this form. `score` is roughly log-odds, in nats."""

    form: Form
    first: int
    end: int
    score: float
    edge_costs: tuple[float, float]  # what the score lost to sounds just before and just after

    @property
    def own_score(self) -> float:
        """The score with no regard to what lies around it."""
        return self.score + sum(self.edge_costs)


def find_matches(
    heard: HeardPhones,
    phrases: Sequence[Sequence[Syllables]],
    rivals: Sequence[Sequence[Syllables]] = (),
) -> list[Match]:
    """Return the likeliest matches, in order of their ends. Many overlap, and most are wrong.

    `phrases` holds the pronunciations of each word or phrase that is sought. `rivals` are sought
    too, but only as they are written, and are numbered after the phrases.
    """
    forms = [form for index, variants in enumerate(phrases) for form in forms_of(index, variants)]
    forms += [
        Form(n, variant, 0.0)
        for n, variants in enumerate(rivals, len(phrases))
        for variant in variants
    ]
    matches = list(_shortlist(heard, forms)) if len(heard) else []
    spans = np.array([(match.first, match.end) for match in matches], int)
    fits = mean_fits(heard, [match.form for match in matches], spans)
    return [_rescored(match, fit) for match, fit in zip(matches, fits.tolist(), strict=True)]


def best_sequence(matches: Sequence[Match], gains: Sequence[float]) -> list[int]:
    """Return the indices of the matches that gain most in all and do not overlap, in time order.

    `matches` are in order of their ends.
    """
    earlier = np.searchsorted([m.end for m in matches], [m.first for m in matches], "right")
    totals = [0.0]  # the most that the first so many matches can gain
    for count, gain in zip(earlier.tolist(), gains, strict=True):
        totals.append(max(totals[-1], totals[count] + gain))
    chosen, count = [], len(matches)
    while count:
        if totals[count] > totals[count - 1]:
            chosen.append(count - 1)
            count = int(earlier[count - 1])
        else:
            count -= 1
    return chosen[::-1]


def _shortlist(heard: HeardPhones, forms: list[Form]) -> Iterator[Match]:
    before, after = _edge_costs(heard)
    costs = np.array([form.cost for form in forms], np.float32)
    for last, (scores, firsts) in enumerate(best_ending_at_each(heard, forms, before)):
        scores = scores - costs - after[last]
        good = np.flatnonzero(scores >= _WORTH_A_LOOK)
        for index in good[np.argsort(-scores[good])[:_KEPT_AT_EACH_END]].tolist():
            first = int(firsts[index])
            edges = float(before[first]), float(after[last])
            yield Match(forms[index], first, last + 1, float(scores[index]), edges)


def _rescored(match: Match, fit: float) -> Match:
    phones = sum(map(len, match.form.syllables))
    by_frames = fit * (phones + _MORE_PHONES) - _CHANCE_FIT * min(phones, _MOST_PHONES)
    by_frames -= match.form.cost + sum(match.edge_costs)
    return match._replace(score=match.score + _FRAMES_WEIGHT * (by_frames - match.score))


def _edge_costs(heard: HeardPhones) -> tuple[np.ndarray, np.ndarray]:
    """Return the costs of a word's beginning, and of its ending, with each sound."""
    breaks = np.flatnonzero(heard.pauses >= PAUSE)
    sounds = np.arange(len(heard))
    following = breaks.searchsorted(sounds, "right")
    before, after = sounds - breaks[following - 1], breaks[following] - 1 - sounds
    costs = np.minimum(_SOUND_AT_EDGE * np.array([before, after], np.float32), _MOST_AT_EDGE)
    return costs[0], costs[1]

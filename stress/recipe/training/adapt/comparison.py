"""Whether the adapted model is better than the one that it started from, on held-out speakers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from stress.lexicon.patterns import judge
from stress.recipe.evaluate.metrics import ConfidenceInterval, paired_difference
from stress.recipe.training.adapt.words import RatedWord
from stress.score.heard import heard_pattern

Conclusion = Literal["improved", "no clear difference", "worse"]
LEAST_SPEAKERS_FOR_TEST = 6  # With fewer, a permutation test cannot give a p under `_LEVEL`.
_LEVEL = 0.05
_LARGE_LOSS = 0.05  # Such a fall is taken as real, however few the speakers.
_SMALL_LOSS = 0.03  # the largest fall on wrong copies that a gain on real words can make up for


@dataclass(frozen=True)
class Change:
    """The share of `n` words that were called right or wrong as they truly are, from 0 to 1.

    `interval` and `p` are for `after` less `before`, and are None for a single speaker.
    """

    n: int
    before: float
    after: float
    interval: ConfidenceInterval | None
    p: float | None

    @property
    def gain(self) -> float:
        return self.after - self.before

    @property
    def is_clear(self) -> bool:
        return self.p is not None and self.p < _LEVEL


@dataclass(frozen=True)
class Comparison:
    """The change on all the rated words, and on each class of word. An empty class has None."""

    rated: Change
    right: Change | None
    wrong: Change | None
    right_copies: Change | None
    wrong_copies: Change | None


def calls_wrong(words: Sequence[RatedWord], heard: Sequence[np.ndarray]) -> np.ndarray:
    """Return whether each word's verdict is an error, given its stress probabilities."""
    return np.array(
        [
            all(judge(each, said) != "correct" for each in word.target.accepted(len(said)))
            for word, said in zip(words, map(heard_pattern, heard), strict=True)
        ]
    )


def compare(
    before: np.ndarray,
    after: np.ndarray,
    is_wrong: np.ndarray,
    is_copy: np.ndarray,
    speakers: np.ndarray,
) -> Comparison:
    """Compare two models' `calls_wrong` with the truth. Each array has an entry for each word."""

    def change(among: np.ndarray) -> Change | None:
        if not among.any():
            return None
        old, new = ((called == is_wrong)[None, among] for called in (before, after))
        paired = paired_difference(new, old, speakers[among])
        n = int(among.sum())
        return Change(n, float(old.mean()), float(new.mean()), paired.interval, paired.p)

    rated = change(~is_copy)
    assert rated
    classes = (kind & truth for kind in (~is_copy, is_copy) for truth in (~is_wrong, is_wrong))
    return Comparison(rated, *map(change, classes))


def conclude(comparison: Comparison) -> tuple[Conclusion, str]:
    """Return the conclusion and a sentence that gives its reason.

    Most rated words are usually right, so passing every word would raise the agreement. A gain
    therefore counts only if errors are still caught, and a gain on copies alone never counts.
    """
    rated, wrong, copies = comparison.rated, comparison.wrong, comparison.wrong_copies
    if rated.gain < -_LARGE_LOSS or (rated.gain < 0 and rated.is_clear):
        return "worse", "It agrees with the listeners less often."
    if wrong and wrong.gain < 0 and wrong.is_clear:
        return "worse", "It passes more of the words that the listeners marked wrong."
    if copies and copies.gain < -_LARGE_LOSS:
        return "worse", "It passes many more of the copies whose stress was made wrong."
    if not (rated.gain > 0 and rated.is_clear):
        return "no clear difference", "The change in agreement could be chance."
    if not (wrong or copies):
        return "no clear difference", "It passes more words, but there was no wrong one to try."
    losses = [-change.gain for change in (wrong, copies) if change]
    won = comparison.right.gain if comparison.right else 0
    if max(losses) > max(won, 0) or (copies and copies.gain < -_SMALL_LOSS):
        return "no clear difference", "It passes more right words, but more wrong ones too."
    if max(losses) > 0:
        return "improved", "It agrees with the listeners more often, but misses a few more errors."
    return "improved", "It agrees with the listeners more often, and misses no more errors."

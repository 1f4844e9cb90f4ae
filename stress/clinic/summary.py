"""Outcomes summed up by child, visit, word set and type of target."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from statistics import median
from string import punctuation
from typing import TypeVar

from stress.clinic.measures import WordMeasures
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.statistics import ERROR_KINDS, Share, Tally

TARGET_TYPES = ("SW", "WS", "other")
MEASURES = tuple(field.name for field in fields(WordMeasures))
CRITERION_PERCENT = 80
CRITERION_WORDS = 10  # at 5, a child who is right half the time would pass one visit in five
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Group:
    """Words that are summed up together. Every figure follows the ear where there is one."""

    words: Sequence[MeasuredWord]

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(word.final for word in self.words)

    @cached_property
    def by_ear(self) -> int:
        """How many of the words a listener judged."""
        return sum(word.by_ear for word in self.words)

    @cached_property
    def smooth(self) -> Share:
        """The words said with no gap between syllables, out of those of which that is known."""
        return Share.of(map(_smooth, self.words))

    @cached_property
    def smooth_by_ear(self) -> int:
        return sum(word.ear.smooth is not None and _smooth(word) is not None for word in self.words)

    @cached_property
    def all_three(self) -> Share:
        """The words with sounds, beats and smoothness right, out of those with rated sounds."""
        return Share.of(map(_all_three, self.words))

    @property
    def segregated(self) -> int:
        return self.smooth.n - self.smooth.count

    def median(self, measure: str) -> float | None:
        """Return a measure's median, since one misplaced boundary can make a ratio huge."""
        values = [value for of in self._measures if (value := getattr(of, measure)) is not None]
        return median(values) if values else None

    @cached_property
    def _measures(self) -> list[WordMeasures]:
        return [word.measures for word in self.words if word.final != "unscorable"]


@dataclass(frozen=True)
class VisitTotals:
    """One child's words of one set on one date, by type of target."""

    date: str
    phase: str
    word_set: str
    groups: dict[str, Group]


def by_target(outcomes: Iterable[Outcome]) -> dict[str, Group]:
    """Group the polysyllables as SW, WS and other targets where there are any, then as `all`."""
    words = _polysyllables(outcomes)
    groups: dict[str, list[MeasuredWord]] = {kind: [] for kind in TARGET_TYPES}
    for word in words:
        groups[word.target_type].append(word)
    return {kind: Group(some) for kind, some in groups.items() if some} | {"all": Group(words)}


def by_speaker(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    return grouped(outcomes, lambda outcome: outcome.trial.speaker)


def visits(outcomes: Iterable[Outcome]) -> list[VisitTotals]:
    """Return one child's visits in the order of time, with any undated trials last."""
    in_order = sorted(outcomes, key=lambda outcome: (not outcome.trial.date, outcome.trial.visit))
    groups = grouped(in_order, lambda o: (o.trial.date, o.trial.phase, o.trial.word_set))
    return [VisitTotals(*key, by_target(some)) for key, some in groups.items()]


def words_with_errors(outcomes: Iterable[Outcome]) -> list[tuple[str, Tally]]:
    """Return each word that was ever said wrongly, with its tally, the most errors first."""
    finals: dict[str, list[str]] = {}
    for word in _polysyllables(outcomes):
        finals.setdefault(word.result.word.strip(punctuation), []).append(word.final)
    missed = [(word, Tally.of(own)) for word, own in finals.items() if set(own) & set(ERROR_KINDS)]
    return sorted(missed, key=lambda entry: -entry[1].errors)


def criterion_met(series: Sequence[tuple[str, Tally]]) -> str | None:
    """Return the date that first completes two visits in a row at the criterion."""
    passed = [(date, _reaches_criterion(tally)) for date, tally in series if date]
    for (earlier, earlier_passed), (date, date_passed) in pairwise(passed):
        if earlier_passed and date_passed and earlier != date:
            return date
    return None


def grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], Key]) -> dict[Key, list[Outcome]]:
    """Return the outcomes under each value of `key`, in the order in which they first come."""
    groups: dict[Key, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(key(outcome), []).append(outcome)
    return groups


def _polysyllables(outcomes: Iterable[Outcome]) -> list[MeasuredWord]:
    targets = (word for outcome in outcomes for word in outcome.targets)
    return [word for word in targets if word.result.verdict != "monosyllable"]


def _reaches_criterion(tally: Tally) -> bool:
    return tally.scorable >= CRITERION_WORDS and (tally.percent or 0) >= CRITERION_PERCENT


def _smooth(word: MeasuredWord) -> bool | None:
    """A word that the listener ruled out keeps its measured gap, which must not count."""
    ruled_out = word.reviewed.beats == "unscorable"
    return None if ruled_out else word.smooth


def _all_three(word: MeasuredWord) -> bool | None:
    if word.sounds is None or word.final == "unscorable":
        return None
    return word.sounds and word.final == "correct" and word.smooth

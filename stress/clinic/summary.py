"""Outcomes summed up by child, visit, word set and type of target."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from statistics import median
from typing import TypeVar

from stress.clinic.measures import WordMeasures
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.statistics import Tally

TARGET_TYPES = ("SW", "WS", "other")
MEASURES = tuple(field.name for field in fields(WordMeasures))
CRITERION_PERCENT = 80
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Group:
    words: Sequence[MeasuredWord]

    @property
    def tally(self) -> Tally:
        return Tally.of(word.result.verdict for word in self.words)

    @property
    def segregated(self) -> int:
        return sum(bool(word.measures.segregated) for word in self.words)

    def median(self, measure: str) -> float | None:
        """The median, since one misplaced boundary can make a ratio huge."""
        values = [v for word in self.words if (v := getattr(word.measures, measure)) is not None]
        return median(values) if values else None


@dataclass(frozen=True)
class Visit:
    """One child's words of one set on one date, by type of target."""

    date: str
    phase: str
    word_set: str
    groups: dict[str, Group]


def by_target(outcomes: Iterable[Outcome]) -> dict[str, Group]:
    """For SW, WS and other targets where there are any, then for `all`."""
    targets = (word for outcome in outcomes for word in outcome.targets)
    words = [word for word in targets if word.result.verdict != "monosyllable"]
    groups = {kind: [word for word in words if word.target_type == kind] for kind in TARGET_TYPES}
    return {kind: Group(some) for kind, some in groups.items() if some} | {"all": Group(words)}


def by_speaker(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    return grouped(outcomes, lambda outcome: outcome.trial.speaker)


def visits(outcomes: Iterable[Outcome]) -> list[Visit]:
    """Of one child, by date. Where a date was unclear, or there is none, in the sheet's order."""
    groups = grouped(outcomes, lambda o: (o.trial.date, o.trial.phase, o.trial.word_set))
    found = [Visit(*key, by_target(some)) for key, some in groups.items()]
    if all(re.fullmatch(r"(\d{4}-\d\d-\d\d)?", visit.date) for visit in found):
        found.sort(key=lambda visit: (not visit.date, visit.date))
    return found


def criterion_met(series: Sequence[tuple[str, Tally]]) -> str | None:
    """The date that first completes two visits in a row at the criterion."""
    passed = [(date, (tally.percent or 0) >= CRITERION_PERCENT) for date, tally in series if date]
    return next((b[0] for a, b in pairwise(passed) if a[1] and b[1] and a[0] != b[0]), None)


def grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], Key]) -> dict[Key, list[Outcome]]:
    groups: dict[Key, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(key(outcome), []).append(outcome)
    return groups

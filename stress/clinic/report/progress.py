"""The points of the progress charts, in percent of the plot's width and height."""

from collections.abc import Sequence
from dataclasses import dataclass

from stress.clinic.outcome import Outcome
from stress.clinic.statistics import Tally
from stress.clinic.summary import by_target, criterion_met, grouped

_MOST_LABELS = 6
_NUDGE = 1.6  # between word sets on one date, so that their intervals stay apart


@dataclass(frozen=True)
class Series:
    word_set: str
    style: int
    points: list[tuple[float, str, Tally]]
    criterion_met: str | None


@dataclass(frozen=True)
class Chart:
    target: str
    series: list[Series]
    labels: list[tuple[float, str]]
    phases: list[tuple[float, float, str]]


def progress_charts(outcomes: Sequence[Outcome], dates: Sequence[str]) -> list[Chart]:
    """One for each type of target, with a line for each word set."""
    slot = 100 / len(dates)
    x = {date: slot * (i + 0.5) for i, date in enumerate(dates)}
    labels = [(x[date], date) for date in dates[:: -(-len(dates) // _MOST_LABELS)]]
    dated = [outcome for outcome in outcomes if outcome.trial.date]
    sets = sorted({outcome.trial.word_set for outcome in dated})
    groups = {
        key: by_target(some)
        for key, some in grouped(dated, lambda o: (o.trial.word_set, o.trial.date)).items()
    }
    charts = []
    for target in [kind for kind in by_target(dated) if kind != "all"]:
        series = []
        for style, word_set in enumerate(sets):
            found = ((date, groups.get((word_set, date), {}).get(target)) for date in dates)
            tallies = [(date, group.tally) for date, group in found if group]
            nudge = min(_NUDGE, slot / len(sets)) * (style - (len(sets) - 1) / 2)
            if points := [(x[date] + nudge, date, t) for date, t in tallies if t.scorable]:
                series.append(Series(word_set, style % 4, points, criterion_met(tallies)))
        if series:
            charts.append(Chart(target, series, labels, _phases(dated, dates, slot)))
    return charts


def _phases(
    outcomes: Sequence[Outcome], dates: Sequence[str], slot: float
) -> list[tuple[float, float, str]]:
    phase_of = {o.trial.date: o.trial.phase for o in outcomes if o.trial.phase}
    spans: list[tuple[float, float, str]] = []
    for i, date in enumerate(dates):
        phase = phase_of.get(date, "")
        start = spans.pop()[0] if spans and spans[-1][2] == phase else i * slot
        spans.append((start, (i + 1) * slot, phase))
    return [span for span in spans if span[2]]

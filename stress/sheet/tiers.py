"""The interval tiers of a TextGrid, read by Praat itself in any form that it saves."""

from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from stress.errors import LexstressError


class Interval(NamedTuple):
    start: float
    end: float
    label: str

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def read_tiers(path: Path) -> dict[str, list[Interval]]:
    """The labelled intervals of each tier, by its name in lower case."""
    import parselmouth
    from parselmouth.praat import call

    if not path.is_file():
        raise LexstressError(f"{path}: no such file")
    tiers: dict[str, list[Interval]] = {}
    try:
        grid = parselmouth.read(str(path.absolute()))
        for tier in range(1, call(grid, "Get number of tiers") + 1):
            if not call(grid, "Is interval tier", tier):
                continue
            name = call(grid, "Get tier name", tier).strip().lower()
            tiers[f"{name} {tier}" if name in tiers else name] = [
                Interval(
                    call(grid, "Get start time of interval", tier, i),
                    call(grid, "Get end time of interval", tier, i),
                    label,
                )
                for i in range(1, call(grid, "Get number of intervals", tier) + 1)
                if (label := " ".join(call(grid, "Get label of interval", tier, i).split()))
            ]
    except parselmouth.PraatError as error:
        raise LexstressError(f"{path}: not a TextGrid that Praat can open") from error
    return tiers


def tier_records(path: Path, tier: str = "") -> list[dict[str, str]]:
    """A sheet's row for each interval of the trials' tier. Other tiers give further columns."""
    tiers = read_tiers(path)
    filled = [name for name, intervals in tiers.items() if intervals]
    usual = [name for name in ("trials", "trial", "text", "words", "word") if name in filled]
    choices = [tier.strip().lower()] if tier else usual[:1] or filled
    if not filled:
        raise LexstressError(f"{path}: no tier has a labelled interval")
    if len(choices) > 1 or choices[0] not in filled:
        raise LexstressError(f"{path}: say which tier holds the trials: {', '.join(filled)}")
    rows = []
    for trial in tiers[choices[0]]:
        row = {"text": trial.label, "start": f"{trial.start:.4f}", "end": f"{trial.end:.4f}"}
        for name in filled:
            # A tier of syllables or phones divides the trial, and says nothing about all of it.
            i = bisect_right(tiers[name], trial.middle, key=lambda interval: interval.start) - 1
            is_column = name not in (choices[0], *row, "audio", "phones", "syllables", "vowels")
            if is_column and i >= 0 and tiers[name][i].end > trial.middle:
                row[name] = tiers[name][i].label
        rows.append(row)
    return rows

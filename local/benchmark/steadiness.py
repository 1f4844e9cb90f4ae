"""Whether a word's duration PVI and verdict stay the same in a copy of its recording."""

from collections.abc import Mapping, Sequence

import numpy as np

from local.benchmark.report import Table, rate, rate_cells
from local.benchmark.scoring import ScoredUtterance
from local.benchmark.sets.copies import DELAYED
from stress.recipe.evaluate.markdown import percent

_LARGE_MOVE = 20  # points of PVI


def steadiness_table(
    originals: Sequence[ScoredUtterance], copies: Mapping[str, Sequence[ScoredUtterance]]
) -> Table:
    """Compare each kind of copy with the originals, which are the same words in the same order."""
    header = ["Copy", "n", f"PVI moves by over {_LARGE_MOVE}, %", "Interval", "Median move"]
    table = Table("Steadiness", [*header, "Verdict changes, %", "Target, %"])
    table.note = (
        "n counts the originals that have a duration PVI. A copy with none counts as moved."
    )
    for kind, copied in copies.items():
        pairs = [pair for pair in zip(originals, copied, strict=True) if _pvi(pair[0]) is not None]
        moves = np.abs(np.diff(np.array([list(map(_pvi, pair)) for pair in pairs], float))).ravel()
        speakers = [original.utterance.speaker for original, _ in pairs]
        moved = rate(list(~(moves <= _LARGE_MOVE)), speakers)
        changed = rate([a.words[0].verdict != b.words[0].verdict for a, b in pairs], speakers)
        measured = moves[~np.isnan(moves)]
        median = float(np.median(measured)) if len(measured) else None
        cells = [kind, *rate_cells(moved)]
        cells += ["-" if median is None else f"{median:.1f}", percent(changed["share"])]
        figures = moved | {"median_move": median, "verdict_changes": changed}
        table.add([*cells, "3 or less" if kind == DELAYED else ""], figures)
    return table


def _pvi(scored: ScoredUtterance) -> float | None:
    return scored.measures.pvi_duration

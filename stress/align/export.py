"""Alignments as CTM, TextGrid and lhotse's alignment items."""

from collections.abc import Mapping, Sequence

from stress.align.alignment import Alignment, all_syllables

Interval = tuple[float, float, str]


def tiers(alignment: Alignment) -> dict[str, list[Interval]]:
    syllables = all_syllables(alignment)
    return {
        "word": [(w.syllables[0].start, w.syllables[-1].end, w.word.text) for w in alignment],
        "syllable": [(s.start, s.end, "_".join(p.label for p in s.phones)) for s in syllables],
        "phone": [(p.start, p.end, p.label) for s in syllables for p in s.phones],
    }


def ctm_text(utterance: str, intervals: Sequence[Interval]) -> str:
    return "".join(f"{utterance} 1 {a:.3f} {b - a:.3f} {label}\n" for a, b, label in intervals)


def lhotse_items(intervals: Sequence[Interval], offset: float) -> list[list[str | float | None]]:
    """As `SupervisionSegment.alignment` stores them: times are in the recording's file."""
    return [[label, round(offset + a, 4), round(b - a, 4), None] for a, b, label in intervals]


def textgrid_text(named_tiers: Mapping[str, Sequence[Interval]], end: float) -> str:
    from praatio.utilities.textgrid_io import getTextgridAsStr

    span = {"xmin": 0, "xmax": end}
    grid = [
        {"class": "IntervalTier", "name": name, **span, "entries": list(intervals)}
        for name, intervals in named_tiers.items()
    ]
    return str(getTextgridAsStr({**span, "tiers": grid}, "long_textgrid", True))

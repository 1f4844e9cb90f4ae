"""Alignments as CTM, TextGrid and lhotse's alignment items."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from urllib.parse import quote

from stress.align.alignment import Alignment, all_syllables
from stress.corpus.tiers import Interval

CTM_FILES = {"word": "words.ctm", "syllable": "syllables.ctm", "phone": "phones.ctm"}


def tiers(alignment: Alignment) -> dict[str, list[Interval]]:
    """Return the words, syllables and phones of an alignment, under the keys of `CTM_FILES`."""
    syllables = all_syllables(alignment)
    return {
        "word": [
            Interval(word.syllables[0].start, word.syllables[-1].end, word.word.text)
            for word in alignment
        ],
        "syllable": [
            Interval(s.start, s.end, "_".join(phone.label for phone in s.phones)) for s in syllables
        ],
        "phone": [Interval(p.start, p.end, p.label) for s in syllables for p in s.phones],
    }


def ctm_text(utterance: str, intervals: Iterable[Interval]) -> str:
    """Return a CTM line for each interval: the utterance, channel 1, start, duration and label."""
    # Rounding both ends first makes each line start where the one before it stops.
    lines = []
    for start, end, label in intervals:
        (first, written), (last, _) = _milliseconds(start), _milliseconds(end)
        lines.append(f"{utterance} 1 {written} {_seconds(last - first)} {label}\n")
    return "".join(lines)


def ctm_key(name: str) -> str:
    """Return an id with its white space written as in a URL, since that parts a CTM's columns."""
    return re.sub(r"\s", lambda space: quote(space[0]), name)


def lhotse_items(intervals: Iterable[Interval], offset: float) -> list[list[str | float | None]]:
    """Return the intervals as `SupervisionSegment.alignment` stores them, `offset` seconds on."""
    return [
        [label, round(offset + start, 4), round(end - start, 4), None]
        for start, end, label in intervals
    ]


def textgrid_text(named_tiers: Mapping[str, Iterable[Interval]], end: float) -> str:
    """Return a TextGrid from 0 to `end` seconds, in Praat's long text format.

    The text is put together here because a call to Praat for each interval would take longer than
    the alignment. Each tier's intervals must be in order.
    """
    parts = [
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0 \nxmax = {end} \n'
        f"tiers? <exists> \nsize = {len(named_tiers)} \nitem []: \n"
    ]
    for number, (name, intervals) in enumerate(named_tiers.items(), 1):
        edges, labels = _end_to_end(intervals, end)
        spans = pairwise(map(str, edges))
        parts.append(
            f'    item [{number}]:\n        class = "IntervalTier" \n'
            f"        name = {_quoted(name)} \n        xmin = 0 \n        xmax = {end} \n"
            f"        intervals: size = {len(labels)} \n"
        )
        parts += [
            f"        intervals [{index}]:\n            xmin = {start} \n"
            f"            xmax = {stop} \n            text = {_quoted(label)} \n"
            for index, ((start, stop), label) in enumerate(zip(spans, labels, strict=True), 1)
        ]
    return "".join(parts)


def _end_to_end(intervals: Iterable[Interval], end: float) -> tuple[list[float], list[str]]:
    """Return a tier's edges from 0 to `end`, and the labels between them.

    Praat needs a tier to cover its whole time, with no gap, overlap or interval of no length.
    """
    edges: list[float] = [0]
    labels = []
    for start, stop, label in intervals:
        if stop > end:
            stop = end
        if start < stop and edges[-1] < stop:
            if edges[-1] < start:
                edges.append(start)
                labels.append("")
            edges.append(stop)
            labels.append(label)
    if edges[-1] < end:
        edges.append(end)
        labels.append("")
    return edges, labels


# Writing a number takes longer than the rest of its line, and each comes up several times.
@lru_cache(maxsize=4096)
def _milliseconds(time: float) -> tuple[int, str]:
    """Return a time in whole milliseconds, and the same written in seconds."""
    written = f"{time:.3f}"
    return int(written.replace(".", "")), written


@lru_cache(maxsize=4096)
def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}"


@lru_cache(maxsize=4096)
def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'

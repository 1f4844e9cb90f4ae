"""How often the main stress is found: the true syllable must have the highest `p_primary`."""

from collections.abc import Sequence
from typing import Any

from local.benchmark.listeners import HeardWord, Hearings
from local.benchmark.report import Table, rate, rate_cells

_PLACES = ("first", "second", "later")


def main_stress_table(title: str, note: str) -> Table:
    header = ["Words", "Listener", "n", "Right, %", "Interval"]
    for place in _PLACES:
        header += [f"n, {place}", f"Recall, {place}", "Interval"]
    return Table(title, [*header, "Target, %"], 2, note)


def add_main_stress(table: Table, name: str, hearings: Hearings, target: str = "") -> None:
    """Add a row for each listener, with the recall for each place of the true main stress."""
    for listener, words in hearings.items():
        overall = _rate(words)
        cells = rate_cells(overall)
        recalls = {
            place: _rate([word for word in words if min(_true_place(word), 2) == index])
            for index, place in enumerate(_PLACES)
        }
        for recall in recalls.values():
            cells += rate_cells(recall)
        table.add([name, listener, *cells, target], overall | {"recall": recalls})


def is_found(word: HeardWord) -> bool:
    """A tie is wrong, and so is a word whose main syllable was not aligned."""
    others = {syllable.index: syllable.p_primary for syllable in word.result.syllables}
    true = others.pop(_true_place(word), None)
    return true is not None and all(true > other for other in others.values())


def _true_place(word: HeardWord) -> int:
    assert word.said
    return word.said.index("S")


def _rate(words: Sequence[HeardWord]) -> dict[str, Any]:
    return rate(list(map(is_found, words)), [word.utterance.speaker for word in words])

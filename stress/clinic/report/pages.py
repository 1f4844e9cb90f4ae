"""Writing the reports. With several children, report.html is an overview that links to theirs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from stress.clinic.clips import Clip
from stress.clinic.outcome import Outcome
from stress.clinic.output import Output, unique_name
from stress.clinic.raters import compare_raters
from stress.clinic.report.cards import Card
from stress.clinic.report.progress import lay_out_progress
from stress.clinic.report.templates import templates
from stress.clinic.summary import VisitTotals, by_speaker, by_target, visits, words_with_errors
from stress.sheet.trials import Sheet
from stress.sound.audio import RATE

REPORT = "report.html"
MAX_SOUND_MINUTES = 45
_CHILD_TEMPLATES = ("child.html", "page.html", "totals.html", "visits.html")
_BUFFER_BYTES = 1 << 18
_CARDS = b"<!-- cards -->"
# The rows of the table of visits that fit on the printed summary's second page. With many dates
# the charts do not fit side by side, so the second one takes part of that page.
_PRINTED_ROWS, _PRINTED_ROWS_UNDER_A_CHART = 38, 24
_MOST_DATES_SIDE_BY_SIDE = 13


class Reports:
    """Collects the trials' cards as they arrive. `clips_of` reads a trial's clips, by its row."""

    def __init__(
        self, sheet: Sheet, output: Output, clips_of: Callable[[int], Mapping[int, Clip]]
    ) -> None:
        self._sheet = sheet
        self._output = output
        self._clips_of = clips_of
        self._files = report_files(sheet)
        self.names = [REPORT, *self._files.values()]
        self._cards: dict[int, Sequence[Card]] = {}

    def prepare(self) -> None:
        """Compile the templates, which `write` would do when the workers have nothing left."""
        for name in _CHILD_TEMPLATES:
            templates().get_template(name)

    def add(self, row: int, cards: Sequence[Card]) -> None:
        self._cards[row] = cards

    def write(self, outcomes: Sequence[Outcome]) -> None:
        """Write every report, from outcomes that have all been added."""
        speakers = by_speaker(outcomes)
        if len(self._files) < 2:
            speaker = next(iter(self._files), "")
            self._write_child(REPORT, speaker, outcomes)
            return
        children = []
        for speaker, name in self._files.items():
            own = speakers.get(speaker, [])
            cards = self._write_child(name, speaker, own)
            children.append((speaker, name, by_target(own), cards["doubtful"]))
        understood = self._sheet.understood
        page = self._render("overview.html", outcomes, understood, children=children, latest={})
        self._output.stage(REPORT).write_bytes(page)

    def _write_child(self, name: str, speaker: str, outcomes: Sequence[Outcome]) -> Counter[str]:
        """Write one child's report, and return how many cards each of its filters finds."""
        own_visits = visits(outcomes)
        dates = list(dict.fromkeys(visit.date for visit in own_visits if visit.date))
        latest = [outcome for outcome in outcomes if outcome.trial.date in dates[-1:]]
        ages = (outcome.trial.cells.get("age") for outcome in (*latest, *reversed(outcomes)))
        progress = lay_out_progress(outcomes, dates) if dates[1:] else None
        dated = [(o.trial.date, card) for o in outcomes for card in self._cards[o.trial.row]]
        too_much = _past_the_sound_limit(dated, dates)
        cards = Counter(kind for _, card in dated for kind in ("trial", *card.kinds))
        page = self._render(
            "child.html",
            outcomes,
            self._sheet.understood_for(speaker),
            speaker=speaker,
            age=next(filter(None, ages), ""),
            latest=by_target(latest) if dates[1:] else {},
            missed=words_with_errors(latest or outcomes),
            dates=dates,
            visits=own_visits,
            with_sets=any(visit.word_set for visit in own_visits),
            unprinted_dates=_unprinted_dates(
                own_visits, dates, progress.plot_count if progress else 0
            ),
            progress=progress,
            cards=cards,
            sound_minutes=MAX_SOUND_MINUTES,
            without_sound=len(too_much),
        )
        head, _, tail = page.partition(_CARDS)
        with self._output.stage(name).open("wb", _BUFFER_BYTES) as file:
            file.write(head)
            for outcome in outcomes:
                file.writelines(self._cards_html(outcome.trial.row, too_much))
            file.write(tail)
        return cards

    def _cards_html(self, row: int, without_sound: set[Card]) -> Iterator[bytes]:
        cards = self._cards[row]
        with_sound = {card for card in cards if card.sound_bytes} - without_sound
        clips = self._clips_of(row) if with_sound else {}
        for card in cards:
            yield from card.pieces(clips[card.index] if card in with_sound else None)

    def _render(
        self, template: str, outcomes: Sequence[Outcome], understood: list[str], **values: Any
    ) -> bytes:
        comparisons = compare_raters(outcomes, self._sheet.raters)
        pairs = [list(scales) for _, scales in groupby(comparisons, lambda c: (c.first, c.second))]
        values |= {"trials": len(outcomes), "groups": by_target(outcomes), "pairs": pairs}
        page = templates().get_template(template).render(understood=understood, **values)
        return page.encode(errors="replace")


def report_files(sheet: Sheet) -> dict[str, str]:
    """Return the path of each speaker's own report inside the results folder."""
    speakers = list(dict.fromkeys(trial.speaker for trial in sheet.trials))
    if len(speakers) == 1:
        return {speakers[0]: REPORT}
    taken: set[str] = set()
    return {speaker: unique_name(_stem(speaker), ".html", taken) for speaker in speakers}


def _past_the_sound_limit(dated: Sequence[tuple[str, Card]], dates: Sequence[str]) -> set[Card]:
    """Return the cards that go without sound: the oldest visits', and plain correct ones first."""
    recency = {date: place for place, date in enumerate(dates)}

    def priority(entry: tuple[str, Card]) -> tuple[int, bool]:
        date, card = entry
        return -recency.get(date, -1), card.kinds == ("correct",)

    room = MAX_SOUND_MINUTES * 60 * RATE
    left_out = set()
    for _, card in sorted(dated, key=priority):
        room -= card.sound_bytes
        if room < 0 and card.sound_bytes:
            left_out.add(card)
    return left_out


def _unprinted_dates(
    own_visits: Sequence[VisitTotals], dates: Sequence[str], plots: int
) -> set[str]:
    """Return the dates after the first that must go for the summary to print on two pages."""
    side_by_side = len(dates) <= _MOST_DATES_SIDE_BY_SIDE
    room = _PRINTED_ROWS if side_by_side else _PRINTED_ROWS_UNDER_A_CHART - plots
    unprinted = set(dates[1:-1])
    for date in reversed(dates[1:-1]):
        rows = [visit for visit in own_visits if visit.date == date or visit.date not in unprinted]
        phase_headings = len(list(groupby(visit.phase for visit in rows)))
        if len(rows) + phase_headings > room:
            break
        unprinted.remove(date)
    return unprinted


def _stem(speaker: str) -> str:
    """The prefix keeps an id such as CON or `..` from being a name that the system reserves."""
    return "reports/report-" + (re.sub(r"[^\w-]+", "_", speaker)[:50] or "no-speaker")

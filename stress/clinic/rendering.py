"""A scored trial's share of each file of results, which the worker that scored it puts together.

The parent process then only copies bytes, and so keeps up with many workers.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stress.clinic import tables
from stress.clinic.batch import Scored, our_fault, recording_of
from stress.clinic.outcome import Outcome, measure
from stress.clinic.report.cards import Card, card_macro, draw_cards
from stress.clinic.report.privacy import FileLabel, FileLabels
from stress.clinic.review.reviewed import Review, ReviewedTrial
from stress.clinic.review.stored import PackedTrial, Run, pack
from stress.clinic.sources import Source
from stress.clinic.spreadsheets import Row, csv_lines, guarded
from stress.clinic.textgrids import Grid, draw_grid
from stress.lexicon.targets import unread_targets
from stress.score.verdict import failed


@dataclass(frozen=True)
class Shown:
    """What the user sees of a trial, with the review's judgements. `outcome` is abridged.

    The only trial of a recording has its `grid`. One of several has `for_grid` instead, since their
    TextGrid waits for all of them.
    """

    outcome: Outcome
    cards: list[Card]
    word_lines: bytes
    syllable_lines: bytes
    workbook_rows: list[Row]
    grid: Grid | None
    for_grid: Scored | None


@dataclass(frozen=True)
class Rendered:
    """A trial that the review discarded is stored, but not shown."""

    row: int
    packed: PackedTrial
    shown: Shown | None


@dataclass(frozen=True)
class Renderer:
    """Renders one trial, with all that it needs to know of the sheet.

    `file` is None for a discarded trial, and `own_source` for one that shares its recording.
    `carried` are the sheet's columns that words.csv ends with.
    """

    reviewed: ReviewedTrial
    file: FileLabel | None
    own_source: Source | None
    carried: Sequence[str]
    scratch: Path

    def __call__(self, scored: Scored) -> Rendered:
        """A trial that cannot be rendered is unscorable, and costs the others nothing."""
        try:
            return self._render(scored)
        except OSError:
            raise
        except Exception as error:
            trial = scored.outcome.trial
            result = failed(unread_targets(trial.text), our_fault(error))
            return self._render(Scored(Outcome(trial, measure(result)), {}, None))

    def _render(self, scored: Scored) -> Rendered:
        shown = self._show(scored, self.file) if self.file else None
        return Rendered(scored.outcome.trial.row, pack(self.reviewed, scored), shown)

    def _show(self, scored: Scored, file: FileLabel) -> Shown:
        outcome, source = self.reviewed.applied_to(scored.outcome), self.own_source
        rows = [tables.word_row(outcome.trial, word, self.carried) for word in outcome.words]
        return Shown(
            outcome.abridged(),
            cards=list(draw_cards(outcome, file, scored.clips)),
            word_lines=csv_lines(map(guarded, rows)),
            syllable_lines=csv_lines(tables.syllable_rows(outcome)),
            workbook_rows=[rows[word.result.index] for word in outcome.targets],
            grid=draw_grid(source, [scored], self.scratch) if source else None,
            for_grid=None if source else replace(scored, clips={}),
        )


def renderers(run: Run, review: Review, scratch: Path) -> dict[int, Renderer]:
    """Return a renderer for each trial of a review, by its row."""
    card_macro()  # Forked workers then inherit it.
    sheet = review.applied_to(run.sheet)
    labels, (_, carried) = FileLabels(sheet.trials), tables.word_columns(sheet)
    trials_in = Counter(map(recording_of, sheet.trials))
    by_row = {}
    for reviewed in review.trials.values():
        trial, recording = reviewed.trial, recording_of(reviewed.trial)
        file = None if reviewed.decision.discarded else labels.of(trial)
        own_source = run.sources[recording] if trials_in[recording] == 1 else None
        by_row[trial.row] = Renderer(reviewed, file, own_source, carried, scratch)
    return by_row

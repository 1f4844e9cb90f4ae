"""From a sheet to its folder of results."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby, islice
from pathlib import Path

from stress.clinic import tables
from stress.clinic.batch import Batch, Scored, Task, recording_of
from stress.clinic.corrections import find_corrections
from stress.clinic.options import ScorerOptions
from stress.clinic.outcome import Outcome
from stress.clinic.output import Output, open_output
from stress.clinic.rendering import Rendered, Shown, renderers
from stress.clinic.report.pages import Reports
from stress.clinic.review.decisions import decisions_digest, read_decisions
from stress.clinic.review.reviewed import Review
from stress.clinic.review.stored import Run, storing
from stress.clinic.sources import find_sources
from stress.clinic.spreadsheets import csv_file, csv_lines, guarded, workbook
from stress.clinic.textgrids import TextGrids, draw_grid
from stress.clinic.visit_sheets import with_visit_lines
from stress.errors import LexstressError
from stress.jobs import Jobs, progress_bar
from stress.sheet.trials import Sheet

_TABLES = ("words.csv", "syllables.csv", "summary.csv", "agreement.csv", "results.xlsx")


def score_sheet(
    sheet: Sheet,
    out: Path,
    jobs: Jobs,
    options: ScorerOptions,
    progress: Callable[[float], None] | None = None,
) -> tuple[Sheet, list[Outcome]]:
    """Score a sheet, and write its tables, reports and TextGrids.

    The corrected TextGrids and the review's decisions that `out` holds are used. Return the sheet
    as the review has changed it, and its rows' outcomes, abridged. `progress` gets the share done.
    """
    if sheet.path.name in _TABLES and sheet.path.resolve().parent == out.resolve():
        raise LexstressError(f"{sheet.path}: the results would replace it; choose another --out")
    with open_output(out) as output:
        if "words.ctm" in output.names:
            raise LexstressError(f"{out}: holds what lexstress align wrote; choose another --out")
        batch = Batch(jobs, options, output.staging)
        run = Run(sheet, options, find_sources(sheet, output, jobs.nj))
        review = Review.of(sheet, run.sources, read_decisions(out))
        renderer_of = renderers(run, review, output.staging)

        def rendered() -> Generator[Rendered, None, None]:
            listed = [reviewed.trial for reviewed in review.trials.values()]
            trials, corrections = find_corrections(
                listed, run.sources, output, review.texts, align=batch.scored
            )
            tasks = [
                Task(trial, renderer_of[trial.row], corrections.get(trial.row), with_clips=True)
                for trial in trials
            ]
            with progress_bar(desc="score", total=len(tasks), unit="trial") as bar:
                for done, one in enumerate(batch.finished(tasks), 1):
                    bar.update()
                    if progress:
                        progress(done / len(tasks))
                    yield one

        with closing(rendered()) as coming:  # After a failure, no worker may go on writing.
            return _write(run, review, coming, output, jobs)


def write_results(
    run: Run, review: Review, scored: Iterable[Scored], output: Output, jobs: Jobs
) -> tuple[Sheet, list[Outcome]]:
    """Stage every file of the results, and return what `score_sheet` does.

    `scored` has each trial of the review, discarded ones too, recording by recording.
    """
    renderer_of = renderers(run, review, output.staging)
    rendered = (renderer_of[one.outcome.trial.row](one) for one in scored)
    return _write(run, review, rendered, output, jobs)


def _write(
    run: Run, review: Review, rendered: Iterable[Rendered], output: Output, jobs: Jobs
) -> tuple[Sheet, list[Outcome]]:
    sheet, grids = with_visit_lines(review.applied_to(run.sheet), output.folder), TextGrids(output)
    with storing(run, decisions_digest(review.decisions), output) as store:
        reports = Reports(sheet, output, store.clips_of)
        output.claim([*_TABLES, *reports.names])

        def stored() -> Iterator[Shown]:
            for one in rendered:
                store.add(one.row, one.packed)
                if one.shown:
                    reports.add(one.row, one.shown.cards)
                    yield one.shown

        def with_grids_written() -> Iterator[Shown]:
            for recording, group in groupby(stored(), lambda one: recording_of(one.outcome.trial)):
                source, together = run.sources[recording], list(group)
                pieces = [one.for_grid for one in together if one.for_grid]
                grid = draw_grid(source, pieces, output.staging) if pieces else together[0].grid
                if grid:
                    grids.add(source, grid)
                yield from together

        coming = _in_order(with_grids_written(), [trial.row for trial in sheet.trials])
        first = list(islice(coming, 1))  # The workers start before templates and workbook load.
        reports.prepare()
        outcomes = _write_tables(sheet, chain(first, coming), output)
        reports.write(outcomes)
    grids.write_copies(jobs)
    return sheet, outcomes


def _in_order(trials: Iterable[Shown], rows: Sequence[int]) -> Iterator[Shown]:
    """Yield each trial as soon as those of the rows above it have come."""
    waiting, due = {}, deque(rows)
    for trial in trials:
        waiting[trial.outcome.trial.row] = trial
        while due and due[0] in waiting:
            yield waiting.pop(due.popleft())


def _write_tables(sheet: Sheet, coming: Iterable[Shown], output: Output) -> list[Outcome]:
    """Rows are written while the workers go on, so that little is left to do on one core."""
    header, _ = tables.word_columns(sheet)
    outcomes = []
    with (
        output.stage("words.csv").open("wb") as words,
        output.stage("syllables.csv").open("wb") as syllables,
        workbook(output.stage("results.xlsx")) as worksheet,
    ):
        summary_tab, words_tab = worksheet("Summary"), worksheet("Words")
        words.write(csv_lines([guarded(header)]))
        words_tab([header])
        syllables.write(csv_lines([tables.SYLLABLE_COLUMNS]))
        for trial in coming:
            words.write(trial.word_lines)
            words_tab(trial.workbook_rows)
            syllables.write(trial.syllable_lines)
            outcomes.append(trial.outcome)
        sums = [("summary.csv", summary_tab, list(tables.summary_rows(outcomes)))]
        if sheet.raters:
            agreement = list(tables.agreement_rows(outcomes, sheet.raters))
            sums.append(("agreement.csv", worksheet("Agreement"), agreement))
        for name, tab, rows in sums:
            tab(rows)
            with csv_file(output.stage(name)) as write:
                write(rows)
    return outcomes

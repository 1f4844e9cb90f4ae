"""From a sheet to its folder of results."""

from itertools import chain, groupby
from pathlib import Path

from stress.clinic import tables
from stress.clinic.batch import recording_of, stream_trials
from stress.clinic.outcome import Outcome
from stress.clinic.output import Output, open_output
from stress.clinic.report.pages import Reports
from stress.clinic.textgrids import TextGrids
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.sheet.trials import Sheet

_TABLES = ("words.csv", "syllables.csv", "summary.csv", "agreement.csv", "results.xlsx")


def score_sheet(
    sheet: Sheet, out: Path, jobs: Jobs, model: Path | None = None, lexicon: Path | None = None
) -> list[Outcome]:
    """Write the tables, reports and TextGrids, and return the outcomes in the order of the rows."""
    if sheet.path.name in _TABLES and sheet.path.resolve().parent == out.resolve():
        raise LexstressError(f"{sheet.path}: the results would replace it; choose another --out")
    outcomes = []
    with open_output(out) as output, Reports(sheet, output) as reports:
        output.claim([*_TABLES, *reports.names])
        grids = TextGrids(sheet, output)
        trials, corrections = grids.corrections(sheet)
        stream = stream_trials(
            trials, jobs, model, lexicon, corrections=corrections, with_clips=True
        )
        for _, group in groupby(stream, lambda scored: recording_of(scored.outcome.trial)):
            together = [reports.add(scored) for scored in group]
            grids.write(together)
            outcomes += [scored.outcome for scored in together]
        outcomes.sort(key=lambda outcome: outcome.trial.row)
        _write_tables(sheet, outcomes, output)
        reports.write(outcomes)
    return outcomes


def _write_tables(sheet: Sheet, outcomes: list[Outcome], output: Output) -> None:
    header, carried = tables.word_columns(sheet)
    words = (tables.word_row(o.trial, word, carried) for o in outcomes for word in o.words)
    targets = (tables.word_row(o.trial, word, carried) for o in outcomes for word in o.targets)
    syllables = (row for outcome in outcomes for row in tables.syllable_rows(outcome))
    summary = list(tables.summary_rows(outcomes))
    tables.write_csv(output.stage("words.csv"), chain([header], words))
    tables.write_csv(output.stage("syllables.csv"), chain([tables.SYLLABLE_COLUMNS], syllables))
    tables.write_csv(output.stage("summary.csv"), summary)
    worksheets = {"Summary": iter(summary), "Words": chain([header], targets)}
    if sheet.raters:
        agreement = list(tables.agreement_rows(outcomes, sheet.raters))
        tables.write_csv(output.stage("agreement.csv"), agreement)
        worksheets["Agreement"] = iter(agreement)
    tables.write_workbook(output.stage("results.xlsx"), worksheets)

"""Outcomes with known verdicts, and their reports, made with no model and no audio."""

from datetime import date, timedelta
from pathlib import Path

from stress.clinic.ear import Ear
from stress.clinic.measures import WordMeasures
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.output import open_output
from stress.clinic.report.cards import draw_cards
from stress.clinic.report.pages import Reports
from stress.clinic.report.privacy import FileLabels
from stress.score.result import WordResult
from stress.sheet.ratings import parse_rating
from stress.sheet.trials import Sheet, Trial


def outcome(
    verdict="correct", expected="SW", *, heard=None, word="tiger", audio="tiger.wav", speaker="C1",
    date="", phase="", word_set="", start=None, reason="", close_call=False, gap_ms=None, pvi=None,
    visit=0, check="", ear=Ear(), raters=(),  # noqa: B008
):  # fmt: skip
    """Return one word's outcome. `raters` maps a name to its cell, and `ear` is the review's."""
    ratings = {rater: parse_rating(cell) for rater, cell in dict(raters).items()}
    cells = {"set": word_set, "phase": phase, "check": check}
    trial = Trial(
        1, audio, Path("/clinic/files", audio), word, start=start, speaker=speaker, date=date,
        visit=visit, ratings=ratings, cells=cells,
    )  # fmt: skip
    result = WordResult(
        0, word, verdict, expected, heard or expected, reason=reason, close_call=close_call
    )
    measures = WordMeasures(pvi_duration=pvi, gap_ms=gap_ms)
    return Outcome(trial, (MeasuredWord(result, measures, reviewed=ear),))


def course(dates, sets=("treated", "untreated"), phases=("baseline", "treatment"), words=2):
    """Return a course of therapy: visits a fortnight apart, the first in the first phase."""
    if isinstance(dates, int):
        dates = [str(date(2026, 11, 2) + timedelta(14 * visit)) for visit in range(dates)]
    return [
        outcome(
            "correct" if (visit + place + word) % 3 else "equal", expected, date=day,
            word_set=word_set, phase=phases[min(visit, len(phases) - 1)],
            gap_ms=200 * ((visit + word) % 4 == 0),
        )
        for visit, day in enumerate(dates)
        for place, word_set in enumerate(sets)
        for expected in ("SW", "WS")
        for word in range(words)
    ]  # fmt: skip


def write_reports(folder, outcomes, clip=None):
    """Number the outcomes' rows, write their reports, and return the path of report.html."""
    numbered = [
        Outcome(Trial(**vars(each.trial) | {"row": row}), each.words)
        for row, each in enumerate(outcomes, 1)
    ]
    trials = [each.trial for each in numbered]
    raters = list(dict.fromkeys(rater for trial in trials for rater in trial.ratings))
    sheet = Sheet(Path("/clinic/files/trials.csv"), trials, raters, [])
    clips, labels = {0: clip} if clip else {}, FileLabels(trials)
    with open_output(folder) as output:
        reports = Reports(sheet, output, lambda row: clips)
        for each in numbered:
            reports.add(each.trial.row, list(draw_cards(each, labels.of(each.trial), clips)))
        reports.write(numbered)
    return folder / "report.html"

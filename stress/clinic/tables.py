"""The columns and rows of the result tables."""

from collections.abc import Iterator, Sequence
from dataclasses import fields

from stress.clinic.measures import SyllableMeasures
from stress.clinic.outcome import MeasuredWord, Outcome, rounded
from stress.clinic.raters import compare_raters
from stress.clinic.spreadsheets import Row
from stress.clinic.statistics import Share, Tally
from stress.clinic.summary import MEASURES, Group, by_speaker, by_target, visits
from stress.sheet.trials import Sheet, Trial
from stress.sheet.values import age_years

_WORD_COLUMNS = (
    *("row", "audio", "word_index", "word", "expected", "heard", "verdict", "final", "by_ear"),
    *("sounds", "smooth", "p_error", "close_call", "reason", "confidence"),
    *("guessed", "corrected", *MEASURES, "segregated"),
)
_TIMES = ("start", "end", "vowel_start", "vowel_end")
_SYLLABLE_MEASURES = tuple(SyllableMeasures.__annotations__)
SYLLABLE_COLUMNS = (
    *("row", "word_index", "syllable_index", *_TIMES, "p_strong", "p_primary", "phones"),
    *_SYLLABLE_MEASURES,
)
_COUNTS = tuple(field.name for field in fields(Tally))
_SUMMARY_COLUMNS = (
    *("speaker", "date", "phase", "set", "target", "percent_correct", "low_95", "high_95"),
    *("scorable", *_COUNTS, "by_ear", "segregated", "percent_smooth", "smooth", "smooth_n"),
    *("percent_all_three", "all_three", "all_three_n"),
    *(f"median_{name}" for name in MEASURES),
)
_AGREEMENT_COLUMNS = ("speaker", "first", "second", "scale", "n", "percent", "kappa", "confusion")
EVERY = "(all)"


def word_columns(sheet: Sheet) -> tuple[Row, list[str]]:
    """Return the header of words.csv, and the names of the sheet's columns that end it."""
    carried = sheet.columns
    names = [
        f"sheet_{name}" if name.lower() in (*_WORD_COLUMNS, "age_years") else name
        for name in carried
    ]
    return (*_WORD_COLUMNS, *names, *["age_years"] * ("age" in carried)), carried


def word_row(trial: Trial, word: MeasuredWord, carried: Sequence[str]) -> Row:
    """Return a row of words.csv, which ends with the trial's cells in the `carried` columns."""
    result = word.result
    return (
        *(trial.row, trial.audio, result.index, result.word, result.expected, result.heard),
        *(result.verdict, word.final, int(word.by_ear), _flag(word.sounds), _flag(word.smooth)),
        *(
            rounded(result.p_error, 4),
            int(result.close_call),
            result.reason,
            rounded(result.confidence),
        ),
        *(int(result.guessed), int(word.corrected), *map(rounded, vars(word.measures).values())),
        _flag(word.measures.segregated),
        *[trial.cells.get(name, "") for name in carried],
        *([age_years(trial.cells.get("age", ""))] if "age" in carried else []),
    )


def syllable_rows(outcome: Outcome) -> Iterator[Row]:
    """Yield a row of syllables.csv for each syllable that was spoken. None holds users' text."""
    for word in outcome.words:
        for s in word.result.syllables:
            measures = word.syllables.get(s.index)
            yield (
                *(outcome.trial.row, word.result.index, s.index),
                *(s.start, s.end, s.vowel_start, s.vowel_end),
                *(s.p_strong, s.p_primary, s.phones),
                *(
                    [rounded(value, 3) for value in vars(measures).values()]
                    if measures
                    else [None] * len(_SYLLABLE_MEASURES)
                ),
            )


def summary_rows(outcomes: Sequence[Outcome]) -> Iterator[Row]:
    """Yield the header of summary.csv, then a row for each child, visit and type of target."""
    yield _SUMMARY_COLUMNS
    for speaker, own in by_speaker(outcomes).items():
        own_visits = visits(own)
        for visit in own_visits:
            for target, group in visit.groups.items():
                yield speaker, visit.date, visit.phase, visit.word_set, *_sums(target, group)
        if len(own_visits) > 1:
            for target, group in by_target(own).items():
                yield speaker, EVERY, EVERY, EVERY, *_sums(target, group)


def agreement_rows(outcomes: Sequence[Outcome], raters: Sequence[str]) -> Iterator[Row]:
    """Yield the header of agreement.csv, then a row for each child, pair of judges and scale."""
    yield _AGREEMENT_COLUMNS
    speakers = by_speaker(outcomes)
    everyone = [(EVERY, outcomes)] if len(speakers) > 1 else []
    for speaker, own in [*everyone, *speakers.items()]:
        for comparison in compare_raters(own, raters):
            found = comparison.agreement
            confusion = "; ".join(
                f"{first}/{second} {count}"
                for first, counts in zip(found.labels, found.matrix, strict=True)
                for second, count in zip(found.labels, counts, strict=True)
            )
            yield (
                *(speaker, comparison.first, comparison.second, comparison.scale, found.n),
                *(rounded(found.percent, 1), rounded(found.kappa, 3), confusion),
            )


def _sums(target: str, group: Group) -> Row:
    tally = group.tally
    # SW and WS words pull the measures in opposite directions, so only each type has medians.
    medians = [rounded(group.median(name)) if target != "all" else None for name in MEASURES]
    return (
        *(
            target,
            *(rounded(value, 1) for value in (tally.percent, *(tally.interval or (None, None)))),
        ),
        *(tally.scorable, *(getattr(tally, count) for count in _COUNTS), group.by_ear),
        *(group.segregated, *_share(group.smooth), *_share(group.all_three), *medians),
    )


def _share(share: Share) -> Row:
    return rounded(share.percent, 1), share.count, share.n


def _flag(value: bool | None) -> int | None:
    return None if value is None else int(value)

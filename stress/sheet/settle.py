"""From drafts to trials: children, dates and files are settled over all the rows together."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.dates import given_date, in_time_order, is_bad_date, is_iso_date, iso_dates
from stress.sheet.drafts import Draft
from stress.sheet.file_names import split_pattern
from stress.sheet.hints import Reading
from stress.sheet.locate import locate
from stress.sheet.trials import Sheet, Trial
from stress.sheet.understood import cell_notes, listed, summarise
from stress.sheet.values import age_years, is_blank, keyword

MAX_TRIALS = 50_000
MAX_WORDS = 250_000
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"  # these come along with pasted text


def make_sheet(path: Path, drafts: Sequence[Draft], reading: Reading) -> Sheet:
    """Return the trials of the drafts that were read from the file or folder at `path`."""
    check_size(path, drafts)
    if not drafts:
        raise LexstressError(f"{path}: holds no trials")
    if unknown := [name for name in reading.hints.roles if name not in reading.seen]:
        raise LexstressError(f"{path}: --column names {unknown[0]!r}, which is not there")
    _settle_children(path, drafts, reading)
    visits, date_order = _settle_dates(path, drafts, reading)
    find = cache(locate)
    trials = [_trial(row, draft, visits, find) for row, draft in enumerate(drafts, 1)]
    trials = _kept_apart(trials)
    read = list(zip(trials, drafts, strict=True))
    children: dict[str, list[tuple[Trial, Draft]]] = {}
    for pair in read:
        children.setdefault(pair[0].speaker, []).append(pair)
    # Even a column's name or a count may be about another child.
    shared = reading.shareable_notes if len(children) == 1 else []
    return Sheet(
        path,
        trials,
        raters=list(dict.fromkeys(rater for trial in trials for rater in trial.ratings)),
        notes=[*reading.notes, *cell_notes(read)],
        summary=summarise(read, date_order),
        by_child={
            child: [*summarise(own, date_order), *shared, *cell_notes(own)]
            for child, own in children.items()
        },
    )


def check_size(path: Path, drafts: Sequence[Draft]) -> None:
    if len(drafts) > MAX_TRIALS:
        raise LexstressError(f"{path}: more than the limit of {MAX_TRIALS:,} trials; split it")
    if sum(len(draft.cells.get("text", "").split()) for draft in drafts) > MAX_WORDS:
        raise LexstressError(f"{path}: more than the limit of {MAX_WORDS:,} words; split it")


def _settle_children(path: Path, drafts: Sequence[Draft], reading: Reading) -> None:
    children = _respell(drafts, "speaker")
    if reading.hints.speaker:
        if len(children) > 1:
            raise LexstressError(
                f"{path}: names several children ({listed(children, 3)}), so it takes no --child"
            )
        _give_to_all(drafts, "speaker", reading.hints.speaker, "--child")
        return
    alike: dict[str, str] = {}
    for child in children:
        plain = unicodedata.normalize("NFD", child.casefold())
        other = alike.setdefault(re.sub(r"[\W_]|(?<!\d)0+", "", plain), child)
        if other != child:
            reading.note(
                f"{other!r} and {child!r} count as two children; if they are one, write them alike."
            )
    for draft in drafts if children else []:
        if not draft.cells.get("speaker"):
            draft.notes["Trials that name no child are in a report of their own"] = ""


def _settle_dates(
    path: Path, drafts: Sequence[Draft], reading: Reading
) -> tuple[dict[str, int], str]:
    """Write each date in ISO form. Return each one's place in time, and its numbers' order."""
    typed = _respell(drafts, "date")
    if reading.hints.date:
        if len(typed) > 1:
            raise LexstressError(
                f"{path}: has several dates ({listed(typed, 3)}), so it takes no --date"
            )
        _give_to_all(
            drafts, "date", given_date(reading.hints.date, reading.hints.date_order), "--date"
        )
    places: dict[str, str] = {}
    for draft in drafts:
        places.setdefault(draft.cells.get("date", ""), draft.place)
    dates, order = iso_dates(places, reading.hints.date_order)
    for draft in drafts:
        if cell := draft.cells.get("date"):
            draft.cells["date"] = dates.get(cell, cell)
    visits = list(dict.fromkeys(filter(None, (draft.cells.get("date") for draft in drafts))))
    for draft in drafts if visits else []:
        cell = draft.cells.get("date", "")
        if not cell:
            draft.notes["Trials with no date are shown after the other visits"] = ""
        elif is_bad_date(cell):
            draft.notes[
                "A date is ambiguous or impossible, and stays as typed; write year-month-day"
            ] = cell
        elif dates and not is_iso_date(cell):
            draft.notes["A visit has no full date, so it is shown after those that have"] = cell
    if (in_order := in_time_order(visits)) is None:
        reading.note(
            "The visits' names do not show their order, so it is that of the trials.",
            shareable=True,
        )
        in_order = sorted(visits, key=lambda visit: visit if is_iso_date(visit) else "~")
    return {visit: place for place, visit in enumerate([*in_order, ""])}, order


def _respell(drafts: Sequence[Draft], role: str) -> list[str]:
    """Give `C01`, `c01` and `C-01` the spelling that comes first, and return the distinct ones."""
    spellings: dict[str, str] = {}

    @cache
    def spelling(cell: str) -> str:
        visible = "".join(c for c in cell if c not in _INVISIBLE)
        if is_blank(visible) and not visible.isalpha():  # Na and Nan are names
            return ""
        key = re.sub(r"(?<=[^\W\d])[ _-]+(?=\d)", "", keyword(visible).replace("’", "'"))
        return spellings.setdefault(key, unicodedata.normalize("NFC", " ".join(visible.split())))

    for draft in drafts:
        if role in draft.cells:
            draft.cells[role] = spelling(draft.cells[role])
    return list(spellings.values())


def _give_to_all(drafts: Sequence[Draft], role: str, value: str, option: str) -> None:
    for draft in drafts:
        draft.cells[role] = ""
        draft.fill(role, " ".join(value.split()), option)


def _trial(
    row: int, draft: Draft, visits: dict[str, int], find: Callable[[Path, str], Path]
) -> Trial:
    cells = dict(draft.cells)
    audio, text = cells.pop("audio", ""), " ".join(cells.pop("text", "").split())
    pattern, phones = ("" if is_blank(c := cells.get(n, "")) else c for n in ("pattern", "phones"))
    if pattern in (text, text.lower(), text.upper(), text.capitalize()):
        pattern = ""  # a column of targets may only repeat the word
    if not pattern:
        text, pattern = split_pattern(text)
    if not is_blank(cells.get("age", "")) and age_years(cells["age"]) is None:
        draft.notes["An age was not understood; write years;months"] = cells["age"]
    faults = (
        draft.fault,
        "the row names no audio file" * (not audio),
        "the row has no text" * (not text),
        "the target is not known; type its pattern in the place of ?" * (pattern == "?"),
    )
    right = {
        aspect: {rater: rating.judgement == "correct" for rater, rating in by_rater.items()}
        for aspect, by_rater in draft.ratings.items()
    }
    return Trial(
        row=row,
        audio=audio,
        path=find(draft.folder, audio),
        text=text,
        pattern=pattern.strip("?") or None,
        phones=phones or None,
        start=draft.start,
        end=draft.end,
        speaker=cells.get("speaker", ""),
        date=cells.get("date", ""),
        ratings=draft.ratings.get("rater", {}),
        cells=cells,
        fault=next(filter(None, faults), ""),
        sounds=right.get("sounds", {}),
        smooth=right.get("smooth", {}),
        visit=visits[cells.get("date", "")],
    )


def _kept_apart(trials: list[Trial]) -> list[Trial]:
    """A trial with only one of its times must not run on through the others of its recording."""
    if all((trial.start is None) == (trial.end is None) for trial in trials):
        return trials
    starts: dict[Path, list[float]] = {}
    first_end: dict[Path, float] = {}
    for trial in sorted(trials, key=lambda trial: trial.start or 0):
        if trial.start is not None:
            starts.setdefault(trial.path, []).append(trial.start)
        if trial.end is not None:
            first_end[trial.path] = min(trial.end, first_end.get(trial.path, trial.end))

    def bounded(trial: Trial) -> Trial:
        if trial.start is None and trial.end and trial.end > first_end[trial.path]:
            return replace(trial, fault=trial.fault or "the row has an end and no start")
        if trial.start is None or trial.end is not None:
            return trial
        later = bisect_right(starts[trial.path], trial.start)
        return replace(trial, end=next(iter(starts[trial.path][later : later + 1]), None))

    return list(map(bounded, trials))

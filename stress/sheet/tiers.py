"""Trials from the intervals of a TextGrid, an Audacity label file or subtitles."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stress.corpus.tiers import Interval, read_tiers
from stress.errors import LexstressError
from stress.lexicon.capitals import written_syllables
from stress.lexicon.patterns import read_heard
from stress.sheet.drafts import Draft, draft_rows
from stress.sheet.file_names import split_pattern
from stress.sheet.headers import field_of
from stress.sheet.hints import Reading
from stress.sheet.kinds import is_textgrid
from stress.sheet.labels import Tiers, read_labels
from stress.sheet.rating_headers import names_stress, rated_aspect
from stress.sheet.values import header_words

_TRIAL_TIERS = ("trials", "trial", "text", "words", "word")
_PARTS_OF_A_WORD = ("phones", "syllables", "vowels")


def interval_drafts(path: Path, row: Draft, reading: Reading) -> list[Draft]:
    """Return a draft for each labelled interval of a file, with the other cells of `row`."""
    try:
        tiers = read_tiers(path, points=True) if is_textgrid(path) else read_labels(path)
        tiers = {name: intervals for name, intervals in (tiers or {}).items() if intervals}
        chosen = _trial_tier(path, tiers, row.cells.get("tier") or reading.hints.tier, reading)
    except LexstressError as error:
        return [replace(row, fault=str(error).replace(str(path), path.name))]
    trials = tiers.pop(chosen)
    others = {
        name: intervals
        for name, intervals in tiers.items()
        if name not in _PARTS_OF_A_WORD and field_of(name) not in ("audio", "start", "end")
    }
    cells = [
        [trial.label, *(_label_for(trial, name, tier) for name, tier in others.items())]
        for trial in trials
    ]
    places = [f"{path}: at {trial.start:.2f} s" for trial in trials]
    header = ["text", *(f"{name} tier" if name == "text" else name for name in others)]
    drafts = draft_rows(path, header, cells, places, reading)
    labels = f"the tier {chosen!r}" if is_textgrid(path) else "the labels"
    for trial, draft in zip(trials, drafts, strict=True):
        draft.start = round(trial.start, 4)
        draft.end = round(trial.end, 4) if trial.end > trial.start else None
        draft.cells["text"], pattern = split_pattern(trial.label)
        times = {"start": f"{trial.start:.4f}", "end": f"{trial.end:.4f}" * bool(draft.end)}
        own = {name: cell for name, cell in draft.cells.items() if cell or name not in row.cells}
        draft.cells = row.cells | own | times
        from_labels = dict.fromkeys(("text", "start", "end"), f"{labels} = words and times")
        draft.sources = {
            **row.sources,
            **{n: s for n, s in draft.sources.items() if n in own},
            **from_labels,
        }
        draft.fill("pattern", pattern, labels)
        draft.folder, draft.fault = row.folder, row.fault
        draft.ratings, draft.notes = row.ratings | draft.ratings, row.notes | draft.notes
        if (
            draft.cells.get("pattern", "").upper() in ("S", "W")
            and written_syllables(trial.label) > 1
        ):
            # Which syllable a lone S lies on is not known until the word has been aligned.
            draft.fault = "the tier of targets marks only one syllable; mark them all"
    return drafts


def _trial_tier(path: Path, tiers: Tiers, asked: str, reading: Reading) -> str:
    if not tiers:
        raise LexstressError(f"{path}: has no labelled interval")
    if not is_textgrid(path):
        return "text"
    spans = [name for name, intervals in tiers.items() if intervals[0].end > intervals[0].start]
    usual = [name for name in spans if reading.named_role(name) == "text"]
    usual += [name for name in _TRIAL_TIERS if name in spans]
    usual += [name for name in spans if field_of(name) == "text" and name != "target"]
    # A tier named `child` may hold her words, but one of targets or ratings does not.
    wordy = [
        name
        for name in spans
        if name not in _PARTS_OF_A_WORD and not all(read_heard(i.label) for i in tiers[name])
        if not names_stress(name) and not re.search(r"rat(er|ing)|correct|sounds|smooth", name)
    ]
    choices = [asked.strip().lower()] if asked else usual[:1] or wordy or spans
    if len(choices) != 1 or choices[0] not in tiers:
        raise LexstressError(f"{path}: say which tier holds the trials: {', '.join(tiers)}")
    return choices[0]


def _label_for(trial: Interval, name: str, tier: Sequence[Interval]) -> str:
    """Return what another tier says about a trial: its syllables' marks, or the label over it."""
    first = bisect_left(tier, trial.start, key=lambda interval: interval.middle)
    inside = tier[first : bisect_right(tier, trial.end, key=lambda interval: interval.middle)]
    marks_stress = (
        field_of(name) == "pattern" or name == "target" or rated_aspect(header_words(name))
    )
    if len(inside) > 1 and marks_stress:
        one_each = all(len(interval.label) == 1 for interval in inside)
        return ("" if one_each and " " not in trial.label else " ").join(i.label for i in inside)
    over = bisect_right(tier, trial.middle, key=lambda interval: interval.start) - 1
    if over >= 0 and tier[over].end > trial.middle:
        return tier[over].label
    return inside[0].label if len(inside) == 1 else ""

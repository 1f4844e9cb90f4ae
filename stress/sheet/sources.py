"""The places that trials come from: a sheet, a folder, a file of intervals, or one recording."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.corpus.folders import is_audio
from stress.errors import LexstressError
from stress.sheet import folders
from stress.sheet.drafts import Draft, draft_rows
from stress.sheet.file_names import FileName
from stress.sheet.hints import NO_HINTS, Hints, Reading
from stress.sheet.kinds import SHEET_SUFFIXES, has_intervals, is_trial_list
from stress.sheet.lines import find_tables
from stress.sheet.locate import locate
from stress.sheet.rows import sheet_drafts
from stress.sheet.settle import MAX_TRIALS, check_size, make_sheet
from stress.sheet.tiers import interval_drafts
from stress.sheet.trials import Sheet, Trial
from stress.sheet.understood import counted

# A recording of one trial lasts no longer than this, and a second more for each word.
_TRIAL_SECONDS = 8
_NO_TIMES = (
    "shares a long recording with other rows, and has no times; give start and end, or let"
    " lexstress find the attempts: lexstress score RECORDING --words LIST --out DIR"
)


def read_trials(path: Path, hints: Hints = NO_HINTS) -> Sheet:
    """Return the trials of a sheet, a folder, a recording, or a file of intervals beside one."""
    reading = Reading(hints)
    if path.is_dir():
        drafts = _folder_drafts(path, reading)
        folders.fill_from_own_name(path, drafts)
    elif is_trial_list(path) and not has_intervals(path):
        drafts = _drafts_of_sheet(path, reading)
    else:
        drafts = _file_drafts(path, reading)
    return _without_untimed_rows(make_sheet(path, drafts, reading))


def read_sheet(path: Path, hints: Hints = NO_HINTS) -> Sheet:
    """Return the trials of a CSV, TSV or Excel file, from every worksheet that lists some."""
    reading = Reading(hints)
    return make_sheet(path, _drafts_of_sheet(path, reading), reading)


def read_sheets(folder: Path, sheets: Sequence[Path], hints: Hints = NO_HINTS) -> Sheet:
    """Return the trials of several sheets of one folder together."""
    reading = Reading(hints)
    return make_sheet(folder, _drafts_of_sheets(folder, sheets, reading), reading)


def one_recording(
    audio: Path, cells: Mapping[str, str], intervals: Path | None, hints: Hints
) -> Sheet:
    """Return the trials of a recording that comes with its cells or a file of intervals."""
    reading = Reading(hints)
    header, row = ["audio", *cells], [audio.name, *cells.values()]
    (draft,) = draft_rows(audio, header, [row], [str(audio)], Reading())
    draft.sources = dict.fromkeys(draft.cells, "the command's arguments = the trial")
    drafts = folders.with_text(draft, intervals, FileName(), reading) if intervals else [draft]
    return make_sheet(audio, drafts, reading)


def find_sheet(folder: Path) -> Path | None:
    """Return the folder's one sheet of trials, if it has any. Tables of results do not count."""
    sheets = _sheets_among(sorted(folder.iterdir()), Reading())
    if len(sheets) > 1:
        raise _several_sheets(folder, sheets)
    return sheets[0] if sheets else None


def _drafts_of_sheet(path: Path, reading: Reading) -> list[Draft]:
    drafts: list[Draft] = []
    rows = sheet_drafts(path, reading)
    check_size(path, rows)
    for row in rows:
        grid = row.cells.get("textgrid")
        drafts += interval_drafts(locate(row.folder, grid), row, reading) if grid else [row]
        if len(drafts) > MAX_TRIALS:
            break
    return drafts


def _file_drafts(path: Path, reading: Reading) -> list[Draft]:
    """Return the trials of one recording, given it or the file of intervals beside it."""
    files = sorted(path.parent.iterdir())
    if not is_trial_list(path):
        return folders.recording_drafts(path.parent, [path], folders.texts_beside(files), reading)
    texts = folders.texts_beside([path, *filter(is_audio, files)])
    if len(texts) != 1:
        raise LexstressError(
            f"{path}: needs exactly one recording of the same name beside it;"
            " or name both: lexstress score RECORDING FILE --out DIR"
        )
    return folders.recording_drafts(path.parent, list(texts), texts, reading)


def _folder_drafts(folder: Path, reading: Reading) -> list[Draft]:
    """A sheet speaks for its own folder and those under it. Elsewhere the files' names do."""
    files = folders.users_files(folder)
    sheets = _sheets_among([file for file in files if file.parent == folder], reading)
    sheets = sheets or _sheets_among(files, reading)
    drafts = _drafts_of_sheets(folder, sheets, reading)
    listed = {_real_path(draft) for draft in drafts}
    recordings = list(filter(is_audio, files))
    if not sheets and not recordings:
        raise LexstressError(f"{folder}: holds no recordings, and no sheet with audio and text")
    unlisted = [file for file in recordings if not listed or os.path.realpath(file) not in listed]
    with_sheet = {sheet.parent for sheet in sheets}
    by_name = [file for file in unlisted if not sheets or with_sheet.isdisjoint(file.parents)]
    if left_out := len(unlisted) - len(by_name):
        reading.note(f"Not scored, being in no sheet: {counted(left_out, 'recording')}.")
    for file in files if by_name else []:
        if file.suffix.lower() in SHEET_SUFFIXES and file not in sheets and not _is_ours(file):
            reading.note(f"{file.name} was not read, as it has no columns audio and text.")
    texts = folders.texts_beside(files) if by_name else {}
    return drafts + folders.recording_drafts(folder, by_name[: MAX_TRIALS + 1], texts, reading)


def _drafts_of_sheets(folder: Path, sheets: Sequence[Path], reading: Reading) -> list[Draft]:
    # Among several, `Maya.xlsx` and `Liam.xlsx` must not share a report, so a sheet's name counts.
    paths = {
        sheet: (*sheet.parent.relative_to(folder).parts, *[sheet.stem] * (len(sheets) > 1))
        for sheet in sheets
    }
    by_sheet = {sheet: _drafts_of_sheet(sheet, reading) for sheet in sheets}
    named = all(any(d.cells.get("speaker") for d in own) for own in by_sheet.values() if own)
    meanings = folders.folder_meanings(folder, paths, named, reading)
    drafts, listed_in = [], dict[str, Path]()
    for sheet, own in by_sheet.items():
        meaning = meanings[sheet]
        for role in [role for role in meaning.cells if not any(d.cells.get(role) for d in own)]:
            for draft in own:
                draft.fill(role, meaning.cells[role], meaning.levels[role])
        # Two sheets of the same recordings are two versions of one, and would count twice.
        for draft in own if len(sheets) > 1 else []:
            if draft.cells.get("audio") and listed_in.setdefault(_real_path(draft), sheet) != sheet:
                raise _several_sheets(folder, [listed_in[_real_path(draft)], sheet])
        drafts += own
    return drafts


def _real_path(draft: Draft) -> str:
    return os.path.realpath(locate(draft.folder, draft.cells.get("audio", "")))


def _sheets_among(files: Sequence[Path], reading: Reading) -> list[Path]:
    """Return the files that list trials. `~$` begins the name of Excel's lock on an open file."""
    sheets = [file for file in files if file.suffix.lower() in SHEET_SUFFIXES]
    sheets = [f for f in sheets if not f.name.startswith((".", "~$")) and not _is_ours(f)]
    return [
        sheet
        for sheet in sheets
        if any(not {"word_index", "verdict"} <= set(t.header) for t in find_tables(sheet, reading))
    ]


def _is_ours(file: Path) -> bool:
    """Whether a file is one of the tables in a folder of results, or Excel's lock on one."""
    tables = ("words", "syllables", "summary", "agreement", "results")
    is_table = file.stem in tables and (file.parent / folders.RESULTS_MARK).is_dir()
    return is_table or file.name.startswith("~$")


def _several_sheets(folder: Path, sheets: Sequence[Path]) -> LexstressError:
    names = ", ".join(sheet.relative_to(folder).as_posix() for sheet in sheets)
    return LexstressError(f"{folder}: holds several sheets ({names}); name the one to score")


def _without_untimed_rows(sheet: Sheet) -> Sheet:
    """Refuse rows that share a long recording with no times: each would score a word by chance."""
    by_recording: dict[Path, list[Trial]] = {}
    for trial in sheet.trials:
        by_recording.setdefault(trial.path, []).append(trial)
    untimed: set[int] = set()
    for path, together in by_recording.items():
        rows = [t for t in together if t.start is None and t.end is None and not t.fault]
        if rows and len(together) > 1:
            from stress.sound.audio import audio_seconds  # Most sheets need no audio read here.

            with suppress(LexstressError):  # scoring says what is wrong with the file
                longest = max(len(trial.text.split()) for trial in rows)
                if audio_seconds(path) > _TRIAL_SECONDS + longest:
                    untimed.update(trial.row for trial in rows)
    if len(untimed) == len(sheet.trials):
        raise LexstressError(f"{sheet.path}: every row {_NO_TIMES}")
    fault = f"the row {_NO_TIMES}"
    trials = [replace(t, fault=fault) if t.row in untimed else t for t in sheet.trials]
    return replace(sheet, trials=trials)

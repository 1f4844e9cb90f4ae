"""The places that trials come from: a sheet, a folder, a TextGrid, or one recording."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from stress.corpus.folders import AUDIO_SUFFIXES, walk
from stress.errors import LexstressError
from stress.files import read_text
from stress.sheet.columns import PATTERN, has_field, in_milliseconds, records
from stress.sheet.table import SHEET_SUFFIXES, Row, Table, read_tables
from stress.sheet.trials import FAULT, MAX_TRIALS, Record, Sheet, make_sheet
from stress.sheet.values import iso_dates

_NOT_WORDS = {"copy", "take", "trial", "attempt", "rep"}


def is_trial_list(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (*SHEET_SUFFIXES, ".txt", ".textgrid")


def read_trials(path: Path, tier: str = "") -> Sheet:
    """The trials of a sheet, a TextGrid beside its audio, a recording, or a folder of them."""
    if path.is_dir():
        sheet = find_sheet(path)
        return read_sheet(sheet, tier) if sheet else _read_folder(path, tier)
    if path.suffix.lower() == ".textgrid":
        names = [f.name for f in sorted(path.parent.iterdir()) if _is_audio(f, path.stem)]
        if len(names) != 1:
            raise LexstressError(f"{path}: needs exactly one recording of the same name beside it")
        return make_sheet(path, [{"audio": names[0], "textgrid": path.name}], [], tier)
    if is_trial_list(path):
        return read_sheet(path, tier)
    return make_sheet(
        path, [_describe(path.parent, path, _by_name(path.parent.iterdir()))], [], tier
    )


def read_sheet(path: Path, tier: str = "") -> Sheet:
    """The trials of a CSV, TSV or Excel file, from every worksheet that lists some."""
    tables = read_tables(path, _is_header)
    if not tables:
        found = [f for f in ("audio", "text") if read_tables(path, partial(has_field, field=f))]
        missing = " or ".join(f for f in ("audio", "text") if [f] != found)
        raise LexstressError(f"{path}: no column named {missing}; the header needs audio and text")
    tables = [table for table in tables if table.rows]
    rows, notes = [], []
    for table in tables:
        tab = {"worksheet": table.tab} if len(tables) > 1 else {}
        if tab and not has_field(table.header, "speaker"):
            tab["speaker"] = table.tab  # tabs may be children, who must not share a report
        rows += [record | tab for record in _rows(path, table)]
    if len(tables) > 1:
        notes.append(f"read {len(tables)} worksheets: {', '.join(table.tab for table in tables)}")
    trials = [row for row in rows if row["audio"] or row.get("text")]
    if len(trials) < len(rows):
        notes.append(f"rows left out, having neither audio nor text: {len(rows) - len(trials)}")
    return make_sheet(path, trials, notes, tier)


def find_sheet(folder: Path) -> Path | None:
    """The folder's one sheet of trials, if it has any. Tables of results do not count."""
    files = [f for f in sorted(folder.iterdir()) if f.suffix.lower() in SHEET_SUFFIXES]
    visible = [file for file in files if not file.name.startswith((".", "~$"))]
    sheets = [file for file in visible if any(map(_lists_trials, read_tables(file, _is_header)))]
    if len(sheets) > 1:
        names = ", ".join(sheet.name for sheet in sheets)
        raise LexstressError(f"{folder}: holds several sheets ({names}); name the one to score")
    return sheets[0] if sheets else None


def _is_header(row: Row) -> bool:
    return has_field(row, "audio") and (has_field(row, "text") or has_field(row, "textgrid"))


def _lists_trials(table: Table) -> bool:
    return not {"word_index", "verdict"} <= set(table.header)


def _rows(path: Path, table: Table) -> Iterator[Record]:
    if in_milliseconds(table.header, "start") or in_milliseconds(table.header, "end"):
        raise LexstressError(f"{path}: start and end must be in seconds, not milliseconds")
    for row, record in zip(table.rows, records(path, table), strict=True):
        if any(row[len(table.header) :]):
            # The cells have shifted, so the row cannot be trusted even to name its speaker.
            record = {name: record.get(name, "") for name in ("audio", "text")}
            record[FAULT] = "the row has more cells than the header; put quotes around its commas"
        yield record


def _read_folder(folder: Path, tier: str) -> Sheet:
    files = list(walk(folder))
    recordings = sorted(filter(_is_audio, files), key=lambda file: _natural(file.as_posix()))
    if not recordings:
        raise LexstressError(f"{folder}: holds no recordings, and no sheet with audio and text")
    beside = _by_name(files)
    rows = [_describe(folder, file, beside) for file in recordings[: MAX_TRIALS + 1]]
    return make_sheet(folder, rows, ["no sheet, so the words come from the files' names"], tier)


def _by_name(files: Iterable[Path]) -> dict[tuple[Path, str], Path]:
    """By stem and suffix, which may be in either case."""
    return {(file.parent / file.stem, file.suffix.lower()): file for file in files}


def _is_audio(file: Path, stem: str | None = None) -> bool:
    return file.suffix.lower() in AUDIO_SUFFIXES and stem in (None, file.stem)


def _natural(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _describe(folder: Path, file: Path, beside: dict[tuple[Path, str], Path]) -> Record:
    """What a recording's folders, its name and the files beside it say about it."""
    relative = file.relative_to(folder)
    record = {"audio": relative.as_posix()}
    dates = iso_dates(relative.parent.parts)
    if speaker := [part for part in relative.parent.parts if part not in dates]:
        record["speaker"] = "/".join(speaker)
    if dates:
        record["date"] = min(dates.values())
    stem = file.parent / file.stem
    if grid := beside.get((stem, ".textgrid")):
        return record | {"textgrid": grid.relative_to(folder).as_posix()}
    if transcript := beside.get((stem, ".txt")) or beside.get((stem, ".lab")):
        try:
            return record | {"text": read_text(transcript)}
        except LexstressError as error:
            return record | {FAULT: str(error)}
    return record | _from_name(file.stem)


def _from_name(stem: str) -> Record:
    """`c01_baTIgu_2` is baTIgu, and `03 record WS` is record with the target WS."""
    parts = re.findall(r"[^\s_.()\[\]-]+", stem)
    words = [part for part in parts if not re.search(r"\d", part)]
    words = words or re.findall(r"[^\W\d_]{3,}", stem)
    words = [word for word in words if word.lower() not in _NOT_WORDS] or words
    if not words:
        return {FAULT: "the file's name holds no word; rename it, or list it in a sheet"}
    if len(words) > 1 and PATTERN.fullmatch(words[-1]):
        return {"text": " ".join(words[:-1]), "pattern": words[-1].upper()}
    return {"text": " ".join(words)}

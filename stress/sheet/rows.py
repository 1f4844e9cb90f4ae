"""The rows of a sheet, with what its worksheets, titles and headings say about them."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.blocks import SHARED, fill_down
from stress.sheet.drafts import Draft, draft_rows
from stress.sheet.hints import Reading
from stress.sheet.kinds import WORKBOOK_SUFFIXES
from stress.sheet.lines import Line, find_tables, no_header, table_lines
from stress.sheet.names import CHILD_ID, id_in, read_names, split_name
from stress.sheet.understood import counted, listed

_SHIFTED = "the row has more cells than the header; put quotes around its commas"


def sheet_drafts(path: Path, reading: Reading) -> list[Draft]:
    """Return a draft for each trial of a CSV, TSV or Excel file, over all its worksheets."""
    skipped: list[str] = []
    tables = find_tables(path, reading, skipped)
    if not tables:
        raise no_header(path, reading)
    if skipped:
        reading.note(f"Worksheets not read, being hidden or without trials: {listed(skipped)}.")
    tabs = {table.tab: list(table_lines(path, table, reading)) for table in tables if table.rows}
    _draft_lines(path, [line for lines in tabs.values() for line in lines], reading)
    by_tab = {tab: _in_blocks(path, lines, reading) for tab, lines in tabs.items()}
    _name_by_worksheet(path, by_tab, reading)
    drafts = _only_trials([draft for some in by_tab.values() for draft in some], reading)
    _name_by_file(drafts, reading)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        _refuse_swapped_dates(drafts)
    return drafts


def _draft_lines(path: Path, lines: Sequence[Line], reading: Reading) -> None:
    """Rows with one header are read together, so a column means the same on every worksheet."""
    by_header: dict[tuple[str, ...], list[Line]] = {}
    for line in lines:
        if not line.heading:
            by_header.setdefault(line.header, []).append(line)
    for header, some in by_header.items():
        rows = [line.cells for line in some]
        # In a workbook a cell cannot shift, so one past the header is a column with no name.
        width = max(map(len, rows)) if path.suffix.lower() in WORKBOOK_SUFFIXES else len(header)
        names, *rows = (row + [""] * (width - len(row)) for row in (list(header), *rows))
        drafts = draft_rows(path, names, rows, [line.place for line in some], reading)
        for line, draft in zip(some, drafts, strict=True):
            line.draft = draft
            if any(line.cells[width:]):
                # Only the cells before the word are sure to be in their own columns.
                kept = takewhile(lambda name: name != "text", draft.cells)
                cells = {name: draft.cells.get(name, "") for name in (*kept, "audio", "text")}
                line.draft = Draft(cells, draft.folder, draft.place, draft.sources, fault=_SHIFTED)


def _in_blocks(path: Path, lines: Sequence[Line], reading: Reading) -> list[Draft]:
    """Return one worksheet's trials, each with what its block and the headings above it say."""
    drafts = [line.draft for line in lines if line.draft]
    fill_down([draft for draft in drafts if draft.fault != _SHIFTED])
    while lines and not lines[-1].draft:
        lines = lines[:-1]
    headings = [line for line in lines if line.heading and not line.values]
    if not any(line.header for line in headings):
        headings = []  # a title heads a block only if other blocks have headings too
    paths = {(line.heading,) for line in headings}
    meanings = read_names(str(path), paths, lambda _: "heading", reading, child_known=True)
    unnamed = not any(line.values.get("speaker") for line in lines) and not any(
        draft.cells.get("speaker") for draft in drafts
    )
    if unnamed and not reading.hints.speaker:
        _refuse_unknown_headings(headings, reading)
    above: dict[str, str] = {}
    for line in lines:
        meaning = meanings.get((line.heading,))
        said = line.values or (meaning.cells if meaning else {})
        if "speaker" in said:
            # What was said under the last child's heading ends with that child.
            above = {role: above[role] for role in takewhile(lambda r: r != "speaker", above)}
        above |= said
        if line.draft:
            for role, value in above.items():
                line.draft.fill(role, value, "a heading")
    return drafts


def _only_trials(drafts: Sequence[Draft], reading: Reading) -> list[Draft]:
    """Leave out the rows with neither a recording nor a word. Some only begin a block."""
    trials, lost = [], 0
    for draft in drafts:
        filled = {name for name, cell in draft.cells.items() if cell}
        if filled & {"audio", "text"}:
            trials.append(draft)
        elif filled - {*SHARED, "worksheet"}:
            lost += 1
    if lost:
        reading.note(
            f"Left out {counted(lost, 'row')} with neither a recording nor a word.", shareable=True
        )
    return trials


def _refuse_unknown_headings(headings: Sequence[Line], reading: Reading) -> None:
    rests = {split_name(line.heading)[1]: line for line in headings}
    unknown = [line for rest, line in rests.items() if rest and not id_in(rest)]
    if len(unknown) > 1 and not reading.named_role("heading"):
        raise LexstressError(
            f"{unknown[1].place}: the headings {unknown[0].heading!r} and {unknown[1].heading!r}"
            ' may be children; say what they are with --column "heading=child" (or date, phase,'
            " set, ignore)"
        )


def _name_by_worksheet(path: Path, by_tab: dict[str, list[Draft]], reading: Reading) -> None:
    several = len(by_tab) > 1
    named = all(any(d.cells.get("speaker") for d in drafts) for drafts in by_tab.values())
    known = named or not several or bool(reading.hints.speaker)
    paths = {(tab,) for tab in by_tab if tab}
    meanings = read_names(str(path), paths, lambda _: "worksheet", reading, known)
    guessed = []
    for (tab,), meaning in meanings.items():
        said = meaning.cells
        if not several and not reading.named_role("worksheet"):
            said = {role: said[role] for role in said if role in (*split_name(tab)[0], "speaker")}
        if not known and "speaker" in said and not id_in(tab):
            guessed.append(tab)
        for draft in by_tab[tab]:
            if several:
                draft.cells.setdefault("worksheet", tab)
            for role, value in said.items():
                draft.fill(role, value, "the worksheet's name")
    if guessed and not reading.named_role("worksheet"):
        reading.note(
            f"The worksheets {listed(sorted(guessed))} are taken for children."
            ' If they are visits, add --column "worksheet=date".'
        )


def _name_by_file(drafts: Sequence[Draft], reading: Reading) -> None:
    """Where nothing else names the children, ids such as `c01` in the recordings' names do."""
    if reading.hints.speaker or any(draft.cells.get("speaker") for draft in drafts):
        return
    # An absolute path also runs through folders that have nothing to do with the children.
    names = ["/".join(re.split(r"[/\\]", draft.cells.get("audio", ""))[-3:]) for draft in drafts]
    ids = [CHILD_ID.search(name) for name in names if name]
    if all(ids) and len({id_in(name) for name in names if name}) > 1:
        for draft, name in zip(drafts, names, strict=True):
            if found := CHILD_ID.search(name):
                draft.fill("speaker", found[0], "the recording's name")


def _refuse_swapped_dates(drafts: Sequence[Draft]) -> None:
    """Excel set to month first turns a typed 5/4 into May 4, and leaves 16/4 as text."""
    cells = {draft.cells.get("date", ""): draft.place for draft in drafts}
    stored = [m for cell in cells if (m := re.match(r"\d{4}-(\d\d)-(\d\d)", cell))]
    typed = [m for cell in cells if (m := re.fullmatch(r"(\d\d?)/(\d\d?)/\d+", cell))]
    swappable = all(int(m[2]) <= 12 for m in stored) and any(m[1] != m[2] for m in stored)
    if swappable and typed and all(max(int(m[1]), int(m[2])) > 12 for m in typed):
        raise LexstressError(
            f"{cells[typed[0][0]]}: the date {typed[0][0]!r} is stored as text, so the spreadsheet"
            " may have swapped day and month in the others; retype the dates as year-month-day"
        )

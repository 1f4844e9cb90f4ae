"""The rows of a sheet, with what its worksheets, titles and headings say about them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile, zip_longest
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.blocks import SHARED, fill_down, labelled_values
from stress.sheet.drafts import Draft, draft_rows
from stress.sheet.headers import field_of
from stress.sheet.hints import Reading
from stress.sheet.kinds import WORKBOOK_SUFFIXES
from stress.sheet.locate import is_file, locate
from stress.sheet.names import CHILD_ID, id_in, read_names, split_name
from stress.sheet.rating_headers import rated_aspect
from stress.sheet.table import Row, Table, read_tables
from stress.sheet.understood import counted, listed
from stress.sheet.values import header_words

_TOTAL = re.compile(
    r"((sub|grand )?totals?|mean|average|sum|(percent|%) ?(correct)?):?", re.IGNORECASE
)
_SHIFTED = "the row has more cells than the header; put quotes around its commas"


@dataclass
class _Line:
    """A row of trials, or else a heading: one cell, or labelled values such as `Child: Maya`."""

    header: tuple[str, ...]
    cells: Row
    place: str
    heading: str = ""
    values: dict[str, str] = field(default_factory=dict)
    draft: Draft | None = None


def find_tables(path: Path, reading: Reading, skipped: list[str] | None = None) -> list[Table]:
    """Return the tables of a file whose headers name a recording and a word."""
    return read_tables(path, lambda row: _is_header(row, reading), skipped)


def sheet_drafts(path: Path, reading: Reading) -> list[Draft]:
    """Return a draft for each trial of a CSV, TSV or Excel file, over all its worksheets."""
    skipped: list[str] = []
    tables = find_tables(path, reading, skipped)
    if not tables:
        raise _no_header(path, reading)
    if skipped:
        reading.note(f"Worksheets not read, being hidden or without trials: {listed(skipped)}.")
    tabs = {table.tab: list(_lines(path, table, reading)) for table in tables if table.rows}
    _draft_lines(path, [line for lines in tabs.values() for line in lines], reading)
    by_tab = {tab: _in_blocks(path, lines, reading) for tab, lines in tabs.items()}
    _name_by_worksheet(path, by_tab, reading)
    drafts = _only_trials([draft for some in by_tab.values() for draft in some], reading)
    _name_by_file(drafts, reading)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        _refuse_swapped_dates(drafts)
    return drafts


def _role(header: str, reading: Reading) -> str | None:
    return reading.named_role(header) or field_of(header)


def _is_header(row: Row, reading: Reading) -> bool:
    roles = {_role(cell, reading) for cell in row if cell}
    return "audio" in roles and bool(roles & {"text", "textgrid"})


def _no_header(path: Path, reading: Reading) -> LexstressError:
    def has(role: str) -> bool:
        return bool(read_tables(path, lambda row: any(_role(c, reading) == role for c in row)))

    missing = [role for role in ("audio", "text") if not has(role)] or ["audio", "text"]
    return LexstressError(
        f"{path}: no column named {' or '.join(missing)}; the header needs audio and text,"
        f' or say which column it is with --column "NAME={missing[0]}"'
    )


def _lines(path: Path, table: Table, reading: Reading) -> Iterator[_Line]:
    """Yield a table's rows and headings. A further header starts a table of its own."""
    where = f"{path}: {table.tab + ', ' if table.tab else ''}row"
    header = tuple(table.header)
    for row in table.title:
        values, lone = labelled_values(row), [cell for cell in row if cell]
        if values or (row is table.title[-1] and len(lone) == 1):
            yield _Line((), row, f"{where} 1", lone[0], values)
    roles = [_role(name, reading) for name in header]
    for number, row in zip(table.numbers, table.rows, strict=True):
        row = row + [""] * (len(header) - len(row))
        line = _Line(header, row, f"{where} {number}")
        audio, text = (_cell(row, roles, role) for role in ("audio", "text"))
        if re.search(r"\.\w{2,4}\"?$", audio) and not labelled_values([audio]):
            yield line
            continue
        filled = [cell for cell in row if cell]
        if number == table.numbers[0] and (joined := _with_subheader(header, row, roles)):
            header = joined
        elif _is_header(row, reading):
            header = tuple(row[: max(i for i, cell in enumerate(row) if cell) + 1])
        elif _TOTAL.fullmatch(filled[0]) and not (audio and text):
            continue
        elif values := labelled_values(row):
            yield replace(line, heading=filled[0], values=values)
        elif len(filled) == 1 and _is_heading(path, row, roles):
            yield replace(line, heading=filled[0])
        else:
            yield line
        roles = [_role(name, reading) for name in header]


def _cell(row: Row, roles: Sequence[str | None], role: str) -> str:
    return next((c for c, its in zip(row, roles, strict=False) if its == role and c), "")


def _with_subheader(
    header: Sequence[str], row: Row, roles: Sequence[str | None]
) -> tuple[str, ...] | None:
    """Join a header of two rows, such as `Rater 1` over `Sounds`, `Beats` and `Smooth`."""
    below = ["" if i < len(header) and cell == header[i] else cell for i, cell in enumerate(row)]
    names = [cell for cell in below if cell]
    if len(names) < 2 or _cell(below, roles, "audio"):
        return None
    if not all(field_of(name) or rated_aspect(header_words(name)) for name in names):
        return None
    joined, group = [], ""
    for i, name in enumerate(below):
        group = (header[i] if i < len(header) else "") or (group if name else "")
        alone = field_of(name) not in (None, "pattern") and not field_of(f"{group} {name}")
        joined.append(name if alone else f"{group} {name}".strip())
    return tuple(joined)


def _is_heading(path: Path, row: Row, roles: Sequence[str | None]) -> bool:
    """Whether a row's only cell heads a block, and is not a trial that lacks a word or a file."""
    cell, role = next(pair for pair in zip_longest(row, roles) if pair[0])
    if role == "text":
        found, rest = split_name(cell)
        return "date" in found or bool(CHILD_ID.fullmatch(rest))
    if role == "audio":
        return not is_file(locate(path.parent, cell))
    return role not in (*SHARED, "textgrid", "start", "end")


def _draft_lines(path: Path, lines: Sequence[_Line], reading: Reading) -> None:
    """Rows with one header are read together, so a column means the same on every worksheet."""
    by_header: dict[tuple[str, ...], list[_Line]] = {}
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


def _in_blocks(path: Path, lines: Sequence[_Line], reading: Reading) -> list[Draft]:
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


def _refuse_unknown_headings(headings: Sequence[_Line], reading: Reading) -> None:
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

"""Rows on their way to becoming trials, with each cell under its column's role."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from stress.errors import LexstressError
from stress.sheet.columns import Column, find_columns
from stress.sheet.dates import find_date, iso_dates
from stress.sheet.hints import ROLES, Reading
from stress.sheet.rating_headers import names_a_listener
from stress.sheet.ratings import Rating, read_ratings, spelled_out
from stress.sheet.table import Row
from stress.sheet.values import decimal_mark, header_words, is_blank, keyword, seconds

_TIMES = ("start", "end", "duration")
_UNIT_NAMES = {
    **{"ms": "in milliseconds", "min": "in minutes", "m.ss": "in minutes.seconds"},
    **{"months": "in months", "dmy": "day first", "mdy": "month first"},
}


@dataclass
class Draft:
    """One trial as far as it has been read.

    File names are relative to `folder`, and `place` is how a message names the row. `sources` says
    where each cell with a role came from, as `'Kiddo' = child`. `ratings` are by aspect and then by
    rater. Each of `notes` is a sentence, with the cell that it is about.
    """

    cells: dict[str, str]
    folder: Path
    place: str
    sources: Mapping[str, str] = field(default_factory=dict)
    start: float | None = None
    end: float | None = None
    ratings: dict[str, dict[str, Rating]] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    fault: str = ""

    def fill(self, role: str, value: str, source: str) -> None:
        """Give the trial a cell from somewhere else, such as its folder's name, if it has none.

        A real date also takes the place of a label such as `Week 2`.
        """
        own = self.cells.get(role, "")
        is_label = role == "date" and not find_date(own) and not re.search(r"\d{4}", own)
        if value and (not own or (is_label and find_date(value))):
            self.cells[role] = value
            self.sources = {**self.sources, role: f"{source} = {ROLES[role]}"}


def draft_rows(
    path: Path, header: Row, rows: Sequence[Row], places: Sequence[str], reading: Reading
) -> list[Draft]:
    """Return a draft for each row of a table, or for each interval of a TextGrid's tiers."""
    columns = find_columns(path, header, rows, reading)
    sources = {column.name: _source(column) for column in columns if column.role != "ignore"}
    # A session's number may stand for the date, and is still carried along under its own header.
    for column in [c for c in columns if c.role == "date" and "date" not in c.header.lower()]:
        if column.header not in sources:
            columns.append(replace(column, role="ignore", name=column.header))
            sources[column.header] = sources["date"]
    drafts = [
        Draft({c.name: row[c.index] for c in columns}, path.parent, place, sources)
        for row, place in zip(rows, places, strict=True)
    ]
    by_name = {column.name: column for column in columns}
    _read_times(path, [by_name[name] for name in _TIMES if name in by_name], drafts)
    _read_ratings(columns, drafts)
    _add_surnames(columns, drafts)
    if "age" in by_name:
        _read_ages(columns, by_name["age"], drafts)
    if "date" in by_name and by_name["date"].unit in ("dmy", "mdy"):
        cells = {draft.cells["date"]: draft.place for draft in reversed(drafts)}
        dates, _ = iso_dates(cells, reading.hints.date_order or by_name["date"].unit)
        for draft in drafts:
            draft.cells["date"] = dates.get(draft.cells["date"], draft.cells["date"])
    return drafts


def _source(column: Column) -> str:
    detail = _UNIT_NAMES.get(column.unit) if column.role in (*_TIMES, "age", "date") else ""
    if column.question and column.question.yes_is_right is False:
        detail = "yes means an error"
    header = column.name if column.question else column.header
    return f"{header!r} = {ROLES[column.role]}" + (f" ({detail})" if detail else "")


def _read_times(path: Path, columns: Sequence[Column], drafts: Sequence[Draft]) -> None:
    for column in columns:
        if column.unit == "samples":
            raise LexstressError(f"{path}: give {column.header!r} in seconds")
    typed = [cell for draft in drafts for c in columns if (cell := draft.cells[c.name])]
    mark = decimal_mark(typed)
    # `Start (min)` speaks for a bare `End` too.
    edge_unit = next((c.unit for c in columns if c.unit and c.role != "duration"), "s")
    # Excel takes a typed 1:30 for hours and minutes, and nobody needs whole minutes for one word.
    shifted = (
        len(typed) > 1
        and all(re.fullmatch(r"\d+:\d\d:00", cell) for cell in typed)
        and all(len(draft.cells.get("text", "").split()) < 4 for draft in drafts)
    )
    for draft in drafts:
        times: dict[str, float | None] = {}
        for column in columns:
            cell = draft.cells[column.name]
            if shifted and cell:
                draft.notes["Times were read as minutes and seconds, not as hours"] = cell
            try:
                unit = column.unit or edge_unit
                times[column.role] = seconds(cell[:-3] if shifted else cell, mark, unit)
            except LexstressError as error:
                if column.role != "duration" or (times.get("start") and not times.get("end")):
                    draft.fault = draft.fault or f"{column.role}: {error}"
        if not draft.fault:
            draft.start, draft.end = times.get("start"), times.get("end")
        if draft.start is not None and draft.end is None and (length := times.get("duration")):
            draft.end = round(draft.start + length, 9)


def _read_ratings(columns: Sequence[Column], drafts: Sequence[Draft]) -> None:
    negative = {c.role for c in columns if c.question and c.question.yes_is_right is False}
    for column in columns:
        if not column.question:
            continue
        cells = [spelled_out(d.cells[column.name], d.cells.get("text", "")) for d in drafts]
        said = read_ratings(column.question, column.role, cells, column.role in negative)
        unread = (
            f"Cells of {column.name!r} were not understood, and count as not rated;"
            f" write right or wrong{', or the pattern heard' * (column.role == 'rater')}"
        )
        for draft, cell in zip(drafts, cells, strict=True):
            if rating := said.get(cell):
                text = draft.cells.get("text", "")
                draft.ratings.setdefault(column.role, {})[column.name] = _for_text(rating, text)
            elif cell in said:
                draft.notes[unread] = cell


def _for_text(rating: Rating, text: str) -> Rating:
    """Join `W S W` into one pattern where the spaces cannot stand between words."""
    if len(rating.heard) > 1 and len(text.split()) == 1:
        return Rating(heard=("".join(rating.heard),))
    return rating


def _add_surnames(columns: Sequence[Column], drafts: Sequence[Draft]) -> None:
    """Two children may share a first name."""
    surname = re.compile(r"(\w+ (s )?)?(surname|last ?name|family name)")
    for column in columns:
        words = header_words(column.header)
        if surname.fullmatch(words) and not names_a_listener(words):
            for draft in drafts:
                if "name" in draft.sources.get("speaker", "name").lower():
                    whole = f"{draft.cells.pop('speaker', '')} {draft.cells[column.name]}".strip()
                    draft.fill("speaker", whole, f"the name with {column.header!r}")


def _read_ages(columns: Sequence[Column], age: Column, drafts: Sequence[Draft]) -> None:
    """Write ages in months, alone or beside a column of years, so that `age_years` reads them."""
    ages = [c for c in columns if re.match(r"age\b|months$", header_words(c.header))]
    months = next((c for c in ages if c.unit == "months"), None)
    years = next((c for c in ages if c.unit != "months"), None)
    for draft in drafts if months or age.unit == "months" else []:
        in_months = keyword(draft.cells[(months or age).name])
        in_years = draft.cells[years.name] if years else ""
        if in_years.isdecimal() and in_months.isdecimal() and int(in_months) < 12:
            draft.cells["age"] = f"{in_years};{in_months}"
        elif is_blank(in_years) and re.fullmatch(r"\d{1,4}([.,]\d+)?", in_months):
            draft.cells["age"] = f"{in_months} months"
        elif in_years:
            draft.cells["age"] = in_years

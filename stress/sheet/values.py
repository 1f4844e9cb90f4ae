"""Times, ages and dates, as people type them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from stress.errors import LexstressError

_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+\.?\d*(?:e[-+]?\d{1,3})?|\.\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_AGE = re.compile(r"(\d{1,3})\s*(?:[;:]|y[a-z]*,?)\s*(\d\d?)(?:\s*m[a-z]*|[.:;]\d\d?)?")
_TIME_OF_DAY = re.compile(r"[ T,]+\d\d?:\d\d.*")
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d\d|\d{4})\.?")
_CLEAR_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)


def keyword(cell: str) -> str:
    """A label such as `Treated.`, in the one form under which it is compared."""
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(". ")


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that a sheet's unambiguous numbers use, or nothing if they do not agree."""
    clear = (cell for cell in cells if not _GROUPED.fullmatch(cell))
    marks = {mark[1] for cell in clear if (mark := re.search(r"([.,])\d+\D*$", cell))}
    return marks.pop() if len(marks) == 1 else ""


def seconds(cell: str, mark: str = "") -> float | None:
    """From `1.5`, `1,5`, `1.5 s`, `1:02.5` or `0:01:02.5`. `mark` is the sheet's decimal mark."""
    if not cell:
        return None
    if mark and mark not in cell and _GROUPED.fullmatch(cell):
        raise LexstressError(f"{cell!r} could be thousands or decimals; write it like the others")
    number = re.sub(r"[\s']|(s|secs?|seconds)$|^\+", "", keyword(cell))
    if "," in number and "." in number:
        number = number.replace(min(",.", key=number.index), "")
    if not (clock := _CLOCK.fullmatch(number.replace(",", "."))):
        raise LexstressError(f"{cell!r} is not a time in seconds")
    hours, minutes, rest = (float(part or 0) for part in clock.groups())
    return min(hours * 3600 + minutes * 60 + rest, 1e9)


def age_years(cell: str) -> float | None:
    """From years and months (`5;11`, `5y 11m`) or from a number of years."""
    if (age := _AGE.fullmatch(keyword(cell))) and int(age[2]) < 12:
        return round(int(age[1]) + int(age[2]) / 12, 2)
    years = re.fullmatch(r"(\d{1,3}(?:[.,]\d+)?)\s*(y[a-z]*)?", keyword(cell))
    return float(years[1].replace(",", ".")) if years else None


def iso_dates(cells: Iterable[str]) -> dict[str, str]:
    """`2024-02-01` for each cell whose day is certain, given the rest of its column."""
    days = {cell: _TIME_OF_DAY.sub("", cell) for cell in set(cells) if cell}
    readings = {
        cell: (_date(int(n[3]), int(n[2]), int(n[1])), _date(int(n[3]), int(n[1]), int(n[2])))
        for cell, day in days.items()
        if (n := _NUMERIC_DATE.fullmatch(day))
    }
    # One 13/02/2024 shows that the whole column puts the day first.
    orders = [i for i in (0, 1) if all(both[i] for both in readings.values() if any(both))]
    dates = {cell: _clear_date(day) for cell, day in days.items() if cell not in readings}
    for cell, both in readings.items():
        possible = {both[i] for i in orders or (0, 1)} - {None}
        dates[cell] = possible.pop() if len(possible) == 1 else None
    return {cell: date.isoformat() for cell, date in dates.items() if date}


def _date(year: int, month: int, day: int) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(year + 2000 * (year < 100), month, day)
    return None


def _clear_date(cell: str) -> datetime.date | None:
    if re.fullmatch(r"[45]\d{4}", cell):  # a date cell that lost its format
        return _EXCEL_DAY_ZERO + datetime.timedelta(int(cell))
    if re.fullmatch(r"20\d{6}", cell):
        return _date(int(cell[:4]), int(cell[4:6]), int(cell[6:]))
    spaced = " ".join(re.findall(r"\d+|[^\W\d_]{3,}", re.sub(r"^\w+day\b", "", cell)))
    for form in _CLEAR_DATES:
        with suppress(ValueError):
            return datetime.datetime.strptime(spaced, form).date()
    return None

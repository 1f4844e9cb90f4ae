"""Dates as people type them, and the order of visits that have only a label."""

import datetime
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from stress.errors import LexstressError
from stress.sheet.hints import ORDERS
from stress.sheet.values import keyword, natural_order

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBER = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3], name[:4] if number == 9 else name)
}
MONTH = f"(?:{'|'.join(sorted(_MONTH_NUMBER, key=len, reverse=True))})"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"20\d\d"
_DATE_IN_NAME = re.compile(
    rf"(?<![^\W_])(?:{_YEAR}([-_. /])\d\d?\1\d\d?|\d\d?([-_. /])\d\d?(?:\2){_YEAR}"
    rf"|\d\d?([-./])\d\d?\3\d\d|{_YEAR}[01]\d[0-3]\d|[0-3]\d[0-3]\d{_YEAR}"
    rf"|{_DAY}[-_. ]*{MONTH}(?:[-_., ]*(?:{_YEAR}|\d\d))?"
    rf"|{MONTH}[-_. ]*(?:{_DAY}[-_., ]+)?{_YEAR}|{_YEAR}[-_. ]*{MONTH}(?:[-_. ]*{_DAY})?"
    rf"|{_YEAR}-[01]\d(?!-\d))(?:(?![^\W_])|(?=T\d))",
    re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(r"[ T,]+\d\d?:\d\d.*")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[., ]*", re.IGNORECASE)
_NUMBERS = re.compile(r"(\d\d?)[-/._ ]+(\d\d?)[-/._ ]+(\d\d|\d{4})\.?|(\d\d)(\d\d)(20\d\d)")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_BEFORE_TREATMENT = re.compile(r"base|pre(?![a-z])|pre.?t|before|initial|intake")
_AFTER_TREATMENT = (re.compile("post|after|final|discharge"), re.compile("follow|maint|retention"))


def find_date(name: str) -> re.Match[str] | None:
    """Find a date in the name of a folder, file or worksheet. A bare number there is no date."""
    return next((m for m in _DATE_IN_NAME.finditer(name) if _could_be_date(m[0])), None)


def iso_dates(places: Mapping[str, str], order: str = "") -> tuple[dict[str, str], str]:
    """Return `2026-02-01` for each cell that is a date, and the order that its numbers had.

    `places` gives each cell the place that a message should name. All the cells settle the order
    together, as one `13/02/2026` shows that the day comes first. Where they do not, this raises,
    unless there is only one visit, which can keep its date as typed.
    """
    days = {cell: _day_in(cell) for cell in places if cell}
    readings = {cell: found for cell, day in days.items() if (found := _readings(day, order))}
    dates = {cell: _clear_date(day) for cell, day in days.items() if cell not in readings}
    fitting = [name for name in ORDERS if all(name in found for found in readings.values())]
    for cell, found in readings.items():
        if order and order not in found:
            raise LexstressError(f"{places[cell]}: the date {cell!r} is not {ORDERS[order][0]}")
        possible = {name: found[name] for name in ([order] if order else fitting or found)}
        if len(set(possible.values())) == 1:
            dates[cell] = next(iter(possible.values()))
        elif len(days) > 1:
            raise LexstressError(f"{places[cell]}: {_which_order(cell, possible, bool(fitting))}")
    for cell, day in days.items():
        if re.fullmatch(r"\d\d?/\d\d?", day) and len(days) > 1:
            raise LexstressError(
                f"{places[cell]}: the date {cell!r} has no year; write dates as year-month-day"
            )
    used = order or (fitting[0] if len(fitting) == 1 else "")
    return {cell: day.isoformat() for cell, day in dates.items() if day}, used if readings else ""


def given_date(typed: str, order: str = "") -> str:
    """Return the date of `--date` in ISO form, or as typed if it is a label such as `Week 2`."""
    if typed.lower() == "today":
        return datetime.date.today().isoformat()
    # Beside a second date, one that could be two days is refused, as it would be at the next visit.
    date = iso_dates({typed: "--date", "2000-01-01": ""}, order)[0].get(typed, typed)
    if is_bad_date(date):
        raise LexstressError(f"--date: {typed!r} is not a date")
    return date


def in_time_order(visits: Sequence[str]) -> list[str] | None:
    """Return dates in order, then labels such as `Week 2`. None if the labels show no order."""
    dated = sorted(visit for visit in visits if is_iso_date(visit))
    labels = [visit for visit in visits if not is_iso_date(visit)]
    if len(labels) < 2:
        return dated + labels
    if any(re.fullmatch(r"\d\d?[-.]\d\d?\.?|\d{6}", label) for label in labels):
        return None  # 16.3 and 160326 may be dates, which do not sort as numbers.
    if months := _by_month(labels):
        return dated + months
    stages = {label: _stage(keyword(label)) for label in labels}
    # Within one stage of therapy, only numbers tell the order.
    wordings = {(stages[label], re.sub(r"[\d\W_]", "", keyword(label))) for label in labels}
    if len(wordings) > len(set(stages.values())):
        return None
    return dated + sorted(labels, key=lambda label: (stages[label], _numbers_in(label)))


@lru_cache(maxsize=4096)
def is_iso_date(visit: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", visit) and _clear_date(visit))


@lru_cache(maxsize=4096)
def is_bad_date(visit: str) -> bool:
    """Whether a visit that has not become an ISO date is three numbers, and so is no label."""
    return bool(re.fullmatch(r"\d+[-/. ]+\d+[-/. ]+\d+", visit)) and not is_iso_date(visit)


def _day_in(cell: str) -> str:
    """Return a cell less its weekday, its time of day, and any words beside a date in numbers."""
    if (found := find_date(cell)) and not re.search("[a-z]", found[0], re.IGNORECASE):
        return found[0]
    return _WEEKDAY.sub("", _TIME_OF_DAY.sub("", cell))


def _numbers_in(label: str) -> list[str]:
    return natural_order(" ".join(re.findall(r"\d+", label)))


def _could_be_date(text: str) -> bool:
    return not text.isdigit() or bool(_readings(text, "") or _clear_date(text))


def _readings(cell: str, order: str) -> dict[str, datetime.date]:
    """Return the day that three numbers mean, for each order in which they make one."""
    if not (match := _NUMBERS.fullmatch(cell)):
        return {}
    parts = [part for part in match.groups() if part]
    numbers = [int(part) for part in parts]
    # 26-03-02 is more likely to be in 2026 than in 2002.
    year_first = len(parts[2]) == 2 and (order == "ymd" or numbers[0] >= 20 > numbers[2])
    days = {
        name: _date(*(numbers[place] for place in places))
        for name, (_, places) in ORDERS.items()
        if name != "ymd" or year_first
    }
    return {name: day for name, day in days.items() if day}


def _which_order(cell: str, possible: Mapping[str, datetime.date], one_fits_all: bool) -> str:
    days = " or ".join(f"{day.day} {day:%B %Y}" for day in possible.values())
    if not one_fits_all:
        return (
            f"the date {cell!r} could be {days}, and the other dates are in both orders;"
            " write them as year-month-day"
        )
    options = " or ".join(f"--date-order {name} ({ORDERS[name][0]})" for name in possible)
    return f"the date {cell!r} is ambiguous: {days}? Say which order with {options}"


def _date(year: int, month: int, day: int) -> datetime.date | None:
    with suppress(ValueError, OverflowError):
        return datetime.date(year + 2000 * (year < 100), month, day)
    return None


def _clear_date(cell: str) -> datetime.date | None:
    """Return the day of a date that has its year first, or its month as a name."""
    if serial := re.fullmatch(r"([45]\d{4})(\.\d+)?", cell):  # a date cell that lost its format
        return _EXCEL_DAY_ZERO + datetime.timedelta(int(serial[1]))
    numbers = re.fullmatch(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)\.?|(20\d\d)(\d\d)(\d\d)", cell)
    if numbers:
        return _date(*(int(part) for part in numbers.groups() if part))
    year, month, day = _named_month(cell) or (0, 0, 0)
    return _date(year, month, day) if year and day else None


def _named_month(cell: str) -> tuple[int, int, int] | None:
    """Return the year, month and day of `2 March 2026`, with 0 for a part that is left out."""
    words = re.findall(r"[^\W\d_]{3,}", keyword(cell))
    numbers = re.findall(r"\d+", cell)
    if len(words) != 1 or words[0] not in _MONTH_NUMBER or len(numbers) > 2:
        return None
    if len(numbers) == 2 or len("".join(numbers)) == 4:
        year = numbers.pop(0 if len(numbers[0]) == 4 else -1)
    else:
        year = "0"
    return int(year[:5]), _MONTH_NUMBER[words[0]], int(numbers[0][:5]) if numbers else 0


def _by_month(labels: Sequence[str]) -> list[str] | None:
    parts = {label: found for label in labels if (found := _named_month(label))}
    if len(parts) < len(labels):
        return None
    if all(year for year, _, _ in parts.values()):
        return sorted(labels, key=parts.__getitem__)
    # With no years, therapy is taken to begin after the longest stretch with no visit.
    months = sorted({month for _, month, _ in parts.values()})
    _, first = max(pairwise([months[-1] - 12, *months]), key=lambda pair: pair[1] - pair[0])
    return sorted(labels, key=lambda label: ((parts[label][1] - first) % 12, parts[label][2]))


def _stage(label: str) -> int:
    """Return -1 before treatment, 0 during it, 1 after it and 2 at follow-up."""
    if _BEFORE_TREATMENT.match(label):
        return -1
    return max((n for n, words in enumerate(_AFTER_TREATMENT, 1) if words.search(label)), default=0)

"""Labels, headers, times and ages, as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from stress.errors import LexstressError

_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+\.?\d*(?:e[-+]?\d{1,3})?|\.\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_MINUTES_AND_SECONDS = re.compile(r"(\d+) *(?:m|mins?|') *(\d\d?(?:[.,]\d+)?) *(?:s|secs?|\"|'')?")
_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[ '](?=\d{3}(?!\d))")
_UNIT_AFTER = re.compile(r"(ms|msec|min|mins|s|secs?|seconds)$")
_SECONDS_IN = {"ms": 0.001, "msec": 0.001, "min": 60, "mins": 60}
_AGE = re.compile(r"(\d{1,3})\s*(?:[;:]|y[a-z]*,?)\s*(\d\d?)(?:\s*m[a-z]*|[.:;]\d\d?)?")
_NOT_GIVEN = {"", "na", "n/a", "n.a", "#n/a", "nan", "none", "null", "-", "--", "–", "—"}


@lru_cache(maxsize=4096)
def keyword(cell: str) -> str:
    """Return a label such as `Treated.` in the one form under which it is compared."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(". ")


def spaced(header: str) -> str:
    """Return a header with spaces between its words, also for `ChildName` and `child_name`."""
    return re.sub(r"_|(?<=[a-z]{2})(?=[A-Z])", " ", header)


@lru_cache(maxsize=4096)
def header_words(header: str) -> str:
    """Return a header's words in lower case, with single spaces and no punctuation."""
    return " ".join(re.findall(r"\w+", keyword(spaced(header).replace("#", " number "))))


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or says so with `n/a` or a dash."""
    return len(cell) < 6 and keyword(cell) in _NOT_GIVEN


def natural_order(name: str) -> list[str]:
    """Return a key that sorts `Week 2` before `week 10`."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def decimal_mark(cells: Iterable[str]) -> str:
    """Return the mark that a sheet's unambiguous numbers use, or nothing if they do not agree."""
    clear = (cell for cell in cells if not _GROUPED.fullmatch(cell))
    marks = {mark[1] for cell in clear if (mark := re.search(r"([.,])\d+\D*$", cell))}
    return marks.pop() if len(marks) == 1 else ""


def seconds(cell: str, mark: str = "", unit: str = "s") -> float | None:
    """Return the seconds in `1.5`, `1,5`, `1500 ms`, `1:02.5`, `1m 2s` or `0:01:02.5`.

    `mark` is the sheet's decimal mark. `unit` is that of a bare number: `s`, `ms`, `min`, or `m.ss`
    for minutes and seconds with a point between them.
    """
    if is_blank(cell):
        return None
    typed = keyword(cell)
    if spelt := _MINUTES_AND_SECONDS.fullmatch(typed):
        typed = f"{spelt[1]}:{spelt[2]}"
    if _GROUPED.fullmatch(cell):
        if unit == "ms" and not (mark and mark in cell):
            typed = re.sub("[.,]", "", cell)  # nobody marks a word to the microsecond
        elif mark and mark not in cell:
            raise LexstressError(
                f"{cell!r} could be thousands or decimals; write it like the others"
            )
    unit = own[0] if (own := _UNIT_AFTER.search(typed)) else unit
    number = re.sub(r" ?([:.,]) ?", r"\1", _UNIT_AFTER.sub("", typed).strip().removeprefix("+"))
    if ":" not in number:
        number = _BETWEEN_THOUSANDS.sub("", number)
    if "," in number and "." in number:
        number = number.replace(min(",.", key=number.index), "")
    number = number.replace(",", ".")
    if unit == "m.ss" and ":" not in number:
        minutes, _, rest = number.partition(".")
        number = f"{minutes}:{rest.ljust(2, '0')}"  # a spreadsheet shows 1.30 as 1.3
    if re.fullmatch(r"-0\.0\d*", number) and unit == "s":
        return 0.0  # editors round the start of a recording to just below 0
    if not (clock := _CLOCK.fullmatch(number)):
        raise LexstressError(f"{cell!r} is not a time in seconds")
    hours, whole_minutes, last = (float(part or 0) for part in clock.groups())
    scale = 1 if ":" in number else _SECONDS_IN.get(unit, 1)
    return round(min(hours * 3600 + whole_minutes * 60 + last * scale, 1e9), 9)


def age_years(cell: str) -> float | None:
    """Return the years in `5;11`, `5y 11m`, `71 months` or a bare number of years."""
    if (age := _AGE.fullmatch(keyword(cell))) and int(age[2]) < 12:
        return round(int(age[1]) + int(age[2]) / 12, 2)
    number = re.fullmatch(r"(\d{1,4}(?:[.,]\d+)?)\s*(?:y[a-z]*|(m[a-z]*))?", keyword(cell))
    if not number:
        return None
    value = float(number[1].replace(",", "."))
    return round(value / 12, 2) if number[2] else value

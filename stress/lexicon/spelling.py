"""How a typed token is read aloud."""

import re
import unicodedata
from functools import lru_cache

from stress.lexicon.nonwords import is_non_word

# For use inside the square brackets of a regular expression.
SYLLABLE_MARKS = r"\-‐‑–.·‧•∙⋅・|/_^*+"

_PLAIN_MARKS = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("‐‑–", "-"))
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "th", "þ": "th"})
_SIGNS = {"&": "and", "%": "percent", "+": "plus", "@": "at"}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_PART = re.compile(
    r"(?P<currency>[$£€])?(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
    r"(?:\.(?P<fraction>\d+)|(?P<ordinal>st|nd|rd|th)\b|(?P<plural>'?s)\b)?"
    r"|(?P<word>[a-z]+(?:'[a-z]+)*)|(?P<sign>[&%+@])",
    re.ASCII,
)
_ATTACHED_NOTE = re.compile(
    r"^(\[[^]]*\]|<[^>]*>)(?=\w\w)"
    r"|(?<=[^\W\d]{2})(\[.*\]|<.*>|\((x?\d+|\w{4,})\)|@[a-z]{1,2})(?=\W*$)"
)
_LONGEST_NUMBER = 12  # digits; longer ones are read one by one


def plain(token: str) -> str:
    """Return a token in lower case, with plain apostrophes and hyphens and no accents."""
    letters = unicodedata.normalize("NFKD", token.translate(_PLAIN_MARKS)).casefold()
    visible = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub("[ˈˌ]", "", visible.translate(_LETTERS))


@lru_cache(maxsize=1 << 16)
def lexicon_key(token: str) -> str:
    """Return the form under which a token is listed: plain letters, less the marks around it."""
    key = re.sub(r"^[^\w$£€]+|[^\w%]+$", "", plain(token))
    return f"{key}." if re.fullmatch(r"([a-z]\.)+[a-z]", key) else key  # "u.s." is not "u.s".


def without_notes(token: str) -> str:
    """Return a token less what transcribers attach: `[noise]giraffe`, `giraffe(2)`, CHAT's `@n`."""
    return _ATTACHED_NOTE.sub("", token)


def marked_syllables(key: str) -> list[str]:
    """Return the parts of `gi·raffe` or `be-dar-fee`, or nothing if they cannot be syllables."""
    parts = re.split(f"[{SYLLABLE_MARKS}]", key)
    one_syllable = "[^aeiouy]*[aeiouy]+([^aeiouy]+(e[sd]?)?)?"
    is_syllable = (part.isalpha() and re.fullmatch(one_syllable, part) for part in parts)
    return parts if len(parts) > 1 and all(is_syllable) else []


def readings(token: str) -> list[tuple[str, ...]]:
    """Return the ways to say a token, as lower-case words: `63` is `[("sixty", "three")]`."""
    if is_non_word(token):
        return []
    if initials := re.fullmatch(r"\W*((?:[a-z]\.)+[a-z])\W*", plain(token)):
        # CMUdict lists the name of a letter with a full stop.
        return [tuple(f"{letter}." for letter in initials[1].split("."))]
    parts = list(_PART.finditer(plain(token)))
    if not parts:
        return []
    if len(parts) == 1:
        return _read(parts[0])
    return [tuple(word for part in parts for word in _read(part)[0])]


def _read(part: re.Match[str]) -> list[tuple[str, ...]]:
    if part["word"]:
        return [(part["word"],)]
    if part["sign"]:
        return [(_SIGNS[part["sign"]],)]
    ways = _number(part)
    if part["plural"]:
        ways = [re.sub("y$", "ie", way) + "s" for way in ways]
    if part["currency"]:
        unit = _CURRENCIES[part["currency"]] + ("" if part["whole"] == "1" else "s")
        ways = [f"{way} {unit}" for way in ways]
    return list(dict.fromkeys(tuple(re.findall("[a-z]+", way)) for way in ways))


def _number(part: re.Match[str]) -> list[str]:
    from num2words import num2words

    def one_by_one(digits: str) -> str:
        return " ".join(num2words(int(digit)) for digit in digits)

    digits = part["whole"].replace(",", "")
    fraction = f" point {one_by_one(part['fraction'])}" if part["fraction"] else ""
    if len(digits) > _LONGEST_NUMBER or (digits.startswith("0") and len(digits) > 1):
        return [one_by_one(digits) + fraction]
    british = num2words(int(digits), to="ordinal" if part["ordinal"] else "cardinal") + fraction
    ways = [british.replace(" and ", " "), british]
    if re.fullmatch(r"(1[1-9]|20)\d\d('?s)?", part[0]):
        ways.insert(0, num2words(int(digits), to="year"))
    return ways

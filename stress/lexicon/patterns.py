"""Stress patterns, and the verdict that follows from two of them.

A pattern has one letter for each syllable: `S` for the main stress, `s` for a secondary stress,
`W` for a weak syllable and, in what was heard, `-` for a dropped one.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

Verdict = Literal["unscorable", "monosyllable", "dropped", "added", "correct", "equal", "misplaced"]
TargetType = Literal["SW", "WS", "other"]

# The verdicts that count as wrong, and all those that count in percent correct.
ERRORS: tuple[Verdict, ...] = ("equal", "misplaced", "dropped", "added")
SCORED: tuple[Verdict, ...] = ("correct", *ERRORS)
# The verdicts on a word that had all its syllables and no more, so that its stress was judged.
STRESS_VERDICTS: tuple[Verdict, ...] = ("correct", "equal", "misplaced")

DROPPED = "-"
_STRENGTH = {"S": 2, "s": 1, "W": 0}
_NAMES = {
    **{"strong": "S", "stressed": "S", "primary": "S", "main": "S", "secondary": "s"},
    **{"weak": "W", "unstressed": "W"},
    **{"trochee": "SW", "trochaic": "SW", "iamb": "WS", "iambic": "WS", "spondee": "SS"},
    **{"first": "S", "1st": "S", "initial": "S", "second": "WS", "2nd": "WS", "syllable": ""},
    **{"third": "WWS", "3rd": "WWS", "fourth": "WWWS", "4th": "WWWS"},
    **{"dactyl": "SWW", "amphibrach": "WSW", "anapest": "WWS", "anapaest": "WWS"},
}
_NAME = re.compile(rf"({'|'.join(sorted(_NAMES, key=len, reverse=True))})(?:s\b)?", re.IGNORECASE)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−_", "-"))
_SEPARATORS = re.compile(r"""[\s.,;:/|·•+>→()\[\]"'“”‘’]""")
_DIGITS = str.maketrans("120", "SsW")


def read_pattern(typed: str) -> str | None:
    """Return one word's target pattern as people write it, or None if the text is no pattern.

    `SW`, `sw`, `Sw`, `S-W`, `10` and `strong-weak` all give `SW`. An `s` is secondary only in a
    pattern that also has an `S`.
    """
    return (_letters(typed) or "").replace(DROPPED, "") or None


def read_heard(typed: str) -> str | None:
    """Like `read_pattern`, for what a listener heard: a dash may be a dropped syllable (`-SW`).

    Dashes that stand between all the letters, as in `W-S-W`, only separate them.
    """
    letters = _letters(typed)
    if not letters or not letters.strip(DROPPED):
        return None
    return letters[::2] if re.fullmatch(r"\w(-\w)+", letters) else letters


def _letters(typed: str) -> str | None:
    text = unicodedata.normalize("NFKC", typed).translate(_DASHES)
    text = _NAME.sub(lambda name: _NAMES[name[1].lower()], text)
    if re.fullmatch("[oO]*O[oO]*", text.strip()):  # Teachers draw a word's beats as oOo.
        text = text.replace("O", "S").replace("o", "W")
    letters = _SEPARATORS.sub("", text).translate(_DIGITS).replace("w", "W")
    if not re.fullmatch("[SsW-]+", letters):
        return None
    return letters if "S" in letters else letters.upper()


def from_digits(digits: str) -> str:
    """Return the pattern of a dictionary's stress digits: `102` is `SWs`."""
    letters = digits.translate(_DIGITS)
    return letters if "S" in letters else letters.replace("s", "S", 1)


def to_digits(pattern: str) -> str:
    """Return a pattern as a dictionary's stress digits: `SWs` is `102`."""
    return pattern.translate(str.maketrans("SsW", "120"))


def judge(expected: str, heard: str) -> Verdict:
    """Return the verdict on a word from its two patterns."""
    if max(len(expected), len(heard)) == 1:
        return "monosyllable"
    if DROPPED in heard or len(heard) < len(expected):
        return "dropped"
    if len(heard) > len(expected):
        return "added"
    under_main_stress = [
        wanted for wanted, said in zip(expected, heard, strict=True) if said == "S"
    ]
    if set(under_main_stress) == {"S"}:
        return "correct"
    # A listener may write equal stress as WW, with no main stress at all.
    return "misplaced" if len(under_main_stress) == 1 else "equal"


def judge_listener(accepted: Sequence[str], heard: str) -> Verdict:
    """Return the verdict on the pattern that a listener wrote, given the patterns that pass.

    Listeners often note only the first two syllables, so a short pattern with no dash is compared
    with the start of the target.
    """
    if DROPPED in heard:
        return "dropped"
    whole = [pattern for pattern in accepted if len(pattern) == len(heard)]
    starts = [pattern[: len(heard)] for pattern in accepted if len(pattern) > len(heard)]
    if not whole and len(heard) == 1:
        return "dropped"
    if not whole and heard in starts:
        return "correct"
    # Where the main stress comes later, a secondary one is the strongest of the start.
    candidates = whole or [start if "S" in start else start.upper() for start in starts] or accepted
    verdicts = [judge(pattern, heard) for pattern in candidates]
    return "correct" if "correct" in verdicts else verdicts[0]


def target_type(pattern: str) -> TargetType:
    """Return SW or WS by which of the first two syllables is the stronger, or else `other`."""
    first, second = (_STRENGTH.get(letter) for letter in pattern[:2].ljust(2))
    if first is None or second is None or first == second:
        return "other"
    return "SW" if first > second else "WS"

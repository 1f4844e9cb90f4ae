"""Stress marked by capitals, as in `baTIgu`."""

import re
import unicodedata

_VOWEL_RUN = re.compile(r"[AEIOU][AEIOUY]*|[aeiou][aeiouy]*|Y(?![AEIOU])|y(?![aeiou])")
_SILENT_E = re.compile(r"(?<![aeiou])e(?=[ds]?$|(ly|ful|ment|less|ness)$)", re.IGNORECASE)


def capitals_pattern(token: str, syllables: int) -> str:
    """S for each syllable whose vowel is in capitals, or "" if the token marks no stress."""
    if token.islower() or token.isupper():
        return ""
    letters = "".join(
        c for c in unicodedata.normalize("NFD", token) if not unicodedata.combining(c)
    )
    parts = re.findall("[A-Za-z]+", re.sub(r"['’]s\W*$", "", letters))
    # A capital that only begins a word, a sentence or a part of a name marks nothing.
    word = "".join(
        part[0].lower() + part[1:] if part[1:2].islower() or len(part) == 1 else part
        for part in parts
    )
    if not any(c.islower() for c in "".join(parts)):
        return ""
    runs = list(_VOWEL_RUN.finditer(word))
    if len(runs) > syllables:
        runs = [run for run in runs if not _SILENT_E.match(word, run.start())]
    marks = ["S" if run[0].isupper() else "W" for run in runs]
    if "S" not in marks or "W" not in marks:
        return ""
    # Spelling may show a vowel too many (CHOColate) or too few (RAdio), nearly always a weak one.
    while len(marks) > syllables and "W" in marks:
        del marks[len(marks) - 1 - marks[::-1].index("W")]
    for position in reversed(range(len(runs))):
        if len(marks) < syllables and len(runs[position][0]) > 1 and marks[position] == "W":
            marks.insert(position, "W")
    return "".join(marks).ljust(syllables, "W")[:syllables]

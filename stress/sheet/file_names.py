"""What the names of recordings say: the word, its target, and perhaps the child and the date."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from stress.errors import LexstressError
from stress.lexicon.patterns import read_pattern
from stress.sheet.dates import find_date
from stress.sheet.hints import Reading
from stress.sheet.names import CHILD_ID, PHASE, VISIT, WORD_SET, without
from stress.sheet.values import keyword

FIRST_PART = "name 1"  # what --column calls the first part of a file's name
_PART = re.compile(r"([\s_.,()\[\]-]*)([^\s_.,()\[\]-]+)")
_FINAL_PATTERN = re.compile(
    r"(.*?[^\s_-])[\s_-]+[(\[]?([SW]{2,}|[SW](?:[-_ .][SW])+)[)\]]?([\s_-]+\(?\w*\d+\)?)?",
    re.IGNORECASE,
)
_NOT_WORDS = {"copy", "take", "trial", "attempt", "rep", "try", "item"}
_RECORDERS = _NOT_WORDS | set(
    "new recording rec voice memo audio img vid zoom track file clip untitled word utt".split()
)
_BEGIN_PHRASES = set("a an the my your i it it's this that say some one two is we he she".split())


@dataclass
class FileName:
    """`cells` are by role. `parts` is the rest of the name, each part with the mark before it."""

    cells: dict[str, str] = field(default_factory=dict)
    parts: list[tuple[str, str]] = field(default_factory=list)

    @property
    def first(self) -> str:
        return self.parts[0][1] if self.parts else ""

    def words(self, skip: int = 0) -> str:
        """Return the words of the name after its first `skip` parts. Numbers are not words."""
        parts = self.parts[skip:]
        words = [(mark, part) for mark, part in parts if not re.search(r"\d", part)]
        words = words or [(" ", w) for _, part in parts for w in re.findall(r"[^\W\d_]{3,}", part)]
        numbered = len(words) < len(parts) or any(re.search(r"\d", part) for _, part in parts)
        if numbered and all(word.lower() in _RECORDERS - {"word"} for _, word in words):
            return ""  # as a recorder names its files: New Recording 3
        words = [entry for entry in words if entry[1].lower() not in _NOT_WORDS] or words
        # A hyphen may part syllables, as in ba-TI-gu, so it stays.
        return "".join((mark if mark == "-" else " ") + word for mark, word in words).strip(" -")


def split_pattern(label: str) -> tuple[str, str]:
    """Return the words of `record WS` or `banana (W-S-W)`, and the pattern that ends it, if any."""
    if found := _FINAL_PATTERN.fullmatch(label):
        return found[1], read_pattern(found[2]) or ""
    return label, ""


def read_file_names(
    where: str, stems: Sequence[str], children: Collection[str], has_child: bool, reading: Reading
) -> list[FileName]:
    """Return what the names of one folder's recordings say, settled over all of them together.

    `children` are names that the folders around them give, and `has_child` says that the child is
    known already, so that a leading number is only a number.
    """
    shared = {
        role: pattern
        for role, pattern in (("phase", PHASE), ("set", WORD_SET))
        if len(stems) > 1 and all(map(pattern.search, stems))
    }
    names = [_split(stem, shared) for stem in stems]
    role = reading.named_role(FIRST_PART)
    for name in names if not role else []:
        for child in children:
            size = len(_PART.findall(child))
            beginning = " ".join(part for _, part in name.parts[:size])
            if keyword(beginning) == keyword(child) and name.words(size):
                del name.parts[:size]
    if not role and not any("speaker" in name.cells for name in names):
        _move_names_to_front(names)
        role = _role_of_first_part(where, names, has_child)
    for name in names:
        if role not in ("", "text") and name.parts and role not in name.cells:
            name.cells |= {} if role == "ignore" else {role: name.first}
            del name.parts[0]
    return names


def _split(stem: str, shared: dict[str, re.Pattern[str]]) -> FileName:
    name, rest = FileName(), re.sub(r"(?i)^([cp]\d+)(?=[a-z]{3})", r"\1_", stem)
    for role, regex in [("date", None), ("date", VISIT), ("speaker", CHILD_ID), *shared.items()]:
        found = regex.search(rest) if regex else find_date(rest)
        # Alone, `child_2` and `day 3` are a word and a number.
        if found and not (found[0] == stem and re.fullmatch(r"[^\W\d_]{3,}[ _-]\d\d?", stem)):
            name.cells.setdefault(role, found[0].strip(" _-"))
            rest = without(found)
    if "speaker" in name.cells and (session := re.match(r"[\s_-]+([sS]\d\d?)[\s_-]", rest)):
        name.cells.setdefault("date", session[1])  # C01_S2_banana
    rest, pattern = split_pattern(rest.strip(" _-"))
    name.cells |= {"pattern": pattern} if pattern else {}
    name.parts = _PART.findall(rest)
    return name


def _move_names_to_front(names: Sequence[FileName]) -> None:
    """Turn `banana_Maya` into `Maya_banana`, where every file's name is of that form."""
    if all(re.fullmatch(r"[a-z]\S* [A-Z](?:[a-z]+|[A-Z]{1,2})", name.words()) for name in names):
        for name in names:
            word, child = name.words().split()
            if (" ", child) not in name.parts:
                name.parts = [("", child), ("_", word)]


def _role_of_first_part(where: str, names: Sequence[FileName], has_child: bool) -> str:
    """Return `speaker` if the names begin with a child's name or id, as `Maya_banana` does."""
    pairs = {(keyword(name.first), keyword(name.words(1))) for name in names}
    firsts, words = {first for first, _ in pairs}, {word for _, word in pairs}
    if "" in words or firsts & (_BEGIN_PHRASES | _RECORDERS):
        return ""
    # A child says several words, and children say the same words. A trial's number does neither.
    several_words, shared_words = len(pairs) > len(firsts), len(pairs) > len(words)
    if all(first.replace("'", "").isalpha() for first in firsts):
        set_apart = all(n.first[0].isupper() and n.parts[1][0] not in (" ", "-") for n in names)
        crossed = len(pairs) >= 2 * min(len(firsts), len(words))
        if len(pairs) < 2 or not (set_apart or crossed) or any(w.count(" ") > 1 for w in words):
            return ""
        if set_apart and (several_words or shared_words):
            return "speaker"
    elif has_child or len(firsts) < 2:
        return ""
    elif all(re.fullmatch(r"[a-z]+\d+|\d+[a-z]+", first) for first in firsts):
        letters = {re.sub(r"\d", "", first) for first in firsts}
        if letters & (_RECORDERS | {"t", "w"}):
            return ""
        return "speaker" if several_words or shared_words or letters == {"s"} else ""
    elif not all(map(str.isdecimal, firsts)):
        return ""
    elif several_words and min(map(len, firsts)) > 2:
        return "speaker"
    elif not several_words and (len(words) > 1 or min(map(int, firsts)) < 100):
        return ""
    some = " and ".join(repr(first) for first in sorted({name.first for name in names})[:2])
    other = "word" if names[0].first.isalpha() else "ignore"
    raise LexstressError(
        f"{where}: the files' names begin with {some}, which may be the child; say so with"
        f' --column "{FIRST_PART}=child", or else with --column "{FIRST_PART}={other}"'
    )

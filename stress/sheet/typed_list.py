"""A word list as people type it: with bullets, headings and a pattern after the word."""

import re
import unicodedata
from collections.abc import Sequence

from stress.errors import LexstressError
from stress.lexicon.dictionary import cmudict_entries
from stress.lexicon.patterns import from_digits, read_pattern, target_type
from stress.sheet.headers import field_of

MAX_LINE_LETTERS = 2_000

_BULLET = re.compile(
    r"^(?:[-–—*+>•◦▪●○·‣☐☑✓\uf0a7\uf0b7]+\s*|\[[ xX]?\]\s*|o\t"  # Word's own are at U+F0xx.
    r"|\(?\d{1,4}(?:\s*[.):,;]|\s+-|\s)\s*(?=\D)|\(?[a-zA-Z][.)]\s+)+"
)
_TITLE = re.compile(
    r"\b(week|day|session|visit|set|list|level|block|phase|part|page) ?#?(\d+|[a-d])\b"
    r"|\b((pseudo|non)?-?words|word ?list|targets)\b|\d+[-/.]\d+[-/.]\d+",
    re.IGNORECASE,
)
_SET = re.compile(r"\b((un|non-?)?(treated|trained)|generali[sz]ation|control(?= words))\b", re.I)
_PHONES = re.compile(
    r"(?<=[\s,;])(?:[/\[][^/\[\]]*[ˈˌəɑɒɔæɛɜɪʊʌːʃʒθðŋɹ][^/\[\]]*[/\]]"  # IPA
    r"|(?=[A-Z ]*[A-Z][012])[A-Z]{1,2}[012]?(?: [A-Z]{1,2}[012]?)+(?![^\s,;\"]))"  # ARPAbet
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_REPEATS = re.compile(r"\s([x×] ?\d+|\d+ ?[x×])\b")
_BEFORE_PATTERN = re.compile(r"(?<=[\s,;:|=])|(?=[(\[])|(?<=[-–—])(?=[SW]{2})")
_BETWEEN_CELLS = re.compile(r"[\t,;:|=]| [-–—]+ ")
_MISTYPED_PATTERN = re.compile(r"(?=(?:.*[SW]){2})[-B-DF-HJ-NP-TV-XZ]+")

Entry = dict[str, str]  # Some of the fields of a `Prompt`.


def read_typed_list(lines: Sequence[str]) -> tuple[list[Entry], list[str]]:
    """Return the entries of a list, and the lines that were taken for headings.

    A heading such as `Untreated WS words:` gives its set and its pattern to the words under it.
    """
    lines = [line.strip(' \t,;"\ufeff\u200b\x1a\xa0') for line in lines]
    sections: list[tuple[str, list[tuple[int, list[Entry]]]]] = [("", [])]
    for index, line in enumerate(lines):
        try:
            heading, rest = _split_heading(lines, index)
            if heading:
                sections.append((heading, []))
            if entries := read_line(rest):
                sections[-1][1].append((index, entries))
        except LexstressError as error:
            raise LexstressError(f"line {index + 1}: {line[:60]!r}: {error}") from error

    found = []
    for heading, section in sections:
        for index, entries in section:
            # Alone, `banana, tiger` is two words. Among other lines it may be a word and a note.
            if len(entries) > 1 and len(section) > 1:
                raise LexstressError(
                    f"line {index + 1}: {lines[index][:60]!r} is not a word and a pattern; put one"
                    " word on each line, or add a header row with a text column"
                )
            for entry in entries:
                given = _from_heading(heading, entry["text"])
                if "pattern" not in entry and _against_dictionary(entry["text"], given):
                    raise LexstressError(
                        f"line {index + 1}: {entry['text']!r} is under {heading!r}, but the"
                        " dictionary stresses it otherwise; move it, or put its pattern after it"
                    )
                found.append(given | entry)
    return found, [heading for heading, _ in sections if heading]


def read_line(line: str) -> list[Entry]:
    """Return the words of one line, each with any pattern, phones, set or picture beside it."""
    line = re.sub(r"[^\S\t]+", " ", line).strip()  # Tabs part cells; other spaces are all alike.
    line = _REPEATS.sub("", _BULLET.sub("", line))
    extras = {}
    if picture := "".join(filter(_is_pictorial, line)):
        line, extras["picture"] = "".join(c for c in line if not _is_pictorial(c)), picture
    if len(phones := _PHONES.findall(line)) == 1:
        line, extras["phones"] = line.replace(phones[0], ""), phones[0]
    line = _BRACKETS.sub(_pattern_or_nothing, line).replace('"', "").replace("**", "")
    if not any(map(str.isalnum, line)):
        return []

    whole = _word_and_pattern(line)
    entries = _read_cells(line) if _BETWEEN_CELLS.search(whole["text"]) else [whole]
    if len(entries) > 1 and extras:
        raise LexstressError("put one word on each line")
    if any(re.search(r"(^|\s)\d+$", entry["text"]) for entry in entries):
        raise LexstressError("write a number in letters, and a pattern in S and W")
    return [entry | extras for entry in entries]


def _read_cells(line: str) -> list[Entry]:
    """Each cell is a word, or else the pattern or the set of the word before it."""
    entries: list[Entry] = []
    leading: Entry = {}
    for cell in filter(None, map(str.strip, _BETWEEN_CELLS.split(line))):
        owner = entries[-1] if entries else leading
        if _pattern(cell) and "pattern" not in owner:
            owner["pattern"] = _for_text(cell, owner.get("text", ""))
        elif entries and _SET.fullmatch(cell):
            owner["set"] = cell
        else:
            entries.append(leading | _word_and_pattern(cell))
    return entries


def _word_and_pattern(typed: str) -> Entry:
    for place in (found.start() for found in _BEFORE_PATTERN.finditer(typed)):
        text, rest = typed[:place].strip(" \t,;:|=-–—"), typed[place:].lstrip(" \t,;:|=-–—")
        if text and _pattern(rest):
            text = re.sub(" +", " ", text)
            return {"text": text, "pattern": _for_text(rest, text)}
    first, _, rest = typed.strip().partition(" ")
    if _pattern(first) and rest and not _BETWEEN_CELLS.search(typed):
        return {"text": rest.strip(), "pattern": _for_text(first, rest)}
    text = re.sub(r"\s+", lambda gap: "\t" if "\t" in gap[0] else " ", typed.strip())
    _refuse_mistyped_pattern(text.rpartition(" ")[2] if " " in text else "")
    return {"text": text.strip(",;:")}


def _pattern(typed: str) -> str | None:
    """Unlike in a column of patterns, `strong` may be a word here, and `10` a count."""
    pattern = read_pattern(typed.replace("=", " "))
    digits = re.sub(r"\D", "", typed)
    is_count = digits and (digits.count("1") != 1 or digits in ("10", "12", "21", "100"))
    return pattern if pattern and len(pattern) > 1 and not is_count else None


def _for_text(typed_pattern: str, text: str) -> str:
    """Return a pattern in plain letters: one for each word of a phrase, or one for all of it."""
    groups = typed_pattern.strip("()[] ").split()
    if len(groups) == len(text.split()) > 1 and any(map(_pattern, groups)):
        return " ".join(read_pattern(group) or "-" for group in groups)
    return _pattern(typed_pattern) or ""


def _pattern_or_nothing(brackets: re.Match[str]) -> str:
    """Keep only the pattern of what is in brackets, which may be a note too: `(noun, SW)`."""
    inside = brackets[0][1:-1]
    _refuse_mistyped_pattern(inside)
    typed = inside if _pattern(inside) else _named_pattern(inside)
    return f" {typed} "


def _named_pattern(text: str) -> str:
    """Return the pattern that a heading or a note mentions, or "" if it has none or several."""
    text = re.sub(r"(?i)(strong|weak) (?=strong|weak)", r"\1-", text)
    patterns = set(filter(None, map(_pattern, re.findall(r"[A-Za-z][-A-Za-z]+", text))))
    return patterns.pop() if len(patterns) == 1 else ""


def _refuse_mistyped_pattern(typed: str) -> None:
    if _MISTYPED_PATTERN.fullmatch(typed) and not _pattern(typed):
        raise LexstressError(f"the pattern {typed!r} must be made of S and W")


def _is_pictorial(character: str) -> bool:
    """Whether it is an emoji, or one of the marks that colour or join emoji."""
    is_mark = character in "\u200d\ufe0f" or "\U0001f3fb" <= character <= "\U0001f3ff"
    # Emoji that are newer than this Python have no category yet.
    return is_mark or unicodedata.category(character) in ("So", "Cn")


def _split_heading(lines: Sequence[str], index: int) -> tuple[str, str]:
    """Return the part of a line that is a heading, and the part that holds words."""
    line = lines[index]
    if len(line) > MAX_LINE_LETTERS:
        raise LexstressError(f"longer than the limit of {MAX_LINE_LETTERS:,} letters")
    if line.startswith(("#", "sep=", "```")) or _pattern(line) or _SET.fullmatch(line):
        return line, ""
    label, colon, rest = line.partition(":")
    names_a_group = _TITLE.search(label) or _SET.search(label) or _pattern(label) or field_of(label)
    if colon and not _pattern(rest) and (names_a_group or not rest):
        is_about_the_list = field_of(label) in ("speaker", "date", "age", "phase")
        return (line, "") if is_about_the_list else (label, rest)
    return (line, "") if line and _is_title(lines, index) else ("", line)


def _is_title(lines: Sequence[str], index: int) -> bool:
    """Whether a line with no colon is a heading, by its words or by what lies around it."""
    line = lines[index]
    words, below = line.split(), [*lines[index + 1 : index + 4], "", "", ""]
    ends_in_pattern = _pattern(words[-1]) and not words[-1].isdigit()  # `Week 01` has none.
    if _BULLET.match(line) or ends_in_pattern:
        return False
    if len(words) > 1 and _TITLE.search(line):
        return True
    if index > 0 and lines[index - 1]:
        return False
    names_columns = field_of(words[0]) == "text" and all(map(field_of, words))
    if names_columns and line.lower() != "target":
        return True
    next_two = [each for each in below if each][:2]
    above_bullets = len(next_two) == 2 and all(map(_BULLET.match, next_two))
    # One blank line under the first sets it apart, unless the whole list is double-spaced.
    stands_apart = index == 0 and not below[0] and all(below[1:3])
    return above_bullets or (stands_apart and len(words) > 1 and line[0].isupper())


def _against_dictionary(text: str, given: Entry) -> bool:
    """Whether a heading's pattern is SW and the dictionary's only WS, or the other way round."""
    listed = {target_type(from_digits(way.stress)) for way in cmudict_entries(text.lower())}
    asked = target_type(given.get("pattern", ""))
    return len(listed) == 1 and listed | {asked} == {"SW", "WS"}


def _from_heading(heading: str, text: str) -> Entry:
    entry = {}
    if named := _SET.search(heading):
        entry["set"] = named[0].lower()
    pattern = _named_pattern(heading)
    # A phrase, and a word that marks its own stress in capitals, are left alone.
    if pattern and " " not in text and (text[1:].islower() or text.isupper()):
        entry["pattern"] = pattern
    return entry

"""What each cell of a rater's column says."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from stress.lexicon.capitals import capitals_pattern, written_syllables
from stress.lexicon.patterns import read_heard
from stress.sheet.marks import CROSSES, NO, TICKS, YES, HeaderQuestion, Meanings, mark_meanings
from stress.sheet.rating_headers import PERSON
from stress.sheet.values import header_words, is_blank, keyword

Judgement = Literal["correct", "wrong", "equal", "misplaced", "dropped", "added"]

_JUDGEMENTS: dict[Judgement, str] = {
    "correct": "correct,right,ok,okay,pass,good,accurate,r,c",
    "wrong": "wrong,incorrect,error,fail,not correct,inaccurate,w,i",
    "equal": "equal,even,level,=,excess equal,ees",
    "misplaced": "misplaced,reversed,shifted",
    "dropped": "dropped,deleted,omitted,wsd,weak syllable deletion",
    "added": "added,extra",
}
_JUDGEMENT_OF = {word: kind for kind, words in _JUDGEMENTS.items() for word in words.split(",")}
_SMOOTHNESS: dict[str, Judgement] = {
    **dict.fromkeys(("smooth", "fluent"), "correct"),
    **dict.fromkeys(("segregated", "choppy", "gap", "gaps", "pause", "not smooth"), "wrong"),
}
_PLAIN_MARKS: Meanings = {mark: mark in YES | TICKS for mark in YES | TICKS | NO | CROSSES}
_EXPLAINED = re.compile(r"(\S+?)(?: ?[(:,;] ?| [-–] )([^()]+)\)?")
_NOT_RATED = {"?", "unscorable", "nr", "no response", "not rated", "skip", "skipped"}


@dataclass(frozen=True)
class Rating:
    """Either a judgement of the trial, or the pattern heard, with one group for each word."""

    judgement: Judgement | None = None
    heard: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.judgement or " ".join(self.heard)


def is_unrated(cell: str) -> bool:
    return is_blank(cell) or keyword(cell) in _NOT_RATED


def share_of(cells: Sequence[str], kind: Literal["judgement", "heard", "mark"]) -> float:
    """Return the share of the rated cells that are a judgement, a pattern, or a mark such as 1."""

    def is_of_kind(cell: str) -> object:
        if kind == "mark":
            return _word(cell) in _PLAIN_MARKS
        return getattr(parse_rating(cell), kind, None)

    counts = {cell: count for cell, count in Counter(cells).items() if not is_unrated(cell)}
    return sum(counts[cell] for cell in filter(is_of_kind, counts)) / max(sum(counts.values()), 1)


def parse_rating(cell: str, meanings: Meanings = _PLAIN_MARKS) -> Rating | None:
    """Return what a cell says, or None if it is no rating. By default, yes means right."""
    word = _word(cell)
    if word in _JUDGEMENT_OF:
        return Rating(_JUDGEMENT_OF[word])
    if word in meanings:
        is_right = meanings[word]
        return None if is_right is None else Rating("correct" if is_right else "wrong")
    if explained := _EXPLAINED.fullmatch(cell):
        first, second = (parse_rating(part, meanings) for part in explained.groups())
        # `wrong (word)` is not about stress, so an explanation must be a rating too.
        if first and first.judgement and second:
            return _with_explanation(first, second)
    return _heard(cell) if len(word) > 1 else None  # a lone S is someone's shorthand


def _with_explanation(first: Rating, second: Rating) -> Rating | None:
    """Read `wrong (equal)` or `right: SW`. In `yes (equal)`, yes may have meant an error."""
    if second.judgement is None:
        return first
    agree = (first.judgement == "correct") == (second.judgement == "correct")
    return (second if first.judgement == "wrong" else first) if agree else None


def _heard(cell: str) -> Rating | None:
    if re.search(r"\d", cell):  # a score, though it could be read as a pattern
        return None
    groups = [read_heard(group) for group in cell.split()]
    if all(groups):
        return Rating(heard=tuple(group or "" for group in groups))
    return Rating(heard=(whole,)) if (whole := read_heard(cell)) else None


def spelled_out(cell: str, word: str) -> str:
    """Return the pattern of a cell that is the trial's word with capitals, or else the cell."""
    if cell.islower() or not cell or re.sub(r"\W", "", cell).lower() != word.lower():
        return cell
    from stress.lexicon.dictionary import cmudict_entries

    listed = cmudict_entries(word.lower())
    syllables = len(listed[0].stress) if listed else written_syllables(word)
    return capitals_pattern(cell, syllables) or cell


def read_ratings(
    question: HeaderQuestion, aspect: str, cells: Sequence[str], has_error_column: bool = False
) -> dict[str, Rating | None]:
    """Return what each distinct cell of a column says, or None for one that is not understood.

    Cells that mean "not rated" are left out. What a mark means depends on the header's `question`
    and on the column's other marks. `has_error_column` says that another column marks the errors.
    """
    marks = {cell: _word(cell) for cell in dict.fromkeys(cells)}
    meanings = mark_meanings(question, set(marks.values()))
    if question.asks_if_right and meanings.keys() & marks.values() == {"x"}:
        meanings["x"] = has_error_column or None  # People also type an x to tick a box.
    ratings: dict[str, Rating | None] = {}
    for cell, mark in marks.items():
        if mark not in meanings and is_unrated(cell):
            continue
        rating = parse_rating(cell, meanings)
        if aspect == "smooth" and mark in _SMOOTHNESS:
            rating = Rating(_SMOOTHNESS[mark])
        elif aspect != "rater" and rating not in (Rating("correct"), Rating("wrong")):
            rating = None
        elif question.one_kind and rating and mark not in _JUDGEMENT_OF:
            if rating.judgement == "correct":
                continue  # That one kind of error was absent does not make the word right.
            if rating.judgement == "wrong":
                rating = Rating(_JUDGEMENT_OF.get(question.one_kind, "wrong"))
        ratings[cell] = rating
    return ratings


def why_not_ratings(header: str, cells: Collection[str]) -> str:
    """Return why numbers under a rater's header are not taken for right and wrong, if so."""
    marks, words = set(map(_word, set(cells))), header_words(header)
    if any(re.fullmatch(r"[\d.,%]+", mark) and mark not in ("0", "1") for mark in marks):
        return "it holds numbers other than 1 and 0"
    unnumbered_rater = re.search(PERSON, words) and not re.search(r"\d", words)
    if unnumbered_rater and len(cells) > 2 and marks == {"1"}:
        return "every cell is 1, which may be the rater's number"
    return ""


def _word(cell: str) -> str:
    word = keyword(cell).replace("\ufe0f", "").rstrip("!")
    return re.sub(r"(?<=\d)[.,]0+$| (stress|syllable)$", "", word)

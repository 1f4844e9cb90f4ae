"""Whether yes, 1 or a tick means right or wrong under a header.

`Stress correct?` and `Stress atypical?` take the same marks with opposite meanings, and no list
holds every word for a fault. So marks are read only under a header whose every word is known, or
could be the rater's name.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from stress.sheet.rating_headers import PERSON, named_aspects
from stress.sheet.values import header_words, keyword, spaced

Meanings = dict[str, bool | None]  # For each mark, whether it means right. None is unclear.

YES, NO = {"yes", "y", "true", "t", "1", "+", "☑"}, {"no", "n", "false", "f", "0", "☐"}
# Excel stores the tick and the cross of the Wingdings font as ü and û.
TICKS, CROSSES = set("✓✔✅√🗸👍ü"), set("✗✘❌❎✕✖×☒👎ûx")
_MINUS = {"-", "–", "−"}
# The marks that a header's key may explain, each with the marks that say the same and the opposite.
_KEYED = {
    **{mark: (YES - {"1"}, NO - {"0"}) for mark in ("yes", "y", "true")},
    **{mark: (NO - {"0"}, YES - {"1"}) for mark in ("no", "n", "false")},
    **{"1": ({"1"}, {"0"}), "0": ({"0"}, {"1"}), "+": ({"+"}, _MINUS), "-": (_MINUS, {"+"})},
    **dict.fromkeys(("tick", "check", *TICKS), (TICKS, set[str]())),
    **dict.fromkeys(("cross", *CROSSES), (CROSSES, set[str]())),
}
_MARK = rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(_KEYED)))})(?!\w)"
_MEANING = r"(?:(?:not|no) (?=[a-z]{2}))?(?:stress )?[a-z]+"
_MEANS = r"=|if |for |means "
_RATERS_NUMBER = re.compile(rf"({PERSON}) ?(no\.?|#)? ?\(?0?[1-9]\d*\b(?! ?({_MEANS}))")

_ONE_KIND = r"equal|misplaced|dropped|reversed|shifted|excess|monoton\w*|ees|wsd|moved|swapped"
# What each word does in a header's question. A word of no class makes the question unclear.
_WORD_CLASSES = {
    "right": r"correct(ly)?|right|ok|okay|pass(ed)?|good|fine|accurate(ly)?|appropriate(ly)?"
    r"|typical|normal|acceptable|adequate|natural|intact|wnl|match(es|ed)?|achieved|met"
    r"|smooth(ly)?|fluent(ly)?",
    "wrong": r"incorrect(ly)?|inaccura\w+|errors?|err|ng|wrong(ly)?|mistakes?|fail(ed|ure)?|faults?"
    r"|atypical|abnormal|inappropriate|unnatural|impaired|disordered|deviant|mismatch(ed)?"
    r"|unusual|missed|misstressed|affected|trouble|concerns?|dysprosod\w+|aprosod\w+"
    r"|problems?|issues?|difficult\w*|distort\w+|substitut\w+|omi[ts]\w+|delet\w+|off|odd|poor|bad"
    rf"|d[iy]sfluen\w+|segregat\w+|segment(ed|ation)|chopp\w+|staccato|gaps?|pauses?|{_ONE_KIND}",
    "not": r"not|no|non|never|without",
    "free": r"free",
    "or": r"or|and|vs",
    # These only name the rater or what was rated, and turn nothing round.
    "": rf"({PERSON})s?\d*|parent|teacher|expert|human|live|blind|final|first|second|other"
    r"|stress(ed)?|lexical|word|beats?|prosod(y|ic)|patterns?|placement|rhythm|syllables?|target"
    r"|sounds?|artic(ulation)?|phonem(es?|ic)|segment(al|s)|consonants?|vowels?|speech"
    r"|smoothness|fluency|transitions?|accuracy|correctness|type"
    r"|ratings?|rated|judge?ment|judged|scored?|result|mark|verdict|perceptual"
    r"|heard|perceived|produced|production|observed|actual|response|said|ear|used|spoken"
    r"|the|an?|is|was|are|were|did|does|has|any|by|of|in|on|with|as|if|it|s|child|trial|attempt"
    r"|tick|check|yes|[1-9]\d*(st|nd|rd|th)?|column|number",
}
# The questions that are clear, as their words' classes, and whether yes means right under each.
_QUESTIONS = {
    r"(right( or)? )*|not (wrong( or)? )+|wrong free ": True,
    r"right or (wrong|not|not right) ": True,
    r"(wrong( or)? )+|not (right )+|wrong or not ": False,
}
# Where a rater's name may stand: `(Jo)`, `Jo's`, `JB`; and `Jo SLP`, `Rater Jo`, `Jo rating`.
_WRITTEN_AS_A_NAME = re.compile(r"\([A-Z][a-z]+( [A-Z][a-z]*)?\)|\w+['’]s\b|\b[A-Z]\.?[A-Z]\b")
_BESIDE_A_RATER = re.compile(
    rf"(\w+ )?({PERSON})\d*( (?!stress|beat|prosod|pattern|sound|heard)\w+){{0,3}}"
    r"|^\w+ (?=(rating|score|heard|judge?ment)\b)"
)
# A word with one of these forms or meanings is no name, even where a name could stand.
_NO_NAME = re.compile(
    r"(un|dis|dys|non|mis[^h]|irr|inc|imp)\w*|\w{2,}([^ei]s|ed|ing|[^il]ly|less|ful|ive|ion|ity)"
    r"|\w{3,}(ic|ant|ent|al|ance|ence|ate|ky|fy|gy|ty)|0"
    r"|flag|worry|worries|query|doubt|lack|need|miss|loss|lost|gone|absent|zero|nil|none"
    r"|flat|weak|even|same|shift|swap|flip|slip|flaw|lapse|break|weird|strange|amiss|awry|apraxia"
    r"|cas|redo|retry|repeat|reject|exclude|skip|fix|less|least|far|but|than|before|after"
    r"|blank|empty|seldom|almost|cannot|cant|\w+[sd]nt"
)


@dataclass(frozen=True)
class HeaderQuestion:
    """What a header asks. `yes_is_right` is None if it is unclear, or left to the header's key.

    `key` holds what a key such as `(1 = error)` says. `one_kind` is the kind of error, such as
    `equal`, if the header asks about no other. `Correct?` has `asks_if_right`, and `Rater` has not.
    """

    yes_is_right: bool | None
    key: Meanings = field(default_factory=dict)
    one_kind: str = ""
    asks_if_right: bool = False

    @property
    def is_clear(self) -> bool:
        return self.yes_is_right is not None or bool(set(self.key.values()) - {None})


def read_question(header: str) -> HeaderQuestion:
    """Return what a header asks about each trial."""
    text = _RATERS_NUMBER.sub(r"\1", keyword(spaced(header)))
    text = re.sub(r"\w+n['’]t\b", "not", text.replace("\ufe0f", ""))
    choices = rf"{_MARK} ?(?:/|-|,|or) ?{_MARK}(?! ?=)"  # as in `Correct (y/n)`
    # Under `Right/wrong (0/1)`, the marks may or may not be in the order of the words.
    if re.search(r"(/| or ).*\b(0 ?/ ?1|no? ?/ ?y)", text):
        return HeaderQuestion(None)
    question, key = _split_key(re.sub(rf"(?<!=)(?<!= ){choices}", " ", text))
    names = _names_in(header)
    yes_is_right = _yes_is_right(question, names)
    kind = re.search(rf"\b({_ONE_KIND})\b", question) if yes_is_right is False else None
    meanings: Meanings = {}
    for mark, meaning in key.items():
        is_right = _yes_is_right(meaning, ())
        if meaning in YES | NO:
            is_right = None if yes_is_right is None else (meaning in YES) == yes_is_right
        same, opposite = _KEYED[mark]
        if is_right is not None and not re.search(_ONE_KIND, meaning):
            meanings = dict.fromkeys(opposite, not is_right) | meanings
        meanings |= dict.fromkeys(same, is_right)
    one_kind = kind[0] if kind else ""
    if key:
        return HeaderQuestion(None, meanings, one_kind)
    asks_if_right = bool(yes_is_right and _classes(question, names))
    return HeaderQuestion(yes_is_right, {}, one_kind, asks_if_right)


def mark_meanings(question: HeaderQuestion, used: Collection[str]) -> Meanings:
    """Return whether each mark means right in a column that has the marks `used`."""
    yes, no = YES | TICKS, NO | CROSSES
    if "+" in used and no.isdisjoint(used):
        no |= _MINUS
    if question.yes_is_right is None:
        key = {mark: right for mark, right in question.key.items() if mark in yes | no}
        return dict.fromkeys(yes | no) | key
    meanings: Meanings = {mark: (mark in yes) == question.yes_is_right for mark in yes | no}
    if not question.yes_is_right:
        # One kind of mark flags the errors. Of a tick and a cross, or + and -, either could.
        has_both = not (TICKS.isdisjoint(used) or CROSSES.isdisjoint(used))
        meanings |= dict.fromkeys(TICKS, None if has_both else False)
        meanings |= dict.fromkeys(CROSSES, False if yes.isdisjoint(used) else None)
        if no & _MINUS & set(used):
            meanings |= dict.fromkeys(("+", *_MINUS))
        meanings |= dict.fromkeys(("none", "nil"), True)
    return meanings


def _split_key(text: str) -> tuple[str, dict[str, str]]:
    """Return a header less its key, and the key's meaning for each mark: `1 = error, 0 = ok`."""
    # `Rater A 1 correct` is no key, so it takes a 0 to make one without an equals sign.
    has_zero = re.search(r"\b0\b", text)
    between = rf" ?(?:{_MEANS}|[:(-])? ?" if has_zero else rf" ?(?:{_MEANS}) ?"
    mark, meaning = f"(?P<mark>{_MARK})", rf"\b(?P<meaning>{_MEANING})\b"
    for entry in (mark + between + meaning, meaning + between + mark):
        key = {found["mark"]: found["meaning"] for found in re.finditer(entry, text)}
        rest = re.sub(entry, " ", text)
        is_clear = all(m in YES | NO or _classes(m, ()) for m in key.values())
        if key and is_clear and not re.search(r"=|\b[01]\b", rest):
            return rest, key
    return text, {}


def _yes_is_right(question: str, names: Collection[str]) -> bool | None:
    classes = _classes(question, names)
    return next((right for form, right in _QUESTIONS.items() if re.fullmatch(form, classes)), None)


def _classes(question: str, names: Collection[str]) -> str:
    """Return the class of each word that has one, as `not wrong ` for `no stress errors`."""
    for symbols, word in ((r"[/,;&]", "or"), (f"[{''.join(sorted(CROSSES - {'x'}))}]", "wrong")):
        question = re.sub(symbols, f" {word} ", question)
    classes = [
        next((c for c, words in _WORD_CLASSES.items() if re.fullmatch(words, word)), "unknown")
        for word in re.findall(r"[^\W_]+|[=≠<>]", question)
        if word not in names
    ]
    joined = "".join(f"{name} " for name in classes if name)
    return re.sub(r"^(or )+|(or )+$|(?<=or )(or )+", "", joined)


def _names_in(header: str) -> set[str]:
    """Return the words that stand where a rater's name would, and have no other meaning."""
    words = header_words(header)
    places = [header_words(place[0]) for place in _WRITTEN_AS_A_NAME.finditer(spaced(header))]
    if "?" not in header:
        places += [place[0] for place in _BESIDE_A_RATER.finditer(words)]
    says_which = {"right", "wrong"} & set(_classes(words, ()).split())
    if says_which and (named_aspects(words) or re.search(f"correct|wrong|{PERSON}", words)):
        # `Jo stress correct` is clear whoever Jo is, but `Lunch OK` is not.
        places += [words.partition(" ")[0], words.rpartition(" ")[2]]
    candidates = {word for place in places for word in place.split()}
    return {w for w in candidates if _classes(w, ()) == "unknown " and not _NO_NAME.fullmatch(w)}

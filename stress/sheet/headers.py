"""What a header says by itself: the role that it suggests, and its unit."""

import re
from functools import lru_cache
from itertools import product

from stress.sheet.rating_headers import names_a_listener
from stress.sheet.values import header_words, keyword, spaced


def _each(*choices: str) -> list[str]:
    """Return every header made of one word from each list. An underscore stands for no word."""
    return ["".join(words).replace("_", "") for words in product(*map(str.split, choices))]


_PEOPLE = (
    "speaker child participant client subject patient student pupil kid case talker subj pt ppt"
    " learner"
)
PERSONAL = _each(
    _PEOPLE,
    "_ s",
    "_ id name code initials number no num firstname fullname idnumber idno identifier ref",
)
_VAGUE_NAMES = _each(
    "name firstname fullname forename givenname pseudonym initials children who pid studyid mrn"
    " nhsnumber urnumber id"
)
SAID_TARGET = _each(
    "target expected intended canonical dictionary model", "stress pattern stresspattern beats"
)
# For each role, its headers in order of preference: `id` is the child only if nothing else is.
HEADERS = {
    "audio": [
        *_each("audio sound recording wav media video", "file filename path clip recording"),
        *_each("audio file filename filepath path recording wav clip video recordingname"),
    ],
    "text": [
        *_each("text word targetword target stimulus prompt transcript words wordlist stimuli"),
        *_each("stimulus test probe practice pseudo non nonsense", "word"),
        *_each("target _", "phrase sentence utterance item"),
    ],
    "pattern": [
        *SAID_TARGET,
        *_each("stresstarget stressexpected pattern stresspattern correctstress correctpattern"),
        *_each("stress lexicalstress wordstress stresstype stressedsyllable expected beats"),
    ],
    "phones": _each("_ target", "phones arpabet ipa pronunciation phonemes"),
    "start": _each("start onset begin", "_ time") + _each("from tmin xmin timestart"),
    "end": _each("end stop offset finish", "_ time") + _each("to tmax xmax timeend"),
    "duration": _each("duration dur"),
    "speaker": [*PERSONAL, *_each("name id initials", _PEOPLE), *_VAGUE_NAMES],
    "age": _each("age childage chronologicalage ageatvisit ageatsession ageattest"),
    "date": [
        *_each("_ session visit recording test assessment probe appointment therapy", "date"),
        *_each("eval evaluation appt treatment tx", "date"),
        *_each("date", "tested assessed probe eval evaluation appointment appt therapy"),
        *_each("date", "session visit recording recorded test assessment service seen time"),
        *_each("dos recorded recordedon when timestamp"),
        *_each("session visit week day timepoint", "_ number no num"),
    ],
    "phase": _each("_ treatment therapy study", "phase"),
    "set": _each("_ word item stimulus", "set"),
    "textgrid": _each("textgrid"),
    "tier": _each("tier"),
    "picture": _each("picture emoji"),
}
_FIELD_OF = {header: role for role, headers in HEADERS.items() for header in headers}
_SAYS_TARGET = re.compile("target|expect|intend|canonical|dictionary|model")
_ABOUT_NOTATION = re.compile(
    r"[sw]+|[01]{2,}|strong|weak|trochaic|iambic|e|g|eg|or|vs|optional|if|known|pattern|type"
)
_UNITS = {
    "m.ss": r"\bm(m|in)?\.s(s|ec)\b",
    "s": r"m:ss|min:sec",
    "ms": r"\b(ms|msecs?|millis\w*)\b",
    "min": r"\b(mins?|minutes?)\b",
    "months": r"^(?!.*\b(y|yy|yrs?|years?)\b).*\b(m|mos?|mths?|months?)\b",
    "samples": r"\b(samples?|frames?)\b",
    "dmy": r"\bdd?\W?mm?\W?y",
    "mdy": r"\bmm?\W?dd?\W?y",
}
_NOT_IN_KEY = re.compile(
    r"\b(of|the|in|s|secs?|seconds|ms|msecs?|milliseconds|mins?|minutes|mm|ss|hh|dd|yy|yyyy"
    r"|mos?|mths|months?|yrs?|years?|samples|frames)\b"
)


def field_of(header: str) -> str | None:
    """Return the role that a header suggests by itself, such as `speaker` for `Child name`."""
    return _FIELD_OF.get(header_key(header))


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Return a header without spaces, units and brackets, or nothing if they change its meaning."""
    words = header_words(header)
    if names_a_listener(words) or re.search(r"birth|\b(dob|born|parent)\b", words):
        return ""
    bare = header_words(re.sub(r"\(.*\)|\[.*\]", "", keyword(spaced(header))))
    keys = [_NOT_IN_KEY.sub("", some).replace(" ", "") for some in (words, bare)]
    if keys[0] in _FIELD_OF:
        return keys[0]
    # `Stress (S/W)` holds targets, but `Stress (child)` and `Stress (1 = error)` do not.
    may_be_heard = _FIELD_OF.get(keys[1]) == "pattern" and not _SAYS_TARGET.search(words)
    if may_be_heard and not all(map(_ABOUT_NOTATION.fullmatch, words.split()[len(bare.split()) :])):
        return ""
    return keys[1]


def unit_of(header: str) -> str:
    """Return the unit of times or ages, or the order of dates, that a header gives, if any."""
    typed = keyword(spaced(header))
    return next((unit for unit, pattern in _UNITS.items() if re.search(pattern, typed)), "")

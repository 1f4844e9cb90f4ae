"""Which headers announce a rater's column, and what was rated there.

Each function takes a header's `words`, as `values.header_words` gives them.
"""

import re

PERSON = r"rater|therapist|clinician|listener|judge(?!ment)|transcriber|\b(slp|slt|r ?\d+)\b"
_HEARD = r"heard|perceived|produc|observed|actual|response|\b(said|ear|used|spoken)\b"
_MARK = r"rating|rated|judge?ment|correct|accura|\b(score|right|ok|pass|result|mark)\b"
_ERROR = r"inaccura|error|wrong|mistake|misplaced|dropped|\b(fail|not|equal)\b"
_ASPECTS = {
    "rater": r"stress|\bbeats?\b|prosod|pattern",
    "sounds": r"\bsounds?\b|artic|phonem|segmental|\bsegments\b|consonant|\bvowels?\b",
    "smooth": r"smooth|fluen|transition|segregat|segmented|chopp|staccato|\b(gaps?|pauses?)\b",
}
# Yes and no under these words answer some other question than how the word was said.
_OTHER_QUESTION = (
    r"\b(cue|prompt|model|imitat|present|confiden|certain|sure|attend|attent|intellig|agree|second)"
    r"|\b(id|name|initials|notes?|comments?|date|time|count|total|ms|loudness|rate|voice|file)\b"
    r"|\b(word|picture|meaning|self|overall|all|feedback|help|checked|corrected)\b"
    r"|\b(trained|treated|targeted|practi[cs]ed|quality)\b"
    r"|\b(audio|recording|video|clip|mic|microphone|noise|volume|consent|effort|mood|behaviou?r)\b"
)


def rated_aspect(words: str) -> str:
    """Return `rater` (of stress), `sounds` or `smooth` if a header announces ratings."""
    if re.search(_OTHER_QUESTION, re.sub(rf"word stress|second (?={PERSON})", "stress ", words)):
        return ""
    if named := named_aspects(words):
        return named[0] if len(named) == 1 else ""
    return "rater" if re.search(f"{PERSON}|{_HEARD}|{_MARK}|{_ERROR}", words) else ""


def named_aspects(words: str) -> list[str]:
    return [aspect for aspect, pattern in _ASPECTS.items() if re.search(pattern, words)]


def names_stress(words: str) -> bool:
    return "rater" in named_aspects(words)


def names_a_listener(words: str) -> bool:
    """Whether a header is about what someone heard, and so is neither a target nor the child."""
    return bool(re.search(f"{PERSON}|{_HEARD}|rating|rated", words))


def names_a_judgement(words: str) -> bool:
    """Whether a header says that patterns under it were heard. `Stress` alone does not."""
    return names_a_listener(words) or bool(re.search(r"\b(score|result|judge?ment)\b", words))

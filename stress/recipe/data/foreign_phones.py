"""Turning another tool's words and phones into an `Alignment` of an utterance's own text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice, pairwise

from stress.align.alignment import AlignedWord, Alignment, Phone, Syllable
from stress.corpus.tiers import Interval
from stress.errors import LexstressError
from stress.lexicon.dictionary import Word
from stress.lexicon.ipa import from_ipa
from stress.lexicon.phones import CONSONANTS, VOWELS, WORD_POSITION, Pronunciation, syllabify
from stress.lexicon.spelling import lexicon_key

_NOT_SPEECH = re.compile(r"sil|sp|spn|nsn|lau|pau|epi|h#|[<\[{].*", re.IGNORECASE)
_CLOSURE = re.compile("[bdgptk]cl", re.IGNORECASE)  # TIMIT parts it from its stop's burst
# TIMIT's further phones. A syllabic consonant is a nucleus.
_TIMIT = {
    **dict.fromkeys(("ax", "ax-h", "el", "em", "en", "eng"), "AH"),
    **{"ix": "IH", "axr": "ER", "ux": "UW", "dx": "T", "q": "T", "nx": "N", "hv": "HH"},
}
_SYLLABIC = "\N{COMBINING VERTICAL LINE BELOW}"
_OVERLAP = 0.011  # seconds; a CTM's rounding alone gives no more


def to_alignment(
    words: Sequence[Word], timed_words: Sequence[Interval], timed_phones: Sequence[Interval]
) -> Alignment:
    """Return the words of the text that the other tool placed, with syllables by maximal onset.

    With no `timed_words`, the phones are shared out by Kaldi's marks of word position or, failing
    those, by the lexicon.
    """
    speech = [p for p in timed_phones if not _NOT_SPEECH.fullmatch(_bare(p.label))]
    if any(after.start < before.end - _OVERLAP for before, after in pairwise(speech)):
        raise LexstressError("its phones overlap, as if they were of two speakers")
    spoken = {index: word for index, word in enumerate(words) if word.pronunciations}
    if timed_words:
        groups = {
            index: _phones([p for p in speech if start <= (p.start + p.end) / 2 < end])
            for index, (start, end) in _word_spans(spoken, timed_words).items()
        }
    elif any(WORD_POSITION.search(phone.label) for phone in speech):
        groups = _by_position(spoken, timed_phones)
    else:
        groups = _by_lexicon(spoken, _phones(speech))
    alignment = [
        _aligned_word(index, words[index], phones)
        for index, phones in groups.items()
        if any(phone.label in VOWELS for phone in phones)
    ]
    if not alignment:
        raise LexstressError("its words are not those of the transcript")
    return alignment


def arpabet(label: str) -> str:
    """Return our phone for a label in ARPAbet, TIMIT's phones or IPA, whatever marks it has."""
    bare = _bare(label)
    if bare.upper() in VOWELS or bare.upper() in CONSONANTS:
        return bare.upper()
    if bare.lower() in _TIMIT:
        return _TIMIT[bare.lower()]
    phones = from_ipa(bare, strict=False)
    if not 0 < len(phones) <= 1 + (_SYLLABIC in bare) or (bare.isascii() and not bare.islower()):
        raise LexstressError(f"{label!r} is not a phone of ARPAbet, TIMIT or English IPA")
    return phones[0].rstrip("012")


def _bare(label: str) -> str:
    return WORD_POSITION.sub("", label).rstrip("012")


def _phones(intervals: Sequence[Interval]) -> list[Phone]:
    phones: list[Phone] = []
    after_closure = False
    for start, end, label in intervals:
        closure = bool(_CLOSURE.fullmatch(label))
        name = arpabet(label[0] if closure else label)
        if after_closure and name in (phones[-1].label, "CH", "JH"):
            start = phones.pop().start
        if end > start:
            phones.append(Phone(name, start, end))
            after_closure = closure
    return phones


def _word_spans(
    words: dict[int, Word], timed: Sequence[Interval]
) -> dict[int, tuple[float, float]]:
    """Return the start and end of each word that both have, by its place in the text."""

    def letters(token: str) -> str:
        return re.sub(r"\W", "", lexicon_key(re.sub(r"\(\d+\)$", "", token)))

    timed = [word for word in timed if not re.fullmatch(r"!?sil|sp|<.*>", word.label.lower())]
    ours, theirs = [letters(w.text) for w in words.values()], [letters(w.label) for w in timed]
    places = list(words)
    spans: dict[int, tuple[float, float]] = {}
    for kind, a, a_end, b, b_end in SequenceMatcher(None, ours, theirs, False).get_opcodes():
        if kind == "equal":
            spans |= {places[a + n]: timed[b + n][:2] for n in range(a_end - a)}
            continue
        # Other tools split words such as "well-known" and "rabbit's", into at most a few parts.
        for n in range(a, a_end):
            runs = ((i, j) for i in range(b, b_end) for j in range(i + 2, min(i + 5, b_end) + 1))
            if run := next(((i, j) for i, j in runs if "".join(theirs[i:j]) == ours[n]), None):
                spans[places[n]], b = (timed[run[0]].start, timed[run[1] - 1].end), run[1]
    return spans


def _by_position(words: dict[int, Word], timed: Sequence[Interval]) -> dict[int, list[Phone]]:
    groups: list[list[Interval]] = []
    for phone in timed:
        # A word that Kaldi's lexicon lacked is one marked phone of noise, and keeps its place.
        if phone.label.endswith(("_B", "_S")):
            groups.append([])
        if groups and not _NOT_SPEECH.fullmatch(_bare(phone.label)):
            groups[-1].append(phone)
    if len(groups) != len(words):
        raise LexstressError(f"its phones make {len(groups)} words, and the text has {len(words)}")
    return dict(zip(words, map(_phones, groups), strict=True))


def _by_lexicon(words: dict[int, Word], phones: list[Phone]) -> dict[int, list[Phone]]:
    """Share the phones out by the words' pronunciations, in which any vowel stands for another."""

    def outline(labels: Sequence[str]) -> list[str]:
        return ["V" if label in VOWELS else label.lower() for label in labels]

    said = outline([phone.label for phone in phones])
    # For each phone at which the next word could begin, where the words so far began.
    beginnings: dict[int, list[int]] = {0: []}
    for word in words.values():
        beginnings = {
            at + len(variant.phones): [*earlier, at]
            for at, earlier in beginnings.items()
            for variant in word.pronunciations
            if said[at : at + len(variant.phones)] == outline(variant.phones)
        }
    if len(phones) not in beginnings:
        raise LexstressError("its phones are not the lexicon's; give the words' times too")
    edges = pairwise([*beginnings[len(phones)], len(phones)])
    return {index: phones[start:end] for index, (start, end) in zip(words, edges, strict=True)}


def _aligned_word(index: int, word: Word, phones: list[Phone]) -> AlignedWord:
    labels = tuple(phone.label for phone in phones)
    said = next((variant for variant in word.pronunciations if variant.phones == labels), None)
    parts = said.syllables if said else syllabify(labels)
    said = said or next((v for v in word.pronunciations if len(v.syllables) == len(parts)), None)
    if said is None:
        # The lexicon has no form with this many syllables, so none of them has a known stress.
        said = Pronunciation(parts, "?" * len(parts))
        word = replace(word, pronunciations=(*word.pronunciations, said))
    rest = iter(phones)
    syllables = (Syllable.of(n, tuple(islice(rest, len(part)))) for n, part in enumerate(parts))
    return AlignedWord(index, word, said, tuple(syllables))

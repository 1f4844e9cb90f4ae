"""The stress that each word should have. Nothing here reaches the aligner or the classifier."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from stress.errors import LexstressError
from stress.lexicon.capitals import capitals_pattern, written_syllables
from stress.lexicon.dictionary import Lexicon, Word
from stress.lexicon.guess import is_pseudoword
from stress.lexicon.patterns import TargetType, Verdict, judge_listener, read_pattern, target_type
from stress.lexicon.prompt import group_for_each, is_phones, read_words
from stress.lexicon.spelling import lexicon_key, without_notes

NOT_A_WORD = "not a word: other sounds may lie here"
NOT_ENGLISH = "it cannot be read as an English word; give its phones"
NO_STRESS_MARKS = "no target: give a pattern, or mark the stress in the phones"
GUESSED_STRESS = (
    "no target: the word is not in the dictionary; give a pattern such as WSW, or write the strong"
    " syllable in capitals"
)
# Capitals that end just before the last consonant and e, or begin there, give the e a syllable.
_SOUNDED_E = re.compile(r"([AEIOU][RH]?[^\WA-Zaeiou]{1,2}e|[a-z][^\Wa-zAEIOU]{1,2}E)\W*$")
_PATTERN_NOTE = re.compile(r"[(\[]([SsWw-]{2,})[)\]]")


@dataclass(frozen=True)
class Target:
    """A word and the stress that it should have.

    `pattern` is the user's, if any; without one the dictionary decides. `problem` says why the
    word cannot be judged.
    """

    word: Word
    pattern: str = ""
    problem: str = ""

    def accepted(self, syllables: int | None = None) -> list[str]:
        """Return the patterns that pass, for the word said with that many syllables or with any.

        Only a homograph has patterns that differ in their main stress.
        """
        if syllables is None:
            counts = dict.fromkeys(len(variant.stress) for variant in self.word.pronunciations)
            # The form that the user's pattern was written for comes first.
            ordered = sorted(counts, key=lambda count: count != len(self.pattern))
            return list(dict.fromkeys(each for count in ordered for each in self.accepted(count)))
        if self.problem:
            return []
        if not self.pattern:
            return [pattern for pattern in self.word.patterns if len(pattern) == syllables]
        if len(self.pattern) > syllables:
            return [self._shortened(syllables)]
        return [self._completed(syllables)]

    def expected(self) -> str:
        """Return the pattern to show before anything is heard, or "" if there is no target."""
        return next(iter(self.accepted()), self.pattern or "".join(self.word.patterns[:1]))

    @cached_property
    def type(self) -> TargetType:
        """SW or WS. A homograph that passes either way is `other`, whichever way it was said."""
        return "other" if self.passes_either_way else target_type(self.expected())

    @cached_property
    def passes_either_way(self) -> bool:
        """Whether the word is a homograph, such as *record*, and the user chose no pattern."""
        if self.pattern or len(self.word.patterns) < 2:
            return False
        places = {(len(pattern), pattern.find("S")) for pattern in self.accepted()}
        return len(places) > len({length for length, _ in places})

    @property
    def remark(self) -> str:
        """What a reader of the verdict should know about the target, if anything."""
        if not self.passes_either_way:
            return ""
        by_main_stress = {pattern.find("S"): pattern for pattern in reversed(self.accepted())}
        choices = " or ".join(pattern for _, pattern in sorted(by_main_stress.items()))
        return f"a homograph: either stress passes ({choices}); give a pattern to choose one"

    def problem_when_said(self, syllables: int) -> str:
        """Return why the word cannot be judged when said with that many syllables, or ""."""
        if self.problem or syllables == 1 or self.accepted(syllables):
            return self.problem
        return GUESSED_STRESS if self.word.source == "guess" else NO_STRESS_MARKS

    def judge(self, heard: str) -> Verdict:
        """Return the verdict on the pattern that a listener wrote for this word."""
        accepted = [pattern for pattern in self.accepted() if "S" in pattern]
        return judge_listener(accepted, heard) if accepted else "unscorable"

    def _completed(self, syllables: int) -> str:
        """A short pattern covers the first syllables. If the dictionary agrees, it has the rest."""
        given = self.pattern
        if len(given) == syllables:
            return given
        for listed in self.word.patterns:
            start = listed[: len(given)]
            same_main_stress = "S" in given and start.replace("s", "W") == given.replace("s", "W")
            # SW for kangaroo, which is sWS, names the stronger of its first two syllables.
            same_shape = "S" not in start and start.upper() == given
            if len(listed) == syllables and (same_main_stress or same_shape):
                return listed
        return given.ljust(syllables, "W") if "S" in given else given.ljust(syllables, "S")

    def _shortened(self, syllables: int) -> str:
        """Fit the pattern to a short form of the word, such as fam'ly."""
        given, listed = self.pattern, self.word.patterns
        short = next((pattern for pattern in listed if len(pattern) == syllables), None)
        if short is None:
            return given
        if any((len(each), each.find("S")) == (len(given), given.find("S")) for each in listed):
            return short
        # English leaves out what follows the main stress. If the target's own main stress lies
        # there, the pattern stays whole, and the short form has dropped a syllable.
        start = short.find("S") + 1
        end = start + len(given) - syllables
        return given if "S" in given[start:end] else given[:start] + given[end:]


def unread_targets(text: str) -> list[Target]:
    """Return stand-ins that give a failed trial its rows: one for each token, and at least one."""
    return [Target(Word(token, (), "user")) for token in text.split() or [""]]


def read_targets(
    lexicon: Lexicon, text: str, pattern: str | None = None, phones: str | None = None
) -> list[Target]:
    """Return a target for each token of the text. Phones may also stand as the text or pattern.

    A pattern that cannot be used is each target's `problem`. Bad phones raise `LexstressError`.
    """
    pattern, phones = (pattern or "").strip(), (phones or "").strip()
    if is_phones(pattern) and not phones and not read_pattern(pattern):
        pattern, phones = "", pattern
    words = read_words(lexicon, text, phones)
    try:
        groups = _pattern_groups(pattern, words) if pattern else _patterns_in_text(words)
    except LexstressError as error:
        return [Target(word, problem=_why_unspoken(word) or str(error)) for word in words]
    return [
        _target(word, group or _marked_in_spelling(word.text, word, lexicon))
        for word, group in zip(words, groups, strict=True)
    ]


def _pattern_groups(pattern: str, words: list[Word]) -> list[str]:
    """Spaces part the words of a phrase, but the syllables of a single word."""
    groups = pattern.split()
    spoken = [word for word in words if word.source != "non-word"]
    if len(spoken) == 1 and not (len(groups) == len(words) and "-" in groups):
        groups = [pattern]
    elif len(groups) == 1:
        groups = _divided(read_pattern(pattern) or "", spoken) or groups
    return list(map(_word_pattern, group_for_each(words, groups, "pattern"), words))


def _divided(pattern: str, words: list[Word]) -> list[str]:
    """Return a whole phrase's pattern word by word, as `SW S` for "teddy bear", if it fits."""
    counts = [len(word.pronunciations[0].stress) if word.pronunciations else 0 for word in words]
    if sum(counts) != len(pattern):
        return []
    return [pattern[start:end] for start, end in pairwise(accumulate(counts, initial=0))]


def _word_pattern(typed: str, word: Word) -> str:
    # A dash alone leaves that word to the dictionary.
    if not typed.strip("-–—_") or not word.pronunciations:
        return ""
    if typed.isdecimal() and len(typed) < min(
        len(variant.stress) for variant in word.pronunciations
    ):
        if len(typed) == 1 and int(typed) > 1:
            return "W" * (int(typed) - 1) + "S"  # It is the number of the strong syllable.
        # A spreadsheet turns 010 into 10, and 01 into 1.
        raise LexstressError(f"the pattern {typed} may have lost a leading 0; write it as S and W")
    pattern = read_pattern(typed)
    if pattern is None and re.sub(r"\W", "", lexicon_key(typed)) == word.letters:
        pattern = _from_capitals(typed, word)
    if not pattern:
        raise LexstressError(f"the pattern {typed!r} must be made of S and W")
    return pattern


def _patterns_in_text(words: list[Word]) -> list[str]:
    """Return each word's pattern from a note after it, as in `record (WS)`, or else ""."""
    notes = [_PATTERN_NOTE.fullmatch(word.text) for word in words[1:]]
    return [(note and read_pattern(note[1])) or "" for note in [*notes, None]][: len(words)]


def _marked_in_spelling(token: str, word: Word, lexicon: Lexicon) -> str:
    is_plain = token.isascii() and (token.islower() or token.isupper()) and "'" not in token
    if is_plain or not word.pronunciations or is_phones(token):
        return ""
    # In ba'nana the apostrophe marks the stress, but not in o'clock or choc'late.
    if "'" in word.key[:-2] and not lexicon.dictionary_word(token).pronunciations:
        is_word = lexicon.dictionary_word(word.letters).pronunciations
        token = word.key.replace("'", "ˈ") if is_word or is_pseudoword(word.letters) else token
    return _from_capitals(without_notes(token), word)


def _from_capitals(token: str, word: Word) -> str:
    variants = sorted(
        word.standard or word.pronunciations, key=lambda variant: -len(variant.stress)
    )
    # Where a guessed word's last e may be silent, the shorter pattern serves both forms.
    variant = (
        variants[-1] if word.source == "guess" and not _SOUNDED_E.search(token) else variants[0]
    )
    return capitals_pattern(
        token, len(variant.stress), variant.main_stress if word.standard else -1
    )


def _why_unspoken(word: Word) -> str:
    if word.pronunciations:
        return ""
    return NOT_A_WORD if word.source == "non-word" else NOT_ENGLISH


def _target(word: Word, pattern: str) -> Target:
    if problem := _why_unspoken(word):
        return Target(word, problem=problem)
    most = max(len(variant.stress) for variant in word.pronunciations)
    target = Target(word, pattern)
    if len(pattern) > most:
        # A pattern may count a weak vowel that is written but not said, as in "evening".
        as_written = word.source == "cmudict" and len(pattern) <= written_syllables(word.letters)
        if not (as_written and len(target.accepted(most)[0]) == most > 1):
            problem = f"the pattern has {len(pattern)} syllables, the word {most}"
    elif most > 1 and pattern and "S" not in pattern and target.expected().count("S") != 1:
        problem = f"no target: the pattern {pattern} has no strong syllable"
    elif most > 1 and not (pattern or word.patterns):
        problem = target.problem_when_said(most)
    return replace(target, problem=problem) if problem else target

"""The stress that each word should have. Nothing here reaches the aligner or the classifier."""

import re
from dataclasses import dataclass, replace

from stress.errors import LexstressError
from stress.lexicon.capitals import capitals_pattern
from stress.lexicon.dictionary import Lexicon, Word
from stress.lexicon.phones import LETTERS, Pronunciation

MAX_WORDS = 30_000
EITHER = "2"  # in a goal, as in the dictionary: a secondary stress passes as strong or as weak
_ARPABET = re.compile(
    r"(?=.*[A-Z][012])[\s/\[{]*([A-Z]{1,3}[012]?[\s|.]+)+[A-Z]{1,3}[012]?[\s/\]}]*"
)


@dataclass(frozen=True)
class Target:
    """`pattern` is the user's, if any. `problem` says why the word cannot be judged."""

    word: Word
    pattern: str = ""
    problem: str = ""

    def goals(self, syllables: int) -> list[str]:
        """The ways of stressing that pass, as a digit for each syllable that is judged."""
        ways = self.word.pronunciations
        if not self.pattern:
            known = [way.stress for way in ways if "?" not in way.stress]
            return [stress for stress in known if len(stress) == syllables]
        goal = self.pattern.translate(str.maketrans("SW", "10"))
        # The word has a shorter form (fam'ly), and that was the one said.
        while len(goal) > syllables and "0" in goal:
            goal = "".join(goal.rsplit("0", 1))
        return [goal[:syllables]]

    def expected(self, said: Pronunciation | None = None) -> str:
        ways = [said] if said else self.word.pronunciations
        return self.pattern or next((w.pattern for w in ways if "?" not in w.stress), "")

    def passes(self, heard: str) -> bool:
        """Whether a pattern such as `WSW` matches. A short one is taken as the first syllables."""
        counts = {len(way.stress) for way in self.word.pronunciations}
        fitting = [len(heard)] if len(heard) in counts else [n for n in counts if n > len(heard)]
        return any(matches(goal, heard) for count in fitting for goal in self.goals(count))


def matches(goal: str, heard: str) -> bool:
    pairs = zip(goal, heard, strict=False)
    return all(digit == EITHER or letter == "WS"[int(digit)] for digit, letter in pairs)


def unread_targets(text: str) -> list[Target]:
    """Stand-ins that give a failed trial its rows: one for each token, and at least one."""
    return [Target(Word(token, (), "user")) for token in text.split() or [""]]


def read_targets(
    lexicon: Lexicon, text: str, pattern: str | None = None, phones: str | None = None
) -> list[Target]:
    """One for each word. ARPAbet with stress digits may also stand as the text or the pattern."""
    pattern, phones = (pattern or "").strip(), (phones or "").strip()
    if _ARPABET.fullmatch(pattern) and not phones:
        pattern, phones = "", pattern
    if _is_arpabet_word(text):
        words = [Word(text.strip(), (Pronunciation.parse(text.strip("{} ")),), "user")]
    elif len(text.split()) > MAX_WORDS:
        raise LexstressError(f"the text is longer than the limit of {MAX_WORDS} words")
    else:
        words = lexicon.words(text)
    if phones:
        words = list(map(_with_phones, words, _share_out(phones.split("|"), words, "phones")))
    try:
        groups = _pattern_groups(pattern, words)
    except LexstressError as error:
        return [Target(word, problem=str(error)) for word in words]
    return list(map(_target, words, groups))


def _is_arpabet_word(text: str) -> bool:
    try:
        return bool(_ARPABET.fullmatch(text) and Pronunciation.parse(text.strip("{} ")))
    except LexstressError:
        return False


def _with_phones(word: Word, phones: str) -> Word:
    if not phones.strip():
        return word
    given = Pronunciation.parse(phones.strip("{} "))
    alike = [way.stress for way in word.pronunciations if len(way.stress) == len(given.stress)]
    stresses = alike if "?" in given.stress and alike else [given.stress]
    return Word(word.text, tuple(replace(given, stress=stress) for stress in stresses), "user")


def _pattern_groups(pattern: str, words: list[Word]) -> list[str]:
    if not pattern:
        return [""] * len(words)
    letters = pattern.upper().replace("STRONG", "S").replace("WEAK", "W")
    letters = letters.translate(LETTERS)
    if re.search(r"[^SW\s_.,/–-]", letters):
        raise LexstressError(f"the pattern {pattern!r} must be made of S and W")
    # A dash alone leaves that word to the dictionary.
    groups = [re.sub("[^SW]", "", group) for group in letters.split()]
    if len(words) == 1:
        return ["".join(groups)]
    return _share_out(groups, words, "pattern")


def _share_out(groups: list[str], words: list[Word], column: str) -> list[str]:
    """A group for each word. Punctuation that stands alone needs none."""
    if len(groups) == len(words):
        return groups
    spoken = sum(bool(word.pronunciations) for word in words)
    if len(groups) != spoken:
        between = "|" if column == "phones" else "spaces"
        raise LexstressError(
            f"{column}: {len(groups)} given for {spoken} words; give one for each word, "
            f"with {between} between"
        )
    remaining = iter(groups)
    return [next(remaining) if word.pronunciations else "" for word in words]


def _target(word: Word, pattern: str) -> Target:
    if not word.pronunciations:
        return Target(word, problem="it cannot be read as an English word; give its phones")
    most = max(len(way.stress) for way in word.pronunciations)
    target = Target(word, pattern or capitals_pattern(word.text, most))
    if len(pattern) > most:
        return replace(target, problem=f"the pattern has {len(pattern)} syllables, the word {most}")
    if not target.expected() and most > 1:
        return replace(target, problem="no target: give a pattern, or stress digits in the phones")
    return target

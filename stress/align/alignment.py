"""What the aligner finds. Times are seconds from the start of the `Recording`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from stress.lexicon.dictionary import Word
from stress.lexicon.phones import VOWELS, Pronunciation


@dataclass(frozen=True, slots=True)
class Phone:
    label: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Syllable:
    """A spoken syllable. `phones` is empty when its boundaries came from outside the aligner."""

    index: int
    start: float
    end: float
    vowel_start: float
    vowel_end: float
    phones: tuple[Phone, ...] = ()

    @classmethod
    def of(cls, index: int, phones: tuple[Phone, ...]) -> "Syllable":
        vowel = next(phone for phone in phones if phone.label in VOWELS)
        return cls(index, phones[0].start, phones[-1].end, vowel.start, vowel.end, phones)

    def retimed(self, move: Callable[[float], float]) -> "Syllable":
        """Return the four boundaries on another clock, without the phones."""
        start, end, vowel_start, vowel_end = map(move, (self.start, self.end, *self.vowel_span))
        return Syllable(self.index, start, end, vowel_start, vowel_end)

    @property
    def vowel_span(self) -> tuple[float, float]:
        return self.vowel_start, self.vowel_end


@dataclass(frozen=True)
class AlignedWord:
    """The word at `index` in the text. A dropped syllable is absent; the rest keep their index.

    `added` is the start and end of each syllable that was said and that the word does not have.
    """

    index: int
    word: Word
    pronunciation: Pronunciation
    syllables: tuple[Syllable, ...]
    confidence: float = 1.0
    added: tuple[tuple[float, float], ...] = ()

    @property
    def complete(self) -> bool:
        return len(self.syllables) == len(self.pronunciation.syllables)


# In the order spoken. A token with nothing to say, such as a dash, has no entry.
Alignment = list[AlignedWord]


def all_syllables(alignment: Alignment) -> list[Syllable]:
    """Return the syllables in the order in which features and classifiers list them."""
    return [syllable for word in alignment for syllable in word.syllables]


def by_word(rows: np.ndarray, alignment: Alignment) -> list[np.ndarray]:
    """Return each word's part of an array that has a row for each of `all_syllables`."""
    ends = accumulate((len(word.syllables) for word in alignment), initial=0)
    return [rows[start:end] for start, end in pairwise(ends)]

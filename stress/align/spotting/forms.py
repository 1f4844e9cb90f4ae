"""The ways in which a word that is sought may be said. Its stress plays no part in them."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np

from stress.align.acoustic import PHONE_IDS
from stress.align.child_speech import changes_by
from stress.align.word_graph import spoken_syllables
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import VOWELS

# What each departure from the word costs, in nats.
_DROPPED_SYLLABLE, _DOUBLED_SYLLABLE, _PROCESS = 2.5, 4.0, 1.5
# A child who makes one of these errors tends to make it throughout a word.
# Where a consonant has two substitutes of one kind, the first is the usual one.
_FRONTING, _STOPPING, _GLIDING = (
    dict(reversed(changes_by(name))) for name in ("fronting", "stopping", "gliding")
)
_MOST_PRONUNCIATIONS = 6

Syllables = tuple[tuple[str, ...], ...]


class Form(NamedTuple):
    """One way of saying the phrase with this index. `dropped` is the syllable that it lacks."""

    phrase: int
    syllables: Syllables
    cost: float
    dropped: int | None = None

    @property
    def lacks_ending(self) -> bool:
        return self.dropped == len(self.syllables)

    @property
    def phones(self) -> list[int]:
        return [PHONE_IDS[phone] for phone in chain(*self.syllables)]


def pronunciations_of(words: Sequence[Word]) -> list[Syllables]:
    """Return the ways of saying some words in a row, or none if no word can be pronounced."""
    each = [
        dict.fromkeys(variant.syllables for variant in word.pronunciations)
        for word in words
        if word.pronunciations
    ]
    variants = islice(product(*each), _MOST_PRONUNCIATIONS) if each else ()
    return [tuple(chain(*parts)) for parts in variants]


def forms_of(phrase: int, variants: Sequence[Syllables]) -> Iterator[Form]:
    """Yield each way with any of a child's processes, and with a syllable dropped or doubled."""
    for variant in variants:
        processes = {variant: 0}
        for process in (_without_clusters, _fronted, _stopped, _glided):
            for before, count in list(processes.items()):
                processes.setdefault(process(before), count + 1)
        yield from (Form(phrase, said, _PROCESS * count) for said, count in processes.items())
        for index in range(len(variant)) if len(variant) > 1 else ():
            yield Form(phrase, variant[:index] + variant[index + 1 :], _DROPPED_SYLLABLE, index)
            yield Form(phrase, variant[: index + 1] + variant[index:], _DOUBLED_SYLLABLE)


def phone_table(forms: Sequence[Form]) -> tuple[np.ndarray, np.ndarray]:
    """Return the phones as [places, forms], padded with silence, and how many each form has."""
    each = [form.phones for form in forms]
    lengths = np.array([len(phones) for phones in each])
    table = np.zeros((len(forms), lengths.max()), int)
    table[np.arange(lengths.max()) < lengths[:, None]] = list(chain(*each))
    return np.ascontiguousarray(table.T), lengths


def _without_clusters(variant: Syllables) -> Syllables:
    """Keep one consonant of each onset: "poon" for spoon, and "bue" for blue."""
    reduced = []
    for syllable in variant:
        vowel = next(place for place, phone in enumerate(syllable) if phone in VOWELS)
        kept = int(syllable[0] == "S")
        reduced.append((syllable[kept], *syllable[vowel:]) if vowel > 1 else syllable)
    return tuple(reduced)


def _fronted(variant: Syllables) -> Syllables:
    return _replaced(variant, _FRONTING)


def _stopped(variant: Syllables) -> Syllables:
    return _replaced(variant, _STOPPING)


def _glided(variant: Syllables) -> Syllables:
    """The dictionary writes the "or" of gorilla as one vowel, ER, whose r is glided too."""
    return _replaced(tuple(spoken_syllables(variant)), _GLIDING)


def _replaced(variant: Syllables, said_for: dict[str, str]) -> Syllables:
    return tuple(tuple(said_for.get(phone, phone) for phone in syllable) for syllable in variant)

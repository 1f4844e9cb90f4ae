"""From a search's path and the times of its edges to phones, syllables and words."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from stress.align.alignment import AlignedWord, Alignment, Phone, Syllable
from stress.align.graph import ADDED, Place
from stress.align.states import StatePath
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import PHONES
from stress.sound.spectrum import STEP


def timed_phones(path: StatePath, edges: np.ndarray, duration: float) -> list[Phone]:
    """Return a phone for each node, given the seconds between them and the recording's length."""
    times = np.concatenate([[0], edges, [path.edges[-1] * STEP]])
    spans = pairwise(np.minimum(times, duration).round(4).tolist())
    return [Phone(PHONES[phone], *span) for phone, span in zip(path.phones, spans, strict=True)]


def aligned_words(
    words: Sequence[Word], path: StatePath, phones: Sequence[Phone], confidences: np.ndarray
) -> Alignment:
    """Return the text's words that the path passes, given its `timed_phones`."""
    timed = zip(path.nodes, phones, strict=True)
    placed = [(node.place, phone) for node, phone in timed if node.place]
    by_word = groupby(placed, lambda pair: pair[0].word)
    return [
        _aligned_word(words[index], list(its_phones), round(probability, 4))
        for (index, its_phones), probability in zip(by_word, confidences.tolist(), strict=True)
    ]


def _aligned_word(word: Word, placed: list[tuple[Place, Phone]], probability: float) -> AlignedWord:
    syllables, added = [], []
    for index, group in groupby(placed, lambda pair: pair[0].syllable):
        phones = tuple(phone for _, phone in group)
        if index == ADDED:
            added.append((phones[0].start, phones[-1].end))
        else:
            syllables.append(Syllable.of(index, phones))
    place = placed[0][0]
    return AlignedWord(
        place.word, word, place.pronunciation, tuple(syllables), probability, tuple(added)
    )

"""From a search's path and the times of its edges to phones, syllables and words."""

from collections.abc import Sequence

import numpy as np

from stress.align.alignment import AlignedWord, Alignment, Phone, Syllable
from stress.align.states import StatePath
from stress.align.word_graph import ADDED, Node, Place
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import PHONES
from stress.sound.spectrum import STEP


def timed_phones(path: StatePath, edges: np.ndarray, duration: float) -> list[Phone]:
    """Return a phone for each node, given the seconds between them and the recording's length."""
    times = np.concatenate([[0], edges, [path.edges[-1] * STEP]])
    times = np.minimum(times, duration).round(4).tolist()
    return list(map(Phone, [PHONES[node.phone] for node in path.nodes], times, times[1:]))


def aligned_words(
    words: Sequence[Word], path: StatePath, phones: Sequence[Phone], confidences: np.ndarray
) -> Alignment:
    """Return the text's words that the path passes, given its `timed_phones`."""
    indices = path.words.tolist()
    alignment = []
    for (first, end), confidence in zip(
        path.word_nodes.tolist(), confidences.tolist(), strict=True
    ):
        index, nodes = indices[first], path.nodes[first:end]
        alignment.append(_aligned_word(index, words[index], nodes, phones[first:end], confidence))
    return alignment


def _aligned_word(
    index: int, word: Word, nodes: Sequence[Node], phones: Sequence[Phone], confidence: float
) -> AlignedWord:
    runs: list[tuple[Place, list[Phone]]] = []
    for (_, _, place), phone in zip(nodes, phones, strict=True):
        if runs and place == runs[-1][0]:
            runs[-1][1].append(phone)
        elif place:  # A pause has none.
            runs.append((place, [phone]))
    syllables, added = [], []
    for place, run in runs:
        if place.syllable == ADDED:
            added.append((run[0].start, run[-1].end))
        else:
            syllables.append(Syllable.of(place.syllable, tuple(run)))
    pronunciation = runs[0][0].pronunciation
    return AlignedWord(
        index, word, pronunciation, tuple(syllables), round(confidence, 4), tuple(added)
    )

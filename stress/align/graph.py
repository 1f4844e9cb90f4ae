"""Every way of saying a text that the aligner allows: its words' graphs, joined end to end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from stress.align.word_graph import END, START, Costs, Node, WordGraph, word_graph
from stress.arrays import matching, starts_of
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import Pronunciation

__all__ = ["NO_WORD", "Arcs", "Costs", "PhoneGraph"]

NO_WORD = -1
_KEPT_WORDS, _KEPT_COSTS = 4096, 8


class Arcs(NamedTuple):
    """As a source, the number after the last node is the start. As a target, it is the end."""

    sources: np.ndarray
    targets: np.ndarray
    costs: np.ndarray


@dataclass(frozen=True)
class PhoneGraph:
    """No stress mark or target shapes the graph, so none can steer the alignment."""

    costs: Costs
    nodes: list[Node]
    units: np.ndarray  # of each node, as are the next two
    phones: np.ndarray
    words: np.ndarray  # indices in the text, or NO_WORD
    arcs: Arcs

    @classmethod
    def of(cls, words: Sequence[Word], costs: Costs, first_index: int = 0) -> "PhoneGraph":
        """Return every allowed way of saying the words, which are numbered from `first_index`."""
        # The first part has no word. It is the gap before the text.
        ways: list[tuple[Pronunciation, ...]] = [()]
        indices, noises = [NO_WORD], [0]
        for index, word in enumerate(words, first_index):
            if word.pronunciations:
                indices.append(index)
                ways.append(word.pronunciations)
                noises.append(0)
            elif word.source == "non-word" and costs.other_sound < inf:
                noises[-1] += 1
        parts = list(map(_word_graphs(costs), ways, noises))
        sizes = np.array([len(part.nodes) for part in parts])
        units, phones, in_word = np.concatenate([part.columns for part in parts], axis=1)
        return cls(
            costs,
            list(chain.from_iterable(part.nodes for part in parts)),
            units,
            phones,
            np.where(in_word, np.repeat(indices, sizes), NO_WORD),
            _joined_arcs(parts, sizes),
        )


@lru_cache(maxsize=_KEPT_COSTS)
def _word_graphs(costs: Costs) -> Callable[..., WordGraph]:
    """Return `word_graph` for these costs, with a memory, since most words of a text recur."""
    return lru_cache(maxsize=_KEPT_WORDS)(partial(word_graph, costs))


def _joined_arcs(parts: Sequence[WordGraph], sizes: np.ndarray) -> Arcs:
    """Join each arc to a part's end with each arc from the next part's start."""
    owners = np.arange(len(parts)).repeat([part.arcs.shape[1] for part in parts])
    arcs = np.concatenate([part.arcs for part in parts], axis=1)
    ends, costs = arcs[:2].astype(int), arcs[2]
    sources, targets = np.where(ends < 0, sizes.sum(), ends + starts_of(sizes)[owners])
    enters = (ends[0] == START) & (owners > 0)
    leaves = (ends[1] == END) & (owners < len(parts) - 1)
    entering, leaving, kept = (np.flatnonzero(a) for a in (enters, leaves, ~(enters | leaves)))
    before, after = matching(owners[leaving] + 1, owners[entering])
    before, after = leaving[before], entering[after]
    return Arcs(
        sources[np.concatenate([kept, before])],
        targets[np.concatenate([kept, after])],
        np.concatenate([costs[kept], costs[before] + costs[after]]),
    )

"""Every way of saying a text that the aligner allows, as a graph of phones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from stress.align.acoustic import PHONE_IDS, SILENCE_ID
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import VOWELS, Pronunciation

START = -1
# Stand-ins that match whichever vowel, or whichever sound, fits each frame best.
ANY_VOWEL = len(PHONE_IDS)
OTHER_SOUND = ANY_VOWEL + 1

# Every whole path gains this for each phone, so it changes no choice among them. It stops the beam
# from losing a poorly said word's path to one that idles in "other sound".
_PROGRESS = 3.0

# Nodes that a path may have just left, each with the cost of going on from there.
Exits = list[tuple[int, float]]


@dataclass(frozen=True)
class Costs:
    """What each departure from the prompt costs, in nats. An infinite cost forbids it."""

    pause: float = 0.0
    pause_in_word: float = inf
    other_vowel: float = inf
    other_vowel_per_frame: float = 0.0
    dropped_syllable: float = inf
    dropped_r: float = inf
    other_sound: float = inf
    other_sound_per_frame: float = 0.0


class Place(NamedTuple):
    word: int
    pronunciation: Pronunciation
    syllable: int


class Node(NamedTuple):
    """`unit` is what must be heard; `phone` is the prompt's phone, and its neighbours' context."""

    unit: int
    phone: int
    place: Place | None


_SILENCE = Node(SILENCE_ID, SILENCE_ID, None)
OTHER_NODE = Node(OTHER_SOUND, SILENCE_ID, None)


def word_numbers(nodes: list[Node]) -> np.ndarray:
    """The word that each node belongs to, or -1 between words."""
    return np.array([node.place.word if node.place else -1 for node in nodes])


@dataclass
class PhoneGraph:
    """No stress mark or target shapes the graph, so none can steer the alignment."""

    costs: Costs
    nodes: list[Node] = field(default_factory=list)
    arrivals: list[Exits] = field(default_factory=list)
    entry_costs: list[float] = field(default_factory=list)  # on top of each arrival's own
    finals: Exits = field(default_factory=list)

    @classmethod
    def of(cls, words: Sequence[Word], costs: Costs, first_index: int = 0) -> "PhoneGraph":
        graph = cls(costs)
        exits = graph._gap([(START, 0.0)])
        for index, word in enumerate(words, first_index):
            variants: dict[tuple[str, ...], Pronunciation] = {}
            for pronunciation in word.pronunciations:
                variants.setdefault(pronunciation.phones, pronunciation)
            if variants:
                reward = _PROGRESS * min(map(len, variants)) if costs.other_sound < inf else 0
                ends = (graph._word(exits, index, way, reward) for way in variants.values())
                exits = graph._gap(list(chain.from_iterable(ends)))
        graph.finals = exits
        return graph

    @cached_property
    def units_and_phones(self) -> np.ndarray:
        return np.array([[node.unit for node in self.nodes], [node.phone for node in self.nodes]])

    @cached_property
    def arcs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Sources, targets and costs. The number after the last node is the start, or the end."""
        arrivals = [*self.arrivals, self.finals]
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(arrivals)), float)
        targets = np.arange(len(arrivals)).repeat(list(map(len, arrivals)))
        costs = flat[1::2] + np.array([*self.entry_costs, 0])[targets]
        return flat[::2].astype(int) % len(arrivals), targets, costs

    def _add(self, exits: Exits, cost: float, node: Node) -> Exits:
        if not exits or cost == inf:
            return []
        self.nodes.append(node)
        self.arrivals.append(exits)
        self.entry_costs.append(cost)
        return [(len(self.nodes) - 1, 0.0)]

    def _gap(self, exits: Exits) -> Exits:
        """Before, between and after words: silence and other sound, in any order, or nothing."""
        silence = self._add(exits, self.costs.pause, _SILENCE)
        other = self._add(exits + silence, self.costs.other_sound, OTHER_NODE)
        if silence and other:
            self.arrivals[silence[0][0]] = exits + _plus(other, -self.costs.pause)
        return exits + silence + other

    def _word(self, exits: Exits, index: int, way: Pronunciation, reward: float) -> Exits:
        """`reward` is shared among the phones, and one that is left out earns its share too."""
        step = -reward / len(way.phones)
        skipping: Exits = []
        ends: Exits = []
        for number, phones in enumerate(way.syllables):
            previous, dropped = ends, self.costs.dropped_syllable + step * len(phones)
            ends = self._syllable(exits + skipping, phones, Place(index, way, number), step)
            skipping = _plus(exits, dropped)
            if number < len(way.syllables) - 1:
                exits = ends + self._add(ends, self.costs.pause_in_word, _SILENCE)
        return ends + _plus(previous, dropped)

    def _syllable(self, exits: Exits, phones: tuple[str, ...], place: Place, step: float) -> Exits:
        after_vowel = False
        for label in phones:
            phone = PHONE_IDS[label]
            ends = self._add(exits, step, Node(phone, phone, place))
            if label in VOWELS:
                ends += self._add(
                    exits, step + self.costs.other_vowel, Node(ANY_VOWEL, phone, place)
                )
                after_vowel = True
            elif label == "R" and after_vowel:
                ends += _plus(exits, step + self.costs.dropped_r)
            exits = ends
        return exits


def _plus(exits: Exits, cost: float) -> Exits:
    return [(node, so_far + cost) for node, so_far in exits] if cost < inf else []

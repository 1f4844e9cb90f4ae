"""Every way of saying a text that the aligner allows, as a graph of phones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from stress.align.acoustic import PHONE_IDS, SILENCE_ID
from stress.lexicon.dictionary import Word
from stress.lexicon.phones import VOWELS, Pronunciation

START = -1
# Stand-ins that match whichever vowel, or whichever sound, fits each frame best.
ANY_VOWEL = len(PHONE_IDS)
OTHER_SOUND = ANY_VOWEL + 1

# Every whole path gains this for each phone, so it changes no choice among them. It stops the beam
# from losing a poorly said word's path to one that idles in "other sound".
_PROGRESS = 5.0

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


@dataclass
class PhoneGraph:
    """No stress mark or target shapes the graph, so none can steer the alignment."""

    costs: Costs
    nodes: list[Node] = field(default_factory=list)
    arrivals: list[Exits] = field(default_factory=list)
    finals: Exits = field(default_factory=list)

    @classmethod
    def of(cls, words: Sequence[Word], costs: Costs) -> "PhoneGraph":
        graph = cls(costs)
        exits = graph._gap([(START, 0.0)])
        for index, word in enumerate(words):
            variants: dict[tuple[str, ...], Pronunciation] = {}
            for pronunciation in word.pronunciations:
                variants.setdefault(pronunciation.phones, pronunciation)
            if variants:
                ends = [end for way in variants.values() for end in graph._word(exits, index, way)]
                reward = _PROGRESS * min(map(len, variants)) if costs.other_sound < inf else 0
                exits = graph._gap(_plus(ends, -reward))
        graph.finals = exits
        return graph

    def _add(self, exits: Exits, unit: int, phone: int, place: Place | None = None) -> Exits:
        if not exits:
            return []
        self.nodes.append(Node(unit, phone, place))
        self.arrivals.append(list(exits))
        return [(len(self.nodes) - 1, 0.0)]

    def _gap(self, exits: Exits) -> Exits:
        """Before, between and after words: silence and other sound, in any order, or nothing."""
        silence = self._add(_plus(exits, self.costs.pause), SILENCE_ID, SILENCE_ID)
        other = self._add(_plus(exits + silence, self.costs.other_sound), OTHER_SOUND, SILENCE_ID)
        self.arrivals[silence[0][0]] += other
        return exits + silence + other

    def _word(self, exits: Exits, index: int, pronunciation: Pronunciation) -> Exits:
        skipping: Exits = []
        ends: Exits = []
        for number, phones in enumerate(pronunciation.syllables):
            previous = ends
            ends = self._syllable(exits + skipping, phones, Place(index, pronunciation, number))
            skipping = _plus(exits, self.costs.dropped_syllable)
            if number < len(pronunciation.syllables) - 1:
                pause = self._add(_plus(ends, self.costs.pause_in_word), SILENCE_ID, SILENCE_ID)
                exits = ends + pause
        return ends + _plus(previous, self.costs.dropped_syllable)

    def _syllable(self, exits: Exits, phones: tuple[str, ...], place: Place) -> Exits:
        after_vowel = False
        for label in phones:
            phone = PHONE_IDS[label]
            ends = self._add(exits, phone, phone, place)
            if label in VOWELS:
                ends += self._add(_plus(exits, self.costs.other_vowel), ANY_VOWEL, phone, place)
                after_vowel = True
            elif label == "R" and after_vowel:
                ends += _plus(exits, self.costs.dropped_r)
            exits = ends
        return exits


def _plus(exits: Exits, cost: float) -> Exits:
    return [(node, so_far + cost) for node, so_far in exits] if cost < inf else []

"""Every way of saying one word that the aligner allows, as a graph of phones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from math import inf
from typing import NamedTuple

import numpy as np

from stress.align.acoustic import PHONE_IDS, SILENCE_ID
from stress.align.child_speech import SUBSTITUTES, may_be_left_out
from stress.lexicon.phones import VOWELS, Pronunciation

START = END = -1  # in place of a node, as the source or the target of an arc
ADDED = -1  # in place of a syllable's number, for one that the word does not have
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
    other_consonant: float = inf
    dropped_consonant: float = inf
    repeated_syllable: float = inf
    added_syllable: float = inf
    false_start: float = inf
    dark_vowel: float = inf
    dropped_in_sentence: float = 0.0  # on top, as running speech slurs many a weak syllable

    def for_running_speech(self) -> "Costs":
        """Return these costs less the departures that only a child's short attempt is given.

        They would treble the graph of every sentence that is read aloud.
        """
        return replace(
            self,
            dropped_syllable=self.dropped_syllable + self.dropped_in_sentence,
            other_consonant=inf,
            dropped_consonant=inf,
            repeated_syllable=inf,
            added_syllable=inf,
            false_start=inf,
            dark_vowel=inf,
        )


class Place(NamedTuple):
    """Where a node stands in its word."""

    pronunciation: Pronunciation
    syllable: int


class Node(NamedTuple):
    """`unit` is what must be heard; `phone` is the prompt's phone, and its neighbours' context."""

    unit: int
    phone: int
    place: Place | None


# A pure o or u, as many accents have it, is heard as a vowel that ends in a dark l.
_BACK_VOWELS, DARK_L = ("OW", "UW", "AO"), PHONE_IDS["L"]
_SCHWA = PHONE_IDS["AH"]
_SILENCE = Node(SILENCE_ID, SILENCE_ID, None)
OTHER_NODE = Node(OTHER_SOUND, SILENCE_ID, None)


class WordGraph(NamedTuple):
    """A word and the gap after it, in arrays that are quick to join with other words'."""

    nodes: list[Node]
    columns: np.ndarray  # [(unit, phone, whether it has a place), nodes]
    arcs: np.ndarray  # [(source, target, cost), arcs]


def word_graph(costs: Costs, pronunciations: Sequence[Pronunciation], noises: int) -> WordGraph:
    """Return every allowed way of saying a word, or with no pronunciations, only a gap.

    `noises` counts the laughs, coughs and the like that the text puts after the word.
    """
    builder = _Builder(costs)
    exits: Exits = [(START, 0.0)]
    variants: dict[tuple[str, ...], Pronunciation] = {}
    for pronunciation in pronunciations:
        variants.setdefault(pronunciation.phones, pronunciation)
    if variants:
        reward = _PROGRESS * min(map(len, variants)) if costs.other_sound < inf else 0
        exits = _joined([builder.word(exits, each, reward) for each in variants.values()])
    exits = builder.gap(exits)
    for _ in range(noises):
        exits = builder.noise(exits)
    return builder.finished(exits)


class _Builder:
    """Each step adds some nodes after the exits that it is given, and returns their own exits."""

    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        self.nodes: list[Node] = []
        self.arrivals: list[Exits] = []
        self.entry_costs: list[float] = []  # on top of each arrival's own

    def finished(self, finals: Exits) -> WordGraph:
        arcs = [
            (source, target, cost + self.entry_costs[target])
            for target, arrivals in enumerate(self.arrivals)
            for source, cost in arrivals
        ]
        arcs += [(source, END, cost) for source, cost in finals]
        columns = [(unit, phone, place is not None) for unit, phone, place in self.nodes]
        return WordGraph(self.nodes, _transposed(columns, int), _transposed(arcs, float))

    def _add(self, exits: Exits, cost: float, node: Node) -> Exits:
        if not exits or cost == inf:
            return []
        self.nodes.append(node)
        self.arrivals.append(exits)
        self.entry_costs.append(cost)
        return [(len(self.nodes) - 1, 0.0)]

    def gap(self, exits: Exits) -> Exits:
        """Add what may lie between words: silence and other sound, in any order, or nothing."""
        silence = self._add(exits, self.costs.pause, _SILENCE)
        other = self._add(exits + silence, self.costs.other_sound, OTHER_NODE)
        if silence and other:
            self.arrivals[silence[0][0]] = exits + _plus(other, -self.costs.pause)
        return exits + silence + other

    def noise(self, exits: Exits) -> Exits:
        """Add a laugh or a noise. The text says that it is there, so it costs nothing to begin."""
        return self.gap(exits + self._add(exits, 0, OTHER_NODE))

    def word(self, exits: Exits, pronunciation: Pronunciation, reward: float) -> Exits:
        """Add one pronunciation. Its phones share `reward`, even those that are left out."""
        syllables = spoken_syllables(pronunciation.syllables)
        step = -reward / sum(map(len, syllables))
        # A long word may lose two syllables in a row, as hippopotamus does in "potamus".
        most_dropped = 2 if len(syllables) > 3 else 1
        # Item n holds the ways to get here with the last n syllables dropped.
        arrivals: list[Exits] = [exits + self._false_start(exits, syllables)]
        ends: list[Exits] = []
        for number, phones in enumerate(syllables):
            place = Place(pronunciation, number)
            said = self._syllable(_joined(arrivals), phones, place, step, len(syllables) > 1)
            is_last = number == len(syllables) - 1
            if len(syllables) > 1:
                said += self._extra_syllable(said, phones, place, is_last)
            paused = [] if is_last else self._add(said, self.costs.pause_in_word, _SILENCE)
            cost = self.costs.dropped_syllable + step * len(phones)
            arrivals = [said + paused, *(_plus(each, cost) for each in arrivals[:most_dropped])]
            # A word never ends in a pause, and keeps one syllable at least.
            ends = [said, *(_plus(each, cost) for each in ends[:most_dropped])]
        return _joined(ends)

    def _false_start(self, exits: Exits, syllables: list[tuple[str, ...]]) -> Exits:
        """Add the word's beginning, broken off before its last syllable. It is no part of the word.

        As mere other sound it would cost so much that it might pass for an added syllable.
        """
        broken_off: Exits = []
        if self.costs.false_start == inf:
            return broken_off
        first, exits = len(self.nodes), _plus(exits, self.costs.false_start)
        for label in chain.from_iterable(syllables[:-1]):
            unit = ANY_VOWEL if label in VOWELS else PHONE_IDS[label]
            exits = self._add(exits, 0, Node(unit, SILENCE_ID, None))
            broken_off += exits if broken_off or label in VOWELS else []
        paused = self._add(broken_off, 0, _SILENCE)
        if paused:  # A speaker who has broken off once may well do so again, at no further cost.
            self.arrivals[first] = self.arrivals[first] + paused
        return broken_off + paused

    def _syllable(
        self, exits: Exits, phones: tuple[str, ...], place: Place, step: float, polysyllabic: bool
    ) -> Exits:
        vowel = next(at for at, label in enumerate(phones) if label in VOWELS)
        for at, label in enumerate(phones):
            phone = PHONE_IDS[label]
            ends = self._add(exits, step, Node(phone, phone, place))
            left_out = self.costs.dropped_r if label == "R" and at > vowel else inf
            if at == vowel:
                cost = step + self.costs.other_vowel
                ends += self._add(exits, cost, Node(ANY_VOWEL, phone, place))
                if label in _BACK_VOWELS and at == len(phones) - 1:
                    ends = ends + self._add(ends, self.costs.dark_vowel, Node(DARK_L, phone, place))
            elif polysyllabic:
                cost = step + self.costs.other_consonant
                for other in SUBSTITUTES.get(label, ()) if cost < inf else ():
                    ends += self._add(exits, cost, Node(PHONE_IDS[other], phone, place))
                if may_be_left_out(at, vowel):
                    left_out = min(left_out, self.costs.dropped_consonant)
            exits = ends + _plus(exits, step + left_out)
        return exits

    def _extra_syllable(
        self, exits: Exits, phones: tuple[str, ...], after: Place, is_last: bool
    ) -> Exits:
        """Add the ways to say one syllable too many after this one.

        The first syllable cannot be repeated, since that is a false start and no error.
        """
        costs = self.costs
        if costs.repeated_syllable == costs.added_syllable == inf:
            return []
        place = after._replace(syllable=ADDED)
        any_vowel = Node(ANY_VOWEL, _SCHWA, place)
        ends: Exits = []
        if after.syllable > 0 and costs.repeated_syllable < inf:
            ends = exits + self._add(exits, costs.pause_in_word, _SILENCE)
            for label, cost in zip(
                phones, chain([costs.repeated_syllable], repeat(0)), strict=False
            ):
                phone = PHONE_IDS[label]
                ends = self._add(
                    ends, cost, any_vowel if label in VOWELS else Node(phone, phone, place)
                )
        # After a consonant a vowel alone is a syllable, as in "giraffe-uh".
        before_vowel = [] if phones[-1] in VOWELS else _plus(exits, costs.added_syllable)
        if after.syllable > 0 and not is_last:
            before_vowel += self._add(
                exits, costs.added_syllable, Node(OTHER_SOUND, SILENCE_ID, place)
            )
        return ends + self._add(before_vowel, 0, any_vowel)


def spoken_syllables(written: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Return the syllables, with an ER that stands before a vowel parted into AH and R.

    CMUdict writes giraffe as JH ER AE F, but its r belongs to neither vowel.
    """
    syllables = list(written)
    for at in range(len(syllables) - 1):
        if syllables[at][-1] == "ER" and syllables[at + 1][0] in VOWELS:
            syllables[at : at + 2] = (*syllables[at][:-1], "AH"), ("R", *syllables[at + 1])
    return syllables


def _transposed(rows: Sequence[tuple[float, float, float]], dtype: type) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), dtype, 3 * len(rows)).reshape(-1, 3).T


def _joined(lists: Sequence[Exits]) -> Exits:
    return list(chain.from_iterable(lists))


def _plus(exits: Exits, cost: float) -> Exits:
    return [(node, so_far + cost) for node, so_far in exits] if cost < inf else []

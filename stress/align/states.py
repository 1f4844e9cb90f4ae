"""The graph of HMM states that a decoder searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, AcousticModel
from stress.align.graph import ANY_VOWEL, OTHER_NODE, OTHER_SOUND, Node, PhoneGraph, word_numbers
from stress.arrays import matching
from stress.lexicon.phones import PHONES


@dataclass(frozen=True)
class StatePath:
    """The nodes passed, and [nodes, states] frames spent in each of their states."""

    nodes: list[Node]
    durations: np.ndarray

    @classmethod
    def of_other_sound(cls, frames: int) -> "StatePath":
        return cls([OTHER_NODE], np.array([[frames] + [0] * (STATES - 1)]))

    @classmethod
    def joined(cls, paths: Sequence["StatePath"]) -> "StatePath":
        nodes = [node for path in paths for node in path.nodes]
        return cls(nodes, np.vstack([path.durations for path in paths]))

    @cached_property
    def phones(self) -> np.ndarray:
        return np.array([node.phone for node in self.nodes])

    @cached_property
    def word_nodes(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of the nodes that belong to words, and where each word begins among them."""
        words = word_numbers(self.nodes)
        inside = np.flatnonzero(words >= 0)
        return inside, np.flatnonzero(np.diff(words[inside], prepend=-1))


class StateGraph:
    """A phone graph with each node replaced by its HMM, once for each context that changes it.

    HMM `h` stands for the node `node_of[h]`, and has the row `pdfs[h]`. The stand-ins' pdfs are
    negative, since `viterbi` scores them from all the others: any vowel's states, then other sound.
    """

    def __init__(self, graph: PhoneGraph, model: AcousticModel) -> None:
        self._nodes, self._model = graph.nodes, model
        self._units, phones = graph.units_and_phones
        sources, targets, self._costs = graph.arcs
        if model.uses_context:
            self._expand_in_context(np.append(phones, SILENCE_ID), sources, targets)
        else:
            self.node_of = np.arange(len(phones))
            self.pdfs = self._pdfs(self.node_of, phones, phones)
            self._sources, self._targets = sources, targets

    def _pdfs(self, nodes: np.ndarray, lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
        units = self._units[nodes]
        pdfs = self._model.pdfs(lefts, np.where(units < ANY_VOWEL, units, SILENCE_ID), rights)
        pdfs[units == ANY_VOWEL] = np.arange(-1 - pdfs.shape[1], -1)
        pdfs[units == OTHER_SOUND] = -1
        return pdfs

    def _expand_in_context(
        self, context: np.ndarray, sources: np.ndarray, targets: np.ndarray
    ) -> None:
        """As in the phone graph, the number after the last stands for the start and the end."""
        outside = len(self._nodes)
        entered, lefts = _neighbours(targets, context[sources], outside)
        exited, rights = _neighbours(sources, context[targets], outside)
        ways_in, ways_out = matching(entered, exited)
        nodes, lefts, rights = entered[ways_in], lefts[ways_in], rights[ways_out]
        pdfs = self._pdfs(nodes, lefts, rights)
        # Contexts that lead to the same HMM share it. A set of phones is the bits of one number.
        hmms = np.ravel_multi_index(tuple(pdfs.T), (1 << 20,) * pdfs.shape[1], "wrap")
        kept, right_sets = _merged(1 << rights, hmms, ways_in)
        shared, left_sets = _merged(1 << lefts[kept], right_sets, hmms[kept], nodes[kept])
        self.node_of, self.pdfs = nodes[kept[shared]], pdfs[kept[shared]]

        def fitting(ends: np.ndarray, sets: np.ndarray, others: np.ndarray) -> list[np.ndarray]:
            arcs, found = matching(ends, np.append(self.node_of, outside))
            fits = (np.append(sets, -1)[found] >> context[others[arcs]] & 1).astype(bool)
            return [arcs[fits], found[fits]]

        leaving, befores = fitting(sources, right_sets[shared], targets)
        entering, afters = fitting(targets, left_sets, sources)
        before, after = matching(leaving, entering)
        self._sources, self._targets = befores[before], afters[after]
        self._costs = self._costs[leaving[before]]

    def fst_text(self, entering: np.ndarray, staying: np.ndarray) -> str:
        """In OpenFst's text format, given input labels in the shape of `pdfs`.

        State 0 is the start, and the HMMs' states follow in order. Every arc takes one frame, and
        its output label is the state that it enters.
        """
        states = np.arange(1, self.pdfs.size + 1).reshape(self.pdfs.shape)
        known = self.pdfs >= 0
        stay, leave = (costs[self.pdfs * known] * known for costs in self._model.transition_costs)
        lasts = np.append(states[:, -1], 0)[self._sources]
        between = np.append(leave[:, -1], 0)[self._sources] + self._costs
        final = self._targets == len(states)
        after = self._targets[~final]
        arcs = [
            (states, states, staying, stay),
            (states[:, :-1], states[:, 1:], entering[:, 1:], leave[:, :-1]),
            (lasts[~final], states[after, 0], entering[after, 0], between[~final]),
        ]
        source, target, label, cost = (
            np.concatenate(c, axis=None) for c in zip(*arcs, strict=True)
        )
        ends = zip(lasts[final].tolist(), between[final].tolist(), strict=True)
        # The first line names the start state.
        head = "0 Infinity\n" + "".join(f"{state} {price:.4f}\n" for state, price in ends)
        return head + _lines(np.column_stack([source, target, label, target]), cost)

    def path(self, output_labels: Sequence[int]) -> StatePath:
        width, visited = self.pdfs.shape[1], np.array(output_labels) - 1
        starts = np.flatnonzero(np.append(True, visited[1:] != visited[:-1]))
        durations = np.append(starts[1:], len(visited)) - starts
        passed = self.node_of[visited[starts[::width]] // width].tolist()
        return StatePath([self._nodes[node] for node in passed], durations.reshape(-1, width))


def _neighbours(nodes: np.ndarray, phones: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """The distinct pairs of a node under `count` and a phone beside it, in order."""
    beside = np.zeros((count + 1, len(PHONES)), bool)
    beside[nodes, phones] = True
    return np.divmod(np.flatnonzero(beside[:count]), len(PHONES))


def _merged(sets: np.ndarray, *keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One place for each distinct row of keys, in order of the last key, and its sets' union."""
    order = np.lexsort(keys)
    rows = np.array(keys)[:, order]
    starts = np.flatnonzero(np.append(True, (rows[:, 1:] != rows[:, :-1]).any(axis=0)))
    return order[starts], np.bitwise_or.reduceat(sets[order], starts)


def _lines(numbers: np.ndarray, costs: np.ndarray) -> str:
    """Formatting is slow and values repeat, so each is formatted once and then looked up."""
    distinct, which = np.unique(costs, return_inverse=True)
    endings = np.array([b"%.6g\n" % cost for cost in distinct.tolist()], "S16")
    fields = _numerals(int(numbers.max()).bit_length()).take(numbers)
    padded = np.hstack([fields.view(np.uint8), endings.take(which)[:, None].view(np.uint8)])
    return padded[padded > 0].tobytes().decode()


@cache
def _numerals(bits: int) -> np.ndarray:
    return np.strings.add(np.arange(1 << bits).astype("S7"), b" ")

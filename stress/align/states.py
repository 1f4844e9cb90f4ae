"""The graph of HMM states that a decoder searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, AcousticModel, is_vowel
from stress.align.gmm.context import hmms_in_context
from stress.align.graph import DARK_L, OTHER_NODE, Node, PhoneGraph, node_words
from stress.align.hmms import Hmms, free_columns


@dataclass(frozen=True)
class StatePath:
    """The nodes that a search passed, and [nodes, states] frames spent in each of their states."""

    nodes: list[Node]
    durations: np.ndarray

    @classmethod
    def of_other_sound(cls, frames: int) -> "StatePath":
        return cls([OTHER_NODE], np.array([[frames] + [0] * (STATES - 1)]))

    @classmethod
    def joined(cls, paths: Sequence["StatePath"]) -> "StatePath":
        nodes = [node for path in paths for node in path.nodes]
        return cls(nodes, np.vstack([path.durations for path in paths]))

    def with_whole_vowels(self) -> "StatePath":
        """Give the frames of each vowel's dark ending to the vowel."""
        is_ending = is_vowel(self.phones) & (self.units == DARK_L)
        if not is_ending.any():
            return self
        kept = np.flatnonzero(~is_ending)
        return StatePath([self.nodes[at] for at in kept], np.add.reduceat(self.durations, kept))

    @cached_property
    def lengths(self) -> np.ndarray:
        """The frames spent in each node."""
        return self.durations.sum(axis=1)

    @cached_property
    def edges(self) -> np.ndarray:
        """Each node's first frame, and then the number of frames."""
        return np.append(0, self.lengths.cumsum())

    @cached_property
    def units(self) -> np.ndarray:
        return np.array([node.unit for node in self.nodes])

    @cached_property
    def phones(self) -> np.ndarray:
        return np.array([node.phone for node in self.nodes])

    @cached_property
    def word_nodes(self) -> tuple[np.ndarray, np.ndarray]:
        """The indices of the nodes that belong to words, and where each word begins among them."""
        words = node_words(self.nodes)
        inside = np.flatnonzero(words >= 0)
        return inside, np.flatnonzero(np.diff(words[inside], prepend=-1))


class StateGraph:
    """A phone graph with each node replaced by its HMM, or by several if the model has triphones.

    `pdfs` and `free_columns` are [HMMs, states]: see `Hmms` and `hmms.free_columns`.
    """

    def __init__(self, graph: PhoneGraph, model: AcousticModel) -> None:
        self._nodes, self._transition_costs = graph.nodes, model.transition_costs
        expand = hmms_in_context if model.uses_context else Hmms.one_for_each_node
        self.hmms = expand(graph, model)
        self.pdfs = self.hmms.pdfs
        units = graph.units_and_phones[0][self.hmms.nodes]
        self.free_columns = free_columns(units, self.pdfs.shape[1])

    def fst_text(self, entering: np.ndarray, staying: np.ndarray) -> str:
        """Return the graph in OpenFst's text format, given input labels in the shape of `pdfs`.

        State 0 is the start, and the HMMs' states follow in order. Every arc takes one frame, and
        its output label is the state that it enters.
        """
        states = np.arange(1, self.pdfs.size + 1).reshape(self.pdfs.shape)
        known = self.pdfs >= 0
        stay, leave = (costs[self.pdfs * known] * known for costs in self._transition_costs)
        lasts = np.append(states[:, -1], 0)[self.hmms.sources]
        between = np.append(leave[:, -1], 0)[self.hmms.sources] + self.hmms.costs
        final = self.hmms.targets == len(states)
        after = self.hmms.targets[~final]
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

    def is_silence(self, output_labels: np.ndarray) -> np.ndarray:
        return self.free_columns.ravel()[output_labels - 1] // self.pdfs.shape[1] == SILENCE_ID

    def path(self, output_labels: Sequence[int] | np.ndarray) -> StatePath:
        """Return the path whose frames have these output labels."""
        width, visited = self.pdfs.shape[1], np.array(output_labels) - 1
        starts = np.flatnonzero(np.append(True, visited[1:] != visited[:-1]))
        durations = np.append(starts[1:], len(visited)) - starts
        passed = self.hmms.nodes[visited[starts[::width]] // width].tolist()
        return StatePath([self._nodes[node] for node in passed], durations.reshape(-1, width))


def _lines(numbers: np.ndarray, costs: np.ndarray) -> str:
    """Return a line of text for each row of numbers and its cost.

    Formatting is slow and values repeat, so each is formatted once and then looked up. Reading a
    cost is slow too, and OpenFst takes a missing one as 0.
    """
    distinct, which = np.unique(costs, return_inverse=True)
    endings = np.array([b"%.6g\n" % cost if cost else b"\n" for cost in distinct.tolist()], "S16")
    fields = _numerals(int(numbers.max()).bit_length()).take(numbers)
    padded = np.hstack([fields.view(np.uint8), endings.take(which)[:, None].view(np.uint8)])
    return padded[padded > 0].tobytes().decode()


@cache
def _numerals(bits: int) -> np.ndarray:
    return np.strings.add(np.arange(1 << bits).astype("S7"), b" ")

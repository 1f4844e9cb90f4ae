"""The graph of HMM states that a decoder searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, AcousticModel, is_vowel
from stress.align.gmm.context import hmms_in_context
from stress.align.graph import NO_WORD, PhoneGraph
from stress.align.hmms import Hmms, free_columns
from stress.align.word_graph import DARK_L, OTHER_NODE, Node


@dataclass(frozen=True)
class StatePath:
    """The nodes that a search passed."""

    nodes: list[Node]
    words: np.ndarray  # each node's index in the text, or NO_WORD
    durations: np.ndarray  # [nodes, states], in frames

    @classmethod
    def of_other_sound(cls, frames: int) -> "StatePath":
        return cls([OTHER_NODE], np.array([NO_WORD]), np.array([[frames] + [0] * (STATES - 1)]))

    @classmethod
    def joined(cls, paths: Sequence["StatePath"]) -> "StatePath":
        if len(paths) == 1:
            return paths[0]
        return cls(
            [node for path in paths for node in path.nodes],
            np.concatenate([path.words for path in paths]),
            np.concatenate([path.durations for path in paths]),
        )

    def with_whole_vowels(self) -> "StatePath":
        """Give the frames of each vowel's dark ending to the vowel."""
        is_ending = is_vowel(self.phones) & (self.units == DARK_L)
        if not is_ending.any():
            return self
        kept = np.flatnonzero(~is_ending)
        nodes = [self.nodes[at] for at in kept]
        return StatePath(nodes, self.words[kept], np.add.reduceat(self.durations, kept))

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
    def word_nodes(self) -> np.ndarray:
        """[words, (first node, end)]. A pause inside a word is among the word's nodes."""
        inside = np.flatnonzero(self.words != NO_WORD)
        if not len(inside):
            return np.empty((0, 2), int)
        words = self.words[inside]
        changes = words[1:] != words[:-1]
        firsts, lasts = inside[np.append(True, changes)], inside[np.append(changes, True)]
        return np.column_stack([firsts, lasts + 1])

    @property
    def word_spans(self) -> np.ndarray:
        """[words, (first frame, end)]."""
        return self.edges[self.word_nodes]


class StateGraph:
    """A phone graph with each node replaced by its HMM, or by several if the model has triphones.

    `pdfs` and `free_columns` are [HMMs, states]: see `Hmms` and `hmms.free_columns`.
    """

    def __init__(self, graph: PhoneGraph, model: AcousticModel) -> None:
        self._graph, self._transition_costs = graph, model.transition_costs
        expand = hmms_in_context if model.uses_context else Hmms.one_for_each_node
        self.hmms = expand(graph, model)
        self.pdfs = self.hmms.pdfs
        self.free_columns = free_columns(graph.units[self.hmms.nodes], self.pdfs.shape[1])

    def fst_text(self, entering: np.ndarray, staying: np.ndarray) -> str:
        """Return the graph in OpenFst's text format, given input labels in the shape of `pdfs`.

        State 0 is the start, and the HMMs' states follow in order. Every arc takes one frame, and
        its output label is the state that it enters.
        """
        states = np.arange(1, self.pdfs.size + 1).reshape(self.pdfs.shape)
        known = self.pdfs >= 0
        stay, leave = (costs[self.pdfs * known] * known for costs in self._transition_costs)
        lasts = np.append(states[:, -1], 0)[self.hmms.sources]
        between = np.concatenate([leave[:, -1], [0]])[self.hmms.sources] + self.hmms.costs
        final = self.hmms.targets == len(states)
        after = self.hmms.targets[~final]
        finals = zip(lasts[final].tolist(), between[final].tolist(), strict=True)
        return "".join(
            [
                "0 Infinity\n",  # The first line names the start state.
                *(f"{state} {cost:.4f}\n" for state, cost in finals),
                _lines(states, states, staying, stay),
                _lines(states[:, :-1], states[:, 1:], entering[:, 1:], leave[:, :-1]),
                _lines(lasts[~final], states[:, 0][after], entering[:, 0][after], between[~final]),
            ]
        )

    def is_silence(self, output_labels: np.ndarray) -> np.ndarray:
        return self.free_columns.ravel()[output_labels - 1] // self.pdfs.shape[1] == SILENCE_ID

    def path(self, output_labels: Sequence[int] | np.ndarray) -> StatePath:
        """Return the path whose frames have these output labels."""
        width, visited = self.pdfs.shape[1], np.array(output_labels) - 1
        starts = np.flatnonzero(np.append(True, visited[1:] != visited[:-1]))
        durations = np.append(starts[1:], len(visited)) - starts
        passed = self.hmms.nodes[visited[starts[::width]] // width]
        nodes = [self._graph.nodes[node] for node in passed.tolist()]
        return StatePath(nodes, self._graph.words[passed], durations.reshape(-1, width))


def _lines(sources: np.ndarray, targets: np.ndarray, labels: np.ndarray, costs: np.ndarray) -> str:
    """Return a line of text for each arc, with every field padded to one width.

    Formatting is slow and values repeat, so each is formatted once and then looked up.
    """
    numbers = np.stack([sources, targets, labels, targets], axis=-1).reshape(-1, 4)
    fields = _numerals(int(numbers.max(initial=0)).bit_length()).take(numbers)
    return np.hstack([fields.view(np.uint8), _endings(costs.ravel())]).tobytes().decode()


@cache
def _numerals(bits: int) -> np.ndarray:
    width = len(str(1 << bits)) + 1
    return np.strings.ljust(np.arange(1 << bits).astype(f"S{width}"), width)


def _endings(costs: np.ndarray) -> np.ndarray:
    """Return [costs, bytes]. Reading a cost is slow too, and OpenFst takes a missing one as 0."""
    if not costs.any():
        return np.full((len(costs), 1), ord("\n"), np.uint8)
    distinct, which = np.unique(costs, return_inverse=True)
    texts = [b"%.6g" % cost if cost else b"" for cost in distinct.tolist()]
    width = max(map(len, texts))
    padded = np.array([text.ljust(width) + b"\n" for text in texts])
    return padded.take(which)[:, None].view(np.uint8)

"""The graph of HMM states that a decoder searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, AcousticModel, Hmm
from stress.align.graph import ANY_VOWEL, OTHER_SOUND, START, Node, PhoneGraph

# The stand-ins' pdfs are negative: `viterbi` scores them from all the others.
_STAND_INS: dict[int, Hmm] = {
    ANY_VOWEL: ((-4, 0, 0), (-3, 0, 0), (-2, 0, 0)),
    OTHER_SOUND: ((-1, 0, 0),) * STATES,
}


@dataclass(frozen=True)
class StatePath:
    """The nodes passed, and [nodes, STATES] frames spent in each of their states."""

    nodes: list[Node]
    durations: np.ndarray

    @property
    def phones(self) -> np.ndarray:
        return np.array([node.phone for node in self.nodes])


class StateGraph:
    """A phone graph with each node replaced by its HMM, once for each context that changes it.

    State 0 is the start; HMM `h` has the states `1 + h * STATES` onwards. Every arc takes one
    frame, and its output label is the state that it enters.
    """

    def __init__(self, graph: PhoneGraph, model: AcousticModel) -> None:
        self.hmms: list[Hmm] = []
        self.nodes: list[Node] = []
        # Between HMMs: (from state, to state, cost). Then (final state, cost).
        self.arcs: list[tuple[int, int, float]] = []
        self.finals: list[tuple[int, float]] = []
        if model.uses_context:
            self._expand_in_context(graph, model)
        else:
            self._expand(graph, model)

    def _expand(self, graph: PhoneGraph, model: AcousticModel) -> None:
        for node in graph.nodes:
            self._add_hmm(node, _STAND_INS.get(node.unit) or model.hmm(0, node.unit, 0))
        lasts = [(STATES * (number + 1), hmm[-1][2]) for number, hmm in enumerate(self.hmms)]
        lasts.append((0, 0.0))  # for START
        self.arcs += [
            (lasts[before][0], 1 + number * STATES, lasts[before][1] + cost)
            for number, arrivals in enumerate(graph.arrivals)
            for before, cost in arrivals
        ]
        self.finals = [(lasts[before][0], lasts[before][1] + cost) for before, cost in graph.finals]

    def _expand_in_context(self, graph: PhoneGraph, model: AcousticModel) -> None:
        context = [node.phone for node in graph.nodes]
        context.append(SILENCE_ID)  # for START
        rights: list[set[int]] = [set() for _ in context]
        for number, arrivals in enumerate(graph.arrivals):
            for before, _ in arrivals:
                rights[before].add(context[number])
        for before, _ in graph.finals:
            rights[before].add(SILENCE_ID)

        firsts: dict[tuple[int, int], list[int]] = {}  # by node and left context
        lasts: dict[tuple[int, int], list[tuple[int, float]]] = {}  # by node and right context
        lasts.update({(START, right): [(0, 0.0)] for right in rights[START]})
        for number, node in enumerate(graph.nodes):
            lefts = sorted({context[before] for before, _ in graph.arrivals[number]})
            # Contexts that lead to the same HMMs share them.
            shared: dict[tuple[Hmm, tuple[int, ...]], int] = {}
            for left in lefts:
                by_hmm: dict[Hmm, list[int]] = {}
                for right in sorted(rights[number]):
                    hmm = _STAND_INS.get(node.unit) or model.hmm(left, node.unit, right)
                    by_hmm.setdefault(hmm, []).append(right)
                for hmm, its_rights in by_hmm.items():
                    key = hmm, tuple(its_rights)
                    if key not in shared:
                        shared[key] = self._add_hmm(node, hmm)
                        for right in its_rights:
                            last = shared[key] + STATES - 1, hmm[-1][2]
                            lasts.setdefault((number, right), []).append(last)
                    firsts.setdefault((number, left), []).append(shared[key])

        for number, arrivals in enumerate(graph.arrivals):
            self.arcs += [
                (last, first, leave + cost)
                for before, cost in arrivals
                for last, leave in lasts[before, context[number]]
                for first in firsts[number, context[before]]
            ]
        for before, cost in graph.finals:
            self.finals += [(last, leave + cost) for last, leave in lasts[before, SILENCE_ID]]

    def _add_hmm(self, node: Node, hmm: Hmm) -> int:
        first = 1 + len(self.hmms) * STATES
        self.hmms.append(hmm)
        self.nodes.append(node)
        return first

    @property
    def pdfs(self) -> list[int]:
        """Of each state but the start."""
        return [pdf for hmm in self.hmms for pdf, _, _ in hmm]

    def fst_text(self, entering: Sequence[int], staying: Sequence[int]) -> str:
        """In OpenFst's text format, given each state's input labels in the order of `pdfs`."""
        text, arc = BytesIO(), b"%d %d %d %d %.4f\n"
        text.write(b"0 Infinity\n")  # the first line names the start state
        steps = (step for hmm in self.hmms for step in hmm)
        for state, (_, stay, leave) in enumerate(steps, 1):
            text.write(arc % (state, state, staying[state - 1], state, stay))
            if state % STATES:
                text.write(arc % (state, state + 1, entering[state], state + 1, leave))
        text.writelines(arc % (a, b, entering[b - 1], b, cost) for a, b, cost in self.arcs)
        text.writelines(b"%d %.4f\n" % final for final in self.finals)
        return text.getvalue().decode()

    def path(self, output_labels: Sequence[int]) -> StatePath:
        visited = np.array(output_labels) - 1
        starts = np.flatnonzero(np.diff(visited, prepend=-1))
        durations = np.diff(starts, append=len(visited)).reshape(-1, STATES)
        return StatePath(
            [self.nodes[hmm] for hmm in visited[starts[::STATES]] // STATES], durations
        )

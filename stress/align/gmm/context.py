"""Triphones: each node of a phone graph gets an HMM for every context that changes its pdfs.

A set of phones is held as the bits of one number, so that whole arrays of sets are joined at once.
"""

import numpy as np

from stress.align.acoustic import SILENCE_ID, AcousticModel
from stress.align.graph import PhoneGraph
from stress.align.hmms import Hmms, unit_pdfs
from stress.arrays import matching
from stress.lexicon.phones import PHONES

_MOST_PDFS = 1 << 20


def hmms_in_context(graph: PhoneGraph, model: AcousticModel) -> Hmms:
    """Return the HMMs, with arcs only between those that are each other's context."""
    units, phones = graph.units, graph.phones
    sources, targets, costs = graph.arcs
    outside, context = len(units), np.append(phones, SILENCE_ID)

    # Every pair of a phone that may come before a node and one that may follow it.
    entered, lefts = _neighbours(targets, context[sources], outside)
    exited, rights = _neighbours(sources, context[targets], outside)
    ways_in, ways_out = matching(entered, exited)
    nodes, lefts, rights = entered[ways_in], lefts[ways_in], rights[ways_out]
    pdfs = unit_pdfs(model, lefts, units[nodes], rights)

    # Contexts that lead to the same pdfs share an HMM: first those on the right, then on the left.
    keys = np.ravel_multi_index(tuple(pdfs.T), (_MOST_PDFS,) * pdfs.shape[1], "wrap")
    kept, right_sets = _merged(1 << rights, keys, ways_in)
    shared, left_sets = _merged(1 << lefts[kept], right_sets, keys[kept], nodes[kept])
    nodes, pdfs = nodes[kept[shared]], pdfs[kept[shared]]

    def fitting(ends: np.ndarray, sets: np.ndarray, others: np.ndarray) -> list[np.ndarray]:
        """Return each arc with each HMM at one of its ends whose set holds the other end."""
        arcs, hmms = matching(ends, np.append(nodes, outside))
        fits = (np.append(sets, -1)[hmms] >> context[others[arcs]] & 1).astype(bool)
        return [arcs[fits], hmms[fits]]

    leaving, befores = fitting(sources, right_sets[shared], targets)
    entering, afters = fitting(targets, left_sets, sources)
    before, after = matching(leaving, entering)
    return Hmms(nodes, pdfs, befores[before], afters[after], costs[leaving[before]])


def _neighbours(nodes: np.ndarray, phones: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """Return the distinct pairs of a node under `count` and a phone beside it, in order."""
    beside = np.zeros((count + 1, len(PHONES)), bool)
    beside[nodes, phones] = True
    return np.divmod(np.flatnonzero(beside[:count]), len(PHONES))


def _merged(sets: np.ndarray, *keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an index for each distinct row of keys, sorted by the last, and its sets' union."""
    order = np.lexsort(keys)
    rows = np.array(keys)[:, order]
    starts = np.flatnonzero(np.append(True, (rows[:, 1:] != rows[:, :-1]).any(axis=0)))
    return order[starts], np.bitwise_or.reduceat(sets[order], starts)

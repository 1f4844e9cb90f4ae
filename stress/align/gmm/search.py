"""Viterbi search with triphones, which are scored only where they may be needed.

Scoring every triphone of a sentence on every frame would take most of the time. So a rough search
places the words first. Each word's triphones are then scored near its place, and elsewhere their
context-free scores stand in. If a word ends up elsewhere, it is scored there too.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stress.align.acoustic import STATES, AcousticModel, ContextFree
from stress.align.decoder import Decoder
from stress.align.graph import NO_WORD, PhoneGraph
from stress.align.hmms import with_stand_ins
from stress.align.states import StateGraph, StatePath

_ROUGH_FROM = 600  # states: a smaller graph gains nothing by a rough search
_ROUGH_BEAM = 2  # times as wide, as each of its steps is three frames
_MARGIN_FRAMES = 25  # on each side of a word's place
_MOST_SEARCHES = 3


def best_path_in_context(
    graph: PhoneGraph,
    model: AcousticModel,
    frames: np.ndarray,
    beams: Sequence[float],
    phone_log_likelihoods: np.ndarray,
) -> StatePath:
    """Return the best path, as `viterbi.best_path` describes it."""
    states = StateGraph(graph, model)
    # The scores have a column for each distinct pdf, and for each state of a stand-in.
    keys = np.where(states.pdfs >= 0, states.pdfs, -1 - states.free_columns)
    pdfs, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    columns, free_columns = inverse.reshape(keys.shape), states.free_columns.ravel()[firsts]
    decoder = Decoder(states, columns)

    def search(parts: Sequence[np.ndarray], places: np.ndarray) -> StatePath:
        """Each part is some of the columns, to be scored in context at its place."""

        def scores(block: slice) -> np.ndarray:
            result = with_stand_ins(phone_log_likelihoods[block], graph.costs).take(
                free_columns, axis=1
            )
            starts, ends = places.clip(block.start, block.stop).T
            for part in np.flatnonzero(starts < ends).tolist():
                start, end, own = int(starts[part]), int(ends[part]), parts[part]
                in_context = model.scores(frames[start:end], pdfs[own])
                result[start - block.start : end - block.start, own] = in_context
            return result

        return states.path(decoder.search(scores, len(frames), beams))

    if states.pdfs.size < _ROUGH_FROM:
        return search([np.flatnonzero(pdfs >= 0)], np.array([[0, len(frames)]]))
    words = _columns_by_word(graph, states, columns)
    places = _rough_places(graph, beams, phone_log_likelihoods) + np.array(
        [-_MARGIN_FRAMES, _MARGIN_FRAMES]
    )
    for _ in range(_MOST_SEARCHES):
        path = search(words, places)
        starts, ends = path.word_spans.T
        if ((places[:, 0] < starts) & (ends < places[:, 1])).all():
            break
        np.minimum(places[:, 0], starts - _MARGIN_FRAMES, out=places[:, 0])
        np.maximum(places[:, 1], ends + _MARGIN_FRAMES, out=places[:, 1])
    return path


def _rough_places(
    graph: PhoneGraph, beams: Sequence[float], phone_log_likelihoods: np.ndarray
) -> np.ndarray:
    """Place the words by a search with one state for each phone, on one frame in three."""
    states = StateGraph(graph, ContextFree(states=1))
    thinned = phone_log_likelihoods[STATES // 2 :: STATES]

    def scores(block: slice) -> np.ndarray:
        phones = np.maximum.reduce(list(thinned[block].T)).T[..., None]
        return STATES * with_stand_ins(phones, graph.costs)

    wider = [_ROUGH_BEAM * beam for beam in beams]
    visited = Decoder(states, states.free_columns).search(scores, len(thinned), wider)
    return STATES * states.path(visited).word_spans


def _columns_by_word(
    graph: PhoneGraph, states: StateGraph, columns: np.ndarray
) -> list[np.ndarray]:
    """Return the distinct columns of each word's triphones."""
    words, width = graph.words[states.hmms.nodes], columns.max() + 1
    own = (words != NO_WORD) & (states.pdfs[:, 0] >= 0)
    pairs = np.sort(words[own, None] * width + columns[own], axis=None)
    word, column = np.divmod(pairs[np.append(True, pairs[1:] != pairs[:-1])], width)
    cuts = [0, *(np.flatnonzero(np.diff(word)) + 1).tolist(), len(word)]
    return [column[start:end] for start, end in pairwise(cuts)]

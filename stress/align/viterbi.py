"""Viterbi search through a phone graph, with Kaldi's decoder."""

from collections.abc import Sequence

import numpy as np

from stress.align.acoustic import VOWEL_IDS, AcousticModel
from stress.align.graph import Costs, PhoneGraph
from stress.align.openfst import claim
from stress.align.states import StateGraph, StatePath
from stress.errors import LexstressError

claim("kaldifst")
import kaldi_decoder  # noqa: E402
import kaldifst  # noqa: E402

_MOST_ACTIVE = 3000  # bounds the time that a wrong transcript can waste
_BLOCK = 3000  # frames scored at a time, so that memory stays flat on a long recording
_EXACT_UP_TO = 150  # states: a graph as small as one word's is searched with no pruning


def best_path(
    graph: PhoneGraph,
    model: AcousticModel,
    frames: np.ndarray,
    beams: Sequence[float],
    free_scores: np.ndarray,
) -> StatePath:
    """Try each beam in turn. The stand-ins are scored from `free_scores`: see `state_scores`."""
    states = StateGraph(graph, model)
    pdfs, columns = np.unique(states.pdfs, return_inverse=True)
    labels = (columns + 1).tolist()
    text = states.fst_text(labels, labels)
    states.arcs.clear()  # an hour's graph is large enough to hold in only one form at a time
    fst = kaldifst.StdConstFst(kaldifst.compile(text, keep_state_numbering=True))
    del text
    for beam in beams if len(labels) > _EXACT_UP_TO else [1e9]:
        options = kaldi_decoder.FasterDecoderOptions(beam=beam, max_active=_MOST_ACTIVE)
        decoder = kaldi_decoder.FasterDecoder(fst, options)
        decoder.init_decoding()
        for start in range(0, len(frames), _BLOCK):
            block = slice(start, start + _BLOCK)
            scores = model.scores(frames[block], pdfs[pdfs >= 0])
            stand_ins = _stand_in_scores(free_scores[block], graph.costs)
            scores = np.hstack([stand_ins[:, pdfs[pdfs < 0]], scores])
            decoder.advance_decoding(kaldi_decoder.DecodableCtc(scores, start))
        if decoder.reached_final():
            visited = kaldifst.get_linear_symbol_sequence(decoder.get_best_path()[1])[2]
            return states.path(visited)
    raise LexstressError("the recording is too short for the text, or does not match it")


def _stand_in_scores(free_scores: np.ndarray, costs: Costs) -> np.ndarray:
    by_state = np.ascontiguousarray(free_scores.transpose(1, 2, 0))
    vowel = by_state[VOWEL_IDS].max(axis=0) - np.float32(costs.other_vowel_per_frame)
    other = by_state.max(axis=(0, 1)) - np.float32(costs.other_sound_per_frame)
    return np.vstack([vowel, other]).T

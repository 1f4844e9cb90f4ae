"""Kaldi's decoder, over a graph of states and scores that are worked out a block at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from stress.align.openfst import claim
from stress.align.states import StateGraph
from stress.errors import LexstressError

claim("kaldifst")
import kaldi_decoder  # noqa: E402
import kaldifst  # noqa: E402

_MOST_ACTIVE = 3000  # bounds the time that a wrong transcript can waste
_BLOCK_FRAMES = 1000  # at a time, so that memory stays flat on a long recording

# Returns [frames, columns] of log-likelihoods for some of the frames.
Scores = Callable[[slice], np.ndarray]


class Decoder:
    """`columns` is [HMMs, states]: the column of the scores that each state reads."""

    def __init__(self, states: StateGraph, columns: np.ndarray) -> None:
        labels = columns + 1  # OpenFst keeps 0 for an arc that reads nothing
        text = states.fst_text(labels, labels)
        self._fst = kaldifst.compile(text, keep_state_numbering=True)

    def search(self, scores: Scores, frames: int, beams: Sequence[float]) -> np.ndarray:
        """Return each frame's output label, with the first beam that reaches a final state."""
        for beam in beams:
            options = kaldi_decoder.FasterDecoderOptions(beam, _MOST_ACTIVE, min_active=0)
            decoder = kaldi_decoder.FasterDecoder(self._fst, options)
            decoder.init_decoding()
            for start in range(0, frames, _BLOCK_FRAMES):
                block = scores(slice(start, min(start + _BLOCK_FRAMES, frames)))
                decoder.advance_decoding(kaldi_decoder.DecodableCtc(block, start))
            if decoder.reached_final():
                return np.array(kaldifst.get_linear_symbol_sequence(decoder.get_best_path()[1])[2])
        raise LexstressError("the recording is too short for the text, or does not match it")

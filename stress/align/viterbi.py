"""Viterbi search through a phone graph. docs/search.md works through an example."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from stress.align.acoustic import SILENCE_ID, AcousticModel
from stress.align.decoder import Decoder
from stress.align.gmm.search import best_path_in_context
from stress.align.graph import Costs, PhoneGraph
from stress.align.hmms import with_stand_ins
from stress.align.states import StateGraph, StatePath
from stress.errors import LexstressError
from stress.lexicon.dictionary import Word

SHORT_TEXT = 8  # words: one attempt, perhaps in a carrier phrase
_WIDE_BEAM = 100.0  # nats
_KEPT_SEARCHES = 256
_SURE_SILENCE = -0.1  # a log-posterior
_SILENT_EDGE = 12  # frames that are searched at each end of a silence


def is_running_speech(words: Iterable[Word]) -> bool:
    """Return whether a text has too many words to be one attempt. Notes in it do not count."""
    spoken = (word for word in words if word.pronunciations)
    return any(islice(spoken, SHORT_TEXT, None))


class Search:
    """A graph made ready for the decoder, for a model whose phones have no context."""

    def __init__(self, graph: PhoneGraph, model: AcousticModel) -> None:
        self._costs = graph.costs
        self._states = StateGraph(graph, model)
        self._decoder = Decoder(self._states, self._states.free_columns)

    def best_path(self, phone_log_likelihoods: np.ndarray, beams: Sequence[float]) -> StatePath:
        """Return the best path through [frames, phones, STATES] scores.

        The middle of each long silence is passed over, unless the text needs room there.
        """
        kept = _outside_long_silences(phone_log_likelihoods)
        if len(kept) < len(phone_log_likelihoods):
            with suppress(LexstressError):
                visited = self._visited(phone_log_likelihoods, kept, beams[:1])
                lengths = np.diff(kept, append=len(phone_log_likelihoods))
                if self._states.is_silence(visited[lengths > 1]).all():
                    return self._states.path(visited.repeat(lengths))
        every_frame = np.arange(len(phone_log_likelihoods))
        return self._states.path(self._visited(phone_log_likelihoods, every_frame, beams))

    def _visited(
        self, phone_log_likelihoods: np.ndarray, frames: np.ndarray, beams: Sequence[float]
    ) -> np.ndarray:
        def scores(block: slice) -> np.ndarray:
            return with_stand_ins(phone_log_likelihoods.take(frames[block], axis=0), self._costs)

        return self._decoder.search(scores, len(frames), beams)


def best_path(
    graph: PhoneGraph,
    model: AcousticModel,
    frames: np.ndarray,
    beams: Sequence[float],
    phone_log_likelihoods: np.ndarray,
) -> StatePath:
    """Return the best path with the first of the beams, in nats, that reaches the graph's end.

    `frames` are the model's, and `phone_log_likelihoods` is what `state_scores` makes of them.
    """
    if model.uses_context:
        return best_path_in_context(graph, model, frames, beams, phone_log_likelihoods)
    return Search(graph, model).best_path(phone_log_likelihoods, beams)


def best_path_of_words(
    words: Sequence[Word],
    first_index: int,
    costs: Costs,
    model: AcousticModel,
    frames: np.ndarray,
    beams: Sequence[float],
    phone_log_likelihoods: np.ndarray,
) -> StatePath:
    """Return `best_path` through these words' graph.

    A short text is searched with a wide beam, as a child may be far from it. Its graph is
    kept, as a clinic's sheet has the same words again and again.
    """
    is_short = not is_running_speech(words)
    if is_short:
        beams = list(dict.fromkeys(max(beam, _WIDE_BEAM) for beam in beams))
    if not is_short or model.uses_context:
        graph = PhoneGraph.of(words, costs, first_index)
        return best_path(graph, model, frames, beams, phone_log_likelihoods)
    search = _kept_search(tuple(words), first_index, costs, model)
    return search.best_path(phone_log_likelihoods, beams)


@lru_cache(maxsize=_KEPT_SEARCHES)
def _kept_search(
    words: tuple[Word, ...], first_index: int, costs: Costs, model: AcousticModel
) -> Search:
    return Search(PhoneGraph.of(words, costs, first_index), model)


def _outside_long_silences(phone_log_likelihoods: np.ndarray) -> np.ndarray:
    """Return the frames that are near some sound, or near an end of the recording."""
    sound = phone_log_likelihoods[:, SILENCE_ID, 1] < _SURE_SILENCE
    sound[[0, -1]] = True
    near = np.convolve(sound, np.ones(2 * _SILENT_EDGE + 1))[_SILENT_EDGE:-_SILENT_EDGE]
    return np.flatnonzero(near)

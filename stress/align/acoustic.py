"""What the search needs from an acoustic model, be it a GMM or a network."""

from typing import Protocol

import numpy as np

from stress.lexicon.phones import PHONES, SILENCE, VOWELS

STATES = 3  # every phone is a left-to-right HMM of this many states
PHONE_IDS = {phone: index for index, phone in enumerate(PHONES)}
SILENCE_ID = PHONE_IDS[SILENCE]
VOWEL_IDS = slice(PHONE_IDS[VOWELS[0]], PHONE_IDS[VOWELS[-1]] + 1)

# For each state: its pdf, the cost of staying, and the cost of leaving.
Hmm = tuple[tuple[int, float, float], ...]


class AcousticModel(Protocol):
    """`frames` has a row for each 10 ms, in whatever form the model likes."""

    uses_context: bool
    # [phones, STATES]: the pdfs that stand for each phone when its neighbours are unknown.
    typical_pdfs: np.ndarray

    def hmm(self, left: int, phone: int, right: int) -> Hmm: ...

    def scores(self, frames: np.ndarray, pdfs: np.ndarray) -> np.ndarray:
        """[frames, pdfs]: log-likelihoods, scaled to weigh rightly against the graph's costs."""


class ContextFree:
    """The part of a model whose frames already hold a score for each state of each phone."""

    uses_context = False
    typical_pdfs = np.arange(len(PHONES) * STATES).reshape(-1, STATES)
    _hmms = tuple(tuple((pdf, 0.0, 0.0) for pdf in pdfs) for pdfs in typical_pdfs.tolist())

    def hmm(self, left: int, phone: int, right: int) -> Hmm:
        return self._hmms[phone]

    def scores(self, frames: np.ndarray, pdfs: np.ndarray) -> np.ndarray:
        return frames if np.array_equal(pdfs, self.typical_pdfs.ravel()) else frames[:, pdfs]


def is_vowel(phones: np.ndarray) -> np.ndarray:
    return (phones >= VOWEL_IDS.start) & (phones < VOWEL_IDS.stop)


def state_scores(model: AcousticModel, frames: np.ndarray) -> np.ndarray:
    """[frames, phones, STATES]: how well each state fits each frame, free of any text."""
    return model.scores(frames, model.typical_pdfs.ravel()).reshape(len(frames), -1, STATES)

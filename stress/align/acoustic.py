"""What the search needs from an acoustic model, be it a GMM or a network."""

from collections.abc import Hashable
from typing import Protocol

import numpy as np

from stress.lexicon.phones import PHONES, SILENCE, VOWELS

STATES = 3  # every phone is a left-to-right HMM of this many states
PHONE_IDS = {phone: index for index, phone in enumerate(PHONES)}
SILENCE_ID = PHONE_IDS[SILENCE]
VOWEL_IDS = slice(PHONE_IDS[VOWELS[0]], PHONE_IDS[VOWELS[-1]] + 1)


class AcousticModel(Hashable, Protocol):
    """`frames` has a row for each 10 ms, in whatever form the model likes."""

    uses_context: bool
    # [phones, STATES]: the pdfs that stand for each phone when its neighbours are unknown.
    typical_pdfs: np.ndarray
    # [(stay, leave), pdfs]
    transition_costs: np.ndarray

    def pdfs(self, lefts: np.ndarray, phones: np.ndarray, rights: np.ndarray) -> np.ndarray:
        """Return [phones, STATES]: the pdfs of each phone between its two neighbours."""

    def scores(self, frames: np.ndarray, pdfs: np.ndarray) -> np.ndarray:
        """Return [frames, pdfs] of log-likelihoods, scaled to weigh against the graph's costs."""


class ContextFree:
    """The part of a model whose frames already hold a score for each state of each phone."""

    uses_context = False

    def __init__(self, states: int = STATES) -> None:
        self.typical_pdfs = np.arange(len(PHONES) * states).reshape(-1, states)
        self.transition_costs = np.zeros((2, self.typical_pdfs.size))

    def pdfs(self, lefts: np.ndarray, phones: np.ndarray, rights: np.ndarray) -> np.ndarray:
        return self.typical_pdfs[phones]

    def scores(self, frames: np.ndarray, pdfs: np.ndarray) -> np.ndarray:
        return frames if np.array_equal(pdfs, self.typical_pdfs.ravel()) else frames[:, pdfs]


def is_vowel(phones: np.ndarray) -> np.ndarray:
    return (phones >= VOWEL_IDS.start) & (phones < VOWEL_IDS.stop)


def best_phones(phone_log_likelihoods: np.ndarray) -> np.ndarray:
    """Return the phone that fits each frame of [frames, phones, STATES] scores best."""
    return phone_log_likelihoods.reshape(len(phone_log_likelihoods), -1).argmax(axis=1) // STATES


def state_scores(model: AcousticModel, frames: np.ndarray) -> np.ndarray:
    """Return [frames, phones, STATES]: how well each state fits each frame, free of any text."""
    return model.scores(frames, model.typical_pdfs.ravel()).reshape(len(frames), -1, STATES)

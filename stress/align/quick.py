"""Hearing running speech with a small network first, and with the full one where that is unsure.

The small network learnt from the full one, and takes an eighth of its time. A short text never comes
here: it is a child's attempt, and every word of it matters.
"""

from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES
from stress.align.alignment import AlignedWord, Alignment
from stress.align.encoder import Encoding, Window
from stress.align.network import NetworkModel
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

FOLDER = "quick"
# Adults who read aloud are nearly always above this, and learners and children mostly below it.
_LEAST_CLARITY = 0.65
_CLARITY_STEP = 3  # frames; neighbouring ones say much the same
_SURE_POLYSYLLABLE = 0.9  # a confidence; with less, the word is heard again


class FirstHearing(NamedTuple):
    """[frames, pdfs] log-posteriors. In the `unclear` windows they are the full model's."""

    log_posteriors: np.ndarray
    unclear: list[Window]


class QuickModel:
    """An aligner's folder `quick`, loaded as `small`, beside the aligner's own `full` model."""

    def __init__(self, folder: Path, full: NetworkModel) -> None:
        self.small, self.full = NetworkModel.load(folder), full

    def first_hearing(self, recording: Recording) -> FirstHearing:
        return recording.shared(self._first_hearing)

    def hear_again(self, recording: Recording, words: Alignment) -> None:
        """Put the full model's log-posteriors in place of the first hearing's, over these words."""
        excerpts = self.excerpts(recording, words)
        self.full.listen(excerpts, excerpts.windows, self.first_hearing(recording).log_posteriors)

    def excerpts(self, recording: Recording, words: Alignment) -> Encoding:
        """Return the full model's encoding of these words alone."""
        return self.full.encoder.excerpts(recording, list(map(_frames_of, words)))

    def are_clear(self, recording: Recording, words: Alignment) -> list[bool]:
        """Return whether each word lies outside all the windows that were unclear."""
        unclear = np.zeros(recording.frames + 1, bool)
        for window in self.first_hearing(recording).unclear:
            unclear[window.first : window.last] = True
        if not unclear.any():
            return [True] * len(words)
        return [not unclear[first : last + 1].any() for first, last in map(_frames_of, words)]

    def doubtful(
        self, recording: Recording, alignment: Alignment, min_confidence: float
    ) -> Alignment:
        """Return the words that fit the small network's hearing badly, or lack a syllable."""
        words = [word for word in alignment if _fits_badly(word, min_confidence)]
        return list(compress(words, self.are_clear(recording, words)))

    def _first_hearing(self, recording: Recording) -> FirstHearing:
        log_posteriors = self.small.frames(recording)
        unclear = [
            window
            for window in self.small.encoder.encoding(recording).windows
            if clarity(log_posteriors[window.first : window.last]) < _LEAST_CLARITY
        ]
        self.full.listen(self.full.encoder.encoding(recording), unclear, log_posteriors)
        return FirstHearing(log_posteriors, unclear)


def clarity(log_posteriors: np.ndarray) -> float:
    """Return the mean chance of the likeliest phone in frames of speech, or 1 with none."""
    by_state = np.exp(log_posteriors[::_CLARITY_STEP]).reshape(-1, STATES)
    phones = (by_state @ np.ones(STATES, np.float32)).reshape(-1, log_posteriors.shape[1] // STATES)
    # Each state of silence has the chance of the whole.
    speech = phones[phones[:, SILENCE_ID] < STATES / 2]
    speech[:, SILENCE_ID] = 0
    return float(speech.max(axis=1).mean()) if len(speech) else 1.0


def _fits_badly(word: AlignedWord, min_confidence: float) -> bool:
    if len(word.pronunciation.syllables) == 1:  # It gets no verdict on its stress.
        return word.confidence < min_confidence
    return word.confidence < max(min_confidence, _SURE_POLYSYLLABLE) or not word.complete


def _frames_of(word: AlignedWord) -> tuple[int, int]:
    return round(word.syllables[0].start / STEP), round(word.syllables[-1].end / STEP)

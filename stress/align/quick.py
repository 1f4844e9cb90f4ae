"""Hearing running speech with a small network first, and with the full one where that is unsure.

The small network learnt from the full one, and takes a sixth of its time. A short text never comes
here: it is a child's attempt, and every word of it matters.
"""

from collections.abc import Iterable
from pathlib import Path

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
_LEAST_CONFIDENCE = 0.9  # with less, a word is heard again
_BESIDE = 20  # frames


class QuickModel:
    """An aligner's folder `quick`, loaded as `small`, beside the aligner's own `full` model."""

    def __init__(self, folder: Path, full: NetworkModel) -> None:
        self.small, self.full = NetworkModel.load(folder), full

    def hearing(self, recording: Recording) -> "Hearing":
        """Return the recording's one hearing, which the aligner and the classifier share."""
        return recording.shared(self._new_hearing)

    def excerpts(self, recording: Recording, words: Alignment) -> Encoding:
        """Return the full model's encoding of these words alone."""
        return self.full.encoder.excerpts(recording, list(map(_frames_of, words)))

    def _new_hearing(self, recording: Recording) -> "Hearing":
        encoding = self.full.encoder.encoding(recording)
        return Hearing(self.small.frames(recording), self.full, encoding)


class Hearing:
    """A recording's [frames, pdfs] `log_posteriors`: the small network's, but in hard windows.

    Those are the windows that it hears unclearly, or in which it has been doubted.
    """

    def __init__(self, log_posteriors: np.ndarray, full: NetworkModel, encoding: Encoding) -> None:
        self.log_posteriors = log_posteriors
        self._full, self._encoding = full, encoding
        self._is_hard = np.zeros(len(log_posteriors) + 1, bool)  # for each frame, and the end
        self._hand_over(
            window
            for window in encoding.windows
            if clarity(log_posteriors[window.first : window.last]) < _LEAST_CLARITY
        )

    def is_hard(self, word: AlignedWord) -> bool:
        """Return whether any of a word lies in a window that the full network has taken over."""
        first, last = _frames_of(word)
        return True in self._is_hard[first : last + 1].tolist()

    def reconsider(self, alignment: Alignment) -> bool:
        """Hand over each window in which a polysyllable fits badly. Return whether any was."""
        doubted = np.zeros_like(self._is_hard)
        for first, last in map(_frames_of, filter(_fits_badly, alignment)):
            # A syllable that seems dropped would lie beside what was found of its word.
            doubted[max(first - _BESIDE, 0) : last + _BESIDE] = True
        doubted &= ~self._is_hard
        windows = [w for w in self._encoding.windows if doubted[w.first : w.last].any()]
        self._hand_over(windows)
        return bool(windows)

    def _hand_over(self, windows: Iterable[Window]) -> None:
        for window in windows:
            self._full.listen(self._encoding, window, self.log_posteriors)
            self._is_hard[window.first : window.last] = True


def clarity(log_posteriors: np.ndarray) -> float:
    """Return the mean chance of the likeliest phone in frames of speech, or 1 with none."""
    by_state = np.exp(log_posteriors[::_CLARITY_STEP]).reshape(-1, STATES)
    phones = (by_state @ np.ones(STATES, np.float32)).reshape(-1, log_posteriors.shape[1] // STATES)
    # Each state of silence has the chance of the whole.
    speech = phones[phones[:, SILENCE_ID] < STATES / 2]
    speech[:, SILENCE_ID] = 0
    return float(speech.max(axis=1).mean()) if len(speech) else 1.0


def _fits_badly(word: AlignedWord) -> bool:
    """A monosyllable gets no verdict on its stress, so it is not worth the full network's time."""
    is_polysyllable = len(word.pronunciation.syllables) > 1
    return is_polysyllable and (word.confidence < _LEAST_CONFIDENCE or not word.complete)


def _frames_of(word: AlignedWord) -> tuple[int, int]:
    return round(word.syllables[0].start / STEP), round(word.syllables[-1].end / STEP)

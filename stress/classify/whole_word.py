"""The default classifier: it reads a whole word's syllables, through the aligner's encoder."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from stress.align.aligner import Aligner
from stress.align.alignment import Alignment
from stress.align.encoder import Encoder
from stress.align.network import NetworkModel
from stress.classify.features.prominence import prominence_features
from stress.classify.methods import CLASSIFIER
from stress.errors import LexstressError
from stress.onnx_model import OnnxModel
from stress.sound.recording import Recording

_WORDS_AT_A_TIME = 500


class WholeWordClassifier:
    """The network's first output is for a word, which has one main stress unless it is levelled.

    Its last is for a stretch of speech with no text, which may have any number.
    """

    tells_ss_from_ww = True

    def __init__(self, folder: Path, aligner: Aligner) -> None:
        self._network = OnnxModel(folder / CLASSIFIER)
        self._encoder = encoder_of(aligner)

    def hear(self, recording: Recording, alignment: Alignment) -> np.ndarray:
        """Return [syllables, 3]: P(zero), P(primary) and P(secondary)."""
        heard = []
        for first in range(0, len(alignment), _WORDS_AT_A_TIME):
            words = alignment[first : first + _WORDS_AT_A_TIME]
            heard += self.from_features(prominence_features(recording, self._encoder, words), words)
        return np.concatenate(heard)

    def from_features(self, features: Sequence[np.ndarray], words: Alignment) -> list[np.ndarray]:
        """Return each word's rows of `hear`, given its `prominence_features`.

        Words of the same length go through the network together, so that none needs padding.
        """
        heard = {}
        for group in by_length(features):
            batch = np.stack([features[i][:, : self._network.input_width] for i in group])
            outputs = self._network(syllables=batch)
            for row, i in enumerate(group):
                is_word = words[i].word.text and len(words[i].syllables) > 1
                heard[i] = outputs[0 if is_word else -1][row]
        return [heard[i] for i in range(len(words))]


def by_length(words: Sequence[np.ndarray]) -> list[list[int]]:
    """Return the places of the words, grouped by their number of syllables."""
    groups = defaultdict(list)
    for index, word in enumerate(words):
        groups[len(word)].append(index)
    return list(groups.values())


def encoder_of(aligner: Aligner) -> Encoder:
    if not isinstance(aligner.model, NetworkModel):
        raise LexstressError("it needs the neural aligner: set aligner_network.enabled = true")
    return aligner.model.encoder

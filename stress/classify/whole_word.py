"""The default classifier: it reads a whole word's syllables, through the aligner's encoder."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from stress.align.aligner import Aligner
from stress.align.alignment import Alignment, by_word
from stress.align.encoder import Encoder, Encoding
from stress.align.network import NetworkModel
from stress.align.quick import QuickModel
from stress.classify.features.prominence import prominence_features, prosody, with_states
from stress.classify.methods import CLASSIFIER
from stress.errors import LexstressError
from stress.onnx_model import OnnxModel
from stress.sound.recording import Recording

QUICK_CLASSIFIER = "quick_classifier.onnx"
_WORDS_AT_A_TIME = 500
# The quick answer stands only if it is this sure of every syllable. No target is known here.
_SURE = 0.93


class WholeWordClassifier:
    """The full network hears each word, unless in running speech the quick one is sure of it."""

    tells_ss_from_ww = True

    def __init__(self, folder: Path, aligner: Aligner) -> None:
        self._folder, self._aligner = folder, aligner
        self._network = OnnxModel(folder / CLASSIFIER)
        self._encoder = encoder_of(aligner)

    def hear(self, recording: Recording, alignment: Alignment) -> np.ndarray:
        """Return [syllables, 3]: P(zero), P(primary) and P(secondary)."""
        quick_model = self._aligner.quick_model(word.word for word in alignment if word.word.text)
        heard = []
        for first in range(0, len(alignment), _WORDS_AT_A_TIME):
            words = alignment[first : first + _WORDS_AT_A_TIME]
            if quick_model and self._quick_network:
                heard += self._hear_quickly(recording, words, quick_model, self._quick_network)
            else:
                features = prominence_features(recording, self._encoder, words)
                heard += answers(self._network, features, words)
        return np.concatenate(heard)

    @cached_property
    def _quick_network(self) -> OnnxModel | None:
        path = self._folder / QUICK_CLASSIFIER
        return OnnxModel(path) if path.is_file() else None

    def _hear_quickly(
        self, recording: Recording, words: Alignment, model: QuickModel, quick_network: OnnxModel
    ) -> list[np.ndarray]:
        measured = by_word(prosody(recording, words), words)

        def ask(network: OnnxModel, encoding: Encoding, some: list[int]) -> dict[int, np.ndarray]:
            if not some:
                return {}
            own, rows = [words[at] for at in some], np.vstack([measured[at] for at in some])
            features = with_states(recording, encoding, own, rows)
            return dict(zip(some, answers(network, features, own), strict=True))

        is_hard = list(map(model.hearing(recording).is_hard, words))
        hard = [at for at in range(len(words)) if is_hard[at]]
        easy = [at for at in range(len(words)) if not is_hard[at]]
        heard = ask(quick_network, model.small.encoder.encoding(recording), easy)
        unsure = [at for at in easy if _is_unsure(heard[at])]
        excerpts = model.excerpts(recording, [words[at] for at in unsure])
        heard |= ask(self._network, excerpts, unsure)
        heard |= ask(self._network, self._encoder.encoding(recording), hard)
        return [heard[at] for at in range(len(words))]


def answers(
    network: OnnxModel, features: Sequence[np.ndarray], words: Alignment
) -> list[np.ndarray]:
    """Return [syllables, 3] for each word, given its `prominence_features`.

    The network's first output is for a word, which has one main stress unless it is levelled. Its
    last is for a stretch of speech with no text, which may have any number. Words of one length go
    through it together, so that none needs padding.
    """
    heard = {}
    for group in by_length(features):
        outputs = network(
            syllables=np.array([features[i][:, : network.input_width] for i in group])
        )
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


def _is_unsure(stress_probabilities: np.ndarray) -> bool:
    """A monosyllable gets no verdict, so it is never worth the full network's time."""
    return len(stress_probabilities) > 1 and min(map(max, stress_probabilities.tolist())) < _SURE

"""A small clinic of synthetic voices, and a model whose classifier has learnt nothing yet."""

import csv
import shutil

import numpy as np
import pytest
import torch

from stress.align.aligner import Aligner
from stress.classify.features.prominence import prominence_features
from stress.classify.methods import CLASSIFIER, method_settings
from stress.classify.model import ALIGNER, write_description
from stress.classify.whole_word import QUICK_CLASSIFIER, encoder_of
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import Pronunciation
from stress.recipe.data.synthesiser import EspeakVoice
from stress.recipe.training.word_classifier.network import Ensemble, WordNetwork
from stress.recipe.training.word_classifier.storage import save_ensemble
from stress.score.scorer import SHIPPED_MODEL
from stress.settings import load_settings
from stress.sound.audio import write_wav
from stress.sound.recording import Recording

VOICES = ("f1", "f2", "f3", "f4", "m1", "m2", "m3", "m4")
# The text, the phones that are said, and the rating.
SAID = [
    ("tiger", "T AY1 G ER0", "right"),
    ("monkey", "M AH1 NG K IY0", "SW"),
    ("baby", "B EY1 B IY0", "right"),
    ("balloon", "B AH0 L UW1 N", "right"),
    ("machine", "M AH0 SH IY1 N", "WS"),
    ("banana", "B AH0 N AE1 N AH0", "right"),
    ("baTIgu", "B AH0 T IY1 G UW0", "right"),
    ("baby", "B AH0 B IY1", "misplaced"),
    ("balloon", "B AA1 L AH0 N", "SW"),
]


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """A sheet of rated words, beside its recordings."""
    folder = tmp_path_factory.mktemp("clinic")
    with (folder / "trials.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["child", "file", "word", "therapist"])
        for name in VOICES:
            voice = EspeakVoice(name)
            for number, (text, phones, rating) in enumerate(SAID):
                write_wav(folder / f"{name}_{number}.wav", voice.say([Pronunciation.parse(phones)]))
                sheet.writerow([f"Child {name}", f"{name}_{number}.wav", text, rating])
    return folder / "trials.csv"


@pytest.fixture(scope="session")
def untrained_model(tmp_path_factory, root):
    """The shipped aligner with a tiny random classifier, so that any learning shows."""
    folder, aligner = tmp_path_factory.mktemp("model"), Aligner.load(SHIPPED_MODEL / ALIGNER)
    aligner.copy_to(folder / ALIGNER)
    text = "seven yellow bananas under the table"
    recording = Recording(EspeakVoice("m4").say([text]))
    words = aligner.align(recording, Lexicon().words(text))
    sample = np.vstack(prominence_features(recording, encoder_of(aligner), words))
    method = method_settings(load_settings(root / "conf"), "encoder")
    method |= {"members": 1, "width": 16, "dropout": 0.1}
    torch.manual_seed(0)
    network = WordNetwork(sample.shape[1], method["width"], method["dropout"])
    with torch.no_grad():
        for weights in network.parameters():
            weights += 0.01 * torch.randn_like(weights)  # The exporter merges equal tensors.
        network.output[1].weight[0] *= 10  # It picks a syllable by chance, and seldom says equal.
        network.output[1].bias[1] = -1
    save_ensemble(
        Ensemble([network], sample.mean(0), 1 / (sample.std(0) + 0.5)), folder / "classifier.onnx"
    )
    shutil.copyfile(folder / CLASSIFIER, folder / QUICK_CLASSIFIER)
    (folder / "LICENSE.txt").write_text("terms")
    speakers = {"aligner": ["earlier-1"], "classifier": ["earlier-2"]}
    write_description(folder, "encoder", method, {}, speakers, words=["table"])
    return folder

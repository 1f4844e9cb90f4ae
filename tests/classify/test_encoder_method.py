"""The shipped model's method: its calibration on known evidence, and its training in small."""

import json

import numpy as np
import pytest

from stress import Scorer
from stress.align.alignment import AlignedWord, Syllable
from stress.classify.calibration import error_evidence, error_probability
from stress.corpus.utterances import read_utterances
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.targets import Target
from stress.recipe.training.word_classifier.calibration import calibrate
from stress.recipe.training.word_classifier.examples import RATED, TrainingWord

TABLE = Lexicon().word("table")
WORD = AlignedWord(
    0, TABLE, TABLE.pronunciations[0], tuple(Syllable(i, 0, 1, 0, 1) for i in (0, 1))
)
METHOD = {"made_error_share": 0.03, "flagged_share": 0.05}
SMALL = """
[split]
max_speakers = 12
[aligner]
confidence_minutes = 1.0
[aligner_network]
enabled = true
layers = 3
altered_copies = 1
epochs = 6
bfloat16 = false
[classifiers]
methods = ["encoder"]
[classifiers.encoder]
members = 2
bfloat16 = false
[classifiers.encoder.quick]
enabled = true
altered_copies = 1
width = 64
coarse_width = 64
epochs = 25
bfloat16 = false
[classifiers.encoder.synthetic_words]
en_US-ljspeech-medium = 10
en_US-kristin-medium = 0
en_US-norman-medium = 0
en_GB-cori-high = 0
espeak-m2 = 50
espeak-m4 = 0
espeak-f1 = 50
espeak-f4 = 0
espeak-klatt = 0
"""


def heard_as(kind, objections, log_odds, count, random):
    strong = 1 / (1 + np.exp(-random.normal(log_odds, 1.5, (count, 2))))
    example = TrainingWord(np.empty(0), "??", kind, "speaker", WORD, objections)
    return [(example, np.column_stack([1 - p, p, 0 * p])) for p in strong]


def test_the_threshold_flags_the_set_share_of_passed_words_and_the_made_errors():
    random = np.random.default_rng(0)
    passed, wrong = (
        heard_as(RATED, 0, [4, -4], 2000, random),
        heard_as(RATED, 1, [0, 0], 50, random),
    )
    made = heard_as("moved", None, [-4, 4], 99, random)
    made += heard_as("levelled", None, [4, 4], 99, random)
    calibration = calibrate(passed + wrong + made, METHOD)

    def flagged(words):
        evidence = np.array([error_evidence(own, Target(TABLE), WORD) for _, own in words])
        return np.mean(error_probability(evidence, calibration) >= calibration["threshold"])

    assert flagged(passed) == pytest.approx(0.05, abs=0.002)
    assert flagged(made) > 0.98
    assert calibrate(passed + made, METHOD) is None


@pytest.mark.real_speech
def test_a_recipe_trains_the_neural_aligner_and_the_classifier(run_sh, corpora, tmp_path):
    """It downloads the encoder and one voice."""
    (tmp_path / "small.toml").write_text(SMALL)
    exp = tmp_path / "exp"
    run_sh(
        "speechocean762",
        "--corpus",
        corpora,
        "--exp",
        exp,
        "--config",
        tmp_path / "small.toml",
        "--stop-stage",
        6,
    )
    assert json.loads((exp / "aligner/aligner.json").read_text())["kind"] == "network"
    scorer, tested = Scorer(exp / "models/encoder"), read_utterances(exp / "data", "test")
    assert not scorer.model.speakers & {utterance.speaker for utterance in tested}
    words = [word for u in tested for word in scorer.score(u.audio, u.text).words]
    pairs = [w for w in words if w.expected in ("SW", "WS") and len(w.syllables) == 2]
    right = [
        (w.syllables[0].p_strong > w.syllables[1].p_strong) == (w.expected == "SW") for w in pairs
    ]
    assert len(right) > 30
    assert np.mean(right) > 0.7

    # Its quick network has learnt to hear much as the full one does, on speakers that it never met.
    aligner = scorer.model.aligner
    quick = aligner.quick_model(scorer.lexicon.words("one " * 9))
    recordings = [utterance.recording() for utterance in tested[:20]]
    small, full = (
        np.concatenate([model.frames(recording).argmax(axis=1) // 3 for recording in recordings])
        for model in (quick.small, quick.full)
    )
    assert np.mean((small == full)[full > 0]) > 0.3
    assert (exp / "models/encoder/quick_classifier.onnx").is_file()

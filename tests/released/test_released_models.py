"""The models that earlier releases trained or shipped still score. No archive is made again."""

import subprocess
import zipfile
from pathlib import Path

import pytest

from stress import Scorer
from stress.recipe.data.synthesiser import EspeakVoice
from stress.sound.audio import RATE


def test_a_model_trained_by_0_1_0_gives_the_result_that_it_gave_then(tmp_path):
    """A small GMM aligner and `raw4`, from the demo recipe's synthetic speech."""
    with zipfile.ZipFile(Path(__file__).with_name("model_of_0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    text = "we saw the giraffe and the monkey near a potato in the kitchen"
    result = Scorer(tmp_path).score(EspeakVoice("f3").say(text.split()), text, sample_rate=RATE)
    words = [word for word in result.words if word.verdict == "correct"]
    assert [word.heard for word in words] == ["WS", "SW", "WSW", "SW"]
    assert [s.vowel_start for word in words for s in word.syllables] == pytest.approx(
        [0.85, 0.97, 1.81, 2.08, 2.57, 2.72, 2.93, 3.4, 3.67], abs=0.02
    )


def test_a_model_trained_by_0_3_0_gives_the_result_that_it_gave_then(written_by_0_3_0):
    text = "the giraffe and a monkey"
    scorer = Scorer(written_by_0_3_0 / "exp/models/raw4")
    giraffe = scorer.score(EspeakVoice("f3").say(text.split()), text, sample_rate=RATE).words[1]
    assert (giraffe.verdict, giraffe.heard) == ("correct", "WS")
    found = [value for s in giraffe.syllables for value in (s.vowel_start, s.p_strong)]
    assert found == pytest.approx([0.397, 0.312, 0.65, 0.537], abs=0.02)


@pytest.mark.parametrize("commit", ["abcbd2e", "c1ef5a6"], ids=["0.2.0", "0.3.0"])
def test_a_model_that_was_shipped_still_scores(root, tmp_path, commit):
    """It has the network aligner and the whole-word classifier. Git's history holds it."""
    command = ["git", "-C", root, "archive", "-o", tmp_path / "old.zip", f"{commit}:stress/model"]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("this copy of the repository has no history")
    with zipfile.ZipFile(tmp_path / "old.zip") as archive:
        archive.extractall(tmp_path / "model")
    scorer, sound = Scorer(tmp_path / "model"), EspeakVoice("f3").say(["banana"])
    words = [scorer.score(sound, text, sample_rate=RATE).words[0] for text in ("banana", "BAnana")]
    assert [word.verdict for word in words] == ["correct", "misplaced"]
    assert words[0].p_error < scorer.threshold < words[1].p_error

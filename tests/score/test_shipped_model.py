"""The shipped model, through the Python API."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from stress import LexstressError, Scorer
from stress.corpus.layouts import librispeech, speechocean762
from stress.corpus.splits import with_qualified_ids
from stress.corpus.utterances import Utterance
from stress.lexicon.phones import Pronunciation
from stress.score import reasons
from stress.score.scorer import SHIPPED_MODEL
from stress.sound.audio import RATE, read_audio


@pytest.fixture(scope="module")
def banana(tmp_path_factory):
    from stress.recipe.data.synthesiser import EspeakVoice

    path = tmp_path_factory.mktemp("sound") / "banana.wav"
    soundfile.write(path, EspeakVoice("f3").say(["banana"]), RATE)
    return path


def test_a_path_and_an_array_give_the_same_result(scorer, banana):
    samples, rate = soundfile.read(banana, dtype="int16")
    by_path = scorer.score(str(banana), "banana")
    assert by_path.words[0].heard == "WSW"
    assert scorer.score(samples, "banana", sample_rate=rate) == by_path


def test_an_array_needs_its_rate(scorer):
    with pytest.raises(TypeError, match="sample_rate"):
        scorer.score(np.zeros(100), "banana")


def test_what_is_heard_never_depends_on_the_target(scorer, banana):
    ways = [("banana", None), ("BAnana", None), ("banana", "WWS"), ("banana", "SWSWS")]
    words = [scorer.score(banana, text, pattern=pattern).words[0] for text, pattern in ways]
    assert len({(word.heard, word.syllables) for word in words}) == 1
    assert [word.verdict for word in words] == ["correct", "misplaced", "misplaced", "unscorable"]


@pytest.mark.parametrize(
    "text", ["/bəˈnænə/", "ba·NA·na", "banana (laughs)", "banana xxx [child points] ."]
)
def test_the_word_is_judged_however_it_is_typed(scorer, banana, text):
    word, *notes = scorer.score(banana, text).words
    assert (word.expected, word.verdict) == ("WSW", "correct")
    assert [note.reason for note in notes] == [reasons.NOT_A_WORD] * (len(text.split()) - 1)


def test_a_word_in_no_dictionary_is_heard_and_its_target_asked_for(scorer, banana):
    (word,) = scorer.score(banana, "bunnanna").words
    assert (word.expected, word.heard, word.reason) == ("", "WSW", reasons.GUESSED_STRESS)


def test_the_accent_sets_the_target_and_the_result_names_its_format(scorer):
    from stress.recipe.data.synthesiser import EspeakVoice

    sound = EspeakVoice("f3").say([Pronunciation.parse("M AH0 S T AA1 SH")])
    american, british = (
        Scorer(scorer.model, accent=accent).score(sound, "moustache", sample_rate=RATE)
        for accent in (None, "british")
    )
    assert (american.words[0].verdict, british.words[0].verdict) == ("misplaced", "correct")
    assert british.as_dict()["format"] == 2


def test_times_are_in_the_file_when_a_trial_is_part_of_it(scorer, banana):
    word = read_audio(banana)
    whole = scorer.score(banana, "banana").words[0]
    late = np.concatenate([np.zeros(5 * RATE, np.float32), word])
    part = scorer.score(late, "banana", sample_rate=RATE, start=5).words[0]
    starts = [syllable.vowel_start + 5 for syllable in whole.syllables]
    assert [syllable.vowel_start for syllable in part.syllables] == pytest.approx(starts)


def test_a_file_cut_inside_the_word_is_unscorable_and_one_cut_after_it_is_not(
    scorer, banana, tmp_path
):
    end = scorer.score(banana, "banana").words[0].syllables[-1].end
    words = []
    for seconds in (end - 0.05, end + 0.1):
        (tmp_path / "cut.wav").write_bytes(banana.read_bytes()[: 44 + 2 * round(seconds * RATE)])
        words += scorer.score(tmp_path / "cut.wav", "banana").words
    assert [word.verdict for word in words] == ["unscorable", "correct"]
    assert words[0].reason.startswith("truncated")


@pytest.mark.parametrize(
    "form", ["a.mp3", "a.webm", "a.aiff", "-page_duration 20000 -c:a libopus a.ogg"]
)
def test_so_is_a_cut_file_in_another_format_but_not_one_trimmed_to_its_word(
    scorer, banana, tmp_path, form
):
    end = scorer.score(banana, "banana").words[0].syllables[-1].end
    path, words = tmp_path / form.split()[-1], []
    command = ["ffmpeg", "-v", "error", "-i", banana, "-t", str(end), *form.split()]
    subprocess.run(command, cwd=tmp_path, check=True)
    whole = path.read_bytes()
    for size in (len(whole), round(0.43 * len(whole)) * 2):
        path.write_bytes(whole[:size])
        words += scorer.score(path, "banana").words
    assert [word.verdict for word in words] == ["correct", "unscorable"]
    assert words[1].reason.startswith("truncated")


def test_a_time_that_is_no_number_is_a_bad_trial(scorer, banana):
    assert "numbers" in scorer.score(banana, "banana", start=float("nan")).words[0].reason


def test_no_text_still_marks_the_strong_syllable(scorer):
    from stress.recipe.data.synthesiser import EspeakVoice

    (stretch,) = scorer.score(EspeakVoice("f3").say(["potato"]), sample_rate=RATE).words
    assert stretch.heard == "WSW"


def test_one_scorer_serves_several_threads(scorer, banana):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: scorer.score(banana, "banana"), range(8)))
    assert all(result == results[0] for result in results)


def test_onnxruntimes_telemetry_is_off_before_it_loads():
    code = "import os, sys, stress\n"
    code += "print(os.getenv('ORT_DISABLE_TELEMETRY'), 'onnxruntime' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], env={}, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "False"]


def test_a_folder_that_is_no_model_raises(tmp_path):
    with pytest.raises(LexstressError, match="not a model folder"):
        Scorer(tmp_path)


def test_the_model_is_small_and_names_no_path():
    files = [path for path in SHIPPED_MODEL.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 30e6
    assert not any(b"site-packages" in path.read_bytes() for path in files)


@pytest.mark.real_speech
def test_no_test_speaker_trained_it(scorer, corpora):
    found = [*librispeech.prepare(corpora), *speechocean762.prepare(corpora)]
    tested = {
        with_qualified_ids(each, each.corpus).speaker
        for each in found
        if isinstance(each, Utterance) and each.split not in ("train", "dev")
    }
    assert len(tested) > 50
    assert any(speaker.startswith("librispeech-") for speaker in scorer.model.speakers)
    assert not tested & scorer.model.speakers


@pytest.mark.real_speech
def test_real_words_said_alone(scorer, corpora):
    files = sorted((corpora / "keywords/computer").glob("*.wav"))[:50]
    right, other = (
        [scorer.score(path, text).words[0].verdict for path in files]
        for text in ("computer", "potato")
    )
    assert right.count("correct") >= 45
    assert other.count("unscorable") >= 45

"""The quick model, which hears running speech first. The full model alone is its reference."""

import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stress import Scorer
from stress.align.acoustic import PHONE_IDS, SILENCE_ID, STATES
from stress.align.aligner import Aligner
from stress.align.encoder import MAX_FRAMES, STRIDE, Encoding, excerpt_windows, in_groups
from stress.align.quick import clarity
from stress.classify.whole_word import WholeWordClassifier
from stress.corpus.layouts import librispeech
from stress.corpus.utterances import Utterance
from stress.lexicon.patterns import ERRORS
from stress.recipe.data.synthesiser import EspeakVoice
from stress.recipe.training.distil.lessons import with_words_restressed
from stress.score.scorer import SHIPPED_MODEL
from stress.sound.audio import RATE
from stress.sound.recording import Recording

SENTENCE = "the little umbrella was under the table beside a yellow banana"


@pytest.fixture(scope="module")
def full(scorer, tmp_path_factory):
    """A scorer with the shipped model's full networks and no quick ones."""
    folder = tmp_path_factory.mktemp("full") / "model"
    shutil.copytree(SHIPPED_MODEL, folder, ignore=shutil.ignore_patterns("quick*"))
    aligner = Aligner.load(folder / "aligner")
    classifier = WholeWordClassifier(folder, aligner)
    return Scorer(replace(scorer.model, aligner=aligner, classifier=classifier))


@pytest.fixture(scope="module")
def sentences(corpora):
    found = (u for u in librispeech.prepare(corpora) if isinstance(u, Utterance))
    long = [u for u in found if u.split == "dev" and len(u.text.split()) > 12]
    return [(u.recording().samples, u.text) for u in long[::3]]


def polysyllables(scorer, sentences):
    results = (scorer.score(sound, text, sample_rate=RATE) for sound, text in sentences)
    return [word for result in results for word in result.words if len(word.expected) > 1]


@given(st.lists(st.integers(3, 900), min_size=2, max_size=14), st.integers(0, 3000))
def test_excerpts_hold_each_span_once_in_pieces_that_the_encoder_takes(steps, anchor):
    edges = np.cumsum([0, *steps]).tolist()
    spans, frames = list(pairwise(edges))[::2], edges[-1]
    windows = excerpt_windows(spans, frames, anchor)
    used = np.concatenate([np.arange(window.first, window.last) for window in windows])
    assert (np.diff(used) > 0).all() and used[0] >= 0 and used[-1] < frames
    assert all(np.isin(range(*span), used).all() for span in spans)
    assert all((window.start - anchor) % STRIDE == 0 for window in windows)

    def network(mel):
        assert len(mel) <= MAX_FRAMES
        return [mel[::STRIDE]]

    # Each frame's spectrum is its own number, so a state shows which frame it came from.
    encoding = Encoding(np.arange(frames)[:, None], in_groups(windows), network)
    for window in windows:
        wanted = np.arange(window.start, window.end, STRIDE).clip(0, frames - 1)
        assert encoding.states(window).ravel().tolist() == wanted.tolist()


def test_clarity_is_the_chance_of_the_likeliest_phone_in_speech():
    chances = np.full((60, len(PHONE_IDS), STATES), 1e-9, np.float32)
    chances[:30, SILENCE_ID] = 1
    assert clarity(np.log(chances[:30]).reshape(30, -1)) == 1
    chances[30:, PHONE_IDS["AA"]], chances[30:, PHONE_IDS["AO"], 1] = 0.2, 0.4
    assert clarity(np.log(chances).reshape(60, -1)) == pytest.approx(0.6, abs=1e-4)


@pytest.mark.parametrize("text", ["banana", "banana (she points at the top picture and laughs) ."])
def test_an_attempt_is_heard_by_the_full_model_alone_whatever_notes_it_has(scorer, full, text):
    sound = EspeakVoice("f3").say(["banana"])
    (wanted,) = full.score(sound, "banana", sample_rate=RATE).words
    assert scorer.score(sound, text, sample_rate=RATE).words[0] == wanted


def test_what_is_heard_in_a_sentence_never_depends_on_the_target(scorer):
    sound = EspeakVoice("f3").say(SENTENCE.split())
    usual, moved = (
        scorer.score(sound, text, sample_rate=RATE).words
        for text in (SENTENCE, SENTENCE.replace("umbrella", "UMbrella").replace("table", "taBLE"))
    )
    assert [word.syllables for word in usual] == [word.syllables for word in moved]
    assert (usual[6].verdict, moved[6].verdict) == ("correct", "misplaced")


def test_a_copied_aligner_keeps_its_quick_model(scorer, tmp_path):
    scorer.model.aligner.copy_to(tmp_path)
    sound, words = EspeakVoice("m2").say(SENTENCE.split()), scorer.lexicon.words(SENTENCE)
    copy = Aligner.load(tmp_path)
    assert copy.quick_model(words)
    assert copy.align(Recording(sound), words) == scorer.model.aligner.align(
        Recording(sound), words
    )


@pytest.mark.real_speech
def test_read_speech_gets_the_full_models_verdicts_and_edges(scorer, full, sentences):
    ours, reference = polysyllables(scorer, sentences), polysyllables(full, sentences)
    pairs = list(zip(ours, reference, strict=True))
    assert len(pairs) > 300 and ours != reference
    assert np.mean([a.verdict == b.verdict for a, b in pairs]) > 0.97
    moves = [
        abs(own.vowel_start - other.vowel_start)
        for a, b in pairs
        for own, other in zip(a.syllables, b.syllables, strict=False)
    ]
    assert np.mean(np.less(moves, 0.02)) > 0.93


@pytest.mark.real_speech
def test_stress_that_is_moved_in_a_sentence_is_heard_and_not_remembered(scorer, full, sentences):
    random, altered = np.random.default_rng(0), []
    for sound, text in sentences:
        recording = Recording(sound)
        alignment = full.model.aligner.align(recording, full.lexicon.words(text))
        altered.append((with_words_restressed(recording, alignment, 1, random), text))
    ours, reference = (
        sum(word.verdict in ERRORS for word in polysyllables(each, altered))
        for each in (scorer, full)
    )
    assert reference > 40
    assert ours > 0.9 * reference


@pytest.mark.real_speech
def test_a_word_that_was_not_said_in_a_sentence_is_unscorable(scorer, sentences):
    verdicts = []
    for sound, text in sentences:
        words = text.split()
        at = max(range(len(words)), key=lambda index: len(words[index]))
        words[at] = "potato"
        verdicts.append(scorer.score(sound, " ".join(words), sample_rate=RATE).words[at].verdict)
    assert verdicts.count("unscorable") >= 0.9 * len(verdicts)


@pytest.mark.real_speech
def test_speech_in_loud_noise_is_left_to_the_full_model(scorer, full, sentences):
    random = np.random.default_rng(0)
    noisy = [(sound + random.normal(0, 0.03, len(sound)), text) for sound, text in sentences[:8]]
    ours, reference = polysyllables(scorer, noisy), polysyllables(full, noisy)
    same = [
        [s.p_primary for s in a.syllables]
        == pytest.approx([s.p_primary for s in b.syllables], abs=0.02)
        for a, b in zip(ours, reference, strict=True)
    ]
    assert np.mean(same) > 0.9

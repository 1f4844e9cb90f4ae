"""The shipped model hears the stress that was said, and not the one that the word should have."""

import csv

import numpy as np
import pytest
from scipy import linalg, signal

from stress.lexicon.phones import Pronunciation
from stress.recipe.data.synthesiser import EspeakVoice
from stress.recipe.training.augment import alter, prosody
from stress.recipe.training.augment.psola import SpokenWord
from stress.score import reasons
from stress.sound.audio import RATE, read_audio


def scored(scorer, samples, text):
    return scorer.score(np.pad(samples, RATE // 4), text, sample_rate=RATE).words[0]


@pytest.mark.parametrize(
    ("text", "said", "verdict"),
    [
        ("banana", "B AE1 N AH0 N AH0", "misplaced"),
        ("table", "T AH0 B UH1 L", "misplaced"),
        ("guitar", "G IH1 T ER0", "misplaced"),
        ("dinosaur", "D AY2 N AH0 S AO1 R", "misplaced"),
        ("dinosaur", "D AY1 N AH0 S AO2 R", "correct"),
        ("miPA", "M IY0 P AA1", "correct"),
        ("MIpa", "M IY0 P AA1", "misplaced"),
        ("MIpa", "M IY1 P AA0", "correct"),
        ("gorilla", "D AH0 W IH1 W AH0", "correct"),
        ("tomato", "M EY1 T OW0", "dropped"),
        ("elephant", "EH1 F AH0 N T", "dropped"),
        ("potato", "P AH0 T EY1 T EY0 T OW0", "added"),
        ("pizza", "K AH0 M P Y UW1 T ER0", "unscorable"),
    ],
)
def test_a_synthetic_voice(scorer, text, said, verdict):
    assert (
        scored(scorer, EspeakVoice("f3").say([Pronunciation.parse(said)]), text).verdict == verdict
    )


def test_the_r_of_giraffe_is_in_neither_vowel(scorer):
    first, second = scored(scorer, EspeakVoice("f3").say(["giraffe"]), "giraffe").syllables
    assert second.phones.startswith("R ")
    assert second.vowel_start - first.vowel_end > 0.03


@pytest.fixture(scope="module")
def computers(scorer, corpora):
    """Thirty real people's "computer", each with its result."""
    files = sorted((corpora / "keywords/computer").glob("*.wav"))[::5]
    return [scorer.score(path, "computer") for path in files]


@pytest.mark.real_speech
@pytest.mark.parametrize("text", ["pizza", "monkey", "potato"])
def test_another_word_is_unscorable_even_with_the_same_stress(scorer, computers, text):
    reasons_given = [scorer.score(each.recording, text).words[0].reason for each in computers]
    assert reasons_given.count(reasons.ANOTHER_WORD) >= 26


@pytest.mark.real_speech
def test_a_real_word_less_its_first_syllable_is_dropped(scorer, computers):
    whole = [each for each in computers if each.words[0].verdict == "correct"]
    starts = [each.words[0].syllables[1].start for each in whole]
    cut = [
        alter.excerpt(each.recording.samples, at, at + 2)
        for each, at in zip(whole, starts, strict=True)
    ]
    heard = [scored(scorer, sound, "computer") for sound in cut]
    assert np.mean([(word.verdict, word.heard[0]) == ("dropped", "-") for word in heard]) >= 0.85


def restressed(result, wanted, random):
    spoken = SpokenWord(result.recording, result.alignment[0].syllables)
    return spoken.with_prosody(wanted(spoken.prosody), 1, random) if spoken.is_voiced else None


@pytest.mark.real_speech
@pytest.mark.parametrize("verdict", ["misplaced", "equal"])
def test_real_words_with_their_stress_moved_or_levelled(scorer, computers, verdict):
    random = np.random.default_rng(0)

    def wanted(own):
        if verdict == "equal":
            return prosody.levelled(own, random)
        pitches = np.array([[3, 5, 3], [-1, -2, -2], [-3, -4, -5]])
        return prosody.Prosody(np.array([0.17, 0.06, 0.12]), np.array([0, -8, -11]), pitches)

    correct = [result for result in computers if result.words[0].verdict == "correct"]
    sounds = [sound for each in correct if (sound := restressed(each, wanted, random)) is not None]
    verdicts = [scored(scorer, sound, "computer").verdict for sound in sounds]
    assert len(verdicts) >= 20
    assert verdicts.count(verdict) >= 0.8 * len(verdicts)


@pytest.mark.real_speech
def test_real_pairs_are_heard_about_as_well_either_way(scorer, corpora):
    folder, right = corpora / "words/pairs", {"SW": [], "WS": []}
    with (folder / "trials.csv").open() as file:
        for row in csv.DictReader(file):
            (word,) = scorer.score(folder / row["audio"], row["text"], phones=row["phones"]).words
            main = max(word.syllables, key=lambda syllable: syllable.p_primary, default=None)
            right[row["said"]].append(bool(main) and main.index == row["said"].index("S"))
    assert min(map(np.mean, right.values())) > 0.85


def whispered(samples, random):
    """Noise through each frame's own linear prediction filter."""
    window, emphasised = np.hanning(400), signal.lfilter([1, -0.95], 1, samples)
    sound = np.zeros(len(samples))
    for start in range(0, len(samples) - 400, 200):
        frame = emphasised[start : start + 400] * window
        lags = np.correlate(frame, frame, "full")[399:417] * np.r_[1.0001, np.ones(17)]
        poles = np.r_[1, -linalg.solve_toeplitz(lags[:-1] + np.eye(17)[0] * 1e-9, lags[1:])]
        hiss = signal.lfilter([np.sqrt(abs(poles @ lags))], poles, random.standard_normal(600))
        sound[start : start + 400] += window * hiss[200:]
    return signal.lfilter([1], [1, -0.8], sound)


@pytest.mark.real_speech
def test_a_whisper_is_unscorable_and_a_small_childs_voice_is_not(scorer, computers):
    random = np.random.default_rng(0)
    sounds = [result.recording.samples for result in computers]
    whispers = [scored(scorer, whispered(sound, random), "computer") for sound in sounds]
    assert sum(word.verdict == "unscorable" for word in whispers) >= 27
    raised = [scored(scorer, alter.faster(sound, 1.5), "computer") for sound in sounds]
    assert reasons.WHISPERED not in [word.reason for word in raised]


@pytest.mark.real_speech
def test_leading_silence_does_not_move_a_vowels_length(scorer, corpora):
    moves = []
    for path in sorted((corpora / "keywords/computer").glob("*.wav"))[:20]:
        sound = read_audio(path)
        first, later = (scored(scorer, np.pad(sound, (n, 0)), "computer") for n in (0, 80))
        lengths = [[s.vowel_end - s.vowel_start for s in word.syllables] for word in (first, later)]
        moves.append(np.abs(np.diff(lengths, axis=0)).max())
    assert np.median(moves) < 0.001
    assert np.quantile(moves, 0.9) < 0.01

"""One trial that holds two attempts, two voices or a false start."""

import numpy as np
import pytest
from known_phones import scores_of

from stress.align.alignment import AlignedWord, Syllable
from stress.lexicon.dictionary import Lexicon
from stress.recipe.data.synthesiser import EspeakVoice
from stress.score.crowded import TWO_ATTEMPTS, TWO_VOICES, crowded_reasons
from stress.sound.audio import RATE
from stress.sound.recording import Recording

WORD, TALK = "D AY N AH S AO R", "V EH R IY G UH D"


def reason(before, after, word_hz=120, other_hz=120, confidence=1.0):
    """The word is aligned where it was said, and the sound is a tone at each voice's pitch."""
    scores = scores_of(f"{before} {WORD} {after}")
    start = (len(scores_of(before)) - 30) / 100
    time = np.arange(len(scores) * RATE // 100) / RATE
    hertz = np.where((time >= start) & (time < start + 0.63), word_hz, other_hz)
    spans = start + 0.09 * np.array([[0, 2, 1, 2], [2, 4, 3, 4], [4, 7, 5, 6]])
    word = Lexicon().word("dinosaur")
    syllables = tuple(Syllable(index, *span) for index, span in enumerate(spans.tolist()))
    alignment = [AlignedWord(0, word, word.pronunciations[0], syllables, confidence)]
    tone = np.sin(2 * np.pi * hertz.cumsum() / RATE).astype(np.float32)
    return crowded_reasons(Recording(tone), scores, alignment, 0.5).get(0, "")


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        ("", "", ""),
        ("D AY 0.4", "", ""),
        ("D AY N AH 0.4", "", ""),
        (f"{TALK} 0.5", f"0.5 {TALK}", ""),
        ("", f"0.6 {WORD}", TWO_ATTEMPTS),
        (f"{WORD} 0.6", "", TWO_ATTEMPTS),
        ("", "0.6 D AY 0.4 N AH 0.4 T AO", TWO_ATTEMPTS),
        ("", "0.6 D AY S AO R", TWO_ATTEMPTS),
    ],
)
def test_what_else_the_trial_holds(before, after, wanted):
    assert reason(before, after) == wanted


def test_another_voice_matters_only_if_it_is_the_higher():
    assert reason("", f"0.5 {TALK}", word_hz=210, other_hz=280) == TWO_VOICES
    assert reason("", f"0.5 {TALK}", word_hz=280, other_hz=210) == ""


def test_no_voice_is_said_to_have_spoken_a_word_that_does_not_fit():
    assert reason("", f"0.5 {TALK}", word_hz=210, other_hz=280, confidence=0.1) == ""
    assert reason("", f"0.6 {WORD}", confidence=0.1) == TWO_ATTEMPTS


def test_the_therapists_model_is_never_scored_as_the_child(scorer):
    model, attempt = EspeakVoice("m3").say(["hospital"]), EspeakVoice("f5").say(["hospital"])
    both = np.concatenate([model, attempt])
    (word,) = scorer.score(both, "hospital", sample_rate=RATE).words
    assert (word.verdict, word.reason) == ("unscorable", TWO_ATTEMPTS)
    (word,) = scorer.score(both, "hospital", sample_rate=RATE, start=len(model) / RATE).words
    assert word.verdict != "unscorable"

"""Verdicts from given probabilities, in the order that the interface fixes."""

import numpy as np
import pytest

from stress.align.alignment import AlignedWord, Syllable
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.targets import read_targets
from stress.score.verdict import described, judged

LEXICON = Lexicon()


def verdict_of(text, strengths, pattern=None, confidence=1.0, vowel=0.1, calibration=None):
    """A strength of None is a dropped syllable."""
    (target,) = read_targets(LEXICON, text, pattern)
    way = next(w for w in target.word.pronunciations if len(w.stress) == len(strengths))
    said = {i: p for i, p in enumerate(strengths) if p is not None}
    syllables = tuple(Syllable(i, 3 * i, 3 * i + 3, 3 * i, 3 * i + vowel) for i in said)
    word = AlignedWord(0, target.word, way, syllables, confidence)
    heard = np.array([[1 - p, p, 0] for p in said.values()])
    return judged(described(word, heard, 0), word, heard, target, 0.5, calibration)


@pytest.mark.parametrize(
    ("text", "strengths", "pattern", "expected", "heard", "verdict"),
    [
        ("banana", [0.1, 0.9, 0.1], None, "WSW", "WSW", "correct"),
        ("banana", [0.9, 0.1, 0.1], None, "WSW", "SWW", "misplaced"),
        ("banana", [0.9, 0.1, 0.1], "SWW", "SWW", "SWW", "correct"),
        ("banana", [0.9, 0.8, 0.9], None, "WSW", "SSS", "equal"),
        ("banana", [0.2, 0.3, 0.2], None, "WSW", "WWW", "equal"),
        ("banana", [0.1, 0.5, 0.9], "WS", "WS", "WSS", "correct"),
        ("record", [0.9, 0.1], None, "SW", "SW", "correct"),
        ("record", [0.1, 0.9], None, "WS", "WS", "correct"),
        ("football", [0.9, 0.9], None, "SS", "SS", "correct"),
        ("football", [0.9, 0.1], None, "SS", "SW", "correct"),
        ("cat", [0.2], None, "S", "W", "monosyllable"),
        ("banana", [None, 0.9, 0.1], None, "WSW", "-SW", "unscorable"),
        ("table", [0.9, 0.1], "SWW", "SWW", "SW", "unscorable"),
    ],
)
def test_without_calibration(text, strengths, pattern, expected, heard, verdict):
    result = verdict_of(text, strengths, pattern)
    assert (result.expected, result.heard, result.verdict) == (expected, heard, verdict)
    assert result.p_error is None
    assert bool(result.reason) == (verdict == "unscorable")


@pytest.mark.parametrize("doubtful", [{"confidence": 0.3}, {"vowel": 2.5}])
def test_a_doubtful_word_is_unscorable_but_still_heard(doubtful):
    result = verdict_of("table", [0.9, 0.1], **doubtful)
    assert (result.verdict, result.heard) == ("unscorable", "SW")
    assert result.reason.startswith("doubtful alignment")


def test_p_error_decides_when_there_is_a_calibration():
    from stress.score.scorer import Scorer

    calibration = Scorer().model.calibration
    results = [verdict_of("table", [1 - p, p], calibration=calibration) for p in (0.01, 0.5, 0.99)]
    assert results[0].p_error < results[1].p_error < results[2].p_error
    for result in results:
        assert (result.verdict == "correct") == (result.p_error < calibration["threshold"])
    assert verdict_of("banana", [None, 0.9, 0.1], calibration=calibration).p_error > 0
    assert [results[0].verdict, results[2].verdict] == ["correct", "misplaced"]

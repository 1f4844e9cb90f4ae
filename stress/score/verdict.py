"""A word's verdict, from what was heard and what was wanted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stress.align.alignment import AlignedWord
from stress.classify.calibration import error_evidence, error_probability
from stress.lexicon.targets import Target, matches
from stress.score.result import Result, SyllableResult, Verdict, WordResult
from stress.sound.recording import Recording

LONGEST_VOWEL = 2.0  # seconds
# Syllables whose p_strong differ by less than this were about equally strong.
_EQUAL_WITHIN = 0.5


def unscorable(index: int, target: Target, reason: str) -> WordResult:
    word = target.word
    guessed = word.source == "guess"
    return WordResult(
        index, word.text, "unscorable", target.expected(), reason=reason, guessed=guessed
    )


def failed(targets: Sequence[Target], reason: str, recording: Recording | None = None) -> Result:
    """A trial of which no word can be judged."""
    words = (unscorable(index, target, reason) for index, target in enumerate(targets))
    return Result(tuple(words), recording, targets=targets)


def described(word: AlignedWord, heard: np.ndarray, offset: float) -> WordResult:
    """What was heard, with no verdict yet. No target is known here, so none can change it."""
    syllables = tuple(
        SyllableResult(
            s.index,
            start=round(offset + s.start, 4),
            end=round(offset + s.end, 4),
            vowel_start=round(offset + s.vowel_start, 4),
            vowel_end=round(offset + s.vowel_end, 4),
            p_strong=round(primary + secondary, 6),
            p_primary=round(primary, 6),
            phones=" ".join(phone.label for phone in s.phones),
        )
        for s, (_, primary, secondary) in zip(word.syllables, heard.tolist(), strict=True)
    )
    letters = {s.index: "S" if s.p_strong >= 0.5 else "W" for s in syllables}
    return WordResult(
        word.index,
        word.word.text,
        "unscorable",
        heard="".join(letters.get(i, "-") for i in range(len(word.pronunciation.syllables))),
        confidence=word.confidence,
        guessed=word.word.source == "guess",
        syllables=syllables,
    )


def judged(
    result: WordResult,
    word: AlignedWord,
    heard: np.ndarray,
    target: Target,
    doubt: float,
    calibration: Mapping[str, Any] | None,
) -> WordResult:
    expected, polysyllabic = target.expected(word.pronunciation), len(result.heard) > 1
    reason = target.problem or _alignment_problem(word, result.heard, doubt)
    if not polysyllabic:
        kind: Verdict = "unscorable" if reason else "monosyllable"
        return replace(result, verdict=kind, expected=expected, reason=reason)
    goals, p_error = target.goals(len(result.heard)), None
    if calibration and goals and not target.problem:
        evidence = error_evidence(heard, target, word)
        p_error = round(float(error_probability(evidence, calibration)), 6)
    if reason:
        return replace(result, expected=expected, p_error=p_error, reason=reason)

    # Of the dictionary's variants, show the one that the speaker came nearest to.
    strengths = [syllable.p_strong for syllable in result.syllables]
    goal = max(goals, key=lambda goal: (matches(goal, result.heard), _contrast(goal, strengths)))
    if not target.pattern:
        expected = replace(word.pronunciation, stress=goal).pattern
    if calibration and p_error is not None:
        correct = p_error < calibration["threshold"]
    else:
        correct = matches(goal, result.heard)
    equal = "0" in goal and "1" in goal and abs(_contrast(goal, strengths)) < _EQUAL_WITHIN
    kind = "correct" if correct else "equal" if equal else "misplaced"
    return replace(result, verdict=kind, expected=expected, p_error=p_error)


def _alignment_problem(word: AlignedWord, heard: str, doubt: float) -> str:
    if word.confidence < doubt:
        return "doubtful alignment: it does not sound like this word"
    if not word.complete:
        return f"dropped syllable: syllable {heard.index('-') + 1} of {len(heard)} was not said"
    if any(s.vowel_end - s.vowel_start > LONGEST_VOWEL for s in word.syllables):
        return f"doubtful alignment: a vowel lasts more than {LONGEST_VOWEL:g} s"
    return ""


def _contrast(goal: str, strengths: list[float]) -> float:
    """How far the weakest syllable that should be strong outdoes the strongest weak one."""
    pairs = list(zip(goal, strengths, strict=False))
    strong = min((strength for digit, strength in pairs if digit == "1"), default=1)
    return strong - max((strength for digit, strength in pairs if digit == "0"), default=0)

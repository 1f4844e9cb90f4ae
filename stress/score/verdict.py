"""A word's verdict, from what was heard and what was wanted."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stress.align.alignment import AlignedWord
from stress.classify.calibration import error_evidence, error_probability
from stress.lexicon.targets import Target, matches
from stress.score.result import SyllableResult, WordResult

LONGEST_VOWEL = 2.0  # seconds
# Syllables whose p_strong differ by less than this were about equally strong.
_EQUAL_WITHIN = 0.5


def unscorable(index: int, target: Target, reason: str) -> WordResult:
    word = target.word
    guessed = word.source == "guess"
    return WordResult(
        index, word.text, "unscorable", target.expected(), reason=reason, guessed=guessed
    )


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
    result = replace(result, expected=target.expected(word.pronunciation))
    goals = target.goals(len(result.heard))
    polysyllabic = len(result.heard) > 1
    if calibration and polysyllabic and goals and not target.problem:
        p_error = error_probability(error_evidence(heard, target, word), calibration)
        result = replace(result, p_error=round(float(p_error), 6))
    if reason := target.problem or _alignment_problem(word, result.heard, doubt):
        return replace(result, reason=reason)
    if not polysyllabic:
        return replace(result, verdict="monosyllable")

    # Of the dictionary's variants, show the one that the speaker came nearest to.
    strengths = [syllable.p_strong for syllable in result.syllables]
    goal = max(goals, key=lambda goal: (matches(goal, result.heard), _contrast(goal, strengths)))
    if not target.pattern:
        result = replace(result, expected=replace(word.pronunciation, stress=goal).pattern)
    if calibration and result.p_error is not None:
        correct = result.p_error < calibration["threshold"]
    else:
        correct = matches(goal, result.heard)
    if correct:
        return replace(result, verdict="correct")
    equal = "0" in goal and "1" in goal and abs(_contrast(goal, strengths)) < _EQUAL_WITHIN
    return replace(result, verdict="equal" if equal else "misplaced")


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

"""A word's result, from what was heard and what was wanted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stress.align.alignment import AlignedWord
from stress.classify.calibration import error_evidence, error_probability
from stress.lexicon.patterns import DROPPED, STRESS_VERDICTS, Verdict, judge
from stress.lexicon.targets import Target
from stress.score import reasons
from stress.score.heard import heard_monosyllable, heard_pattern
from stress.score.result import Result, SyllableResult, WordResult
from stress.sound.recording import Recording


@dataclass(frozen=True)
class Criteria:
    """What a verdict needs to know of the model."""

    min_confidence: float
    calibration: Mapping[str, Any] | None = None
    hears_secondary_stress: bool = True


def unscorable(index: int, target: Target, reason: str) -> WordResult:
    """Return the result for a word that was not heard at all."""
    word = target.word
    if word.source == "non-word":
        reason = reasons.NOT_A_WORD
    guessed = word.source == "guess"
    return WordResult(
        index, word.text, "unscorable", target.expected(), reason=reason, guessed=guessed
    )


def failed(targets: Sequence[Target], reason: str, recording: Recording | None = None) -> Result:
    """Return the result for a trial of which no word can be judged."""
    words = (unscorable(index, target, reason) for index, target in enumerate(targets))
    return Result(tuple(words), recording, targets=targets)


def described(word: AlignedWord, stress_probabilities: np.ndarray, offset: float) -> WordResult:
    """Return what was heard, with no verdict yet. No target is known here, so none can change it.

    `stress_probabilities` is [spoken syllables, 3]. `offset` is the recording's start in its file,
    in seconds.
    """
    syllables = [
        SyllableResult(
            syllable.index,
            start=round(offset + syllable.start, 4),
            end=round(offset + syllable.end, 4),
            vowel_start=round(offset + syllable.vowel_start, 4),
            vowel_end=round(offset + syllable.vowel_end, 4),
            p_strong=round(primary + secondary, 6),
            p_primary=round(primary, 6),
            phones=" ".join([phone.label for phone in syllable.phones]),
        )
        for syllable, (_, primary, secondary) in zip(
            word.syllables, stress_probabilities.tolist(), strict=True
        )
    ]
    count = len(word.pronunciation.syllables)
    spoken = (heard_pattern if count > 1 else heard_monosyllable)(stress_probabilities)
    letters = [DROPPED] * count
    for syllable, letter in zip(syllables, spoken, strict=True):
        letters[syllable.index] = letter
    return WordResult(
        word.index,
        word.word.text,
        "unscorable",
        heard="".join(letters),
        confidence=word.confidence,
        guessed=word.word.source == "guess",
        syllables=tuple(syllables),
    )


def judged(
    result: WordResult,
    word: AlignedWord,
    stress_probabilities: np.ndarray,
    target: Target,
    criteria: Criteria,
) -> WordResult:
    """Return a `described` word with its target and its verdict."""
    heard = result.heard
    accepted = target.accepted(len(heard)) or [target.expected()]
    # Of a homograph's patterns, show the one that was said.
    expected = next((each for each in accepted if judge(each, heard) == "correct"), accepted[0])
    if problem := target.problem_when_said(len(heard)):
        return replace(result, expected=expected, reason=problem)

    verdict, reason = _verdict(word, target, expected, heard, criteria)
    p_error, close_call = None, False
    if (calibration := criteria.calibration) and len(heard) > 1:
        evidence = error_evidence(stress_probabilities, target, word)
        p_error = round(float(error_probability(evidence, calibration)), 6)
        suspect = p_error >= calibration["threshold"]
        close_call = verdict in STRESS_VERDICTS and suspect == (verdict == "correct")
    return replace(
        result,
        verdict=verdict,
        expected=expected,
        p_error=p_error,
        reason=reason,
        close_call=close_call,
    )


def withdrawn(result: WordResult, reason: str) -> WordResult:
    """Return a judged word as `unscorable`, with what was heard of it."""
    return replace(result, verdict="unscorable", reason=reason, p_error=None, close_call=False)


def _verdict(
    word: AlignedWord, target: Target, expected: str, heard: str, criteria: Criteria
) -> tuple[Verdict, str]:
    """Return the verdict on a word that has a target, and its `reason`."""
    if problem := _alignment_problem(word, criteria.min_confidence):
        return "unscorable", problem
    verdict = judge(expected, heard)
    if verdict == "dropped":
        return verdict, _missing_syllable(expected, heard)
    if word.added:
        return "added", _extra_syllable(word)
    cannot_tell = verdict == "equal" and not criteria.hears_secondary_stress
    if cannot_tell and judge(expected.upper(), heard) == "correct":
        return "unscorable", reasons.NO_SECONDARY_STRESS
    return verdict, target.remark


def _alignment_problem(word: AlignedWord, min_confidence: float) -> str:
    if word.confidence < min_confidence:
        return reasons.ANOTHER_WORD
    if any(s.vowel_end - s.vowel_start > reasons.LONGEST_VOWEL for s in word.syllables):
        return reasons.LONG_VOWEL
    return ""


def _extra_syllable(word: AlignedWord) -> str:
    start, _ = word.added[0]
    before = sum(syllable.start < start for syllable in word.syllables)
    return f"an extra syllable was said after syllable {before} of {len(word.syllables)}"


def _missing_syllable(expected: str, heard: str) -> str:
    # With no dash, a short form of the word was said, which lacks the target's strong syllable.
    index = heard.index(DROPPED) if DROPPED in heard else expected.index("S")
    return f"syllable {index + 1} of {len(expected)} was not said"

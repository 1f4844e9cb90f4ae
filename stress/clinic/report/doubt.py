"""Which trials a clinician should check by ear, and why."""

from collections.abc import Mapping

from stress.clinic.outcome import MeasuredWord
from stress.clinic.raters import TOOL

_CLOSE = 0.1  # how near to an even chance a probability must be


def doubts(word: MeasuredWord, judged: Mapping[str, str]) -> list[str]:
    """`judged` is what the tool and each rater made of the trial."""
    result = word.result
    if result.verdict == "unscorable":
        return [result.reason]
    if result.verdict == "monosyllable":
        return []
    reasons = []
    if any(abs(syllable.p_strong - 0.5) < _CLOSE for syllable in result.syllables):
        reasons.append("a syllable was between strong and weak")
    elif (result.verdict == "correct") != word.passes(result.heard):
        reasons.append("the verdict was a close call")
    if TOOL in judged:
        right = judged[TOOL] == "correct"
        reasons += [
            f"{name} disagrees" for name, its in judged.items() if (its == "correct") != right
        ]
    return reasons

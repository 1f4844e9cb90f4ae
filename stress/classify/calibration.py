"""From what was heard and the target to `p_error`: the chance that a listener would object."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stress.align.alignment import AlignedWord
from stress.lexicon.targets import EITHER, Target

_SMALL = 1e-4


def error_evidence(heard: np.ndarray, target: Target, word: AlignedWord) -> np.ndarray:
    """`_against` the best goal; the log-odds that the word was badly said; 1 if it is incomplete.

    `heard` is P(zero, primary, secondary) for each syllable that was said.
    """
    whole = np.tile([1.0, 0, 0], (len(word.pronunciation.stress), 1))  # dropped is weakest
    whole[[syllable.index for syllable in word.syllables]] = heard
    each = [_against(whole, _lenient(goal, word)) for goal in target.goals(len(whole))]
    return np.array([*min(each, key=sum), _log_odds(1 - word.confidence), not word.complete])


def error_probability(evidence: np.ndarray, calibration: Mapping[str, Any]) -> np.ndarray:
    """The chance of at least one kind of error. Each kind has its own logistic model."""
    none = np.ones(evidence.shape[:-1])
    for kind in calibration["kinds"].values():
        none *= (1 - np.tanh((evidence @ kind["weights"] + kind["bias"]) / 2)) / 2
    return 1 - none


def _against(heard: np.ndarray, goal: str) -> tuple[float, float, float]:
    """That some syllable is wrong, that the main stress is elsewhere, and that it is shared."""
    digits = np.array(list(goal.ljust(len(heard), EITHER)))
    weak, primary = heard[:, 0], heard[:, 1] + _SMALL / 10
    right = np.where(digits == "0", weak, 1 - weak)[digits != EITHER].prod()
    if "1" not in goal or "0" not in goal:
        # With no contrast asked for, the only possible error is in the pattern itself.
        return _log_odds(1 - right), _log_odds(1 - right), _log_odds(0)
    in_place = primary[digits != "0"].sum() / primary.sum()
    shared = min(primary[digits == "1"].max(), primary[digits == "0"].max(), 1)
    return _log_odds(1 - right), _log_odds(1 - in_place), _log_odds(shared)


def _lenient(goal: str, word: AlignedWord) -> str:
    """No listener objects to the word's own secondary stress: DInosaur has one on "saur"."""
    own = word.pronunciation.stress
    if word.word.source == "guess" or "1" not in goal or goal.index("1") != own.find("1"):
        return goal
    return "".join(
        EITHER if b == EITHER and a == "0" else a for a, b in zip(goal, own, strict=False)
    )


def _log_odds(probability: float) -> float:
    return float(np.log((probability + _SMALL) / (1 - probability + _SMALL)))

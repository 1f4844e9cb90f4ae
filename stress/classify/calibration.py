"""From what was heard and the target to `p_error`: the chance that a listener would object."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stress.align.alignment import AlignedWord
from stress.lexicon.targets import EITHER, Target

_SMALL = 1e-4


def error_evidence(heard: np.ndarray, target: Target, word: AlignedWord) -> np.ndarray:
    """For the goal that fits best. `heard` is P(zero, primary, secondary) for each syllable."""
    each = [_against(heard, _lenient(goal, word)) for goal in target.goals(len(heard))]
    return np.array([*min(each, key=sum), _log_odds(1 - word.confidence)])


def error_probability(evidence: np.ndarray, calibration: Mapping[str, Any]) -> np.ndarray:
    return (1 + np.tanh((evidence @ calibration["weights"] + calibration["bias"]) / 2)) / 2


def _against(heard: np.ndarray, goal: str) -> tuple[float, float]:
    """The log-odds that some syllable is wrong, and that the main stress is in a wrong place."""
    digits = np.array(list(goal.ljust(len(heard), EITHER)))
    weak, primary = heard[:, 0], heard[:, 1] + _SMALL
    right = np.where(digits == "0", weak, 1 - weak)[digits != EITHER].prod()
    in_place = primary[digits != "0"].sum() / primary.sum() if "1" in goal else right
    return _log_odds(1 - right), _log_odds(1 - in_place)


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

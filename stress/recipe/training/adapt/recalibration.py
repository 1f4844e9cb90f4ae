"""Moving a model's `p_error` towards the user's listeners, as far as their ratings justify."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from stress.classify.calibration import Evidence, error_evidence, error_probability
from stress.recipe.training.adapt.words import RatedWord

Calibration = dict[str, Any]
# How far each kind's log slope, and its bias, are expected to move: a normal prior's deviations.
_LEEWAY = np.array([0.5, 1.5])
_LEAST_ERRORS = 10  # With fewer real ones, copies stand in for them.
_SMALL = 1e-6
# The starting point for a model that has no `p_error` yet.
_UNCALIBRATED = {
    "moved": {"weights": list(Evidence(0, 0.5, 0, 0, 0)), "bias": -1.0},
    "levelled": {"weights": list(Evidence(0, 0, 0.5, 0, 0)), "bias": -1.0},
}


def evidence_of(words: Sequence[RatedWord], heard: Sequence[np.ndarray]) -> np.ndarray:
    """Return [words, columns]: the `Evidence` against each word, from its stress probabilities."""
    pairs = zip(words, heard, strict=True)
    return np.array([error_evidence(own, word.target, word.example.word) for word, own in pairs])


def recalibrate(
    start: Calibration | None,
    evidence: np.ndarray,
    is_wrong: np.ndarray,
    is_copy: np.ndarray,
    method: Mapping[str, Any],
) -> Calibration:
    """Return the calibration with a new slope and bias for each kind of error, and its threshold.

    A clinic has too few errors to fit every weight afresh. `method` is the model's settings.
    """
    kinds = start["kinds"] if start else _UNCALIBRATED
    weights = (~is_copy).astype(float)
    made = is_copy & is_wrong
    if (is_wrong & ~is_copy).sum() < _LEAST_ERRORS and made.any():
        # The share is for each of two kinds, moved and levelled, as when the model was built.
        weights[made] = 2 * method["made_error_share"] * weights.sum() / made.sum()

    def moved(steps: np.ndarray) -> Calibration:
        changes = steps.reshape(-1, 2) * _LEEWAY
        return {
            "kinds": {
                name: {
                    "weights": (np.exp(slope) * np.array(kind["weights"])).tolist(),
                    "bias": float(kind["bias"] + shift),
                }
                for (name, kind), (slope, shift) in zip(kinds.items(), changes, strict=True)
            }
        }

    def cost(steps: np.ndarray) -> float:
        p_error = error_probability(evidence, moved(steps))
        likelihood = np.where(is_wrong, p_error, 1 - p_error) + _SMALL
        return float(steps @ steps / 2 - weights @ np.log(likelihood))

    fitted = moved(minimize(cost, np.zeros(2 * len(kinds))).x)
    passed = ~is_wrong & ~is_copy
    p_error = error_probability(evidence[passed], fitted) if passed.any() else np.array([0.5])
    return fitted | {"threshold": float(np.quantile(p_error, 1 - method["flagged_share"]))}


def held_out_p_error(
    start: Calibration | None,
    evidence: np.ndarray,
    is_wrong: np.ndarray,
    is_copy: np.ndarray,
    method: Mapping[str, Any],
    folds: np.ndarray,
) -> np.ndarray:
    """Return each word's `p_error` under a calibration that was fitted without its fold."""
    p_error = np.empty(len(evidence))
    for fold in np.unique(folds):
        rest = folds != fold
        fitted = recalibrate(start, evidence[rest], is_wrong[rest], is_copy[rest], method)
        p_error[~rest] = error_probability(evidence[~rest], fitted)
    return p_error

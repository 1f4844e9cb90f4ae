"""From what was heard and the target to `p_error`: the chance that a listener would object."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from stress.align.alignment import AlignedWord
from stress.lexicon.patterns import from_digits
from stress.lexicon.targets import Target

_SMALL = 1e-4


class Evidence(NamedTuple):
    """The calibration's columns, in the order of a model folder's weights.

    The first four are log-odds, and `incomplete` is 1 if a syllable was dropped and otherwise 0.
    """

    any_syllable_wrong: float
    main_stress_moved: float
    main_stress_shared: float
    badly_said: float
    incomplete: float


def columns(*names: str) -> list[int]:
    """Return the places of the named fields of `Evidence`."""
    return [Evidence._fields.index(name) for name in names]


def error_evidence(stress_probabilities: np.ndarray, target: Target, word: AlignedWord) -> Evidence:
    """Return the evidence against a word, under whichever of the target's patterns fits it best.

    `stress_probabilities` is [spoken syllables, 3]: P(zero), P(primary) and P(secondary).
    """
    count = len(word.pronunciation.stress)
    # Plain lists, since NumPy is slow on a few numbers. A dropped syllable counts as the weakest.
    whole = [[1.0, 0.0, 0.0]] * count
    for syllable, row in zip(word.syllables, stress_probabilities.tolist(), strict=True):
        whole[syllable.index] = row
    # Training also hears words whose stress is only guessed, and those have no target.
    patterns = target.accepted(count) or [from_digits(word.pronunciation.stress)]
    each = [_against(whole, _with_own_secondary(pattern[:count], word)) for pattern in patterns]
    return Evidence(*min(each, key=sum), _log_odds(1 - word.confidence), float(not word.complete))


def error_probability(
    evidence: Evidence | np.ndarray, calibration: Mapping[str, Any]
) -> np.ndarray:
    """Return the chance of at least one kind of error, for one word or for each row of an array.

    Each kind of error has its own logistic model.
    """
    rows = np.asarray(evidence)
    no_error = np.ones(rows.shape[:-1])
    for kind in calibration["kinds"].values():
        no_error *= (1 - np.tanh((rows @ kind["weights"] + kind["bias"]) / 2)) / 2
    return 1 - no_error


def _against(syllables: Sequence[Sequence[float]], pattern: str) -> tuple[float, float, float]:
    """Return three log-odds against a pattern: any syllable wrong, main stress moved, shared."""
    # A secondary stress may be heard as strong or as weak.
    all_right = math.prod(
        weak if letter == "W" else 1 - weak
        for (weak, _, _), letter in zip(syllables, pattern, strict=True)
        if letter != "s"
    )
    any_wrong = _log_odds(1 - all_right)
    primary = [probability + _SMALL / 10 for _, probability, _ in syllables]
    on_main = [p for p, letter in zip(primary, pattern, strict=True) if letter == "S"]
    elsewhere = [p for p, letter in zip(primary, pattern, strict=True) if letter != "S"]
    if not (on_main and elsewhere):
        # With no contrast asked for, the only possible error is in the pattern itself.
        return any_wrong, any_wrong, _log_odds(0)
    # The last bit of Python's own `sum` depends on its version.
    in_place = np.add.reduce(on_main) / np.add.reduce(primary)
    return any_wrong, _log_odds(1 - in_place), _log_odds(min(max(on_main), max(elsewhere), 1))


def _with_own_secondary(pattern: str, word: AlignedWord) -> str:
    """No listener objects to the word's own secondary stress: DInosaur has one on "saur"."""
    own = from_digits(word.pronunciation.stress)
    if word.word.source == "guess" or pattern.find("S") != own.find("S"):
        return pattern
    pairs = zip(pattern, own, strict=True)
    return "".join("s" if (wanted, its) == ("W", "s") else wanted for wanted, its in pairs)


def _log_odds(probability: float) -> float:
    return float(np.log((probability + _SMALL) / (1 - probability + _SMALL)))

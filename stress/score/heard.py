"""From a word's stress probabilities to the pattern that was heard. No target is known here."""

import numpy as np

# A syllable shares the main stress when its P(primary) is at least this part of the highest one.
EQUAL_RATIO = 0.6


def heard_pattern(stress_probabilities: np.ndarray) -> str:
    """Return `S`, `s` or `W` for each spoken syllable of a polysyllable, with at least one `S`.

    `stress_probabilities` is [syllables, 3]: P(zero), P(primary) and P(secondary).
    """
    primary = stress_probabilities[:, 1]
    is_main = (primary >= EQUAL_RATIO * max(primary)).tolist()
    letters = (
        "S" if main else "s" if zero <= 0.5 else "W"
        for main, zero in zip(is_main, stress_probabilities[:, 0].tolist(), strict=True)
    )
    return "".join(letters)


def heard_monosyllable(stress_probabilities: np.ndarray) -> str:
    """Return `S` or `W` for a word of one syllable, which has no other to be compared with."""
    return "S" if stress_probabilities[0, 0] <= 0.5 else "W"

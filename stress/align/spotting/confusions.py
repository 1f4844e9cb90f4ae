"""Which phone is heard when a child aims at another, from the phones' features.

The numbers are rough on purpose: they describe children's speech in general, and no one model.
"""

from functools import cache

import numpy as np

from stress.align.acoustic import PHONE_IDS, SILENCE_ID
from stress.align.child_speech import changes_by
from stress.lexicon.phones import PHONES, VOWELS

# The consonants of each manner, from the lips backwards. A slash joins a voiceless and voiced pair.
_MANNERS = {
    "stop": {"P/B": 0, "T/D": 2, "CH/JH": 3, "K/G": 4},
    "fricative": {"F/V": 0, "TH/DH": 1, "S/Z": 2, "SH/ZH": 3, "HH": 4},
    "nasal": {"/M": 0, "/N": 2, "/NG": 4},
    "approximant": {"/W": 0, "/L": 2, "/R": 2, "/Y": 3},
}
# How open, and how far back, each vowel is.
_VOWEL_SPACE = {
    **{"IY": (0, 0), "IH": (0.8, 0.4), "EY": (1, 0), "EH": (1.8, 0.3), "AE": (2.7, 0.4)},
    **{"AH": (1.7, 1.1), "ER": (1.3, 1.2), "AY": (2.6, 0.8), "AW": (2.7, 1.3), "AA": (2.9, 1.6)},
    **{"UW": (0, 1.7), "UH": (0.8, 1.7), "OW": (1.4, 2), "OY": (1.6, 1.8), "AO": (2.3, 2)},
}
# The phone aimed at, and the one said. A change of voicing is near by its features alone.
_CHILD_ERRORS = [
    *changes_by("fronting", "stopping", "gliding", "deaffrication", "another fricative"),
    *map(str.split, ("V W", "L OW", "L UW", "R ER", "R AH", "ER AH", "ER R", "Y IY", "W UW")),
]
_REDUCED = ("AH", "IH")
_COMMON = ("AH", "IH", "IY", "N", "T", "S", "D", "R", "L")
_RARE = ("OY", "UH", "AW", "ZH", "JH", "CH", "TH", "SH", "Y", "G", "NG")
_AS_AIMED = {"vowel": 0.55, "consonant": 0.7}
_ANYTHING = 0.03  # the chance of a phone that has nothing to do with the one aimed at


@cache
def talk_frequencies() -> np.ndarray:
    """Return each phone's rough share of ordinary talk."""
    weights = np.array([3 if p in _COMMON else 0.5 if p in _RARE else 1.2 for p in PHONES])
    return weights / weights.sum()


@cache
def confusions() -> np.ndarray:
    """Return [aimed at, heard] probabilities. Each row sums to 1."""
    near = np.array([[_likeness(aimed, heard) for heard in PHONES] for aimed in PHONES])
    for pair in _CHILD_ERRORS:
        aimed, heard = (PHONE_IDS[phone] for phone in pair)
        near[aimed, heard] = max(near[aimed, heard], 0.5)
    np.fill_diagonal(near, 0)
    near[SILENCE_ID, SILENCE_ID] = 1
    same = np.array([_AS_AIMED["vowel" if p in VOWELS else "consonant"] for p in PHONES])
    others = (1 - same - _ANYTHING)[:, None] * near / near.sum(axis=1, keepdims=True)
    return np.diag(same) + others + _ANYTHING * talk_frequencies()


def _likeness(aimed: str, heard: str) -> float:
    """Return a weight from 0 to 1 for one phone standing in for another."""
    if aimed in VOWELS and heard in VOWELS:
        distance = np.hypot(*np.subtract(_VOWEL_SPACE[aimed], _VOWEL_SPACE[heard]))
        # A moved stress reduces a full vowel, and may turn a reduced one into any other.
        least = 0.4 if heard in _REDUCED else 0.2 if aimed in _REDUCED else 0.02
        return max(least, float(np.exp(-1.3 * distance)))
    features = _consonant_features()
    if aimed not in features or heard not in features:
        return 0.0
    (manner, place, voiced), (its_manner, its_place, its_voice) = features[aimed], features[heard]
    distance = 1.8 * (manner != its_manner) + 0.8 * min(abs(place - its_place), 1.5)
    return float(np.exp(-distance - 0.8 * (voiced != its_voice)))


@cache
def _consonant_features() -> dict[str, tuple[str, int, int]]:
    return {
        phone: (manner, place, voiced)
        for manner, places in _MANNERS.items()
        for pair, place in places.items()
        for voiced, phone in enumerate(pair.split("/"))
        if phone
    }

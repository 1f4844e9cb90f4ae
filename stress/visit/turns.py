"""A recording cut into turns: stretches short enough that each has one speaker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from stress.align.free_phones import PAUSE
from stress.align.spotting.matches import Match
from stress.align.voice_pitch import median_pitch
from stress.visit.listening import Sounds

TALK = -1
_REPLY = 10.0  # seconds within which a word said again is an imitation or a repeat


@dataclass(frozen=True)
class Turns:
    """Each listed word is a turn, and so is the talk between any two pauses or words."""

    starts: np.ndarray  # seconds
    ends: np.ndarray
    phrases: np.ndarray  # the index of the phrase that was said, or TALK
    syllables: np.ndarray
    pitches: np.ndarray  # the median Hz, or NaN

    @classmethod
    def of(cls, sounds: Sounds, words: Sequence[Match]) -> "Turns":
        heard = sounds.phones
        begins, phrases = heard.pauses >= PAUSE, np.full(len(heard), TALK)
        for word in words:
            begins[word.first : word.end] = False
            begins[[word.first, word.end]] = True
            phrases[word.first] = word.form.phrase
        edges = np.flatnonzero(begins)
        return cls(
            heard.starts[edges[:-1]],
            heard.ends[edges[1:] - 1],
            phrases[edges[:-1]],
            np.add.reduceat(heard.is_vowel, edges[:-1], dtype=int),
            np.array([median_pitch(sounds.pitches[a:b]) for a, b in pairwise(edges)]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def at(self, times: np.ndarray) -> np.ndarray:
        """Return the turn in which each time lies."""
        return self.starts.searchsorted(times, "right") - 1

    @cached_property
    def pauses(self) -> np.ndarray:
        """Seconds before each turn and after the last. The outer two are infinite."""
        return np.append(self.starts, np.inf) - np.append(-np.inf, self.ends)

    @property
    def words(self) -> np.ndarray:
        """The indices of the turns that are listed words."""
        return np.flatnonzero(self.phrases != TALK)

    @cached_property
    def echoes(self) -> tuple[np.ndarray, np.ndarray]:
        """The turns that bring up a word which is soon said again, and the turns that do so."""
        before, after = self.words[:-1], self.words[1:]
        again = self.phrases[before] == self.phrases[after]
        again &= self.starts[after] - self.ends[before] < _REPLY
        first = again & ~np.append(False, again)[:-1]
        return before[first], after[first]

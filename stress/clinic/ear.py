"""What a listener made of a word, and how several listeners decide."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Ear:
    """A listener's judgement of a word's beats, sounds and smoothness. None is not judged.

    `beats` is a verdict, or `wrong` where the listener did not say in which way.
    """

    beats: str | None = None
    sounds: bool | None = None
    smooth: bool | None = None

    def over(self, other: "Ear") -> "Ear":
        """Return this judgement, with the other's for whatever it leaves open."""
        if self.beats is None and self.sounds is None and self.smooth is None:
            return other
        return Ear(
            self.beats or other.beats,
            other.sounds if self.sounds is None else self.sounds,
            other.smooth if self.smooth is None else self.smooth,
        )


def majority(votes: Collection[bool]) -> bool | None:
    """Return what more than half of the votes say, or None for a tie."""
    return None if 2 * sum(votes) == len(votes) else 2 * sum(votes) > len(votes)


def majority_judgement(judgements: Collection[str]) -> str | None:
    """Decide right or wrong by majority, and then the kind of error. None is a tie."""
    right = majority([judgement == "correct" for judgement in judgements])
    if right is None:
        return None
    if right:
        return "correct"
    kinds = Counter(kind for kind in judgements if kind not in ("correct", "wrong"))
    return next((kind for kind, count in kinds.items() if 2 * count > kinds.total()), "wrong")

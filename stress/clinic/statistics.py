"""Percent correct with its interval, and agreement between two judges."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_Z_95 = 1.959964


@dataclass(frozen=True)
class Tally:
    """Counts of verdicts. An unscorable word is neither right nor wrong."""

    correct: int = 0
    equal: int = 0
    misplaced: int = 0
    unscorable: int = 0

    @classmethod
    def of(cls, verdicts: Iterable[str]) -> "Tally":
        return cls(**Counter(verdict for verdict in verdicts if verdict != "monosyllable"))

    @property
    def scorable(self) -> int:
        return self.correct + self.equal + self.misplaced

    @property
    def total(self) -> int:
        return self.scorable + self.unscorable

    @property
    def percent(self) -> float | None:
        return 100 * self.correct / self.scorable if self.scorable else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson_interval(self.correct, self.scorable)


def wilson_interval(right: int, n: int) -> tuple[float, float] | None:
    """The 95% interval of a proportion, in percent. It holds up at a visit's small n."""
    if not n:
        return None
    centre = right + _Z_95**2 / 2
    half = _Z_95 * math.sqrt(right * (n - right) / n + _Z_95**2 / 4)
    scale = 100 / (n + _Z_95**2)
    return max(0, scale * (centre - half)), min(100, scale * (centre + half))


@dataclass(frozen=True)
class Agreement:
    """`matrix[i][j]` counts the items that the first judge gave label i, and the second label j."""

    labels: tuple[str, ...]
    matrix: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]], labels: Sequence[str] = ()) -> "Agreement":
        counts = Counter(pairs)
        found = sorted({label for pair in counts for label in pair} - set(labels))
        order = (*labels, *found)
        return cls(order, tuple(tuple(counts[a, b] for b in order) for a in order))

    @property
    def n(self) -> int:
        return sum(map(sum, self.matrix))

    @property
    def agreed(self) -> int:
        return sum(row[i] for i, row in enumerate(self.matrix))

    @property
    def percent(self) -> float | None:
        return 100 * self.agreed / self.n if self.n else None

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa. It is undefined when both judges only ever gave one and the same label."""
        columns = zip(*self.matrix, strict=True)
        chance = sum(sum(a) * sum(b) for a, b in zip(self.matrix, columns, strict=True))
        possible = self.n**2 - chance
        return (self.n * self.agreed - chance) / possible if possible else None

"""One trial, scored and measured."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from stress.clinic.measures import SyllableMeasures, WordMeasures, measure_syllables, measure_word
from stress.lexicon.targets import Target
from stress.score.result import Result, WordResult
from stress.sheet.trials import Trial

_UNMEASURED = WordMeasures()


@dataclass(frozen=True)
class MeasuredWord:
    """Only a word whose stress was judged has measures."""

    result: WordResult
    measures: WordMeasures = _UNMEASURED
    syllables: Mapping[int, SyllableMeasures] = field(default_factory=dict)
    corrected: bool = False
    target: Target | None = None

    def passes(self, heard: str) -> bool:
        """Whether a pattern meets the target, which may allow more than `expected` shows."""
        expected = self.result.expected
        shown = heard[: len(expected)] == expected[: len(heard)]
        return shown or bool(self.target and self.target.passes(heard))

    @property
    def target_type(self) -> str:
        """SW or WS over the first two syllables, or `other`."""
        start = self.result.expected[:2]
        return start if start in ("SW", "WS") else "other"


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    words: tuple[MeasuredWord, ...]

    @cached_property
    def targets(self) -> list[MeasuredWord]:
        """The words with a stress pattern to judge, or else the first, to stand for the trial."""
        return [word for word in self.words if has_pattern(word.result)] or [self.words[0]]


def has_pattern(word: WordResult) -> bool:
    return max(len(word.expected), len(word.heard)) > 1


def measure(result: Result, corrected: Container[int] = ()) -> tuple[MeasuredWord, ...]:
    aligned = {word.index: word for word in result.alignment}
    words = []
    for word in result.words:
        syllables = {}
        if result.recording and word.verdict not in ("unscorable", "monosyllable"):
            syllables = measure_syllables(result.recording, aligned[word.index])
        measures = measure_word(syllables, word.expected) if syllables else _UNMEASURED
        target = result.targets[word.index] if result.targets and has_pattern(word) else None
        words.append(MeasuredWord(word, measures, syllables, word.index in corrected, target))
    return tuple(words)


def as_json(result: Result) -> dict[str, object]:
    """The scorer's own form of a result, with the measures of each word."""
    answer = result.as_dict()
    for entry, word in zip(answer["words"], measure(result), strict=True):
        entry["measures"] = {name: rounded(value) for name, value in vars(word.measures).items()}
    return answer


def rounded(value: float | None, digits: int = 2) -> float | None:
    return None if value is None else round(float(value), digits) + 0.0  # never -0.0

"""One trial, scored and measured."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from stress.clinic.ear import Ear, majority, majority_judgement
from stress.clinic.measures import (
    SyllableMeasures,
    WordMeasures,
    measure_syllables,
    measure_word,
)
from stress.clinic.statistics import round_half_up
from stress.lexicon.patterns import SCORED, TargetType, Verdict, judge_listener, target_type
from stress.lexicon.targets import NOT_A_WORD, Target
from stress.score.result import Result, WordResult

if TYPE_CHECKING:  # One word from a cold start has no trial, and need not load the sheets.
    from stress.sheet.trials import Trial

_UNMEASURED = WordMeasures()
_UNHEARD = Ear()


@dataclass(frozen=True)
class MeasuredWord:
    """A word's result, with its measures if it was scorable, and what listeners made of it.

    `rated` is the majority of the sheet's raters, and `reviewed` the decision in the review.
    """

    result: WordResult
    measures: WordMeasures = _UNMEASURED
    syllables: Mapping[int, SyllableMeasures] = field(default_factory=dict)
    corrected: bool = False
    target: Target | None = None
    rated: Ear = _UNHEARD
    reviewed: Ear = _UNHEARD

    @property
    def ear(self) -> Ear:
        """The review's judgement, with the raters' for whatever it leaves open."""
        return self.reviewed.over(self.rated)

    @property
    def final(self) -> str:
        """The clinician's judgement where there is one, and otherwise the verdict."""
        return self.ear.beats or self.result.verdict

    @property
    def by_ear(self) -> bool:
        return self.ear.beats is not None

    @property
    def smooth(self) -> bool | None:
        """Whether no gap parts the syllables: by ear, else as measured, else None."""
        if self.ear.smooth is not None or self.measures.segregated is None:
            return self.ear.smooth
        return not self.measures.segregated

    @property
    def sounds(self) -> bool | None:
        """Whether the sounds were right, which only the ear can say."""
        return self.ear.sounds

    @property
    def target_type(self) -> TargetType:
        """SW, WS or `other`. It never depends on what was heard."""
        return self.target.type if self.target else target_type(self.result.expected)

    def judge(self, heard: str) -> Verdict:
        """Return the verdict on a pattern that a listener wrote for this word."""
        if self.target:
            return self.target.judge(heard)
        expected = self.result.expected
        return judge_listener([expected], heard) if expected else "unscorable"


_BLANK = MeasuredWord(WordResult(-1, "", "unscorable", reason=NOT_A_WORD))


@dataclass(frozen=True)
class Outcome:
    """A trial and its words. Each word that can be judged is given its raters' majority."""

    trial: "Trial"
    words: tuple[MeasuredWord, ...]

    def __post_init__(self) -> None:
        trial = self.trial
        if not (trial.ratings or trial.sounds or trial.smooth):
            return
        sounds, smooth = majority(trial.sounds.values()), majority(trial.smooth.values())
        words = list(self.words)
        for word in filter(can_be_judged, self.targets):
            beats = majority_judgement(self.ratings_of(word).values())
            words[word.result.index] = replace(word, rated=Ear(beats, sounds, smooth))
        object.__setattr__(self, "words", tuple(words))
        del self.__dict__["targets"]  # They were cached before they had their ratings.

    @cached_property
    def targets(self) -> list[MeasuredWord]:
        """The words with a stress pattern to judge, or else the first, to stand for the trial."""
        spoken = [word for word in self.words if word.result.reason != NOT_A_WORD] or self.words
        return [word for word in spoken if has_pattern(word.result)] or [spoken[0]]

    def abridged(self) -> "Outcome":
        """Return the outcome with only what totals and agreement need.

        A worker hands this over in a fraction of the time, and a long sheet keeps it to the end.
        """
        kept, rated = {word.result.index for word in self.targets}, bool(self.trial.ratings)
        words = (
            _abridged(word, rated) if word.result.index in kept or word.corrected else _BLANK
            for word in self.words
        )
        return Outcome(self.trial, tuple(words))

    def ratings_of(self, word: MeasuredWord) -> dict[str, str]:
        """Return each rater's judgement of one of the `targets`.

        Right or wrong holds for all of a phrase. Patterns are one for each word of the text, or
        one for each of the targets.
        """
        judged: dict[str, str] = {}
        for rater, rating in self.trial.ratings.items():
            if rating.judgement:
                judged[rater] = rating.judgement
            else:
                words = self.words if len(rating.heard) == len(self.words) else self.targets
                if len(rating.heard) == len(words):
                    judged[rater] = word.judge(rating.heard[words.index(word)])
        return {rater: kind for rater, kind in judged.items() if kind in (*SCORED, "wrong")}


def _abridged(word: MeasuredWord, rated: bool) -> MeasuredWord:
    """Return a word without its syllables, and without a target that says no more than its row."""
    needs_target = rated or word.target_type != target_type(word.result.expected)
    result = replace(word.result, syllables=())
    return replace(word, result=result, syllables={}, target=word.target if needs_target else None)


def can_be_judged(word: MeasuredWord) -> bool:
    """Whether a listener can call its stress right or wrong: it is not a monosyllable."""
    return has_pattern(word.result) or not word.result.expected


def has_pattern(word: WordResult) -> bool:
    """Whether the word has, or should have had, more than one syllable."""
    return max(len(word.expected), len(word.heard)) > 1


def measure(result: Result, corrected: Container[int] = ()) -> tuple[MeasuredWord, ...]:
    """Return a result's words with their measures. `corrected` are the indices placed by hand."""
    aligned = {word.index: word for word in result.alignment}
    words = []
    for word in result.words:
        syllables = {}
        if result.recording and word.verdict in SCORED:
            syllables = measure_syllables(result.recording, aligned[word.index])
        measures = measure_word(syllables, word.expected) if syllables else _UNMEASURED
        target = result.targets[word.index] if result.targets and has_pattern(word) else None
        words.append(MeasuredWord(word, measures, syllables, word.index in corrected, target))
    return tuple(words)


def as_json(result: Result) -> dict[str, object]:
    """Return the scorer's own form of a result, with the measures of each word."""
    answer = result.as_dict()
    for entry, word in zip(answer["words"], measure(result), strict=True):
        entry["measures"] = {name: rounded(value) for name, value in vars(word.measures).items()}
    return answer


def rounded(value: float | None, digits: int = 2) -> float | None:
    """Return a figure as the tables show it, with halves rounded up."""
    return None if value is None else round_half_up(float(value), digits)

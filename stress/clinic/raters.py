"""The tool's verdicts against each rater's, and the raters' against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from stress.clinic.measures import contrast
from stress.clinic.outcome import MeasuredWord, Outcome, has_pattern
from stress.clinic.statistics import Agreement

TOOL = "lexstress"
RIGHT_OR_WRONG = ("correct", "wrong")
KINDS = ("correct", "equal", "misplaced")


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    agreement: Agreement

    @property
    def scale(self) -> str:
        return "kind of error" if self.agreement.labels == KINDS else "right or wrong"


def compare_raters(outcomes: Sequence[Outcome], raters: Sequence[str]) -> list[Comparison]:
    """For each pair of judges, over the trials that both judged."""
    if not raters:
        return []
    judged = [judgements(outcome) for outcome in outcomes]
    pairs = combinations([TOOL, *raters], 2)
    return [comparison for pair in pairs for comparison in _compare(judged, *pair)]


def judgements(outcome: Outcome) -> dict[str, str]:
    """By judge: correct, equal, misplaced, or wrong where a rater did not say how."""
    judged = {}
    verdicts = [word.result.verdict for word in outcome.targets]
    if all(verdict in KINDS for verdict in verdicts):
        judged[TOOL] = _of_trial(verdicts)
    for rater, rating in outcome.trial.ratings.items():
        if judgement := rating.judgement or _from_patterns(outcome, rating.heard):
            judged[rater] = judgement
    return judged


def judge_pattern(heard: str, word: MeasuredWord) -> str:
    """Stress is misplaced if it moved, and equal if a contrast was only lost."""
    if word.passes(heard):
        return "correct"
    moved = {("S", "W"), ("W", "S")} <= set(zip(word.result.expected, heard, strict=False))
    return "misplaced" if moved or not contrast(word.result.expected) else "equal"


def _from_patterns(outcome: Outcome, heard: Sequence[str]) -> str | None:
    targets = outcome.targets
    if len(heard) == len(outcome.words):
        heard = [heard[word.result.index] for word in targets]
    if len(heard) != len(targets) or not all(has_pattern(word.result) for word in targets):
        return None
    return _of_trial(list(map(judge_pattern, heard, targets)))


def _of_trial(verdicts: Sequence[str]) -> str:
    return max(verdicts, key=KINDS.index)


def _compare(judged: Sequence[dict[str, str]], first: str, second: str) -> Iterator[Comparison]:
    pairs = [
        (trial[first], trial[second]) for trial in judged if first in trial and second in trial
    ]
    if not pairs:
        return
    coarse = [(RIGHT_OR_WRONG[a != "correct"], RIGHT_OR_WRONG[b != "correct"]) for a, b in pairs]
    yield Comparison(first, second, Agreement.of(coarse, RIGHT_OR_WRONG))
    said = {
        label
        for pair in pairs
        for judge, label in zip((first, second), pair, strict=True)
        if judge != TOOL
    }
    if "wrong" not in said and said != {"correct"}:
        yield Comparison(first, second, Agreement.of(pairs, KINDS))

"""Stress in read speech, homographs and learners' speech, moved and equal stress, calibration."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from local.benchmark import experts
from local.benchmark.bench import Bench
from local.benchmark.calibration import reliability
from local.benchmark.listeners import (
    HeardWord,
    Hearings,
    Listeners,
    add_listener_arguments,
    where,
)
from local.benchmark.report import Table
from local.benchmark.sets import equal, moved, recorded
from local.benchmark.syllable_pairs import Pairs, balanced, four_patterns, sw_or_ws
from local.benchmark.verdicts import CORRECT, add_verdicts, verdict_table
from stress.classify.patterns import PATTERNS
from stress.corpus.utterances import Utterance
from stress.lexicon.patterns import ERRORS
from stress.recipe.evaluate.baselines import NO_AUDIO
from stress.recipe.evaluate.markdown import interval, percent
from stress.recipe.evaluate.metrics import Accuracy

PARTS = ("read", "homographs", "moved", "learners", "equal", "calibration", "groups")
_MAJORITY = "majority"
_HOW_TO_READ = (
    "Percentages, but an AUC for the learners' errors. Intervals are 95%, from a bootstrap over "
    "speakers, or over words for synthetic speech. A word that was not aligned counts as wrong."
)
_GROUPS: dict[str, Callable[[HeardWord], bool]] = {
    "female": lambda word: word.utterance.gender == "f",
    "male": lambda word: word.utterance.gender == "m",
    "aged 6 to 9": lambda word: 6 <= (word.utterance.age or 0) < 10,
    "aged 10 to 17": lambda word: 10 <= (word.utterance.age or 0) < experts.ADULT,
    "adults": lambda word: (word.utterance.age or 0) >= experts.ADULT,
}


@dataclass(frozen=True)
class _Measure:
    title: str
    target: float | None
    hearings: Hearings
    judge: Callable[[Pairs], Accuracy] = sw_or_ws
    pairs_per_word: int | None = None

    @cached_property
    def scores(self) -> dict[str, Accuracy]:
        pairs = {who: Pairs.of(own, self.pairs_per_word) for who, own in self.hearings.items()}
        pairs[_MAJORITY] = pairs[NO_AUDIO].always_sw()
        return {who: self.judge(own) for who, own in pairs.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--homographs",
        type=Path,
        default=recorded.HOMOGRAPH_LABELS,
        metavar="FILE",
        help="labels of LibriSpeech's homographs (the project's own)",
    )
    add_listener_arguments(parser)


def measure(bench: Bench, args: argparse.Namespace) -> Iterator[Table]:
    listeners = Listeners(bench, args.beside, args.labels, args.out / f"stress_words.{bench.split}")
    sets = _Sets(bench, listeners)
    measures = list(_measures(sets, args.only, args.homographs))
    learners = _learner_groups(sets.learners) if "learners" in args.only else {}
    if measures or learners:
        yield _summary(bench, [*listeners.models, NO_AUDIO, _MAJORITY], measures, learners)
    if measures:
        yield _accuracies("Pairs of syllables in full", measures)
    if learners:
        yield _detections("Learners' errors in full", learners)
    if {"moved", "learners", "equal"} & set(args.only):
        yield _verdicts(sets, args.only)
    if "calibration" in args.only:
        yield from _calibration(sets)
    if "groups" in args.only:
        yield from _by_group(sets)


@dataclass(frozen=True)
class _Sets:
    """Each set, as the listeners heard it. It is built and scored when first asked for."""

    bench: Bench
    listeners: Listeners

    @cached_property
    def natives(self) -> Hearings:
        return self.listeners.hear("natives", recorded.natives(self.bench))

    @cached_property
    def learners(self) -> Hearings:
        return self.listeners.hear("learners", recorded.learners(self.bench))

    @cached_property
    def moved(self) -> dict[str, Hearings]:
        return self._each(moved.moved_stress(self.bench))

    @cached_property
    def equal(self) -> dict[str, Hearings]:
        return self._each(equal.equal_stress(self.bench))

    def _each(self, kinds: dict[str, list[Utterance]]) -> dict[str, Hearings]:
        return {kind: self.listeners.hear(kind, own) for kind, own in kinds.items()}


def _measures(sets: _Sets, parts: Sequence[str], listing: Path) -> Iterator[_Measure]:
    if "read" in parts:
        yield _Measure("Read speech, two classes", 0.99, sets.natives)
        yield _Measure("Read speech, four classes", 0.96, sets.natives, four_patterns)
        known = recorded.training_words(sets.bench)
        new = where(sets.natives, lambda word: word.key not in known)
        yield _Measure("Read speech, four classes, new words", 0.93, new, four_patterns)
    if "homographs" in parts:
        heard = sets.listeners.hear("homographs", recorded.homographs(sets.bench, listing))
        yield _Measure("Homographs, balanced", 0.965, heard, balanced)
    if "moved" in parts:
        for kind in (moved.MOVED, moved.MADE_FULL, moved.REDUCED, moved.ORDINARY):
            yield _Measure(f"Synthetic, {kind}", None, sets.moved[kind], pairs_per_word=1)


def _learner_groups(learners: Hearings) -> dict[str, Hearings]:
    children = where(learners, experts.by_a_child)
    return {"Learners' errors": learners, "Children's errors": children}


def _summary(
    bench: Bench, names: list[str], measures: list[_Measure], learners: dict[str, Hearings]
) -> Table:
    header = ["Measure", "n", names[0], "Interval", "Aligned", *names[1:], "Target"]
    table = Table(f"Targets, on the {bench.split} sets", header, note=_HOW_TO_READ)
    for each in measures:
        ours, scores = each.scores[names[0]], {name: each.scores[name].accuracy for name in names}
        first, *others = map(percent, scores.values())
        cells = [ours.n, first, interval(asdict(ours)), percent(ours.aligned), *others]
        table.add([each.title, *cells, percent(each.target)], scores | {"target": each.target})
    for (title, hearings), target in zip(learners.items(), (0.9, None), strict=False):
        found = {name: experts.detection(words) for name, words in hearings.items()}
        best, scores = found[names[0]], {n: d.auc for n, d in found.items()} | {_MAJORITY: 0.5}
        first, *others = map(_ratio, scores.values())
        cells = [best.n, first, _ratio_interval(best), percent(best.scored), *others]
        table.add([title, *cells, _ratio(target)], scores | {"target": target})
    return table


def _accuracies(title: str, measures: Sequence[_Measure], models_only: bool = False) -> Table:
    header = ["Measure", "Listener", "n", "Accuracy", "Interval", "Aligned"]
    table = Table(title, [*header, *(f"Recall {name}" for name in PATTERNS)], 2)
    for each in measures:
        for listener, score in each.scores.items():
            if score.n and not (models_only and listener in (NO_AUDIO, _MAJORITY)):
                cells = [score.n, percent(score.accuracy), interval(asdict(score))]
                shares = [score.aligned, *map(score.recall.get, PATTERNS)]
                table.add([each.title, listener, *cells, *map(percent, shares)], asdict(score))
    return table


def _detections(title: str, groups: dict[str, Hearings]) -> Table:
    header = ["Words", "Listener", "n", "Errors", "AUC", "Interval", "Scored, %", "Correlation"]
    table = Table(title, header, 2)
    table.note = (
        "An error is a word whose median mark is not full. A word with no score ties with every "
        "other. A listener with no `p_error` is scored by its `p_strong` against `expected`."
    )
    for group, hearings in groups.items():
        for listener, words in hearings.items():
            found = experts.detection(words)
            cells = [found.n, found.errors, _ratio(found.auc), _ratio_interval(found)]
            cells += [percent(found.scored), _ratio(found.correlation)]
            table.add([group, listener, *cells], asdict(found))
    return table


def _verdicts(sets: _Sets, parts: Sequence[str]) -> Table:
    table = verdict_table("Verdicts", "Levelled words are real ones, resynthesised.")
    if "moved" in parts:
        for kind, heard in sets.moved.items():
            counted = CORRECT if kind == moved.ORDINARY else ERRORS
            target = {moved.ORDINARY: "95 or more", moved.REDUCED: "92 or more"}.get(kind, "")
            add_verdicts(table, f"Synthetic, {kind}", heard, counted, target)
    if "learners" in parts:
        children = where(sets.learners, experts.by_a_child)
        for who, heard in {"Learners": sets.learners, "Children": children}.items():
            passed = where(heard, experts.passed_by_all)
            add_verdicts(table, f"{who}, passed by all five", passed, ERRORS, "6 or less")
            add_verdicts(table, f"{who}, errors", where(heard, experts.marked_wrong), ERRORS)
    if "equal" in parts:
        for kind, heard in sets.equal.items():
            levelled = kind in (equal.LEVELLED, equal.SECONDARY_LEVELLED)
            target = "90 or more" if kind == equal.LEVELLED else ""
            add_verdicts(
                table, f"Cut out, {kind}", heard, ["equal"] if levelled else CORRECT, target
            )
    return table


def _calibration(sets: _Sets) -> Iterator[Table]:
    model = next(iter(sets.listeners.models))
    words = [word for word in sets.learners[model] if word.result.p_error is not None]
    if words:
        yield reliability(
            "`p_error` against the share of experts who marked the word wrong",
            [word.result.p_error or 0 for word in words],
            [float(np.mean(np.less(word.marks, experts.FULL_MARKS))) for word in words],
        )
    syllables = [
        (p, letter == "S")
        for word in sets.natives[model]
        for p, letter in zip(word.p_strong, word.said or "", strict=False)
    ]
    title = "`p_strong` against the dictionary, native speakers"
    yield reliability(title, *zip(*syllables, strict=True))


def _by_group(sets: _Sets) -> Iterator[Table]:
    def groups(name: str, heard: Hearings) -> dict[str, Hearings]:
        return {f"{name}, {group}": where(heard, has) for group, has in _GROUPS.items()}

    passed = where(sets.learners, experts.passed_by_all)
    right = groups("Natives", sets.natives) | groups("Learners passed by all five", passed)
    measures = [_Measure(title, None, heard) for title, heard in right.items()]
    yield _accuracies("SW/WS by age and sex", measures, models_only=True)
    yield _detections("Learners' errors by age and sex", groups("Learners", sets.learners))
    table = verdict_table("Verdicts on rightly stressed words, by age and sex", "")
    for title, heard in right.items():
        add_verdicts(table, title, heard, CORRECT)
    yield table


def _ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _ratio_interval(found: experts.Detection) -> str:
    return " to ".join(map(_ratio, found.interval or [None]))

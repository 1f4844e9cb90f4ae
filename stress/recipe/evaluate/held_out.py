"""A held-out set of trials, measured as Shahin et al. measure theirs: SW against WS."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from stress.clinic.outcome import MeasuredWord, Outcome
from stress.clinic.raters import TOOL, compare_raters
from stress.clinic.statistics import Tally
from stress.corpus.splits import qualified
from stress.errors import LexstressError
from stress.recipe.evaluate import markdown
from stress.recipe.evaluate.baselines import MAJORITY, NO_AUDIO
from stress.recipe.evaluate.metrics import NOT_ALIGNED, accuracy, stronger
from stress.recipe.evaluate.results import namesakes
from stress.sheet.ratings import Rating
from stress.sheet.sources import find_sheet, read_sheet
from stress.sheet.trials import Sheet

CLASSES = ("SW", "WS")
UNNAMED = "unnamed"
PREDICTION_COLUMNS = (
    *("row", "speaker", "word_index", "target", "truth", "predicted", "right"),
    *("p_strong", "p_strong_next"),
)


@dataclass(frozen=True)
class _Item:
    """A word's first two syllables. `truth` and `target` are places in `CLASSES`."""

    row: int
    speaker: str
    word_index: int
    truth: int
    target: int
    p_strong: tuple[float, float]  # NaN for a syllable that was not aligned


def read_held_out_sheet(folder: Path) -> Sheet:
    """Read the one sheet of trials in a held-out set's folder."""
    if path := find_sheet(folder):
        return read_sheet(path)
    raise LexstressError(
        f"{folder}: needs one sheet (CSV, TSV or xlsx) with audio and text columns"
    )


def check_speakers(sheet: Sheet, corpus: str, trained_on: Collection[str]) -> list[str]:
    """Refuse a speaker whom the model knows, and return notes on what could not be checked."""
    known = {name.casefold() for name in trained_on}
    for trial in sheet.trials:
        cells = {name.casefold(): cell for name, cell in trial.cells.items()}
        for name in (qualified(cells.get("corpus") or corpus, trial.speaker), trial.speaker):
            if name.casefold() in known:
                raise LexstressError(
                    f"{sheet.path}: trial {trial.row}: the model was trained on speaker {name}; "
                    "a held-out set needs new speakers"
                )
    speakers = {trial.speaker for trial in sheet.trials}
    notes = ["Trials with no speaker were not checked against the model's."] * ("" in speakers)
    return notes + namesakes(speakers, known)


def measure(
    outcomes: Sequence[Outcome], raters: Sequence[str], with_verdicts: bool = True
) -> dict[str, Any]:
    """Return the set's results for JSON. A two-class model is measured without verdicts."""
    items = list(_items(outcomes, raters))
    words = [w for o in outcomes for w in o.targets if w.result.verdict != "monosyllable"]
    majority = int(sum(item.truth for item in items) > len(items) / 2)
    speakers = sorted({outcome.trial.speaker or UNNAMED for outcome in outcomes})
    totals = {
        "verdicts": asdict(Tally.of(word.result.verdict for word in words)),
        "final": asdict(Tally.of(word.final for word in words)),
        "by_ear": sum(word.by_ear for word in words),
    }
    return {
        "raters": list(raters),
        "words": len(words),
        **(totals if with_verdicts else dict.fromkeys(totals)),
        "overall": {
            "model": _score(items),
            MAJORITY: _score(items, [majority] * len(items)),
            f"{NO_AUDIO} (the target)": _score(items, [item.target for item in items]),
        },
        "speakers": {name: _score([i for i in items if i.speaker == name]) for name in speakers},
        "agreement": [
            {"first": pair.first, "second": pair.second, "scale": pair.scale}
            | {key: getattr(pair.agreement, key) for key in ("n", "percent", "kappa", "matrix")}
            for pair in compare_raters(outcomes, raters)
            if with_verdicts or pair.first != TOOL
        ],
    }


def prediction_rows(
    outcomes: Sequence[Outcome], raters: Sequence[str]
) -> Iterator[tuple[object, ...]]:
    """Yield a row under `PREDICTION_COLUMNS` for each word that the accuracy counts."""
    items, names = list(_items(outcomes, raters)), dict(enumerate(CLASSES)) | {NOT_ALIGNED: ""}
    for item, predicted in zip(items, _predicted(items), strict=True):
        yield (
            *(item.row, item.speaker, item.word_index),
            *(names[place] for place in (item.target, item.truth, predicted)),
            int(predicted == item.truth),
            *map(markdown.probability, item.p_strong),
        )


def report(results: dict[str, Any]) -> list[str]:
    """Return the blocks of RESULTS.md, below its title."""
    raters, counted = results["raters"], results["overall"]["model"]["n"]
    truth = "The sheet has no rater's column, so results are against the target, not what was said."
    if raters:
        agree = ", by majority" if len(raters) > 1 else ""
        truth = f"The truth is what the sheet gives under {' and '.join(raters)}{agree}."
    agreement = [
        [
            *(pair["first"], pair["second"], pair["scale"], pair["n"], f"{pair['percent']:.1f}"),
            "-" if pair["kappa"] is None else f"{pair['kappa']:.2f}",
        ]
        for pair in results["agreement"]
    ]
    return [
        markdown.notes(results["corpus"]),
        f"{truth}\nIt is SW or WS over the first two syllables for {counted} of {results['words']} "
        "words.\nThe model is right when the strong syllable has the higher p_strong, and a word "
        "that was not\naligned counts as wrong. Intervals are 95%, from a bootstrap over speakers.",
        _accuracy_table("Method", results["overall"]),
        _accuracy_table("Speaker", results["speakers"]),
        _totals(results),
        markdown.table(["Judge", "Against", "On", "n", "Agree", "Kappa"], agreement, 3)
        * bool(agreement),
    ]


def _totals(results: dict[str, Any]) -> str:
    def listed(key: str) -> str:
        return ", ".join(f"{count} {kind}" for kind, count in results[key].items() if count)

    if results["verdicts"] is None:
        return f"The model ({results['model']}) cannot hear equal stress, so it gives no verdicts."
    text = f"Verdicts of the model ({results['model']}): {listed('verdicts')}."
    if results["by_ear"]:
        text += f"\nFinal, with {results['by_ear']} words judged by ear: {listed('final')}."
    return text


def _items(outcomes: Sequence[Outcome], raters: Sequence[str]) -> Iterator[_Item]:
    """Yield the words that were said as SW or WS, by most of their raters or else the target."""
    for outcome in outcomes:
        trial = outcome.trial
        for place, word in enumerate(outcome.targets):
            target = _target(word)
            votes = [_heard_by(rating, outcome, place) for rating in trial.ratings.values()]
            votes = votes if raters else [target]
            truth = next((kind for kind in CLASSES if 2 * votes.count(kind) > len(votes)), None)
            if truth and word.result.verdict != "monosyllable":
                strong = {syllable.index: syllable.p_strong for syllable in word.result.syllables}
                yield _Item(
                    trial.row,
                    trial.speaker or UNNAMED,
                    word.result.index,
                    CLASSES.index(truth),
                    CLASSES.index(target) if target in CLASSES else NOT_ALIGNED,
                    (strong.get(0, np.nan), strong.get(1, np.nan)),
                )


def _pair(pattern: str) -> str:
    """Return a pattern's first two letters. The paper counts a secondary stress as strong."""
    return pattern[:2].upper()


def _target(word: MeasuredWord) -> str:
    """Return the target's first two letters, or nothing for a homograph, which may be either."""
    return _pair(word.result.expected) if word.target_type in CLASSES else ""


def _heard_by(rating: Rating, outcome: Outcome, place: int) -> str:
    """Return the first two letters that a rater heard in a target word, where the cell says."""
    targets, word = outcome.targets, outcome.targets[place]
    if len(rating.heard) == len(outcome.words):
        return _pair(rating.heard[word.result.index])
    if len(rating.heard) == len(targets):
        return _pair(rating.heard[place])
    if rating.judgement == "correct":
        return _target(word)
    # In a longer word or a phrase, misplaced stress could have gone to several places.
    if rating.judgement == "misplaced" and len(targets) == 1 and len(word.result.expected) == 2:
        return _target(word)[::-1]
    return ""


def _predicted(items: Sequence[_Item]) -> np.ndarray:
    first, second = np.array([item.p_strong for item in items]).reshape(-1, 2).T
    return stronger(first, second, np.array([item.truth for item in items], int))


def _score(items: Sequence[_Item], answers: Sequence[int] | None = None) -> dict[str, Any]:
    truth = np.array([item.truth for item in items], int)
    predicted = _predicted(items) if answers is None else np.array(answers, int)
    return asdict(accuracy(truth, predicted, np.array([item.speaker for item in items]), CLASSES))


def _accuracy_table(label: str, scores: dict[str, Any]) -> str:
    rows = [
        [
            *(name, score["n"], markdown.percent(score["accuracy"]), markdown.interval(score)),
            *(
                f"{markdown.percent(score['recall'][kind])} of {sum(counts)}"
                for kind, counts in zip(CLASSES, score["confusion"], strict=True)
            ),
        ]
        for name, score in scores.items()
    ]
    return markdown.table([label, "n", "Accuracy", "Interval", *CLASSES], rows)

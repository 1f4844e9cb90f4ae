"""What each model and baseline made of each labelled word."""

import argparse
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from local.benchmark.bench import Bench
from local.benchmark.scoring import ScoredUtterance, score_all, scorer_for
from stress.align.alignment import AlignedWord
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.patterns import STRESS_VERDICTS, judge
from stress.lexicon.spelling import lexicon_key
from stress.recipe.data.labels import word_labels
from stress.recipe.data.syllable_table import SyllableTable, table_rows, vowel_of, write_tsv
from stress.recipe.evaluate.baselines import NO_AUDIO, NoAudio
from stress.score.heard import heard_pattern
from stress.score.result import WordResult

_BASELINE_UTTERANCES = 300
_OF_RESULT = ("index", "word", "expected", "heard", "verdict", "p_error", "confidence", "reason")


@dataclass(frozen=True)
class HeardWord:
    """A word of several syllables. `p_strong` is NaN for a syllable that was not aligned."""

    utterance: Utterance
    result: WordResult
    said: str | None
    p_strong: tuple[float, ...]

    @property
    def key(self) -> str:
        return lexicon_key(self.result.word)

    @property
    def marks(self) -> list[float]:
        """The experts' marks for its stress."""
        return list(self.utterance.custom["expert_stress"][self.result.index])


Hearings = dict[str, list[HeardWord]]  # by listener; each lists the same words


def where(hearings: Hearings, keep: Callable[[HeardWord], bool]) -> Hearings:
    return {listener: list(filter(keep, words)) for listener, words in hearings.items()}


def joined(sets: Iterable[Hearings]) -> Hearings:
    """Return several sets' words as one set."""
    whole: Hearings = {}
    for hearings in sets:
        for listener, words in hearings.items():
            whole.setdefault(listener, []).extend(words)
    return whole


def add_listener_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--beside", type=Path, nargs="+", default=[], metavar="DIR", help="more models to show"
    )
    parser.add_argument(
        "--labels",
        type=Path,
        metavar="DIR",
        help="a recipe's features/labels, to train the no-audio baseline (300 training utterances)",
    )


class Listeners:
    """The model under test, then those `beside` it, then the baseline that hears no audio."""

    def __init__(
        self, bench: Bench, beside: Sequence[Path], labels: Path | None, rows_to: Path
    ) -> None:
        self._bench, self._labels, self._rows_to = bench, labels, rows_to
        self.models: dict[str, Path | None] = {}
        for folder in (bench.model, *beside):
            name = scorer_for(folder).model.name
            if name in self.models:
                name = f"{name} ({len(self.models) + 1})"
            self.models[name] = folder
        self._heard: dict[str, Hearings] = {}

    def hear(self, name: str, utterances: Sequence[Utterance]) -> Hearings:
        """Return what each listener made of a set. It is scored once, and its rows are saved."""
        if name not in self._heard:
            trials = {
                listener: score_all(replace(self._bench, model=folder), utterances)
                for listener, folder in self.models.items()
            }
            trials[NO_AUDIO] = list(map(self._without_audio, next(iter(trials.values()))))
            self._heard[name] = {who: list(polysyllables(own)) for who, own in trials.items()}
            save_rows(self._rows_to, name, self._heard[name])
        return self._heard[name]

    @cached_property
    def _no_audio(self) -> NoAudio:
        if self._labels:
            return NoAudio(SyllableTable.read(self._labels))
        bench, lexicon = replace(self._bench, split="train"), Lexicon()
        rows: list[tuple[object, ...]] = []
        sample = bench.sample(bench.training, most=_BASELINE_UTTERANCES)
        for trial in score_all(bench, sample):
            words = lexicon.words(trial.utterance.text)
            labels = word_labels(words, trial.utterance.custom, bench.settings["labels"])
            rows += table_rows(trial.utterance, words, labels, trial.alignment)
        return NoAudio(SyllableTable.of(rows))

    def _without_audio(self, trial: ScoredUtterance) -> ScoredUtterance:
        words = list(trial.words)
        for aligned in trial.alignment:
            words[aligned.index] = self._guessed(words[aligned.index], aligned)
        return replace(trial, words=tuple(words))

    def _guessed(self, word: WordResult, aligned: AlignedWord) -> WordResult:
        """Return the word's result with its stress guessed from the names of its vowels."""
        strong = 1 - self._no_audio.hear(None, [aligned])[:, 0]
        by_vowel = self._no_audio.of_vowels([vowel_of(syllable) for syllable in aligned.syllables])
        syllables = tuple(
            replace(syllable, p_strong=p_strong, p_primary=p_primary)
            for syllable, p_strong, p_primary in zip(
                word.syllables, strong, by_vowel[:, 1], strict=True
            )
        )
        word = replace(word, syllables=syllables, p_error=None)
        if word.verdict not in STRESS_VERDICTS:
            return word
        heard = heard_pattern(by_vowel)
        return replace(word, heard=heard, verdict=judge(word.expected, heard))


def polysyllables(trials: Iterable[ScoredUtterance]) -> Iterator[HeardWord]:
    """Yield the dictionary's polysyllables, so that a word counts however it was scored."""
    lexicon = Lexicon()
    for trial in trials:
        results = {word.index: word for word in trial.words}
        for index, word in enumerate(lexicon.words(trial.utterance.text)):
            said = trial.utterance.custom["said"][index]
            fewest = min((len(variant.syllables) for variant in word.pronunciations), default=0)
            if len(said or "") < 2 and fewest < 2:
                continue
            result = results.get(index, WordResult(index, word.text, "unscorable"))
            found = {syllable.index: syllable.p_strong for syllable in result.syllables}
            places = range(max(len(result.heard), len(said or ""), fewest))
            yield HeardWord(
                trial.utterance, result, said, tuple(found.get(i, math.nan) for i in places)
            )


def save_rows(folder: Path, name: str, hearings: Hearings) -> None:
    """Write a table of a set's words, for looking into errors."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / ("_".join(re.findall(r"\w+", name)) + ".tsv")
    rows = (
        [listener, *_row(word)]
        for listener, words in hearings.items()
        if listener != NO_AUDIO
        for word in words
    )
    header = ["model", "audio", *_OF_RESULT, "said", "p_strong", "p_primary", "vowels", "experts"]
    write_tsv(path, header, rows)


def _row(word: HeardWord) -> list[object]:
    syllables = word.result.syllables
    marks = word.marks if "expert_stress" in word.utterance.custom else []
    return [
        word.utterance.audio,
        *(getattr(word.result, column) for column in _OF_RESULT),
        word.said,
        " ".join(f"{p:g}" for p in word.p_strong),
        " ".join(f"{s.p_primary:g}" for s in syllables),
        " ".join(f"{s.vowel_start:.2f}-{s.vowel_end:.2f}" for s in syllables),
        " ".join(f"{mark:g}" for mark in marks),
    ]

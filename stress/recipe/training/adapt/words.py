"""From rated trials to measured words: those that were said, and restressed copies of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

import numpy as np

from stress.align.alignment import AlignedWord, all_syllables
from stress.classify.features.prominence import prominence_features
from stress.classify.whole_word import encoder_of
from stress.clinic.batch import recording_of, result_of
from stress.clinic.ear import Ear
from stress.clinic.options import ScorerOptions
from stress.clinic.outcome import MeasuredWord, Outcome
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.lexicon.patterns import SCORED, STRESS_VERDICTS
from stress.lexicon.targets import Target
from stress.lockstep import alone
from stress.recipe.training.adapt import truth
from stress.recipe.training.adapt.inputs import RatedTrial
from stress.recipe.training.augment import alter
from stress.recipe.training.word_classifier.examples import SAID_ALONE, TrainingWord
from stress.recipe.training.word_classifier.lone_words import LabelledWord, restressed
from stress.score.reasons import NO_TEXT
from stress.score.result import Result
from stress.score.scorer import Scorer
from stress.sound.recording import Recording

NOT_RATED = "no rating, or the raters are split"
WHOLE_PHRASE = "a phrase was marked wrong, with no sign of which word"
_SHARD_TRIALS = 32
_SURROUNDINGS = 0.4  # seconds of the recording that a copy keeps on each side
_TRIES_PER_COPY = 2


@dataclass(frozen=True)
class RatedWord:
    """A word that a listener judged, or a copy whose stress we set.

    `example.labels` is empty where the judgement does not say which syllable was stressed.
    """

    example: TrainingWord
    target: Target
    is_wrong: bool
    is_copy: bool = False


@dataclass
class Gathered:
    """`left_out` holds the reason and the audio's name for each word or row that is not used."""

    words: list[RatedWord] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)

    @property
    def reasons(self) -> list[tuple[str, int]]:
        """Each reason with its count, the commonest first."""
        return Counter(reason for reason, _ in self.left_out).most_common()


@dataclass(frozen=True)
class Gatherer:
    """Makes up to `copies` of each word. With `targets_said`, an unrated word counts as right."""

    copies: int
    targets_said: bool
    seed: int

    def gather(self, trials: Sequence[RatedTrial], jobs: Jobs) -> Gathered:
        """Return the words of all the trials. The number of jobs does not change them."""
        in_order = sorted(enumerate(trials), key=lambda pair: recording_of(pair[1].trial))
        shards = [in_order[at : at + _SHARD_TRIALS] for at in range(0, len(trials), _SHARD_TRIALS)]
        whole = Gathered()
        for part in jobs.imap("measure", self.of_shard, shards, size=len, unit="trial"):
            whole.words += part.words
            whole.left_out += part.left_out
        _scorer.cache_clear()
        return whole

    def of_shard(self, shard: Sequence[tuple[int, RatedTrial]]) -> Gathered:
        """Return the words of some trials. A trial's number seeds its copies."""
        gathered = Gathered()
        for number, rated in shard:
            scorer = _scorer(rated.options)
            try:
                found = list(self._of_trial(scorer, rated, number))
            except Exception as error:  # A fault in one trial must not cost the others.
                found = [f"lexstress failed on this trial: {error!r}"]
            for word in found:
                if isinstance(word, RatedWord):
                    gathered.words.append(word)
                else:
                    reason = word.removeprefix(f"{rated.trial.path}: ")
                    gathered.left_out.append((reason, rated.trial.audio))
        return gathered

    def _of_trial(
        self, scorer: Scorer, rated: RatedTrial, number: int
    ) -> Iterator[RatedWord | str]:
        """Yield each word and its copies, or the reason why it cannot be used."""
        trial, random = rated.trial, np.random.default_rng([self.seed, number])
        if trial.fault or not (rated.has_rating or self.targets_said):
            yield trial.fault or NOT_RATED
            return
        if not trial.text.strip():
            yield NO_TEXT
            return
        result = alone(result_of(scorer, trial))
        words = (
            MeasuredWord(word, target=target, reviewed=rated.ears.get(word.index, Ear()))
            for word, target in zip(result.words, result.targets, strict=True)
        )
        outcome = Outcome(trial, tuple(words))
        for word in outcome.targets:
            judgement = word.ear.beats or ("correct" if not trial.ratings else "")
            verdict = word.result.verdict
            if verdict not in STRESS_VERDICTS:
                yield word.result.reason if verdict == "unscorable" else f"the verdict is {verdict}"
            elif not (word.by_ear or self.targets_said) or judgement not in (*SCORED, "wrong"):
                yield NOT_RATED
            elif truth.blames_whole_phrase(outcome, word):
                yield WHOLE_PHRASE
            else:
                said = _as_said(scorer, result, outcome, word, judgement)
                yield said
                if said.example.labels.count("1") == 1:
                    yield from islice(self._copies(scorer, result, said, random), self.copies)

    def _copies(
        self, scorer: Scorer, result: Result, said: RatedWord, random: alter.Random
    ) -> Iterator[RatedWord]:
        """Yield the word under other prosodies, each aligned afresh as a real recording is."""
        assert result.recording
        example, aligner = said.example, scorer.model.aligner
        for _ in range(_TRIES_PER_COPY * self.copies):
            made = restressed(result.recording, example.word, example.labels, random)
            if made.kind == "cut":  # It is the word as it was said, which we have already.
                continue
            recording = _in_place(made, example.word, result)
            try:
                (aligned,) = aligner.align(recording, [made.word])
            except LexstressError:
                continue
            if (
                aligned.complete
                and not aligned.added
                and aligned.confidence >= aligner.min_confidence
            ):
                features = _features(scorer, recording, aligned)
                pattern = "".join("S" if label == "1" else "W" for label in made.labels)
                copy = TrainingWord(features, made.labels, made.kind, example.speaker, aligned)
                yield replace(
                    said,
                    example=copy,
                    is_wrong=said.target.judge(pattern) != "correct",
                    is_copy=True,
                )


@cache
def _scorer(options: ScorerOptions) -> Scorer:
    return options.load()


def _as_said(
    scorer: Scorer, result: Result, outcome: Outcome, word: MeasuredWord, judgement: str
) -> RatedWord:
    assert result.recording
    aligned = next(each for each in result.alignment if each.index == word.result.index)
    target, own = result.targets[aligned.index], aligned.pronunciation.stress
    heard = [p for p in truth.heard_patterns(outcome, word) if target.judge(p) == judgement]
    labels = truth.labels_of(judgement, heard, target.accepted(len(own)), own)
    # Training balances each kind apart, and knows equal stress by the kind's last word.
    kind = "said equal" if judgement == "equal" else SAID_ALONE
    kind = "real" if kind == SAID_ALONE and len(result.alignment) > 1 else kind
    features = _features(scorer, result.recording, aligned)
    example = TrainingWord(features, labels, kind, outcome.trial.speaker, aligned)
    return RatedWord(example, target, is_wrong=judgement != "correct")


def _features(scorer: Scorer, recording: Recording, word: AlignedWord) -> np.ndarray:
    return prominence_features(recording, encoder_of(scorer.model.aligner), [word])[0]


def _in_place(made: LabelledWord, word: AlignedWord, result: Result) -> Recording:
    """Put a copy where the word was, with the room's sound up to the neighbouring words.

    In digital silence a network could tell copies apart, and listen only to those.
    """
    assert result.recording
    start, end = word.syllables[0].start, word.syllables[-1].end
    others = all_syllables([each for each in result.alignment if each.index != word.index])
    first = max([0, start - _SURROUNDINGS, *(s.end for s in others if s.end <= start)])
    last = min([end + _SURROUNDINGS, *(s.start for s in others if s.start >= end)])
    sounding = np.flatnonzero(np.abs(made.samples) > 1e-4 * np.abs(made.samples).max())
    parts = [
        alter.excerpt(result.recording.samples, first, start),
        made.samples[sounding[0] : sounding[-1] + 1],
        alter.excerpt(result.recording.samples, end, last),
    ]
    return Recording(np.concatenate(parts, dtype=np.float32))

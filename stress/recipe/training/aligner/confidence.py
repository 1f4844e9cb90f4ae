"""Fitting word confidence: the same speech is aligned to its own words, and to others."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from stress.align.aligner import Aligner
from stress.align.alignment import AlignedWord, Alignment
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon, Word
from stress.recipe.training.aligner.misspeaking import misspoken, part_of
from stress.recipe.training.augment import alter
from stress.sound.audio import RATE
from stress.sound.recording import Recording

_WELL_SAID = 7  # the lowest median accuracy, of 10, at which a learner's word is the right word
_HIDDEN_UNITS, _NETWORKS = 16, 4  # one network alone depends too much on its seed
_CANDIDATES = 30  # other words, of which the most similar is one of those tried


class JudgedWord(NamedTuple):
    """A row of `word_evidence`, and whether it was the word said."""

    evidence: np.ndarray
    is_right: bool


def judged_words(
    aligner: Aligner, lexicon: Lexicon, utterances: Sequence[Utterance], seed: Sequence[int]
) -> list[JudgedWord]:
    """Return right and wrong words from these utterances: in their sentences, and cut out."""
    spoken = (word for u in utterances for word in lexicon.words(u.text) if word.pronunciations)
    vocabulary = list(dict.fromkeys(spoken))
    judge = _Judge(aligner, vocabulary, np.random.default_rng(seed))
    found: list[JudgedWord] = []
    for utterance in utterances if len(vocabulary) > 1 else []:
        found += judge.utterance(utterance, lexicon.words(utterance.text))
    return found


def fit(found: Sequence[JudgedWord], seed: int) -> dict[str, Any] | None:
    """Return the weights for `confidence`, or None unless there are right and wrong words."""
    if len({right for _, right in found}) < 2:
        return None
    evidence, right = (np.array(column) for column in zip(*found, strict=True))
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 1e-3
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        networks = [
            MLPClassifier(
                (_HIDDEN_UNITS,),
                "tanh",
                solver="lbfgs",
                alpha=8,
                max_iter=150,
                random_state=seed + n,
            ).fit((evidence - mean) / spread, right)
            for n in range(_NETWORKS)
        ]
    # Side by side, the networks are one that gives the mean of their log-odds.
    hidden = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    hidden_bias = np.hstack([network.intercepts_[0] for network in networks]) - mean @ hidden
    return {
        "hidden": hidden.tolist(),
        "hidden_bias": hidden_bias.tolist(),
        "output": (
            np.hstack([network.coefs_[1][:, 0] for network in networks]) / _NETWORKS
        ).tolist(),
        "output_bias": float(np.mean([network.intercepts_[1][0] for network in networks])),
    }


class _Judge:
    def __init__(self, aligner: Aligner, vocabulary: list[Word], random: alter.Random) -> None:
        self._aligner, self._vocabulary, self._random = aligner, vocabulary, random
        self._polysyllables = [w for w in vocabulary if len(w.pronunciations[0].syllables) > 1]

    def utterance(self, utterance: Utterance, words: list[Word]) -> Iterator[JudgedWord]:
        random, recording = self._random, utterance.recording()
        scores = utterance.custom.get("expert_accuracy") or [[_WELL_SAID]] * len(words)
        said = {index: True for index, own in enumerate(scores) if np.median(own) >= _WELL_SAID}
        try:
            alignment, evidence = self._aligner.align_with_evidence(recording, words)
        except LexstressError:
            return
        yield from _labelled(alignment, evidence, said)
        long_words = [w for w in alignment if w.index in said and len(w.pronunciation.phones) > 3]
        long_words.sort(
            key=lambda word: (word.complete and len(word.syllables) > 1) + random.random()
        )
        for word in long_words[-5:]:
            yield from self._lone_word(recording, word, utterance.age)
        if random.random() < 0.5:
            noise = Recording(alter.not_speech(2 * RATE, random))
            yield from self._judged(noise, [self._another(words[0])], {0: False})
        swapped = {int(i): False for i in random.integers(0, len(words), 1 + len(words) // 12)}
        text = [self._another(word) if i in swapped else word for i, word in enumerate(words)]
        yield from self._judged(recording, text, swapped)
        if random.random() < 0.3:
            text = [self._another(word) for word in words[: 1 + len(words) // 2]]
            yield from self._judged(recording, text, dict.fromkeys(range(len(text)), False))

    def _lone_word(
        self, recording: Recording, word: AlignedWord, age: float | None
    ) -> Iterator[JudgedWord]:
        """Try a word cut out against itself, against prompts a child might miss so, and others."""
        alone = self._alone(recording, word, age)
        prompts = [misspoken(word.word, word.pronunciation, self._random) for _ in range(2)]
        for prompt in (word.word, *prompts):
            yield from self._judged(alone, [prompt], {0: True})
        if word.complete and len(word.syllables) > 1:
            whole = self._heard(self._cut(recording, word), age)
            for _ in range(1 if len(word.syllables) == 2 else 3):
                part = part_of(word.word, word.pronunciation, self._random)
                yield from self._judged(whole, [part], {0: False})
        polysyllables = self._polysyllables or self._vocabulary
        candidates = [self._another(word.word, polysyllables) for _ in range(_CANDIDATES)]
        own = set(word.pronunciation.phones)
        # Words of one stem, such as "walk" and "walking", are as near as a child's attempt is.
        unrelated = [other for other in candidates if other.key[:4] != word.word.key[:4]]
        similar = sorted(
            unrelated, key=lambda other: len(own ^ set(other.pronunciations[0].phones))
        )
        for other in (self._another(word.word), *unrelated[:2], *similar[:1]):
            yield from self._judged(alone, [other], {0: False})

    def _alone(self, recording: Recording, word: AlignedWord, age: float | None) -> Recording:
        """Cut a word out, at times with gaps in it, a slipped syllable or a false start."""
        random = self._random
        pieces = [alter.excerpt(recording.samples, s.start, s.end) for s in word.syllables]
        slip, at = random.random(), int(random.integers(len(pieces)))
        if len(pieces) == 1 or slip < 0.55:
            pieces = [self._cut(recording, word)]
        elif slip < 0.7 and word.pronunciation.stress[word.syllables[at].index] == "0":
            del pieces[at]
        elif slip < 0.8:
            pieces.insert(at, pieces[at])
        elif slip < 0.9:
            pieces = [
                np.append(piece, alter.silence(random.uniform(0.05, 0.45))) for piece in pieces
            ]
        else:
            pieces = [pieces[0], alter.silence(random.uniform(0.05, 0.4)), *pieces]
        return self._heard(np.concatenate(pieces), age)

    @staticmethod
    def _cut(recording: Recording, word: AlignedWord) -> np.ndarray:
        return alter.excerpt(recording.samples, word.syllables[0].start, word.syllables[-1].end)

    def _heard(self, samples: np.ndarray, age: float | None) -> Recording:
        """Set the samples in silence, in another voice and room."""
        random = self._random
        padded = np.pad(samples, round(random.uniform(0, 0.4) * RATE))
        return Recording(
            alter.recorded(alter.faster(padded, alter.random_speed(random, age)), random)
        )

    def _another(self, word: Word, among: Sequence[Word] = ()) -> Word:
        others = among if len(among) > 1 else self._vocabulary
        first, second = self._random.choice(len(others), 2, replace=False)
        return others[second if others[first] == word else first]

    def _judged(
        self, sound: Recording, text: list[Word], truth: dict[int, bool]
    ) -> Iterator[JudgedWord]:
        try:
            return _labelled(*self._aligner.align_with_evidence(sound, text), truth)
        except LexstressError:
            return iter(())  # the text was too long for the sound, which needs no confidence


def _labelled(
    alignment: Alignment, evidence: np.ndarray, truth: dict[int, bool]
) -> Iterator[JudgedWord]:
    pairs = zip(alignment, evidence, strict=True)
    return (JudgedWord(row, truth[word.index]) for word, row in pairs if word.index in truth)

"""The people in a constructed visit: real words and real talk, cut out by the shipped aligner."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
import parselmouth

from local.benchmark.peers.sphinx import sphinx_words
from local.benchmark.sets.recorded import word_rows
from stress.align.aligner import Aligner
from stress.align.alignment import AlignedWord
from stress.align.voice_pitch import median_pitch
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import Lexicon
from stress.recipe.training.augment.alter import Random, excerpt
from stress.score.scorer import SHIPPED_MODEL
from stress.sound.audio import RATE, read_audio
from stress.sound.pitch import pitch_tracks
from stress.sound.recording import Recording

_SHORTEST = 0.3  # seconds; a word that is hurried more than this is not like one said alone
_LEAST_MARK = 4  # of the experts' 10; below it, a learner said something else
_AGREED = 0.12  # seconds between two aligners' edges of a word
_LONGEST_PHRASE = 12  # words


@dataclass(frozen=True)
class Said:
    """A word where it lies in its recording. `mark` is the experts' median for its sounds."""

    recording: Recording
    word: AlignedWord
    mark: float = 10

    @property
    def span(self) -> tuple[float, float]:
        return self.word.syllables[0].start, self.word.syllables[-1].end

    @property
    def samples(self) -> np.ndarray:
        return excerpt(self.recording.samples, *self.span)


@dataclass(frozen=True)
class Person:
    """`say` gives a word of `vocabulary`. `talk` gives some other words in a row, at most so many.

    Whatever they say goes through `voice` last.
    """

    name: str
    vocabulary: Sequence[str]
    say: Callable[[str, Random], Said]
    talk: Callable[[set[str], int, Random], np.ndarray]
    pitch_hz: float
    voice: Callable[[np.ndarray], np.ndarray] = np.asarray

    def changed(self, formants: float, pitch_hz: float) -> "Person":
        """Return the person with formants so many times as high, and this median pitch."""

        def voice(samples: np.ndarray) -> np.ndarray:
            sound = parselmouth.Sound(np.pad(samples, RATE // 20), RATE)
            own = median_pitch(pitch_tracks(Recording(samples), [(0, len(samples) / RATE)])[0])
            wanted = float(np.nan_to_num(own * pitch_hz / self.pitch_hz))
            changed = parselmouth.praat.call(
                sound, "Change gender", 75, 600, formants, wanted, 1, 1
            )
            return np.asarray(changed.values[0, RATE // 20 : -RATE // 20], np.float32)

        return replace(self, voice=voice, pitch_hz=pitch_hz)


def reader(sentences: Iterable[Utterance]) -> Person:
    """Return the speaker of these sentences, whose words and phrases are cut out of them."""
    spoken, name = [], ""
    usable: dict[str, list[Said]] = {}
    for sentence in sentences:
        recording, name = sentence.recording(), sentence.speaker
        marks = sentence.custom.get("expert_accuracy")
        words = _aligner().align(recording, Lexicon().words(sentence.text))
        spoken.append([Said(recording, w, median(marks[w.index]) if marks else 10) for w in words])
        # A learner's word is hard to place, and one that is cut wrongly is no attempt at it.
        peer = [(p[0].start, p[-1].end) for p in sphinx_words(sentence)] if marks else None
        for said in filter(_is_usable, spoken[-1]):
            if peer is None or (peer and np.allclose(peer[said.word.index], said.span, 0, _AGREED)):
                usable.setdefault(said.word.word.key, []).append(said)

    def say(text: str, random: Random) -> Said:
        return usable[text][random.integers(len(usable[text]))]

    def talk(listed: set[str], most: int, random: Random) -> np.ndarray:
        phrases = [p for sentence in spoken for p in _phrases(sentence, listed, most)]
        phrase = phrases[random.integers(len(phrases))]
        return excerpt(phrase[0].recording.samples, phrase[0].span[0], phrase[-1].span[1])

    return Person(name, sorted(usable), say, talk, _pitch(own[0] for own in usable.values()))


def word_sayer(folder: Path, speaker: str) -> Person:
    """Return a speaker of `folder`/trials.csv. Her talk is other words of hers, run together."""
    files: dict[str, list[Path]] = {}
    for row in word_rows(folder):
        if row["speaker"] == speaker and not row["phones"]:
            files.setdefault(row["text"].lower(), []).append(folder / row["audio"])
    vocabulary = sorted(text for text in files if Lexicon().word(text).source == "cmudict")

    def say(text: str, random: Random) -> Said:
        recording = Recording(read_audio(files[text][random.integers(len(files[text]))]))
        return Said(recording, _aligner().align(recording, Lexicon().words(text))[0])

    def talk(listed: set[str], most: int, random: Random) -> np.ndarray:
        others = [text for text in vocabulary if text not in listed]
        chosen = list(random.choice(others, (most + 1) // 2)) if others else []
        return np.concatenate([np.zeros(1, np.float32), *(say(t, random).samples for t in chosen)])

    random = np.random.default_rng(0)
    pitch_hz = _pitch(say(text, random) for text in random.choice(vocabulary, 10))
    return Person(speaker, vocabulary, say, talk, pitch_hz)


def _is_usable(said: Said) -> bool:
    word, (start, end) = said.word, said.span
    whole = word.complete and len(word.syllables) > 1 and word.word.source == "cmudict"
    return (
        whole and word.word.key.isalpha() and end - start >= _SHORTEST and said.mark >= _LEAST_MARK
    )


def _phrases(sentence: list[Said], listed: set[str], most: int) -> Iterator[list[Said]]:
    """Yield the runs of `most` words that hold no listed word, or shorter ones that end there."""
    run: list[Said] = []
    for said in sentence:
        is_listed = said.word.word.key in listed
        run += [] if is_listed else [said]
        if run and (is_listed or len(run) == min(most, _LONGEST_PHRASE) or said is sentence[-1]):
            yield run
            run = []


def _pitch(words: Iterable[Said]) -> float:
    tracks = [pitch_tracks(said.recording, [said.span])[0] for said in words]
    return median_pitch(np.concatenate(tracks))


@cache
def _aligner() -> Aligner:
    return Aligner.load(SHIPPED_MODEL / "aligner")

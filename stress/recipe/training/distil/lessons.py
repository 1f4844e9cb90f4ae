"""What the quick model learns from: sentences, altered and restressed, as the full one hears them.

No dictionary stress is among the answers. They are the full model's own.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from stress.align.aligner import Aligner
from stress.align.alignment import Alignment, all_syllables
from stress.align.encoder import STRIDE
from stress.classify.features.prominence import PROSODY, heard_layers, prominence_features
from stress.classify.methods import CLASSIFIER
from stress.classify.whole_word import answers, encoder_of
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon, Word
from stress.onnx_model import OnnxModel
from stress.recipe.training.augment import alter
from stress.recipe.training.word_classifier.lone_words import restressed
from stress.sound.audio import RATE
from stress.sound.log_mel import frame_grid
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

if TYPE_CHECKING:
    from torch import Tensor

Spectrum = TypeVar("Spectrum", np.ndarray, "Tensor")

# Numbers are stored as bytes, in these fractions.
CUE_SCALE, POSTERIOR_SCALE = 24, 10
_RESTRESSED_COPIES, _RESTRESSED_WORDS = 0.4, 0.4  # shares
_NOT_SPEECH = 0.05  # clips for each sentence
_AUDIBLE = 0.003  # of a word's peak; its quieter ends are the silence that PSOLA needs


class Lesson(NamedTuple):
    """Windows of sound end to end, and the full model's answers.

    `mel` and `log_posteriors` have a row for each frame, and `cues` for each encoder state. The
    rest have one for each syllable: its vowel's first and last states, its `PROSODY` columns,
    P(zero, primary, secondary), and whether it begins a word.
    """

    mel: np.ndarray
    log_posteriors: np.ndarray
    cues: np.ndarray
    vowels: np.ndarray
    prosody: np.ndarray
    stress: np.ndarray
    begins_word: np.ndarray

    @classmethod
    def load(cls, path: Path) -> "Lesson":
        return cls(**np.load(path))

    @classmethod
    def joined(cls, parts: Sequence["Lesson"]) -> "Lesson":
        starts = np.cumsum([0, *(len(part.cues) for part in parts)])
        moved = (p._replace(vowels=p.vowels + at) for p, at in zip(parts, starts, strict=False))
        return cls(*map(np.concatenate, zip(*moved, strict=True)))


def without_tone(mel: Spectrum) -> Spectrum:
    """Take a window's mean spectral shape, the tone of its voice and microphone, out of it."""
    return mel - mel.mean(0) + mel.mean()


@dataclass(frozen=True)
class Teacher:
    """What a job needs to write lessons. A task's number seeds it.

    `to_cues` is [columns + 1, cues]: an affine map from the encoder's states to what the full
    classifier reads in them.
    """

    aligner: Path
    model: Path
    lexicon: Path
    to_cues: np.ndarray
    copies: int
    seed: int

    def write(self, task: tuple[int, Path, list[Utterance]]) -> int:
        """Save one shard's lesson, and return how many encoder states it has."""
        number, path, shard = task
        listener = _Listener(self, np.random.default_rng([self.seed, number]))
        lexicon = Lexicon.of_stage(self.lexicon)
        parts: list[Lesson] = []
        for utterance in shard:
            with suppress(LexstressError):  # Speech that cannot be aligned teaches nothing.
                parts += listener.lessons(utterance, lexicon.words(utterance.text))
        if parts:
            np.savez(path, **Lesson.joined(parts)._asdict())
        return sum(len(part.cues) for part in parts)


class _Listener:
    def __init__(self, teacher: Teacher, random: alter.Random) -> None:
        self._teacher, self._random = teacher, random
        self._aligner = Aligner.load(teacher.aligner)
        self._classifier = OnnxModel(teacher.model / CLASSIFIER)
        self._encoder = encoder_of(self._aligner)

    def lessons(self, utterance: Utterance, words: list[Word]) -> Iterator[Lesson]:
        random, recording = self._random, utterance.recording()
        alignment = self._aligner.align(recording, words)
        yield from self._heard(recording, alignment)
        for _ in range(self._teacher.copies):
            samples = recording.samples
            if random.random() < _RESTRESSED_COPIES:
                samples = with_words_restressed(recording, alignment, _RESTRESSED_WORDS, random)
            samples = alter.faster(samples, alter.random_speed(random, utterance.age))
            # The quick model is mostly left with clear speech, so half of the copies stay clear.
            copy = Recording(alter.recorded(samples, random) if random.random() < 0.5 else samples)
            yield from self._heard(copy, self._aligner.align(copy, words))
        if random.random() < _NOT_SPEECH:
            yield from self._heard(Recording(alter.not_speech(2 * RATE, random)), [])

    def _heard(self, recording: Recording, alignment: Alignment) -> Iterator[Lesson]:
        """Yield a lesson for each window, with the words that lie wholly in it."""
        encoding = self._encoder.encoding(recording)
        log_posteriors = self._aligner.phone_log_likelihoods(recording).reshape(encoding.frames, -1)
        delay = recording.shared(frame_grid).delay_seconds
        features = prominence_features(recording, self._encoder, alignment) if alignment else []
        heard = answers(self._classifier, features, alignment)
        for window in encoding.windows:
            start, end = window.start * STEP + delay, window.end * STEP + delay
            inside = [
                at
                for at, word in enumerate(alignment)
                if start <= word.syllables[0].start and word.syllables[-1].end <= end
            ]
            syllables = all_syllables([alignment[at] for at in inside])
            seconds = np.reshape([syllable.vowel_span for syllable in syllables], (-1, 2)) - start
            frames = np.arange(window.start, window.end)
            states = heard_layers(encoding.states(window))
            cues = states @ self._teacher.to_cues[:-1] + self._teacher.to_cues[-1]
            yield Lesson(
                without_tone(encoding.mel(window)).astype(np.float16),
                _as_bytes(log_posteriors.take(frames, axis=0, mode="clip") * POSTERIOR_SCALE),
                _as_bytes(cues * CUE_SCALE),
                (np.rint(seconds / STEP).astype(int) - [0, 1]).clip(0, len(frames) - 1) // STRIDE,
                np.vstack([np.empty((0, PROSODY)), *(features[at][:, -PROSODY:] for at in inside)]),
                np.vstack([np.empty((0, 3)), *(heard[at] for at in inside)]),
                np.array([n == 0 for at in inside for n in range(len(heard[at]))], bool),
            )


def with_words_restressed(
    recording: Recording, alignment: Alignment, share: float, random: alter.Random
) -> np.ndarray:
    """Return a sentence's samples with some polysyllables' stress kept, moved or levelled."""
    pieces, reached = [], 0
    for word in alignment:
        stress = word.pronunciation.stress
        is_usable = word.complete and len(stress) > 1 and stress.count("1") == 1
        if is_usable and random.random() < share:
            said = restressed(recording, word, stress, random).samples
            audible = np.flatnonzero(np.abs(said) > _AUDIBLE * np.abs(said).max())
            pieces.append(recording.samples[reached : round(word.syllables[0].start * RATE)])
            pieces.append(said[audible[0] : audible[-1] + 1])
            reached = round(word.syllables[-1].end * RATE)
    return np.concatenate([*pieces, recording.samples[reached:]], dtype=np.float32)


def _as_bytes(values: np.ndarray) -> np.ndarray:
    return values.round().clip(-127, 127).astype(np.int8)

"""Training the quick model's encoder and phone network to give the full model's answers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stress.align.acoustic import SILENCE_ID, STATES
from stress.align.encoder import STRIDE, Encoder
from stress.align.network import NetworkModel
from stress.arrays import runs
from stress.recipe.training.distil.lessons import CUE_SCALE, POSTERIOR_SCALE, Lesson
from stress.recipe.training.distil.network import QuickEncoder, QuickPhoneNetwork
from stress.recipe.training.export import export_onnx, quantise
from stress.recipe.training.trainer import Schedule, train
from stress.sound.log_mel import BANDS

_CROP, _BATCH = 128, 32  # encoder states in a training excerpt, and excerpts in a batch
BATCH_STATES = _CROP * _BATCH
_LESSONS_HELD = 40
_CUE_WEIGHT, _STRESS_WEIGHT = 2.0, 1.0  # of their losses, against that of the phones
_MONOSYLLABLE_WEIGHT = 0.3  # it gets no verdict


class Batch(NamedTuple):
    """Excerpts of lessons. `stress` is [excerpts, states, 3], weighted, and 0 outside vowels."""

    mel: Tensor
    log_posteriors: Tensor
    cues: Tensor
    stress: Tensor


class Student(nn.Module):
    """The two networks. `stress` is only for training: it makes the cues keep what tells stress."""

    def __init__(self, width: int, coarse_width: int) -> None:
        super().__init__()
        self.encoder = QuickEncoder(width, coarse_width)
        self.phones = QuickPhoneNetwork(width)
        self.stress = nn.Sequential(nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, 3))

    def save(self, folder: Path) -> None:
        """Write the networks as `NetworkModel` reads them."""
        folder.mkdir(exist_ok=True)
        encoder, phones = folder / Encoder.FILE, folder / NetworkModel.FILES[1]
        mel = torch.zeros(10 * STRIDE, BANDS)
        export_onnx(self.encoder, encoder, {"mel": mel}, ["states"])
        inputs = {"states": self.encoder(mel)[None], "mel": mel[None]}
        free_axes = dict.fromkeys([*inputs, "log_posteriors"], (1,))
        export_onnx(self.phones, phones, inputs, ["log_posteriors"], free_axes)
        quantise(encoder)
        quantise(phones)


def train_student(
    lessons: Sequence[Path], states: int, settings: Mapping[str, Any], seed: int
) -> Student:
    """Return the trained networks. `states` is how many the lessons have in all."""
    student = Student(settings["width"], settings["coarse_width"])
    schedule = Schedule.from_settings(
        {**settings, "optimizer": "muon", "decay": "cosine", "warmup": 0.02, "clip_norm": 1.0}
    )
    steps = states // BATCH_STATES
    train(student, partial(_batches, lessons, seed), _loss, schedule, steps_per_epoch=steps)
    return student


def _batches(lessons: Sequence[Path], seed: int, epoch: int) -> Iterator[Batch]:
    """Yield excerpts shuffled across a few lessons at a time, so that memory does not grow."""
    random = np.random.default_rng([seed, epoch])
    for group in np.array_split(
        random.permutation(len(lessons)), -(-len(lessons) // _LESSONS_HELD)
    ):
        lesson = Lesson.joined([Lesson.load(lessons[at]) for at in group])
        stress = _stress_of_states(lesson)
        starts = random.permutation(range(random.integers(_CROP), len(stress) - _CROP, _CROP))
        for chosen in np.array_split(starts, max(1, len(starts) // _BATCH)):
            states = chosen[:, None] + np.arange(_CROP)
            frames = chosen[:, None] * STRIDE + np.arange(_CROP * STRIDE)
            yield Batch(
                _in_other_voices(torch.from_numpy(lesson.mel[frames]).float(), random),
                torch.from_numpy(lesson.log_posteriors[frames]),
                torch.from_numpy(lesson.cues[states]),
                torch.from_numpy(stress[states]),
            )


def _stress_of_states(lesson: Lesson) -> np.ndarray:
    """Give each vowel's answer to its states, so that a short vowel counts as a long one does."""
    first, last = lesson.vowels.T
    counts = np.maximum(last - first + 1, 1)
    is_monosyllable = lesson.begins_word & np.append(lesson.begins_word[1:], True)
    weights = np.where(is_monosyllable, _MONOSYLLABLE_WEIGHT, 1) / counts
    stress = np.zeros((len(lesson.cues), 3), np.float32)
    stress[runs(first, counts)] = (lesson.stress * weights[:, None]).repeat(counts, axis=0)
    return stress


def _in_other_voices(mel: Tensor, random: np.random.Generator) -> Tensor:
    """Shift each excerpt's bands a little, and blot out a few, so that no epoch repeats another."""
    bands, count = np.arange(BANDS), len(mel)
    sources = (bands * random.uniform(0.93, 1.07, (count, 1))).clip(0, BANDS - 1)
    mixing = (1 - np.abs(bands[:, None] - sources[:, None, :])).clip(0, 1)
    is_blotted = np.abs(bands - random.uniform(0, 2 * BANDS, (count, 1))) < 4
    mixing = np.where(is_blotted[:, None], 1 / BANDS, mixing)
    return mel @ torch.from_numpy(mixing).float()


def _loss(student: Student, batch: Batch) -> Tensor:
    layer, cues = student.encoder.layers(batch.mel)
    posteriors = (batch.log_posteriors / POSTERIOR_SCALE).exp()
    # Silence's outer states only repeat the score of its middle one.
    posteriors[..., [SILENCE_ID * STATES, SILENCE_ID * STATES + 2]] = 0
    phones = functional.cross_entropy(
        student.phones.logits(layer, batch.mel).flatten(0, 1), posteriors.flatten(0, 1)
    )
    stress = -(student.stress(cues).float().log_softmax(dim=-1) * batch.stress).sum()
    return (
        phones
        + _CUE_WEIGHT * functional.mse_loss(cues, batch.cues / CUE_SCALE)
        + _STRESS_WEIGHT * stress / (batch.stress.sum() + 1)
    )

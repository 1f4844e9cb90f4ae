"""Training the quick model's classifier, on the quick encoder's cues, to answer as the full one."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from stress.classify.whole_word import by_length
from stress.recipe.training.distil.lessons import Lesson
from stress.recipe.training.distil.network import QuickEncoder
from stress.recipe.training.trainer import Schedule, train
from stress.recipe.training.word_classifier.network import Ensemble, WordNetwork

_BATCH = 256  # words
_MONOSYLLABLES_KEPT = 0.3

# Features and the full model's answers, each [words, syllables, columns].
Words = tuple[Tensor, Tensor]


def train_classifier(
    encoder: QuickEncoder, lessons: Sequence[Path], quick: Mapping[str, Any], seed: int
) -> Ensemble:
    """Return the network, as an ensemble of one so that it is stored as the full model's is.

    `quick` is the table of settings of that name.
    """
    random, bfloat16, settings = np.random.default_rng(seed), quick["bfloat16"], quick["classifier"]
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        words = [word for path in lessons for word in _words(encoder, Lesson.load(path), random)]
    groups = [torch.from_numpy(np.stack([words[at] for at in group])) for group in by_length(words)]
    parts = [(group, -(-len(group) // _BATCH)) for group in groups]

    def batches(_: int) -> Iterator[Words]:
        drawn = [
            (group, rows)
            for group, count in parts
            for rows in np.array_split(random.permutation(len(group)), count)
        ]
        for at in random.permutation(len(drawn)):
            group, rows = drawn[at]
            features, answers = group[rows].float().tensor_split([-3], dim=2)
            yield features, answers

    columns = words[0].shape[1] - 3
    member = WordNetwork(columns, settings["width"], settings["dropout"])
    network = Ensemble([member], np.zeros(columns, np.float32), np.ones(columns, np.float32))
    steps = sum(count for _, count in parts)
    train(network, batches, _loss, Schedule.adamw(settings), steps_per_epoch=steps)
    return network


@torch.no_grad()
def _words(encoder: QuickEncoder, lesson: Lesson, random: np.random.Generator) -> list[np.ndarray]:
    """Return [syllables, columns] for each word: `prominence_features`, and then the answers."""
    cues = encoder.layers(torch.from_numpy(lesson.mel).float()[None])[1][0].double().numpy()
    totals = np.vstack([cues[:1] * 0, cues.cumsum(axis=0)])
    first, end = lesson.vowels[:, 0], lesson.vowels.max(axis=1) + 1
    means = (totals[end] - totals[first]) / (end - first)[:, None]
    rows = np.hstack([means, lesson.prosody, lesson.stress], dtype=np.float16)
    words = np.split(rows, np.flatnonzero(lesson.begins_word))[1:]
    return [word.copy() for word in words if len(word) > 1 or random.random() < _MONOSYLLABLES_KEPT]


def _loss(network: Ensemble, words: Words) -> Tensor:
    features, answers = words
    in_word, in_phrase = network(features)
    heard = in_word if features.shape[1] > 1 else in_phrase
    return -(answers * (heard + 1e-5).log()).sum() / _BATCH

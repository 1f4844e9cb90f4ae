"""Training a model's classifier further, and hearing words through the file that this gives."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from stress.classify.methods import CLASSIFIER
from stress.classify.model import Model
from stress.jobs import Jobs
from stress.onnx_model import OnnxModel
from stress.recipe.training.adapt.words import RatedWord
from stress.recipe.training.word_classifier.members import position_weights, train_member
from stress.recipe.training.word_classifier.network import WordNetwork
from stress.recipe.training.word_classifier.storage import load_classifier_weights, save_ensemble


def speaker_folds(words: Sequence[RatedWord], folds: int) -> np.ndarray:
    """Return each word's fold. A speaker has one fold, and the folds have like numbers of words."""
    counts = Counter(word.example.speaker for word in words if not word.is_copy)
    sizes, fold_of = [0] * min(folds, len(counts)), {}
    for speaker, count in counts.most_common():
        fold_of[speaker] = sizes.index(min(sizes))
        sizes[fold_of[speaker]] += count
    return np.array([fold_of[word.example.speaker] for word in words])


def fine_tune(
    start: Model, words: Sequence[RatedWord], settings: Mapping[str, Any], seed: int, folder: Path
) -> None:
    """Write into `folder` the classifier of `start`, trained further on the labelled words."""
    ensemble = load_classifier_weights(start.folder, start.settings)
    mean, scale = ensemble.mean.numpy(), ensemble.scale.numpy()
    labelled = [word for word in words if word.example.labels]
    examples = [replace(w.example, features=w.example.features[:, : len(mean)]) for w in labelled]
    # Many laptops have no fast bfloat16, and this is too little work to need it.
    method = {**start.settings, **settings, "bfloat16": False}
    is_wrong = np.array([word.is_wrong for word in labelled])
    weights = with_share(position_weights(examples, method), is_wrong, settings["wrong_share"])
    torch.manual_seed(seed)
    for number, member in enumerate(ensemble.members):
        assert isinstance(member, WordNetwork)
        train_member(member, examples, weights, mean, scale, method, [seed, number])
    save_ensemble(ensemble, folder / CLASSIFIER)


def with_share(weights: np.ndarray, is_wrong: np.ndarray, share: float) -> np.ndarray:
    """Return weights with the same sum, of which the wrong words have `share`.

    Most real words are right, so the easiest thing to learn from them is to pass every word.
    """
    if is_wrong.all() or not is_wrong.any():
        return weights
    now = weights[is_wrong].sum() / weights.sum()
    return weights * np.where(is_wrong, share / now, (1 - share) / (1 - now))


def hear(folder: Path, words: Sequence[RatedWord]) -> list[np.ndarray]:
    """Return [syllables, 3] stress probabilities for each word, from a folder's classifier.

    It is the saved file that is tested, since rounding to 8 bits undoes part of a small change.
    """
    network = OnnxModel(folder / CLASSIFIER)
    return [
        network(syllables=word.example.features[None, :, : network.input_width])[0][0]
        for word in words
    ]


def adapt_by_folds(
    start: Model,
    words: Sequence[RatedWord],
    folds: np.ndarray,
    settings: Mapping[str, Any],
    seed: int,
    jobs: Jobs,
    scratch: Path,
) -> tuple[list[np.ndarray], Path]:
    """Adapt a classifier without each fold, and one on all the words, side by side.

    Return what `hear` does for each word, by the classifier that lacked its fold, and the file of
    the one that had them all. Each is written into a folder in `scratch`.
    """
    places = {scratch / f"fold{fold}": folds == fold for fold in np.unique(folds)}
    tasks = [(scratch, list(words))]
    tasks += [(folder, list(compress(words, ~own))) for folder, own in places.items()]
    jobs.map("train", partial(_fine_tune_job, start.folder, settings, seed), tasks)
    heard: dict[int, np.ndarray] = {}
    for folder, own in places.items():
        own_words = list(compress(words, own))
        heard.update(zip(np.flatnonzero(own).tolist(), hear(folder, own_words), strict=True))
    return [heard[index] for index in range(len(words))], scratch / CLASSIFIER


def _fine_tune_job(
    start: Path, settings: Mapping[str, Any], seed: int, task: tuple[Path, list[RatedWord]]
) -> None:
    folder, words = task
    folder.mkdir(exist_ok=True)
    torch.set_num_threads(1)  # Sums in another order would make --nj change the result.
    fine_tune(Model.load(start), words, settings, seed, folder)

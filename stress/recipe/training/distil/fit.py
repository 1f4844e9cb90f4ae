"""Distilling a trained model into the quick one that hears running speech first."""

import logging
import shutil
from pathlib import Path

import numpy as np
import torch

from stress.align import quick
from stress.align.aligner import Aligner
from stress.classify.features.prominence import PROSODY, prominence_features
from stress.classify.model import ALIGNER
from stress.classify.whole_word import QUICK_CLASSIFIER, encoder_of
from stress.corpus.utterances import Utterance, in_shards
from stress.recipe.data.alignments import read_alignments
from stress.recipe.training.classifiers.job import TooLittleError, Training
from stress.recipe.training.distil.acoustics import BATCH_STATES, train_student
from stress.recipe.training.distil.classifier import train_classifier
from stress.recipe.training.distil.lessons import Teacher
from stress.recipe.training.word_classifier.storage import load_classifier_weights, save_ensemble

log = logging.getLogger(__name__)
_FEWEST_WORDS = 3  # in an utterance that counts as a sentence
_SAMPLED_SENTENCES = 150


def distil(job: Training, utterances: list[Utterance], folder: Path) -> None:
    """Add the quick networks to a model folder that has its aligner and its classifier."""
    settings = job.method["quick"]
    sentences = _sentences(utterances, settings["hours"], job.seed)
    if not sentences:
        raise TooLittleError("quick.enabled needs sentences to learn from, and there are none")
    teacher = Teacher(
        job.folders["aligner"].absolute(),
        folder.absolute(),
        job.folders["lexicon"].absolute(),
        _map_to_cues(job, sentences, folder),
        settings["altered_copies"],
        job.seed,
    )
    cache = folder.absolute() / "lessons"
    cache.mkdir()
    tasks = [(n, cache / f"{n}.npz", shard) for n, shard in enumerate(in_shards(sentences, 120))]
    lengths = job.jobs.map("lessons", teacher.write, tasks)
    job.jobs.close()
    if sum(lengths) < BATCH_STATES:
        raise TooLittleError("quick.enabled needs more speech than this to learn from")
    lessons = [path for (_, path, _), length in zip(tasks, lengths, strict=True) if length]
    log.info("distilling on %d encoder states", sum(lengths))

    torch.manual_seed(job.seed)
    student = train_student(lessons, sum(lengths), settings, job.seed)
    student.save(folder / ALIGNER / quick.FOLDER)
    classifier = train_classifier(student.encoder, lessons, settings, job.seed)
    save_ensemble(classifier, folder / QUICK_CLASSIFIER)
    shutil.rmtree(cache)


def _sentences(utterances: list[Utterance], hours: float, seed: int) -> list[Utterance]:
    """Return the training speakers' sentences, or a sample that lasts `hours`, in their order."""
    sentences = [
        u for u in utterances if u.split == "train" and len(u.text.split()) >= _FEWEST_WORDS
    ]
    order = np.random.default_rng(seed).permutation(len(sentences))
    seconds = np.cumsum([sentences[at].duration for at in order])
    return [sentences[at] for at in sorted(order[: 1 + seconds.searchsorted(3600 * hours)])]


def _map_to_cues(job: Training, sentences: list[Utterance], folder: Path) -> np.ndarray:
    """Return `Teacher.to_cues`: the principal components of the classifier's first layers.

    Most of what the encoder's states hold has no bearing on stress, and would fill a small network.
    """
    encoder = encoder_of(Aligner.load(job.folders["aligner"]))
    alignments = read_alignments(job.folders["ali"])
    aligned = [sentence for sentence in sentences if sentence.id in alignments]
    words = [
        features
        for sentence in aligned[:: 1 + len(aligned) // _SAMPLED_SENTENCES]
        for features in prominence_features(sentence.recording(), encoder, alignments[sentence.id])
    ]
    count = job.method["quick"]["width"]
    if sum(map(len, words)) <= count:
        raise TooLittleError("quick.enabled needs more speech than this to learn from")
    states = np.vstack(words)[:, :-PROSODY]
    ensemble = load_classifier_weights(folder, job.method)
    stored = ensemble.state_dict()
    first_layers = np.vstack([stored[key] for key in stored if key.endswith("states.weight")]).T
    first_layers *= ensemble.scale.numpy()[:-PROSODY, None]
    mean = states.mean(axis=0)
    _, spread, axes = np.linalg.svd((states - mean) @ first_layers, full_matrices=False)
    spread = spread[:count] / len(states) ** 0.5
    # Half-way to equal spreads, so that the small components are learnt too.
    matrix = first_layers @ axes[:count].T / np.sqrt(spread * spread.mean())
    return np.vstack([matrix, -mean @ matrix], dtype=np.float32)

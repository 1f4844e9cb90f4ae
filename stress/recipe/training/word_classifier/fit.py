"""Training the default classifier."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from stress.align.aligner import Aligner
from stress.classify.features.prominence import PROSODY
from stress.classify.methods import CLASSIFIER, Method
from stress.classify.whole_word import encoder_of
from stress.corpus.utterances import Utterance, in_shards
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import Pronunciation
from stress.recipe.training.classifiers.job import LEAST_EXAMPLES, TooLittleError, Trained, Training
from stress.recipe.training.distil.fit import distil
from stress.recipe.training.word_classifier.calibration import KINDS_USED, HeardWord, calibrate
from stress.recipe.training.word_classifier.examples import RATED, TrainingWord, WordSource
from stress.recipe.training.word_classifier.members import position_weights, train_member
from stress.recipe.training.word_classifier.network import Ensemble, WordNetwork
from stress.recipe.training.word_classifier.storage import save_ensemble

log = logging.getLogger(__name__)
_WORDS_PER_JOB = 200


def train(job: Training, folder: Path) -> Trained:
    """Write the classifier into `folder`. Development speakers only calibrate it."""
    encoder_of(Aligner.load(job.folders["aligner"]))
    utterances = [u for u in job.utterances() if u.split in ("train", "dev")]
    held_out = {utterance.speaker for utterance in utterances if utterance.split == "dev"}
    calibration = fit(make_words(job, utterances), held_out, job.method, job.seed, folder)
    if job.method["quick"]["enabled"]:
        distil(job, utterances, folder)
    return Trained({utterance.speaker for utterance in utterances}, calibration)


def make_words(job: Training, utterances: list[Utterance]) -> list[TrainingWord]:
    """Return the words to train and calibrate on: from these utterances, and synthesised."""
    folders = {name: path.absolute() for name, path in job.folders.items()}
    source = WordSource(folders, job.method, job.settings["labels"], job.seed)
    shards = job.jobs.map("real", source.real, enumerate(in_shards(utterances, 120)))
    vocabulary, random = _vocabulary(source, utterances), np.random.default_rng(job.seed)
    tasks = [
        (voice, [vocabulary[i] for i in random.integers(len(vocabulary), size=size)])
        for voice, words in job.method["synthetic_words"].items()
        for size in np.diff([*range(0, words, _WORDS_PER_JOB), words])
        if vocabulary
    ]
    shards += job.jobs.map("synthetic", source.synthetic, [(n, *t) for n, t in enumerate(tasks)])
    job.jobs.close()
    made = [word for shard in shards for word in shard]
    log.info("words: %s", dict(Counter(word.kind for word in made)))
    return made


def _vocabulary(source: WordSource, utterances: list[Utterance]) -> list[Pronunciation]:
    """Return words to synthesise: only the transcripts', so that a new word stays a new word."""
    lexicon = Lexicon.of_stage(source.folders["lexicon"])
    found: dict[Pronunciation, None] = {}
    for utterance in (u for u in utterances if u.split == "train"):
        words = lexicon.words(utterance.text)
        for word, label in zip(words, source.labels(utterance, words), strict=True):
            if label and 1 < len(label) < 6 and word.pronunciations[0].stress.count("1") == 1:
                found[word.pronunciations[0]] = None
    return list(found)


def fit(
    words: list[TrainingWord], held_out: set[str], method: Method, seed: int, folder: Path
) -> dict[str, Any] | None:
    """Write the classifier and return its calibration, if the corpus has experts' marks.

    Marked errors are too few to set aside. So each member leaves out some of the rated speakers,
    and every rated word is heard, for calibration, by a network that never heard its speaker.
    """
    labelled = [word for word in words if word.kind != RATED and word.speaker not in held_out]
    if len(labelled) < LEAST_EXAMPLES:
        raise TooLittleError(f"too little to train on: {len(labelled)} labelled words")
    sample = np.vstack([w.features for w in labelled[:: 1 + len(labelled) // 5000]], dtype="f4")
    mean, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.05)
    scale[-PROSODY:] = 1

    rated_speakers = sorted({word.speaker for word in words if word.kind == RATED} - held_out)
    members, heard = [], []
    for number in range(method["members"]):
        left_out = set(rated_speakers[number :: method["members"]])
        own = [word for word in labelled if word.speaker not in left_out]
        members.append(WordNetwork(len(mean), method["width"], method["dropout"]))
        weights = position_weights(own, method)
        train_member(members[-1], own, weights, mean, scale, method, [seed, number])
        heard += _hear(Ensemble(members[-1:], mean, scale), words, left_out)
    ensemble = Ensemble(members, mean, scale)
    save_ensemble(ensemble, folder / CLASSIFIER)
    return calibrate(heard + _hear(ensemble, words, held_out), method)


@torch.no_grad()
def _hear(network: Ensemble, words: Sequence[TrainingWord], speakers: set[str]) -> list[HeardWord]:
    return [
        (word, network(torch.from_numpy(word.features).float()[None])[0][0].numpy())
        for word in words
        if word.speaker in speakers and word.kind in KINDS_USED
    ]

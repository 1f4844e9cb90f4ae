"""Make the finished aligner: its acoustic model, its costs, and a confidence for each word."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from stress.align.aligner import Aligner, Description
from stress.corpus.utterances import Utterance, in_shards, read_utterances
from stress.lexicon.dictionary import Lexicon
from stress.recipe.steps.context import Context

if TYPE_CHECKING:  # It loads SciPy, which a step that is current need not wait for.
    from stress.recipe.training.aligner.confidence import JudgedWord

log = logging.getLogger(__name__)


def run(
    context: Context, data: Path, lexicon: Path, gmm: Path, network: Path, aligner: Path
) -> None:
    def make(folder: Path) -> None:
        from stress.recipe.training.aligner.confidence import fit

        settings, seed = context.settings["aligner"], context.seed
        neural = context.settings["aligner_network"]["enabled"]
        train, dev = read_utterances(data, "train"), read_utterances(data, "dev")
        description = Description(
            "network" if neural else "gmm",
            settings["costs"],
            settings["beams"],
            settings["doubt"],
            refine=settings["refine"],
            speakers=sorted({utterance.speaker for utterance in train + dev}),
        )
        Aligner(network if neural else gmm, description).copy_to(folder)

        # A model is surer of the speech that it was trained on than it will be of any other.
        unseen = dev or train
        shuffled = [unseen[i] for i in np.random.default_rng(seed).permutation(len(unseen))]
        seconds = np.cumsum([utterance.duration for utterance in shuffled])
        chosen = shuffled[: 1 + np.searchsorted(seconds, 60 * settings["confidence_minutes"])]
        job = partial(_judged_words, folder.absolute(), lexicon.absolute(), seed)
        shards = context.jobs.imap("confidence", job, enumerate(in_shards(chosen)))
        examples = [example for shard in shards for example in shard]
        replace(description, confidence=fit(examples, seed)).write(folder)
        log.info("fitted word confidence on %d right and wrong words", len(examples))

    uses = ["aligner", "aligner_network.enabled", "seed"]
    context.build(aligner, make, inputs=[data, lexicon, gmm, network], uses=uses)


def _judged_words(
    aligner: Path, lexicon: Path, seed: int, task: tuple[int, list[Utterance]]
) -> list["JudgedWord"]:
    from stress.recipe.training.aligner.confidence import judged_words

    number, shard = task
    dictionary = Lexicon.of_stage(lexicon)
    return judged_words(Aligner.load(aligner), dictionary, shard, [seed, number])

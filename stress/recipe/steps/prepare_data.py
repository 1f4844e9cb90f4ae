"""Read a corpus with its recipe's prepare.py, check it, split it, and write its manifests."""

import logging
from pathlib import Path

from stress.corpus.folders import walk
from stress.corpus.utterances import read_description
from stress.errors import LexstressError
from stress.recipe.corpus_script import findings
from stress.recipe.data.data_folder import make_data_folder
from stress.recipe.steps.context import Context
from stress.sheet.understood import counted

log = logging.getLogger(__name__)


def run(context: Context, recipe: Path, corpus: Path, data: Path) -> None:
    if not corpus.is_dir():
        raise LexstressError(f"{corpus}: no such folder")
    corpus, settings = corpus.resolve(), context.settings
    name = settings["corpus"]["name"] or recipe.resolve().name

    def make(folder: Path) -> list[Path]:
        found = findings(recipe, corpus, settings["prepare"])
        audio = make_data_folder(found, name, settings, context.jobs, folder, data)
        # The corpus folder's change mark covers the rest.
        return sorted(audio - set(walk(corpus)))

    # An option may name a file of the user's, such as their own labels.
    named = [corpus / v for v in settings["prepare"].values() if v and isinstance(v, str)]
    context.build(
        data,
        make,
        uses=["corpus", "prepare", "split", "seed"],
        sources=[corpus, recipe / "prepare.py", *filter(Path.is_file, named)],
        extra=name,
    )
    description = read_description(data)
    for split, size in description.sets.items():
        speakers, utterances, hours = size.values()
        counts = counted(int(speakers), "speaker"), counted(int(utterances), "utterance")
        log.info("%s: %s, %s, %.2f h", split, *counts, hours)
    for note in description.notes:
        log.info("%s", note)

"""Copy the shipped aligner, or any model's, to use in place of training one."""

import logging
from pathlib import Path

from stress.align.aligner import Aligner
from stress.recipe.steps.context import Context

log = logging.getLogger(__name__)


def run(context: Context, aligner: Path, out: Path) -> None:
    if aligner.resolve() == out.resolve():
        return

    def make(folder: Path) -> None:
        Aligner.load(aligner).copy_to(folder)
        log.info("copied the aligner of %s", aligner)

    # A source and not an input: the settings of the recipe that made it are no concern of this one.
    context.build(out, make, sources=sorted(filter(Path.is_file, aligner.rglob("[!.]*"))))

"""Train each method in `classifiers.methods`, and leave it as a model folder with the aligner."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from stress.align.aligner import Aligner
from stress.classify.methods import method_settings, method_tables, some_methods
from stress.classify.model import ALIGNER, write_description
from stress.corpus.utterances import read_utterances
from stress.jobs import Jobs
from stress.recipe.data.syllable_table import LABELS
from stress.recipe.steps.catalogue import FEATURES
from stress.recipe.steps.context import Context, require_file
from stress.recipe.steps.stamps import package_version
from stress.recipe.training.classifiers.job import Training
from stress.recipe.training.own_code import code_files
from stress.recipe.training.repeats import fold_splits, repeats

log = logging.getLogger(__name__)


def run(
    context: Context,
    data: Path,
    lexicon: Path,
    aligner: Path,
    ali: Path,
    features: Path,
    models: Path,
) -> None:
    settings = context.settings
    folders = {
        "data": data,
        "lexicon": lexicon,
        "aligner": aligner,
        "ali": ali,
        "features": features,
    }
    speakers = (
        {one.speaker for one in read_utterances(data)} if settings["repeats"]["folds"] else ()
    )
    jobs = {
        models / f"{name}{repeat.suffix}": Training(
            name,
            method_settings(settings, name),
            settings | {"seed": repeat.seed},
            folders,
            splits=fold_splits(speakers, repeat.fold, settings),
            recipe=context.recipe,
        )
        for repeat in repeats(settings)
        for name in some_methods(settings)
    }
    # A method that reads audio spreads its own work over the jobs. The others are one job each.
    small = {out: job for out, job in jobs.items() if job.method["features"]}
    for job in small.values():
        require_file(features / job.method["features"] / "feats.scp", FEATURES.made_in)
        for folder in _inputs(job):
            context.digest(folder)  # once here, so that any warning reaches the terminal
    tasks = [(replace(context, jobs=Jobs()), job, out) for out, job in small.items()]
    for out, trained in zip(small, context.jobs.imap("train", _in_job, tasks), strict=True):
        log.info("%s %s", out, "was trained" if trained else "is up to date")
    for out, job in jobs.items():
        if out not in small:
            _build(context, replace(job, jobs=context.jobs), out)


def _inputs(job: Training) -> list[Path]:
    folders, features = job.folders, job.method["features"]
    sound = [folders["features"] / features] if features else [folders["data"], folders["ali"]]
    return [folders["aligner"], folders["features"] / LABELS, *sound]


def _in_job(task: tuple[Context, Training, Path]) -> bool:
    logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
    context, job, out = task
    return _build(context, replace(job), out)  # a copy, so that its table is freed with it


def _build(context: Context, job: Training, out: Path) -> bool:
    def make(folder: Path) -> None:
        aligner = Aligner.load(job.folders["aligner"])
        aligner.copy_to(folder / ALIGNER)
        trained = job.run(folder)
        write_description(
            folder,
            job.name,
            job.method,
            job.feature_settings,
            {"aligner": aligner.speakers, "classifier": trained.speakers},
            trained.calibration,
            words=trained.words | set(job.table.word[~job.table.held_out]),
            seed=job.seed,
            version=package_version(),
        )

    # A method's table may list, in `uses`, other tables of settings that its training reads.
    uses = ["seed", *method_tables(job.settings, job.name), *job.method.get("uses", [])]
    sources = code_files(job.recipe) if job.own_learner else []
    plain = job.splits is None and job.seed == context.seed
    extra = None if plain else {"seed": job.seed, "splits": job.splits}
    return context.build(out, make, inputs=_inputs(job), uses=uses, sources=sources, extra=extra)

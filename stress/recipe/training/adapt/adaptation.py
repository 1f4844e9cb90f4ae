"""From measured words to a folder: the test on held-out speakers, and then the adapted model."""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from stress.checksums import checksum
from stress.classify.calibration import error_probability
from stress.classify.methods import CLASSIFIER
from stress.classify.model import ALIGNER, Model, read_description, write_description
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.recipe.steps.stamps import package_version
from stress.recipe.training.adapt import recalibration, tuning
from stress.recipe.training.adapt.comparison import calls_wrong, compare, conclude
from stress.recipe.training.adapt.report import Findings
from stress.recipe.training.adapt.words import Gathered, RatedWord
from stress.recipe.training.trainer import Schedule
from stress.recipe.training.word_classifier.storage import load_classifier_weights
from stress.settings import Settings

LEAST_SPEAKERS = 3
LEAST_WORDS = 40


def check_start(start: Model, settings: Settings) -> None:
    """Refuse a model or settings that cannot be used, before any time is spent on the audio."""
    if start.settings["family"] != "encoder":
        raise LexstressError(f"{start.folder}: only a model of the method encoder can be adapted")
    load_classifier_weights(start.folder, start.settings)
    Schedule.adamw(settings["adapt"])
    for name, least in {"folds": 2, "copies": 1, "batch_size": 4}.items():
        if settings["adapt"][name] < least:
            raise LexstressError(f"the setting adapt.{name} must be {least} or more")
    if not 0 < settings["adapt"]["wrong_share"] < 1:
        raise LexstressError("the setting adapt.wrong_share must be between 0 and 1")


def check_enough(source: str, speakers: Sequence[str], what: str) -> None:
    """Refuse too few words or speakers. `speakers` has an entry for each of `what`."""
    if len(speakers) < LEAST_WORDS or len(set(speakers)) < LEAST_SPEAKERS:
        raise LexstressError(
            f"{source}: too little to adapt on and test: it takes {LEAST_WORDS} {what} from"
            f" {LEAST_SPEAKERS} speakers, and there are {len(speakers)} from {len(set(speakers))}"
        )


def check_unheard(start: Model, speakers: Collection[str]) -> None:
    """Refuse speakers whom the model has met, since they cannot be held out."""
    known = {name.casefold() for name in start.speakers}
    if met := sorted(name for name in speakers if name.casefold() in known):
        raise LexstressError(
            f"{start.folder}: was trained on the speaker {met[0]}, who so cannot be held out; start"
            " from the shipped model with all your trials, or rename a speaker who is someone else"
        )


def adapt(
    start: Model,
    gathered: Gathered,
    settings: Settings,
    targets_said: bool,
    jobs: Jobs,
    folder: Path,
) -> Findings:
    """Write the results into an empty folder, and the adapted model too unless it is worse."""
    words, own, seed = gathered.words, settings["adapt"], settings["seed"]
    is_wrong = np.array([word.is_wrong for word in words])
    is_copy = np.array([word.is_copy for word in words])
    speakers = np.array([word.example.speaker for word in words])
    folds = tuning.speaker_folds(words, own["folds"])

    before = tuning.hear(start.folder, words)
    with TemporaryDirectory(dir=folder) as scratch:
        after, adapted = tuning.adapt_by_folds(start, words, folds, own, seed, jobs, Path(scratch))
        adapted.replace(folder / CLASSIFIER)
    called = calls_wrong(words, before), calls_wrong(words, after)
    comparison = compare(*called, is_wrong, is_copy, speakers)

    def brier(p_error: np.ndarray) -> float:
        return float(np.mean(np.square(p_error - is_wrong)[~is_copy]))

    old, old_evidence = start.calibration, recalibration.evidence_of(words, before)
    to_fit = old, recalibration.evidence_of(words, after), is_wrong, is_copy, start.settings
    findings = Findings(
        *conclude(comparison),
        comparison,
        brier_before=brier(error_probability(old_evidence, old)) if old else None,
        brier_after=brier(recalibration.held_out_p_error(*to_fit, folds)),
        speakers=len(set(speakers)),
        folds=len(set(folds)),
        left_out=len(gathered.left_out),
        targets_said=targets_said,
        started_from=checksum(start.folder / CLASSIFIER),
        settings=own,
        seed=seed,
        version=package_version(),
    )
    if findings.conclusion == "worse":
        (folder / CLASSIFIER).unlink()
    else:
        _complete_model(start, words, recalibration.recalibrate(*to_fit), seed, folder)
    findings.write(folder)
    return findings


def _complete_model(
    start: Model,
    words: Sequence[RatedWord],
    calibration: recalibration.Calibration,
    seed: int,
    folder: Path,
) -> None:
    """Add to the new classifier all else that a model folder holds, with the old one's credits.

    A quick classifier is left behind: it is not adapted, and would answer in the new one's place.
    """
    start.aligner.copy_to(folder / ALIGNER)
    for licence in start.folder.glob("LICENSE*"):
        shutil.copyfile(licence, folder / licence.name)
    if (card := start.folder / "README.md").is_file():
        shutil.copyfile(card, folder / "STARTING_MODEL.md")
    described = read_description(start.folder)
    speakers = start.classifier_speakers | {word.example.speaker for word in words}
    write_description(
        folder,
        start.name,
        start.settings,
        described["features"],
        described["speakers"] | {"classifier": speakers},
        calibration,
        # Where the old model's words are unknown, a list of the new ones would pass for all.
        words=None if start.words is None else start.words | {w.target.word.key for w in words},
        seed=seed,
        version=package_version(),
    )

"""From what a corpus's `prepare` yields to a checked and split data folder."""

import json
import logging
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from stress.corpus.splits import assign_splits, with_qualified_ids
from stress.corpus.utterances import (
    DESCRIPTION,
    CorpusDescription,
    Fault,
    Note,
    Utterance,
    set_sizes,
)
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.recipe.data.checks import check_utterances
from stress.recipe.data.manifests import write_data
from stress.settings import Settings

log = logging.getLogger(__name__)
_FAULTS_SHOWN = 5


def make_data_folder(
    findings: Iterable[Utterance | Fault | Note],
    name: str,
    settings: Settings,
    jobs: Jobs,
    folder: Path,
    final: Path | None = None,
) -> set[Path]:
    """Fill `folder`, which will be renamed to `final`, and return the audio files that it uses."""
    rules = settings["corpus"]
    found = [_with_speaker(one) if isinstance(one, Utterance) else one for one in findings]
    listed = [
        with_qualified_ids(replace(one, audio=one.audio.absolute()), name)
        for one in found
        if isinstance(one, Utterance)
    ]
    # Before the checks, so that repairing a file moves no speaker to another set.
    chosen, split_notes = assign_splits(listed, settings["split"], settings["seed"])
    copies = folder.absolute() / "converted"
    utterances, audio, bad = check_utterances(chosen, jobs, copies, rules["max_utterance_seconds"])
    faults = [one for one in found if isinstance(one, Fault)] + bad
    _report(faults, len(utterances), rules["max_faulty"])

    for key, file in audio.items():
        if final and file.path.parent == copies:
            audio[key] = replace(file, path=final.absolute() / copies.name / file.path.name)
    write_data(folder, utterances, audio)
    lines = "".join(f"{fault.message}\n" for fault in faults)
    (folder / "faults.txt").write_text(lines, "utf-8", "backslashreplace")
    notes = [one.text for one in found if isinstance(one, Note)] + split_notes
    if faults:
        notes.append(f"Stage 0 could not use {len(faults)} of the utterances: see data/faults.txt.")
    description = CorpusDescription(name, rules["synthetic"], notes, set_sizes(utterances))
    (folder / DESCRIPTION).write_text(json.dumps(asdict(description), indent=1) + "\n")
    return {utterance.audio for utterance in chosen}


def _with_speaker(utterance: Utterance) -> Utterance | Fault:
    """Aligning needs no speakers, but a split by speaker does."""
    if utterance.speaker:
        return utterance
    return Fault(f"{utterance.audio}: utterance {utterance.id}: it names no speaker")


def _report(faults: list[Fault], usable: int, max_faulty: float) -> None:
    for number, fault in enumerate(faults):
        level = logging.WARNING if number < _FAULTS_SHOWN else logging.DEBUG
        log.log(level, "left out: %s", fault.message)
    total = usable + len(faults)
    if not total:
        raise LexstressError("the corpus holds no utterances that this recipe uses")
    if not usable or len(faults) > max_faulty * total:
        raise LexstressError(
            f"{faults[0].message} ({len(faults)} of {total} utterances are faulty)"
        )

"""`mfa`, with two features of `mfa align` that release 3.3.9 has but fails to reach.

The peer's Python runs this file, and the peer's own code does all the work. This only switches on
speaker adaptation, for a model that was trained with it, and `--fine_tune`.
"""

import sys
from functools import cache
from pathlib import Path
from typing import Any

from kalpy.gmm.data import AlignmentArchive
from montreal_forced_aligner.alignment import PretrainedAligner
from montreal_forced_aligner.command_line.mfa import mfa_cli
from montreal_forced_aligner.db import Job

_released_passes, _released_align = PretrainedAligner._align, PretrainedAligner.align
_released_path, _released_lookup = Job.construct_path, AlignmentArchive.__getitem__


def _passes(aligner: Any) -> None:
    """3.3.9 clears this flag just before the first pass, and so never makes the second."""
    features = aligner.acoustic_model.meta["features"]
    aligner.uses_speaker_adaptation = features["uses_speaker_adaptation"]
    _released_passes(aligner)


def _align(aligner: Any) -> None:
    """3.3.9 overwrites the option, and would fine-tune before it had stored any boundary."""
    _released_align(aligner)
    if "--fine_tune" in sys.argv:
        aligner.fine_tune_boundary_tolerance = None  # its default, a frame on either side
        aligner.fine_tune_alignments()


def _path(job: Any, folder: Path, name: str, extension: str, *more: Any, **named: Any) -> Any:
    """Fine-tuning looks for the alignments in `ali.*..ark`."""
    return _released_path(job, folder, name, extension.lstrip("."), *more, **named)


def _lookup(archive: Any, key: str | int) -> Any:
    """Fine-tuning asks by number where the key is SPEAKER-NUMBER, and leaves the words unread."""
    return _by_number(archive)[key] if isinstance(key, int) else _released_lookup(archive, key)


@cache
def _by_number(archive: Any) -> dict[int, Any]:
    path = Path(archive.file_name)
    with_words = AlignmentArchive(path, path.with_name(path.name.replace("ali", "words", 1)))
    return {int(alignment.utterance_id.split("-")[-1]): alignment for alignment in with_words}


if __name__ == "__main__":
    PretrainedAligner._align, PretrainedAligner.align = _passes, _align
    Job.construct_path, AlignmentArchive.__getitem__ = _path, _lookup
    mfa_cli()

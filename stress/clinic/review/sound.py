"""The recordings, as the page plays and draws them."""

import io
import threading
from functools import lru_cache
from itertools import count

import numpy as np

from stress.clinic.clips import clip_samples
from stress.clinic.review.reviewed import ReviewedTrial
from stress.clinic.review.session import Results
from stress.clinic.sources import Source
from stress.errors import LexstressError
from stress.files import file_version
from stress.sound.audio import RATE, decode, write_wav

PICTURE_STEP = 0.005  # seconds
LONGEST_SOUND = 120  # seconds
_PIECE_SECONDS = 600  # A long recording is drawn piece by piece, to keep memory flat.
_LEVELS_PER_DB = 2
_one_picture_at_a_time = threading.Lock()


def is_available(source: Source) -> bool:
    """Whether the recording is there as it was scored. A large one is read through only once."""
    version = file_version(source.path)
    return version is not None and _is_unchanged(source, version)


def picture(source: Source) -> bytes:
    """Return the recording's peak level every `PICTURE_STEP`, in half decibels under full scale."""
    if not source.fingerprint:
        raise LexstressError("This trial has no recording that could be read.")
    if not is_available(source):
        raise LexstressError(
            f"{source.path.name} is not where it was when it was scored, or has changed. Put it"
            " back, or score it again. Until then you hear only the report's clip, if it has one."
        )
    with _one_picture_at_a_time:
        return _picture(source)


def sound(results: Results, reviewed: ReviewedTrial, start: float, end: float) -> bytes:
    """Return part of a trial's recording as a WAV file, at a level that is easy to hear.

    If the recording has gone, it is the report's clip that is nearest in time, or else nothing.
    """
    source = results.source(reviewed)
    if is_available(source):
        try:
            samples = decode(source.path, start, min(end, start + LONGEST_SOUND)).mono()
        except LexstressError:  # The trial's own reason says what is wrong.
            return b""
    elif (scored := results.scored(reviewed, with_clips=True)) and scored.clips:
        samples = clip_samples(min(scored.clips.values(), key=lambda clip: abs(clip.start - start)))
    else:
        return b""
    file = io.BytesIO()
    # Silence is not made loud, which would turn its hiss into a roar.
    write_wav(file, samples * (0.8 / max(float(np.abs(samples).max(initial=0)), 0.01)))
    return file.getvalue()


@lru_cache(maxsize=4096)
def _is_unchanged(source: Source, _version: tuple[int, ...]) -> bool:
    return source.is_unchanged()


@lru_cache(maxsize=32)
def _picture(source: Source) -> bytes:
    hop, piece, peaks = round(PICTURE_STEP * RATE), _PIECE_SECONDS * RATE, []
    for start in count(0, _PIECE_SECONDS):
        # The second beyond the piece shows whether the recording goes on.
        samples = decode(source.path, start, start + _PIECE_SECONDS + 1).samples
        loudest = np.abs(samples[:piece]).max(axis=1)
        peaks.append(np.maximum.reduceat(loudest, np.arange(0, len(loudest), hop)))
        if len(samples) <= piece:
            break
    decibels = -20 * np.log10(np.maximum(np.concatenate(peaks), 1e-7))
    return np.clip(_LEVELS_PER_DB * decibels, 0, 255).astype(np.uint8).tobytes()

"""A trial's sound, from a file or an array, and the words that a fault in the file spoils."""

from math import inf
from os import PathLike
from pathlib import Path

import numpy as np

from stress.align.alignment import Alignment
from stress.align.damage import damage_in
from stress.errors import LexstressError
from stress.files import file_version
from stress.sound.audio import Audio, array_audio, decode
from stress.sound.recording import Recording

TRUNCATED = "truncated: the file ends before the word does"
DAMAGED = "damaged: some of the file's sound is lost in this word"


class TrialAudio:
    """Keeps the last file or its refusal, since the trials of one file come one after another."""

    def __init__(self) -> None:
        self._last_file: tuple[object, Audio | str] | None = None

    def recording(
        self,
        audio: str | PathLike[str] | np.ndarray | Recording,
        sample_rate: int | None,
        start: float | None,
        end: float | None,
    ) -> Recording:
        """Return the sound between two times, from the channel that carries the speech there."""
        if isinstance(audio, Recording):
            return audio
        if isinstance(audio, np.ndarray):
            return Recording.of(array_audio(audio, sample_rate or 0), start, end)
        if start is None and end is None:
            return Recording.of(decode(Path(audio)))
        return Recording.of(self._decoded(Path(audio)), start, end)

    def _decoded(self, path: Path) -> Audio:
        version = path, file_version(path)
        last = self._last_file
        if not (last and version[1] and last[0] == version):
            last = self._last_file = None  # an hour of audio is freed before the next is read
            try:
                last = version, decode(path)
            except LexstressError as error:
                last = version, str(error)
            self._last_file = last
        if isinstance(last[1], str):
            raise LexstressError(last[1])
        return last[1]


def damage_reasons(recording: Recording, alignment: Alignment) -> dict[int, str]:
    """Return the reason for each word, by index, that the file does not hold whole."""
    return {
        word.index: TRUNCATED if lost.end == inf else DAMAGED
        for word in alignment
        if (lost := damage_in(recording, word))
    }

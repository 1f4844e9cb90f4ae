"""Moving each boundary that the search found to where the sound changes."""

from itertools import pairwise

import numpy as np

from stress.align.alignment import Phone
from stress.align.states import StatePath
from stress.lexicon.phones import PHONES
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP


def timed_phones(recording: Recording, path: StatePath) -> list[Phone]:
    """One for each node of the path."""
    spans = pairwise(_boundary_times(recording, path).tolist())
    return [Phone(PHONES[node.phone], *span) for node, span in zip(path.nodes, spans, strict=True)]


def _boundary_times(recording: Recording, path: StatePath) -> np.ndarray:
    """The start of each node of the path, and the end of the last, in seconds."""
    frames = np.append(0, np.cumsum(path.durations.sum(axis=1)))
    return np.minimum(frames * STEP, recording.duration).round(4)

"""The times, in seconds, of the boundaries between a path's nodes, for each kind of model.

With `refine`, vowel edges move from the search's whole frames to where a phonetician puts them.
"""

import numpy as np

from stress.align.posterior_edges import posterior_edges
from stress.align.refine import FAR, NEAR, landmark_edges
from stress.align.states import StatePath
from stress.sound.log_mel import frame_grid
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP


def network_edges(
    recording: Recording, path: StatePath, log_posteriors: np.ndarray, refine: bool
) -> np.ndarray:
    """Return the edges of a network's path, whose frames lie on the recording's `frame_grid`."""
    delay = recording.shared(frame_grid).delay_seconds
    if not refine:
        return path.edges[1:-1] * STEP + delay
    # The network's own edge is the steadier in a room, and the landmark the more exact.
    heard = posterior_edges(log_posteriors, path)
    return (heard + landmark_edges(recording, path, NEAR)) / 2 * STEP + delay


def gmm_edges(recording: Recording, path: StatePath, refine: bool) -> np.ndarray:
    """Return the edges of a GMM's path, whose frames start with the recording, as Kaldi's do."""
    if not refine:
        return path.edges[1:-1] * STEP
    delay = recording.shared(frame_grid).delay_seconds
    return landmark_edges(recording, path, FAR, delay / STEP) * STEP

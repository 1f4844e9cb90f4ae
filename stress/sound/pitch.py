"""Pitch by Praat's autocorrelation method, measured only where it is asked for."""

from collections.abc import Sequence

import numpy as np
import parselmouth

from stress.sound.audio import RATE
from stress.sound.recording import Recording
from stress.sound.spectrum import HOP, STEP

FLOOR_HZ = 75
CEILING_HZ = 600
_MARGIN = 2  # frames on each side: half of Praat's window of three periods at the floor
_CANDIDATES = 4  # Praat's time goes into refining each candidate; its default is 15

Span = tuple[float, float]


def pitch_tracks(recording: Recording, spans: Sequence[Span]) -> list[np.ndarray]:
    """For each (start, end) in seconds, Hz every 10 ms, and NaN where it is unvoiced."""
    known = recording.shared(_measured_spans)
    for span in spans:
        if span not in known:
            known[span] = _track(recording.samples, span)
    return [known[span] for span in spans]


def _measured_spans(_: Recording) -> dict[Span, np.ndarray]:
    return {}


def _track(samples: np.ndarray, span: Span) -> np.ndarray:
    frames = max(1, round((span[1] - span[0]) / STEP))
    start = round(span[0] * RATE) - _MARGIN * HOP
    stretch = np.zeros((frames + 2 * _MARGIN) * HOP)
    inside = samples[max(start, 0) : max(start + len(stretch), 0)]
    stretch[max(-start, 0) :][: len(inside)] = inside
    # One sample short, so that Praat fits exactly `frames` windows and centres them.
    pitch = parselmouth.Sound(stretch[:-1], RATE).to_pitch_ac(
        time_step=STEP,
        pitch_floor=FLOOR_HZ,
        pitch_ceiling=CEILING_HZ,
        max_number_of_candidates=_CANDIDATES,
    )
    hertz = pitch.selected_array["frequency"]
    return np.where(hertz > 0, hertz, np.nan)

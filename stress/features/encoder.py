"""The default classifier's features: the encoder's states over each vowel, and its prosody."""

from math import log, log2
from statistics import fmean, median

import numpy as np

from stress.align.alignment import AlignedWord, Syllable
from stress.encoder.encoder import STRIDE, Encoder, Encoding, level_db, log_mel
from stress.sound.pitch import pitch_tracks
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

PROSODY = 15  # the last columns of a row; the states come before them
_LAYERS = slice(1, None)  # the encoder's first layer adds nothing to the others
_BANDS = (slice(2, 80), slice(2, 13), slice(13, 45), slice(45, 62))  # all, to 500 Hz, 2 and 4 kHz


def word_features(recording: Recording, encoder: Encoder, word: AlignedWord) -> np.ndarray:
    """A row for each syllable. Only times are taken from the alignment, and no phone's name."""
    encoding = recording.shared(encoder)
    levels = recording.shared(_band_levels)
    rows = [
        np.concatenate(
            [
                _mean_state(encoding, *syllable.vowel_span),
                _durations(syllable) + _loudness(levels, syllable) + pitch,
            ],
            dtype=np.float32,
        )
        for syllable, pitch in zip(word.syllables, _pitch(recording, word), strict=True)
    ]
    return np.stack(rows)


def _frames(start: float, end: float) -> tuple[int, int]:
    first = round(start / STEP)
    return first, max(first + 1, round(end / STEP))


def _mean_state(encoding: Encoding, start: float, end: float) -> np.ndarray:
    first, last = _frames(start, end)
    window = encoding.window_at(first, last)
    states = encoding.states(window)
    rows = (np.arange(first, last) - window.start) // STRIDE
    return states.take(rows, axis=0, mode="clip")[:, _LAYERS].mean(axis=0).ravel()


def _durations(syllable: Syllable) -> list[float]:
    vowel, whole = syllable.vowel_end - syllable.vowel_start, syllable.end - syllable.start
    onset, coda = syllable.vowel_start - syllable.start, syllable.end - syllable.vowel_end
    return [2 * log(seconds / 0.1 + 0.2) for seconds in (vowel, whole, onset, coda)]


def _band_levels(recording: Recording) -> np.ndarray:
    mel = recording.shared(log_mel)
    return np.column_stack([level_db(mel, bands) for bands in _BANDS]) / 6


def _loudness(levels: np.ndarray, syllable: Syllable) -> list[float]:
    first, last = _frames(*syllable.vowel_span)
    inside = levels[min(first, len(levels) - 1) : last]
    return [*inside.mean(axis=0).tolist(), *inside.max(axis=0)[[0, 2]].tolist()]


def _pitch(recording: Recording, word: AlignedWord) -> list[list[float]]:
    """Share voiced, then median, highest, first and last pitch against the word's own."""
    unknown = [0.0] * 5
    if len(word.syllables) == 1:  # there is nothing to compare with, and pitch is slow to measure
        return [unknown]
    tracks = pitch_tracks(recording, [syllable.vowel_span for syllable in word.syllables])
    voiced = [[4 * log2(hertz) for hertz in track.tolist() if hertz > 0] for track in tracks]
    if not any(voiced):
        return [unknown] * len(tracks)
    centre = fmean(median(values) for values in voiced if values)
    return [
        [
            len(values) / len(track),
            # An octave error must not outweigh everything else.
            *(
                max(-3, min(3, v - centre))
                for v in (median(values), max(values), values[0], values[-1])
            ),
        ]
        if values
        else unknown
        for values, track in zip(voiced, tracks, strict=True)
    ]

"""The default classifier's features: the encoder's states over each vowel, and its prosody.

A syllable's row has its mean states, then `PROSODY` columns: four durations, six levels, five of
pitch, and eight of the vowel's shape. New columns go last, as a stored network reads as many as it
was trained on.
"""

from itertools import accumulate, pairwise
from math import log, log2
from statistics import fmean, median

import numpy as np

from stress.align.alignment import AlignedWord, Alignment, Syllable, all_syllables
from stress.align.encoder import STRIDE, Encoder, Encoding
from stress.sound.log_mel import ABOVE_RUMBLE, band_levels, frame_grid
from stress.sound.pitch import pitch_tracks
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

PROSODY = 23
_LAYERS = slice(1, None)  # the encoder's first layer adds nothing to the others
_BANDS = (ABOVE_RUMBLE, slice(2, 13), slice(13, 45), slice(45, 62))  # all, to 500 Hz, 2 and 4 kHz
_DB_PER_UNIT = 6


def prominence_features(
    recording: Recording, encoder: Encoder, words: Alignment
) -> list[np.ndarray]:
    """Return [syllables, columns] for each word. Only times are taken, and no phone's name."""
    states = vowel_states(recording, encoder.encoding(recording), words)
    return by_word(np.hstack([states, prosody(recording, words)], dtype=np.float32), words)


def by_word(rows: np.ndarray, words: Alignment) -> list[np.ndarray]:
    """Return each word's part of an array that has a row for each of their syllables."""
    ends = accumulate((len(word.syllables) for word in words), initial=0)
    return [rows[start:end] for start, end in pairwise(ends)]


def vowel_states(recording: Recording, encoding: Encoding, words: Alignment) -> np.ndarray:
    """Return [syllables, columns]: the mean of `heard_layers` over each vowel."""
    return np.array([_mean_state(encoding, *span) for span in _vowel_frames(recording, words)])


def prosody(recording: Recording, words: Alignment) -> np.ndarray:
    """Return [syllables, PROSODY]."""
    levels = recording.shared(_band_levels)
    compared = [word for word in words if len(word.syllables) > 1]
    pitch_tracks(recording, [syllable.vowel_span for syllable in all_syllables(compared)])
    pitches = [row for word in words for row in _relative_pitch(recording, word)]
    rows = []
    for syllable, (first, last), (voiced, semitones) in zip(all_syllables(words), _vowel_frames(recording, words), pitches, strict=True):
        bands = levels[:, first:last].tolist()
        rows.append(
            [
                *_durations(syllable),
                *_loudness(bands),
                voiced,
                *_pitch(semitones),
                *_shape(bands[0], semitones),
            ]
        )
    return np.array(rows)


def _vowel_frames(recording, words):
    delay = recording.shared(frame_grid).delay_seconds
    out=[]
    for syllable in all_syllables(words):
        first = min(max(round((syllable.vowel_start - delay) / STEP), 0), recording.frames - 1)
        out.append((first, max(first + 1, round((syllable.vowel_end - delay) / STEP))))
    return out


def heard_layers(states: np.ndarray) -> np.ndarray:
    """Return [states, columns]: the layers that a classifier reads, side by side."""
    return states[:, _LAYERS].reshape(len(states), -1)


def _mean_state(encoding: Encoding, first: int, last: int) -> np.ndarray:
    window = encoding.window_at(first, last)
    rows = np.arange(first - window.start, last - window.start) // STRIDE
    states = encoding.states(window).take(rows, axis=0, mode="clip")[:, _LAYERS]
    return states.sum(axis=0).ravel() / len(rows)


def _durations(syllable: Syllable) -> list[float]:
    vowel, whole = syllable.vowel_end - syllable.vowel_start, syllable.end - syllable.start
    onset, coda = syllable.vowel_start - syllable.start, syllable.end - syllable.vowel_end
    return [2 * log(seconds / 0.1 + 0.2) for seconds in (vowel, whole, onset, coda)]


def _band_levels(recording: Recording) -> np.ndarray:
    return band_levels(recording, *_BANDS) / _DB_PER_UNIT


def _loudness(bands: list[list[float]]) -> list[float]:
    """Return each band's mean level, and the peaks of the whole and of the middle band."""
    return [*(sum(band) / len(band) for band in bands), max(bands[0]), max(bands[2])]


def _pitch(track: list[float]) -> list[float]:
    return [median(track), max(track), track[0], track[-1]]


def _shape(level: list[float], track: list[float]) -> list[float]:
    """Return the level and the pitch in each third of the vowel, and how long it is loud.

    The time near the peak is a duration that a misplaced edge or an echo does not change.
    """
    peak = max(level)
    loud = (
        2 * log(sum(v > peak - drop / _DB_PER_UNIT for v in level) / 10 + 0.2) for drop in (5, 12)
    )
    return [*_thirds(level), *_thirds(track), *loud]


def _thirds(values: list[float]) -> list[float]:
    count = len(values)
    parts = (values[count * n // 3 : -(-count * (n + 1) // 3)] for n in range(3))
    return [sum(part) / len(part) for part in parts]


def _relative_pitch(recording: Recording, word: AlignedWord) -> list[tuple[float, list[float]]]:
    """Return each vowel's voiced share, and its pitch against the word's, in quarter octaves."""
    unknown = 0.0, [0.0]
    if len(word.syllables) == 1:  # there is nothing to compare with
        return [unknown]
    tracks = pitch_tracks(recording, [syllable.vowel_span for syllable in word.syllables])
    voiced = [[4 * log2(hertz) for hertz in track.tolist() if hertz > 0] for track in tracks]
    if not any(voiced):
        return [unknown] * len(tracks)
    centre = fmean(median(values) for values in voiced if values)
    # An octave error must not outweigh everything else.
    return [
        (len(values) / len(track), [max(-3, min(3, v - centre)) for v in values])
        if values
        else unknown
        for values, track in zip(voiced, tracks, strict=True)
    ]

"""The default classifier's features: the encoder's states over each vowel, and its prosody.

A syllable's row has its mean states, then `PROSODY` columns: four durations, six levels, five of
pitch, and eight of the vowel's shape. New columns go last, as a stored network reads as many as it
was trained on. Only times are taken from the alignment, and no phone's name.
"""

from math import fsum, log2
from typing import TypeVar

import numpy as np

from stress.align.alignment import AlignedWord, Alignment, all_syllables, by_word
from stress.align.encoder import STRIDE, Encoder, Encoding
from stress.arrays import runs, starts_of
from stress.sound.log_mel import ABOVE_RUMBLE, band_levels, frame_grid
from stress.sound.pitch import pitch_tracks
from stress.sound.recording import Recording
from stress.sound.spectrum import STEP

PROSODY = 23
_LAYERS = slice(1, None)  # the encoder's first layer adds nothing to the others
_BANDS = (ABOVE_RUMBLE, slice(2, 13), slice(13, 45), slice(45, 62))  # all, to 500 Hz, 2 and 4 kHz
_DB_PER_UNIT = 6
_LOUD_DB = np.array([[5], [12]])  # a vowel is timed while it is within each of these of its peak
_NO_PITCH = [0.0] * 8

Count = TypeVar("Count", int, np.ndarray)


def prominence_features(
    recording: Recording, encoder: Encoder, words: Alignment
) -> list[np.ndarray]:
    """Return [syllables, columns] for each word."""
    return with_states(recording, encoder.encoding(recording), words, prosody(recording, words))


def with_states(
    recording: Recording, encoding: Encoding, words: Alignment, prosody_rows: np.ndarray
) -> list[np.ndarray]:
    """Return `prominence_features` from any encoding that holds the words, and their `prosody`."""
    spans = _vowel_frames(recording, _times(words)).T.tolist()
    sums = np.array([_summed_states(encoding, first, last) for first, last in spans])
    lengths = np.array([[last - first] for first, last in spans], np.float32)
    return by_word(np.hstack([sums / lengths, prosody_rows], dtype=np.float32), words)


def heard_layers(states: np.ndarray) -> np.ndarray:
    """Return [states, columns]: the layers that a classifier reads, side by side."""
    return states[:, _LAYERS].reshape(len(states), -1)


def prosody(recording: Recording, words: Alignment) -> np.ndarray:
    """Return [syllables, PROSODY]."""
    start, vowel_start, vowel_end, end = times = _times(words)
    seconds = [vowel_end - vowel_start, end - start, vowel_start - start, end - vowel_end]
    first, last = _vowel_frames(recording, times)
    lengths = np.minimum(last, recording.frames) - first
    starts = starts_of(lengths)
    levels = recording.shared(_band_levels)[:, runs(first, lengths)].astype(float)
    peaks = np.maximum.reduceat(levels[::2], starts, axis=1)  # of the whole, and the middle band
    # The time near the peak is a duration that a misplaced edge or an echo does not change.
    is_loud = levels[0] > peaks[0].repeat(lengths) - _LOUD_DB / _DB_PER_UNIT
    pitch = np.array(_pitch_rows(recording, words)).T
    columns = [
        2 * np.log(np.divide(seconds, 0.1) + 0.2),
        np.add.reduceat(levels, starts, axis=1) / lengths,
        peaks,
        pitch[:5],
        _level_in_thirds(levels[0], starts, lengths),
        pitch[5:],
        2 * np.log(np.add.reduceat(is_loud, starts, axis=1, dtype=int) / 10 + 0.2),
    ]
    return np.vstack(columns).T


def _times(words: Alignment) -> np.ndarray:
    """Return [(start, vowel start, vowel end, end), syllables]."""
    return np.array([(s.start, s.vowel_start, s.vowel_end, s.end) for s in all_syllables(words)]).T


def _vowel_frames(recording: Recording, times: np.ndarray) -> np.ndarray:
    """Return [(first, last), syllables], with one frame at least in each vowel."""
    frames = np.rint((times[1:3] - recording.shared(frame_grid).delay_seconds) / STEP).astype(int)
    frames[0] = np.minimum(np.maximum(frames[0], 0), recording.frames - 1)
    frames[1] = np.maximum(frames[1], frames[0] + 1)
    return frames


def _summed_states(encoding: Encoding, first: int, last: int) -> np.ndarray:
    window = encoding.window_at(first, last)
    rows = [(frame - window.start) // STRIDE for frame in range(first, last)]
    return np.add.reduce(heard_layers(encoding.states(window).take(rows, axis=0, mode="clip")))


def _band_levels(recording: Recording) -> np.ndarray:
    return band_levels(recording, *_BANDS) / _DB_PER_UNIT


def _level_in_thirds(level: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return [3, syllables]: the mean of each third of these runs of frames."""
    totals = np.append(0, level.cumsum())
    first, last = _third(lengths, np.arange(3)[:, None])
    return (totals[starts + last] - totals[starts + first]) / (last - first)


def _third(count: Count, number: Count) -> tuple[Count, Count]:
    """Return the first and last places of a third of some values. Thirds may share a value."""
    return count * number // 3, -(-count * (number + 1) // 3)


def _pitch_rows(recording: Recording, words: Alignment) -> list[list[float]]:
    """A monosyllable has nothing to be compared with, so its pitch is not measured."""
    compared = [word for word in words if len(word.syllables) > 1]
    pitch_tracks(recording, [syllable.vowel_span for syllable in all_syllables(compared)])
    return [
        row
        for word in words
        for row in (_relative_pitch(recording, word) if len(word.syllables) > 1 else [_NO_PITCH])
    ]


def _relative_pitch(recording: Recording, word: AlignedWord) -> list[list[float]]:
    """Return each vowel's voiced share, and its pitch against the word's, in quarter octaves.

    That is its median, peak, start and end, and then its mean in each third.
    """
    tracks = pitch_tracks(recording, [syllable.vowel_span for syllable in word.syllables])
    voiced = [[4 * log2(hertz) for hertz in track.tolist() if hertz > 0] for track in tracks]
    if not any(voiced):
        return [_NO_PITCH] * len(tracks)
    medians = [_median(values) for values in voiced if values]
    centre = fsum(medians) / len(medians)

    def row(values: list[float], frames: int) -> list[float]:
        # An octave error must not outweigh everything else.
        own = [max(-3, min(3, value - centre)) for value in values]
        thirds = (own[slice(*_third(len(own), number))] for number in range(3))
        means = (sum(part) / len(part) for part in thirds)
        return [len(own) / frames, _median(own), max(own), own[0], own[-1], *means]

    pairs = zip(voiced, tracks, strict=True)
    return [row(values, len(track)) if values else _NO_PITCH for values, track in pairs]


def _median(values: list[float]) -> float:
    """The `statistics` module would take as long to import as one word takes to score."""
    ordered = sorted(values)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2

"""Acoustic measures of a word's stress: its vowels, their contrast, and the gaps between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from stress.align.alignment import AlignedWord, Phone, Syllable
from stress.lexicon.phones import STOPS
from stress.sound.audio import RATE
from stress.sound.pitch import pitch_tracks
from stress.sound.recording import Recording
from stress.sound.spectrum import HOP, STEP, variances, whole_hops

NOTICEABLE_GAP_MS = 100
_LONGEST_CLOSURE = 0.150  # seconds; a stop that is silent for longer hides a pause
_SILENCE_DB = 25  # below the weaker of the two vowels
_WINDOW_HOPS = 7  # covers the 64 ms that Praat's intensity uses at its default of 100 Hz
_BLOCK_HOPS = 1000  # keeps memory flat on a long recording
_HEARING_THRESHOLD = 4e-10  # Pa squared; Praat reads full scale as 1 Pa


@dataclass(frozen=True)
class SyllableMeasures:
    """Of the vowel, and of the silence before the syllable. None is what cannot be measured."""

    vowel_ms: float
    peak_db: float
    peak_f0_hz: float | None
    amplitude_area: float
    frequency_area: float | None
    gap_before_ms: float | None
    closure_before_ms: float | None


@dataclass(frozen=True)
class WordMeasures:
    """PVIs and differences set the first vowel against the second; ratios, strong against weak."""

    pvi_duration: float | None = None
    pvi_intensity: float | None = None
    pvi_f0: float | None = None
    intensity_difference_db: float | None = None
    f0_difference_semitones: float | None = None
    duration_ratio: float | None = None
    amplitude_ratio: float | None = None
    frequency_ratio: float | None = None
    gap_ms: float | None = None
    closure_ms: float | None = None

    @property
    def segregated(self) -> bool | None:
        return None if self.gap_ms is None else round(self.gap_ms) >= NOTICEABLE_GAP_MS


def measure_syllables(recording: Recording, word: AlignedWord) -> dict[int, SyllableMeasures]:
    """By the index of each syllable that was spoken."""
    level = recording.shared(intensity)
    tracks = pitch_tracks(recording, [syllable.vowel_span for syllable in word.syllables])
    measured: dict[int, SyllableMeasures] = {}
    before = None
    for syllable, track in zip(word.syllables, tracks, strict=True):
        duration = syllable.vowel_end - syllable.vowel_start
        # A vowel has so few frames that lists are faster than arrays.
        decibels = level[_frame_range(*syllable.vowel_span, len(level))].tolist()
        voiced = [hertz for hertz in track.tolist() if hertz > 0]
        peak = max(decibels)
        gap = closure = None
        if before:
            quiet = min(peak, measured[before.index].peak_db) - _SILENCE_DB
            gap, closure = _juncture(recording, before, syllable, quiet)
        summed_pressure = sum(10 ** (db / 20) for db in decibels) * math.sqrt(_HEARING_THRESHOLD)
        measured[syllable.index] = SyllableMeasures(
            vowel_ms=1000 * duration,
            peak_db=peak,
            peak_f0_hz=max(voiced, default=None),
            amplitude_area=summed_pressure / len(decibels) * 1000 * duration,
            frequency_area=sum(voiced) / len(voiced) * duration if voiced else None,
            gap_before_ms=gap,
            closure_before_ms=closure,
        )
        before = syllable
    return measured


def measure_word(syllables: dict[int, SyllableMeasures], expected: str) -> WordMeasures:
    """`expected` says which vowel is meant to be the strong one."""
    values: dict[str, float | None] = {}
    if (first := syllables.get(0)) and (second := syllables.get(1)):
        f0_ratio = _ratio(first.peak_f0_hz, second.peak_f0_hz)
        values |= {
            "pvi_duration": pvi(first.vowel_ms, second.vowel_ms),
            "pvi_intensity": pvi(first.peak_db, second.peak_db),
            "pvi_f0": pvi(first.peak_f0_hz, second.peak_f0_hz),
            "intensity_difference_db": first.peak_db - second.peak_db,
            "f0_difference_semitones": f0_ratio and 12 * math.log2(f0_ratio),
        }
    pair = contrast(expected)
    if pair and (strong := syllables.get(pair[0])) and (weak := syllables.get(pair[1])):
        values |= {
            "duration_ratio": _ratio(strong.vowel_ms, weak.vowel_ms),
            "amplitude_ratio": _ratio(strong.amplitude_area, weak.amplitude_area),
            "frequency_ratio": _ratio(strong.frequency_area, weak.frequency_area),
        }
    if later := list(syllables.values())[1:]:
        values["gap_ms"] = max(syllable.gap_before_ms or 0 for syllable in later)
        values["closure_ms"] = max(syllable.closure_before_ms or 0 for syllable in later)
    return WordMeasures(**values)


def pvi(first: float | None, second: float | None) -> float | None:
    """The pairwise variability index: positive when the first is greater."""
    if first is None or second is None or min(first, second) <= 0:
        return None
    return 100 * (first - second) / ((first + second) / 2)


def contrast(pattern: str) -> tuple[int, int] | None:
    """The strong and the weak syllable of the first neighbours that differ."""
    for i, pair in enumerate(pairwise(pattern)):
        if set(pair) == {"S", "W"}:
            return (i, i + 1) if pair[0] == "S" else (i + 1, i)
    return None


def intensity(recording: Recording) -> np.ndarray:
    """Praat's intensity contour at the recording's own level, in dB for each 10 ms frame."""
    # Weighting each hop by each part of the window costs a seventh of weighting every frame.
    hops = whole_hops(recording.samples)
    blocks = (hops[i : i + _BLOCK_HOPS] for i in range(0, len(hops), _BLOCK_HOPS))
    edge = np.zeros((_WINDOW_HOPS // 2, _WINDOW_HOPS), np.float32)
    parts = np.concatenate([edge, *(np.square(block) @ _window().T for block in blocks), edge])
    frames = [parts[i : i + len(hops), i] for i in range(_WINDOW_HOPS)]
    return _decibels(recording, np.sum(frames, axis=0))


def _silent_seconds(recording: Recording, phone: Phone, quiet: float) -> float:
    """By the level of each 10 ms alone: the smooth contour would blur the edges of a silence."""
    hops = whole_hops(recording.samples[round(phone.start * RATE) : round(phone.end * RATE)])
    return STEP * int(np.count_nonzero(_decibels(recording, variances(hops)) < quiet))


def _decibels(recording: Recording, power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.maximum(power / (recording.gain**2 * _HEARING_THRESHOLD), 1e-10))


@cache
def _window() -> np.ndarray:
    window = np.kaiser(round(0.064 * RATE), 2 * np.pi**2 + 0.5)
    padded = np.pad(window / window.sum(), (_WINDOW_HOPS * HOP - len(window)) // 2)
    return padded.reshape(_WINDOW_HOPS, HOP).astype(np.float32)


def _frame_range(start: float, end: float, count: int) -> slice:
    first = min(max(round(start / STEP), 0), count - 1)
    return slice(first, max(round(end / STEP), first + 1))


def _juncture(
    recording: Recording, before: Syllable, after: Syllable, quiet: float
) -> tuple[float, float | None]:
    """The pause between two syllables, and the silence that belongs to their stops, in ms."""
    pause = max(after.start - before.end, 0)
    if not after.phones:
        return 1000 * pause, None
    stops = _stops([p for p in before.phones if p.start >= before.vowel_end - 1e-6])
    stops += _stops([p for p in after.phones if p.end <= after.vowel_start + 1e-6])
    closure = 0.0
    for stop in stops:
        silent = _silent_seconds(recording, stop, quiet)
        closure += min(silent, _LONGEST_CLOSURE)
        pause += max(silent - _LONGEST_CLOSURE, 0)
    return 1000 * pause, 1000 * closure


def _stops(phones: Sequence[Phone]) -> list[Phone]:
    return [phone for phone in phones if phone.label in STOPS]


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None

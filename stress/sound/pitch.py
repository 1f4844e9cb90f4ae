"""Pitch by Boersma's (1993) autocorrelation method, measured only where it is asked for.

The thresholds and costs are Praat's defaults. Praat itself takes four times as long, as it refines
each peak by sinc interpolation; at 16 kHz a parabola is as good. Unlike Praat's
defaults, a clear pitch is followed up to 1,200 Hz.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from stress.arrays import runs, starts_of
from stress.sound.audio import RATE
from stress.sound.recording import Recording
from stress.sound.spectrum import BLOCK, HOP, STEP, framed, power

FLOOR_HZ = 75
CEILING_HZ = 600
# A small child's pitch can pass Praat's ceiling. So can the ringing of an adult's first formant,
# but that is never so nearly periodic.
_CHILDS_CEILING_HZ, _CLEARLY_PERIODIC = 1200, 0.85
_SHORTFALL = 0.04  # of a peak's height, at that ceiling
_PERIOD = RATE // FLOOR_HZ  # the longest, in samples
_WINDOW = 3 * RATE // FLOOR_HZ
_HANN = np.hanning(_WINDOW).astype(np.float32)
_FFT_SIZE = 864  # holds the window and the longest lag, so that no lag wraps around
_CANDIDATES = 7  # in a frame, beside "unvoiced"
_SILENCE, _VOICING = 0.03, 0.45
_OCTAVE_COST, _JUMP_COST, _VOICING_CHANGE_COST = 0.01, 0.35, 0.14

Span = tuple[float, float]


def pitch_tracks(recording: Recording, spans: Sequence[Span]) -> list[np.ndarray]:
    """For each (start, end) in seconds, Hz every 10 ms, and NaN where it is unvoiced.

    Tracks are kept, and many take little longer than one, so ask for a whole trial's first.
    """
    known = recording.shared(_measured_spans)
    if new := [span for span in spans if span not in known]:
        known.update(zip(new, _tracks(recording.samples, np.array(new)), strict=True))
    return [known[span] for span in spans]


def _measured_spans(_: Recording) -> dict[Span, np.ndarray]:
    return {}


def _tracks(samples: np.ndarray, spans: np.ndarray) -> list[np.ndarray]:
    counts = np.maximum(1, np.rint((spans[:, 1] - spans[:, 0]) / STEP)).astype(int)
    starts = starts_of(counts)
    firsts = runs(np.rint(spans[:, 0] * RATE).astype(int) + (HOP - _WINDOW) // 2, counts, HOP)
    blocks = [
        _analysed(_frames(samples, firsts[at : at + BLOCK])) for at in range(0, len(firsts), BLOCK)
    ]
    hertz, strength, own_peak, peak = map(np.concatenate, zip(*blocks, strict=True))
    loudness = own_peak / (np.maximum.reduceat(peak, starts).repeat(counts) + 1e-30)
    strength[:, 0] = _VOICING + np.maximum(0, 2 - loudness * (1 + _VOICING) / _SILENCE)
    track = hertz[np.arange(len(hertz)), _best_path(hertz, strength, counts)]
    return [
        track[start:end]
        for start, end in zip(starts.tolist(), (starts + counts).tolist(), strict=True)
    ]


def _frames(samples: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """There is silence past the recording's ends."""
    inside = (firsts >= 0) & (firsts <= len(samples) - _WINDOW)
    if inside.all():
        return framed(samples, _WINDOW, 1)[firsts]
    places = firsts[:, None] + np.arange(_WINDOW)
    return samples.take(places, mode="clip") * ((places >= 0) & (places < len(samples)))


def _analysed(frames: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each frame's candidates and their strengths, the peak of its middle period, and its peak."""
    middle = _WINDOW // 2
    frames -= frames[:, middle - _PERIOD : middle + _PERIOD].mean(axis=1, keepdims=True)
    peak = np.abs(frames).max(axis=1)
    period = slice(middle - _PERIOD // 2 - 1, middle + _PERIOD // 2 + 1)
    own_peak = np.abs(frames[:, period] * _HANN[period]).max(axis=1)
    return *_candidates(_autocorrelation(frames) / _window_correlation()), own_peak, peak


def _autocorrelation(frames: np.ndarray) -> np.ndarray:
    lags = np.fft.irfft(power(frames, _HANN, _FFT_SIZE).astype(np.complex64))[:, : _PERIOD + 2]
    return lags / (lags[:, :1] + np.float32(1e-30))


@cache
def _window_correlation() -> np.ndarray:
    return _autocorrelation(np.ones((1, _WINDOW)))


def _candidates(correlation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The strongest peaks, from column 1 on. Column 0, and any left over, are NaN Hz."""
    inner = correlation[:, 1:-1]
    is_peak = (inner > _VOICING / 2) & (inner > correlation[:, :-2]) & (inner >= correlation[:, 2:])
    rows, before = np.divmod(np.flatnonzero(is_peak), inner.shape[1])
    left, top, right = (correlation[rows, before + step] for step in range(3))
    shift = (right - left) / (2 * ((top - left) + (top - right)))
    height = top + (right - left) * shift / 4
    found = RATE / (before + 1 + shift)
    # Dividing by the window's own correlation can lift a peak past 1, which is no better than 1.
    worth = np.minimum(height, 1 / height) - _OCTAVE_COST * np.log2(CEILING_HZ / found)
    # A period of so few samples has a peak too sharp for the parabola, which falls short of it.
    worth += (
        _SHORTFALL
        * (found / _CHILDS_CEILING_HZ) ** 2
        * ((found > CEILING_HZ) & (found < _CHILDS_CEILING_HZ))
    )
    order = np.argsort(4 * rows - worth)
    rank = np.arange(len(rows)) - rows.searchsorted(rows)
    # A peak above the ceiling takes a place, as in Praat, and so keeps hiss from passing as voice.
    ceiling = np.where(height > _CLEARLY_PERIODIC, _CHILDS_CEILING_HZ, CEILING_HZ)
    kept = (rank < _CANDIDATES) & (found < ceiling)[order]
    hertz = np.full((len(correlation), 1 + _CANDIDATES), np.nan)
    strength = np.full(hertz.shape, -np.inf)
    places, chosen = (rows[kept], 1 + rank[kept]), order[kept]
    hertz[places], strength[places] = found[chosen], worth[chosen]
    return hertz, strength


def _best_path(hertz: np.ndarray, strength: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each frame's column on its span's best path. The spans go forward side by side."""
    # The frames are put in order of their place in their span, and then longest span first. So
    # each step is a slice, and the frames before its own are the first ones of the step before.
    longest_first = np.argsort(-counts)
    places = np.arange(counts.max())[:, None]
    inside = places < counts[longest_first]
    frames = (starts_of(counts)[longest_first] + places)[inside]
    sizes = inside.sum(axis=1).tolist()
    starts = list(accumulate(sizes, initial=0))
    steps = [
        (slice(before, before + size), slice(start, start + size))
        for (before, start), size in zip(pairwise(starts), sizes[1:], strict=False)
    ]
    # [the candidate of the frame before, frame, its own candidate]
    octaves = np.log2(hertz, dtype=np.float32)
    octaves[np.isnan(octaves)] = 0
    moves = np.abs(octaves[frames] - octaves[frames - 1].T[:, :, None]) * -_JUMP_COST
    moves[0] = moves[:, :, 0] = -_VOICING_CHANGE_COST
    moves[0, :, 0] = 0
    moves, best = moves.astype(float), strength[frames]
    for before, now in steps:
        moves[:, now] += best[before].T[:, :, None]
        best[now] += moves[:, now].max(axis=0)
    rows, columns = np.arange(len(frames)), best.argmax(axis=1)
    for before, now in reversed(steps):
        columns[before] = moves[:, rows[now], columns[now]].argmax(axis=0)
    path = np.empty_like(columns)
    path[frames] = columns
    return path

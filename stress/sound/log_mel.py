"""Whisper's log-mel spectrum, on frames that are placed by the sound and not by its file."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from stress.sound.audio import RATE
from stress.sound.recording import Recording
from stress.sound.spectrum import BLOCK, HOP, WINDOW, framed, hann, power, stretches

BANDS = 80
ABOVE_RUMBLE = slice(2, BANDS)
VOICE_BANDS = slice(4, 45)  # 150 Hz to 2 kHz, where a vowel has its power
_FLOOR = 1e-7  # Whisper's 80 dB range, below speech at the standard level
_LAST_STEADY_BAND = 76  # it ends at 7.1 kHz
_LONG_BLOCK = 1000  # frames at a time, so that memory stays flat on a long recording
_MOST_KEPT_FRAMES = 30_000  # five minutes, whose band powers take 10 MB


class FrameGrid(NamedTuple):
    """The frame that starts at the sound's centre, and the samples by which every frame is late."""

    anchor: int
    delay: int

    @property
    def delay_seconds(self) -> float:
        return self.delay / RATE


def frame_grid(recording: Recording) -> FrameGrid:
    """Place the frames so that one starts at the centre of the loudest sound.

    A few more milliseconds of leading silence then give the very same frames, and so the same
    vowel durations. No frame moves by more than half a step.
    """
    weight = moment = 0.0
    places = np.arange(_LONG_BLOCK * HOP, dtype=np.float32)
    for start in range(0, len(recording.samples), len(places)):
        loudness = np.square(np.square(recording.samples[start : start + len(places)]))
        own = float(loudness.sum())
        weight += own
        moment += start * own + float(loudness @ places[: len(loudness)])
    anchor, delay = divmod(round(moment / weight if weight else 0) + HOP // 2, HOP)
    return FrameGrid(anchor, delay - HOP // 2)


def log_mel(recording: Recording) -> np.ndarray:
    """Return [frames, BANDS] on the recording's `frame_grid`."""
    parts = stretches(recording.samples, recording.shared(frame_grid).delay)
    spectra = (power(framed(part), hann(WINDOW), WINDOW) for part in parts)
    mel = np.empty((recording.frames, BANDS), np.float32)
    for start, spectrum in zip(range(0, len(mel), BLOCK), spectra, strict=True):
        block = np.matmul(spectrum, _filters(), out=mel[start : start + BLOCK])
        np.log10(block.clip(_FLOOR, np.inf, out=block), out=block)
        block /= 4
        block += 1
    return mel


def band_levels(recording: Recording, *ranges: slice) -> np.ndarray:
    """Return [ranges, frames]: the level in dB of each range of the `log_mel`'s bands."""
    inside = np.zeros((len(ranges), BANDS), np.float32)
    for row, bands in zip(inside, ranges, strict=True):
        row[bands] = 1
    is_short = recording.frames <= _MOST_KEPT_FRAMES
    blocks = recording.shared(_kept_band_powers) if is_short else _band_powers(recording)
    return 10 * np.log10(np.hstack([inside @ block.T for block in blocks])) - 40


def _band_powers(recording: Recording) -> Iterator[np.ndarray]:
    """Undo the logarithm, a block of frames at a time. The powers come out 40 dB too high."""
    mel = recording.shared(log_mel)
    for start in range(0, len(mel), _LONG_BLOCK):
        yield np.exp(mel[start : start + _LONG_BLOCK] * np.float32(4 * np.log(10)))


def _kept_band_powers(recording: Recording) -> list[np.ndarray]:
    return list(_band_powers(recording))


@cache
def _filters() -> np.ndarray:
    """Slaney's mel filters, which Whisper was trained on: linear to 1 kHz, and of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    bins = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = [np.interp(bins, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    filters = np.transpose(triangles) * 2 / (edges[2:] - edges[:-2])
    # Resamplers and codecs differ in the top bands, so those repeat the last one that they keep.
    return filters[:, np.minimum(np.arange(BANDS), _LAST_STEADY_BAND)].astype(np.float32)

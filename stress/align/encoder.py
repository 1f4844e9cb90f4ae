"""Running an encoder over the parts of a recording that hold sound, or over excerpts of it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stress.onnx_model import OnnxModel
from stress.sound.log_mel import ABOVE_RUMBLE, band_levels, frame_grid, log_mel
from stress.sound.recording import Recording

STRIDE = 2  # frames for each encoder state
PHONE_LAYERS = [1, 2]  # the aligner's, from 0: the earlier for timing, the later for identity
MAX_FRAMES = 1000
_LONGEST = 600  # frames in a window: attention's cost grows with the square
_OVERLAP = 20  # frames heard past a cut in running speech
_MARGIN = 20  # frames of quiet kept around sound
_EXCERPT_MARGIN = 20  # frames heard on each side of an excerpt
_KEPT_WINDOWS = 15  # about 90 seconds; a longer recording is encoded twice rather than held
_SOUND_RANGE_DB, _ABOVE_NOISE_DB = 40, 3


class Window(NamedTuple):
    """Frames `start:end` are encoded together, and their states are used for `first:last`.

    `start` and `end` may lie outside the recording, whose first and last frames are then repeated.
    """

    start: int
    first: int
    last: int
    end: int


class Encoder:
    """The network. The aligner owns it, and lends it to the classifier."""

    FILE = "encoder.onnx"

    def __init__(self, folder: Path) -> None:
        self._network = OnnxModel(folder / self.FILE)

    def encoding(self, recording: Recording) -> "Encoding":
        """Return the recording's one encoding, so that every caller shares a single pass."""
        return recording.shared(self._new_encoding)

    def excerpts(self, recording: Recording, spans: Sequence[tuple[int, int]]) -> "Encoding":
        """Return an encoding of only these spans of frames, which must be in order."""
        windows = excerpt_windows(spans, recording.frames, recording.shared(frame_grid).anchor)
        return Encoding(recording.shared(log_mel), in_groups(windows), self._network)

    def _new_encoding(self, recording: Recording) -> "Encoding":
        groups = [[window] for window in recording.shared(sound_windows)]
        return Encoding(recording.shared(log_mel), groups, self._network)


class Encoding:
    """Windows of a recording. Each is encoded when its states are first asked for.

    The windows of one group are heard end to end, as if they were one.
    """

    def __init__(self, mel: np.ndarray, groups: list[list[Window]], network: OnnxModel) -> None:
        self.frames = len(mel)
        self.windows = [window for group in groups for window in group]
        self._groups = {window: group for group in groups for window in group}
        self._mel, self._network = mel, network
        self._states: dict[Window, np.ndarray] = {}

    def mel(self, window: Window) -> np.ndarray:
        """Return the window's [frames, BANDS]."""
        return self._mel.take(np.arange(window.start, window.end), axis=0, mode="clip")

    def states(self, window: Window) -> np.ndarray:
        """Return the window's [frames / STRIDE, layers, width]."""
        if window not in self._states:
            while len(self._states) >= _KEPT_WINDOWS:
                self._states.popitem()
            group = self._groups.get(window, [window])
            (states,) = self._network(mel=np.vstack([self.mel(each) for each in group]))
            for each in group:
                count = (each.end - each.start) // STRIDE
                self._states[each], states = states[:count], states[count:]
        return self._states[window]

    def window_at(self, start: int, end: int) -> Window:
        """Return a window that holds these frames, or as many of them as one can."""
        middle = (start + end) // 2
        index = bisect_right(self.windows, middle, key=lambda window: window.first) - 1
        if index >= 0 and middle < self.windows[index].last:
            return self.windows[index]
        # Corrected boundaries may put a syllable where the aligner heard only silence.
        first = max(0, min(middle, self.frames - 1) - _MARGIN * 2)
        last = min(self.frames, first + _MARGIN * 4)
        return Window(first, first, last, last + (last - first) % STRIDE)


def sound_windows(recording: Recording) -> list[Window]:
    """Return where the level stands out from the background, in pieces that encode quickly."""
    level = np.convolve(
        np.pad(band_levels(recording, ABOVE_RUMBLE)[0], 2, "edge"), np.full(5, 0.2), "valid"
    )
    background = np.partition(level, len(level) // 10)[len(level) // 10]
    loud = np.flatnonzero(level > max(level.max() - _SOUND_RANGE_DB, background + _ABOVE_NOISE_DB))
    frames, anchor = len(level), recording.shared(frame_grid).anchor
    windows = []
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > 3 * _MARGIN) + 1) if len(loud) else []:
        start, end = max(0, int(run[0]) - _MARGIN), min(frames, int(run[-1]) + _MARGIN)
        windows += _windows(start, end, frames, anchor)
    return windows


def excerpt_windows(spans: Sequence[tuple[int, int]], frames: int, anchor: int) -> list[Window]:
    """Return windows that hold these spans of a recording's frames, and a little around each."""
    stretches: list[list[int]] = []
    for first, last in spans:
        start, end = first - _EXCERPT_MARGIN, last + _EXCERPT_MARGIN
        if stretches and start <= stretches[-1][1] + STRIDE:
            stretches[-1][1] = max(end, stretches[-1][1])
        else:
            stretches.append([start, end])
    return [window for start, end in stretches for window in _windows(start, end, frames, anchor)]


def _windows(start: int, end: int, frames: int, anchor: int) -> list[Window]:
    """Cut a stretch into windows. Frames are paired so that one state starts at `anchor`."""
    start -= (start - anchor) % STRIDE
    states = -(-(end - start) // STRIDE)
    pieces = -(-states * STRIDE // _LONGEST)
    cuts = [start + STRIDE * (states * i // pieces) for i in range(pieces + 1)]
    return [
        Window(
            max(cuts[0], first - _OVERLAP),
            max(first, 0),
            min(last, frames),
            min(cuts[-1], last + _OVERLAP),
        )
        for first, last in pairwise(cuts)
    ]


def in_groups(windows: list[Window]) -> list[list[Window]]:
    """A word is heard better beside others in the same voice than alone, and more quickly."""
    groups: list[list[Window]] = []
    room = 0
    for window in windows:
        if window.end - window.start > room:
            groups.append([])
            room = _LONGEST
        groups[-1].append(window)
        room -= window.end - window.start
    return groups

"""The neural acoustic model: phone-state posteriors from the encoder, every 10 ms."""

from pathlib import Path

import numpy as np

from stress.align.acoustic import SILENCE_ID, STATES, ContextFree
from stress.align.encoder import Encoder, Encoding, Window
from stress.onnx_model import OnnxModel
from stress.sound.recording import Recording

FLOOR = -12.0  # no one frame may veto a path: the speaker may not have said the prompt's sound


class NetworkModel(ContextFree):
    """The neural acoustic model: the encoder, and a network that scores each phone's states."""

    FILES = (Encoder.FILE, "phones.onnx")

    def __init__(self, encoder: Encoder, network: OnnxModel) -> None:
        super().__init__()
        self.encoder = encoder
        self._network = network

    @classmethod
    def load(cls, folder: Path) -> "NetworkModel":
        return cls(Encoder(folder), OnnxModel(folder / cls.FILES[1]))

    def frames(self, recording: Recording) -> np.ndarray:
        """Return [frames, pdfs] log-posteriors. Where there is no sound, they are silence's."""
        result = np.full((recording.frames, self.typical_pdfs.size), FLOOR, np.float32)
        result[:, self.typical_pdfs[SILENCE_ID]] = 0
        encoding = self.encoder.encoding(recording)
        for window in encoding.windows:
            self.listen(encoding, window, result)
        return result

    def listen(self, encoding: Encoding, window: Window, log_posteriors: np.ndarray) -> None:
        """Write what is heard in a window over its rows of [frames, pdfs]."""
        start, first, last, _ = window
        (heard,) = self._network(
            states=encoding.states(window)[None], mel=encoding.mel(window)[None]
        )
        rows = log_posteriors[first:last]
        heard[0, first - start : last - start].clip(FLOOR, 0, out=rows)
        # Silence has no parts to tell apart.
        silence = rows[:, SILENCE_ID * STATES : (SILENCE_ID + 1) * STATES]
        silence[:] = silence[:, 1:2]

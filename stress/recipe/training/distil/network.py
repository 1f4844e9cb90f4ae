"""The quick model's encoder and phone network. They are called as the full model's are."""

import torch
from torch import Tensor, nn

from stress.align.acoustic import STATES
from stress.align.encoder import STRIDE
from stress.lexicon.phones import PHONES
from stress.recipe.training.aligner.phone_network import with_neighbours
from stress.recipe.training.distil.lessons import without_tone
from stress.sound.log_mel import BANDS

_MEL_GAIN = 3  # brings a log-mel spectrum to about unit spread
_COARSE_REACHES = (1, 2, 1, 3)


class QuickEncoder(nn.Module):
    """Convolutions that hear about 0.4 s on each side. Most run at half the rate of the states."""

    def __init__(self, width: int, coarse_width: int) -> None:
        super().__init__()
        self.first = nn.Linear(STRIDE * BANDS, width)
        self.early = nn.Sequential(_Block(width), _Block(width))
        self.down = nn.Linear(2 * width, coarse_width)
        self.coarse = nn.Sequential(*(_Block(coarse_width, reach) for reach in _COARSE_REACHES))
        self.up = nn.Linear(coarse_width, 3 * width)
        self.late = _Block(width)
        self.cues = nn.Linear(width, width)

    def layers(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """Return two [batch, states, width] layers: one for phones, and the cues to stress."""
        hidden = self.early(self.first(_in_pairs(mel * _MEL_GAIN)))
        coarse = self.up(self.coarse(self.down(_in_pairs(torch.cat([hidden, hidden[:, -1:]], 1)))))
        # Each coarse state gives something to each of its two states, and one context to both.
        batch, states, width = hidden.shape
        hidden = self.late(hidden + coarse[..., : 2 * width].reshape(batch, -1, width)[:, :states])
        context = torch.cat([coarse[..., 2 * width :]] * 2, dim=2)
        return hidden, self.cues(hidden) + context.reshape(batch, -1, width)[:, :states]

    def forward(self, mel: Tensor) -> Tensor:
        """Return [frames / STRIDE, 2, width] for one window's [frames, BANDS]."""
        return torch.stack(self.layers(without_tone(mel)[None]), dim=2)[0]


class QuickPhoneNetwork(nn.Module):
    """The encoder says which phone it is, every 20 ms. The spectrum says when, every 10."""

    def __init__(self, width: int) -> None:
        super().__init__()
        fine = width // 2
        self.upsample = nn.Linear(width, STRIDE * fine)
        self.spectrum = nn.Linear(BANDS, fine)
        self.fine = _Block(fine)
        self.output = nn.Linear(fine, len(PHONES) * STATES)

    def logits(self, layer: Tensor, mel: Tensor) -> Tensor:
        hidden = self.upsample(layer).reshape(mel.shape[0], mel.shape[1], -1)
        return self.output(self.fine(hidden + self.spectrum(mel * _MEL_GAIN)))

    def forward(self, states: Tensor, mel: Tensor) -> Tensor:
        return self.logits(states[:, :, 0], without_tone(mel[0])[None]).log_softmax(dim=-1)


class _Block(nn.Module):
    """A residual convolution. It has no normalisation, which would add a quarter to its time."""

    def __init__(self, width: int, reach: int = 1) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * width, width)
        self.reach = reach

    def forward(self, hidden: Tensor) -> Tensor:
        return hidden + self.mix(with_neighbours(hidden.relu(), self.reach))


def _in_pairs(frames: Tensor) -> Tensor:
    """Set each two frames side by side. An odd one at the end is left out."""
    batch, count, width = frames.shape
    return frames[:, : count // 2 * 2].reshape(batch, -1, 2 * width)

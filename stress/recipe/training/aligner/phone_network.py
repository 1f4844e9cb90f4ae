"""Training the neural acoustic model on a frozen encoder's states."""

import logging
import shutil
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stress.align.acoustic import STATES
from stress.align.aligner import Aligner, Description
from stress.align.encoder import PHONE_LAYERS, STRIDE, Encoder
from stress.align.network import NetworkModel
from stress.corpus.utterances import Utterance, in_shards, read_utterances
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import PHONES
from stress.recipe.training.aligner.clips import LabelledSpeech, altered_clips
from stress.recipe.training.aligner.whisper import build_encoder, download_weights
from stress.recipe.training.export import export_onnx, quantise
from stress.recipe.training.trainer import Schedule, train
from stress.sound.log_mel import BANDS, frame_grid, log_mel
from stress.sound.recording import Recording

log = logging.getLogger(__name__)
# Read speech follows its text, so the teacher is held to it.
_TEACHER = Description("gmm", {"pause": 1.0}, [40.0, 400.0])
_BYTE_SCALE = 16  # states are cached as bytes, in sixteenths
_CROP, _BATCH = 48, 32  # encoder states in a training excerpt, and excerpts in a batch
_SHARDS_HELD = 24

Batch = tuple[Tensor, Tensor, Tensor]


class PhoneNetwork(nn.Module):
    """The encoder says which phone it is, every 20 ms. The spectrum says when, every 10."""

    def __init__(self, state_size: int, width: int) -> None:
        super().__init__()
        fine = width * 2 // 3
        self.project = nn.Linear(state_size, width)
        self.coarse = nn.ModuleList([_Block(width), _Block(width)])
        self.upsample = nn.Linear(width, STRIDE * fine)
        self.spectrum = nn.Linear(3 * BANDS, fine)
        self.fine = nn.ModuleList([_Block(fine), _Block(fine)])
        self.output = nn.Linear(fine, len(PHONES) * STATES)

    def logits(self, chosen_layers: Tensor, mel: Tensor) -> Tensor:
        hidden = self.project(chosen_layers)
        for block in self.coarse:
            hidden = block(hidden)
        hidden = self.upsample(hidden).reshape(mel.shape[0], mel.shape[1], -1)
        hidden = hidden + self.spectrum(with_neighbours(mel * 3))
        for block in self.fine:
            hidden = block(hidden)
        return self.output(hidden)

    def forward(self, states: Tensor, mel: Tensor) -> Tensor:
        chosen = torch.cat([states[:, :, layer] for layer in PHONE_LAYERS], dim=2)
        limit = 127 / _BYTE_SCALE
        return self.logits(chosen.clamp(-limit, limit), mel).log_softmax(dim=-1)


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear(3 * width, width)

    def forward(self, hidden: Tensor) -> Tensor:
        return hidden + self.mix(with_neighbours(functional.relu(self.norm(hidden))))


def with_neighbours(frames: Tensor, reach: int = 1) -> Tensor:
    """Set beside each frame the two at `reach` from it, so that a product is a convolution."""
    padded = torch.cat([*[frames[:, :1]] * reach, frames, *[frames[:, -1:]] * reach], dim=1)
    return torch.cat([padded[:, : -2 * reach], frames, padded[:, 2 * reach :]], dim=2)


def train_network(
    settings: Mapping[str, Any],
    jobs: Jobs,
    seed: int,
    data: Path,
    lexicon: Path,
    gmm: Path,
    out: Path,
) -> None:
    utterances = read_utterances(data, "train")
    examples = (log_mel(u.recording()) for u in utterances[:: 1 + len(utterances) // 40])
    weights = download_weights(settings["encoder"])
    build_encoder(weights, settings["layers"], examples, out / Encoder.FILE)

    cache = out / "cache"
    cache.mkdir()
    job = partial(_encode, lexicon, gmm, out, settings["altered_copies"], seed)
    tasks = [(cache / f"{n}.npz", shard) for n, shard in enumerate(in_shards(utterances, 120))]
    lengths = jobs.map("encode", job, tasks)
    jobs.close()
    files = [path for (path, _), length in zip(tasks, lengths, strict=True) if length]
    steps = sum(lengths) // (_CROP * _BATCH)
    if not steps:
        raise LexstressError(f"{data}: too little to train the aligner's network on")

    torch.manual_seed(seed)
    state_size = np.load(files[0])["states"].shape[1]
    network = PhoneNetwork(state_size, settings["width"])
    schedule = Schedule.adamw(settings)
    history = train(network, partial(_batches, files, seed), _loss, schedule, steps_per_epoch=steps)
    log.info("the network's loss on its training speech: %.3f", history[-1].loss)
    shutil.rmtree(cache)
    inputs = {
        "states": torch.zeros(1, 10, settings["layers"], state_size // len(PHONE_LAYERS)),
        "mel": torch.zeros(1, 10 * STRIDE, BANDS),
    }
    free_axes = {"states": (1, 2), "mel": (1,), "log_posteriors": (1,)}
    export_onnx(network, out / NetworkModel.FILES[1], inputs, ["log_posteriors"], free_axes)
    quantise(out / NetworkModel.FILES[1])


def _encode(
    lexicon: Path, gmm: Path, out: Path, copies: int, seed: int, task: tuple[Path, list[Utterance]]
) -> int:
    """Save one shard's windows end to end, and return how many encoder states they have."""
    path, shard = task
    teacher, encoder = Aligner(gmm, _TEACHER), Encoder(out)
    dictionary = Lexicon.of_stage(lexicon)
    random = np.random.default_rng([seed, int(path.stem)])
    states, mels, labels = [], [], []
    for utterance in shard:
        recording = utterance.recording()
        try:
            alignment = teacher.align(recording, dictionary.words(utterance.text))
        except LexstressError:
            continue
        whole = LabelledSpeech.whole(recording, alignment)
        clips = [whole]
        for _ in range(copies):
            clips += altered_clips(whole, alignment, utterance.age, random)
        for clip in clips:
            heard = Recording(clip.samples)
            encoding = encoder.encoding(heard)
            truth = clip.pdfs(encoding.frames, heard.shared(frame_grid).delay_seconds)
            for window in encoding.windows:
                chosen = encoding.states(window)[:, PHONE_LAYERS] * _BYTE_SCALE
                states.append(
                    chosen.round().clip(-127, 127).astype(np.int8).reshape(len(chosen), -1)
                )
                mels.append(encoding.mel(window).astype(np.float16))
                labels.append(truth.take(range(window.start, window.end), axis=0, mode="clip"))
    if states:
        np.savez(path, states=np.vstack(states), mel=np.vstack(mels), labels=np.vstack(labels))
    return sum(map(len, states))


def _batches(files: list[Path], seed: int, epoch: int) -> Iterator[Batch]:
    """Excerpts shuffled across a few shards at a time, so that memory does not grow."""
    random = np.random.default_rng([seed, epoch])
    order = random.permutation(len(files))
    for group in np.array_split(order, -(-len(files) // _SHARDS_HELD)):
        shards = [dict(np.load(files[i])) for i in group]
        crops = [
            (shard, start)
            for shard in shards
            for start in range(random.integers(_CROP), len(shard["states"]) - _CROP, _CROP)
        ]
        shuffled = random.permutation(len(crops))
        for first in range(0, len(crops) - _BATCH + 1, _BATCH):
            chosen = [crops[i] for i in shuffled[first : first + _BATCH]]
            states, mel, labels = (
                torch.from_numpy(
                    np.stack([s[name][at * rate : (at + _CROP) * rate] for s, at in chosen])
                )
                for name, rate in (("states", 1), ("mel", STRIDE), ("labels", STRIDE))
            )
            yield states, mel, labels


def _loss(network: PhoneNetwork, batch: Batch) -> Tensor:
    states, mel, labels = batch
    logits = network.logits(states.float() / _BYTE_SCALE, mel.float())
    return -logits.float().log_softmax(dim=-1).gather(2, labels.long()).mean()

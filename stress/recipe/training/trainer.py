"""The one training loop: any module, any source of batches, any loss."""

import logging
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from stress.errors import LexstressError

Batch = TypeVar("Batch")
Network = TypeVar("Network", bound=nn.Module)
_log = logging.getLogger(__name__)
_CHOICES = {
    "optimizer": ("sgd", "adamw", "muon"),
    "decay": ("halving", "cosine", "constant"),
    "device": ("auto", "cpu", "cuda"),
}


@dataclass(frozen=True)
class Schedule:
    """How to train.

    With `decay="halving"`, after `patience` epochs without a lower validation error the rate is
    halved and the best weights come back; training ends when it falls below `min_learning_rate`.
    With `"cosine"`, the rate climbs over the first `warmup` share of training, then falls to zero.
    `device="auto"` takes a CUDA GPU if torch finds one, and otherwise the CPU.
    """

    epochs: int
    learning_rate: float
    optimizer: str = "sgd"
    decay: str = "constant"
    momentum: float = 0.0
    weight_decay: float = 0.0
    patience: int = 10
    min_learning_rate: float = 0.0
    warmup: float = 0.0
    clip_norm: float = 0.0
    bfloat16: bool = False
    device: str = "cpu"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise LexstressError(f"the setting {name} must be one of {', '.join(choices)}")
        if self.epochs < 1 or self.learning_rate <= 0:
            raise LexstressError("the settings epochs and learning_rate must be above zero")
        if self.device == "cuda" and not torch.cuda.is_available():
            raise LexstressError('the setting device is "cuda", but torch finds no GPU; use "auto"')

    @property
    def torch_device(self) -> torch.device:
        on_gpu = self.device != "cpu" and torch.cuda.is_available()
        return torch.device("cuda" if on_gpu else "cpu")

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Schedule":
        """From a table of settings that may hold other keys too."""
        return cls(**{f.name: settings[f.name] for f in fields(cls) if f.name in settings})

    @classmethod
    def adamw(cls, settings: Mapping[str, Any]) -> "Schedule":
        """The same, for our own networks, which the papers' schedules do not bind."""
        fixed = {"optimizer": "adamw", "decay": "cosine", "warmup": 0.05, "clip_norm": 1.0}
        return cls.from_settings({**settings, **fixed})


@dataclass(frozen=True)
class Epoch:
    number: int
    learning_rate: float
    loss: float
    error: float | None


def train(
    network: Network,
    batches: Callable[[int], Iterable[Batch]],
    loss: Callable[[Network, Batch], Tensor],
    schedule: Schedule,
    validate: Callable[[Network], float] | None = None,
    *,
    steps_per_epoch: int = 1,
    after_epoch: Callable[[Network, Epoch], None] | None = None,
) -> list[Epoch]:
    """Train in place, leave the network in evaluation mode, and return the history.

    `batches(epoch)` counts epochs from 0. The epoch with the lowest error by `validate` is kept, or
    else the last. `steps_per_epoch` lets the cosine rate move within an epoch. The caller
    seeds torch and the batches.

    Only `loss` runs on the schedule's device. Batches are made on the CPU, and the network is
    back there for `validate`, for `after_epoch` and at the end.
    """
    device = schedule.torch_device
    optimizers = _optimizers(network, schedule)

    def set_scale(scale: float) -> None:
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = schedule.learning_rate * scale

    history: list[Epoch] = []
    best, best_error, waited, scale = _weights(network), math.inf, 0, 1.0
    for number in range(schedule.epochs):
        network.to(device).train()
        total, steps = 0.0, 0
        for batch in batches(number):
            if schedule.decay == "cosine":
                progress = (number + min((steps + 0.5) / steps_per_epoch, 1)) / schedule.epochs
                scale = _cosine(progress, schedule.warmup)
                set_scale(scale)
            with torch.autocast(device.type, torch.bfloat16, enabled=schedule.bfloat16):
                value = loss(network, on_device(batch, device))
            network.zero_grad()
            value.backward()
            if schedule.clip_norm:
                nn.utils.clip_grad_norm_(network.parameters(), schedule.clip_norm)
            for optimizer in optimizers:
                optimizer.step()
            total, steps = total + value.item(), steps + 1

        network.cpu().eval()
        with torch.no_grad():
            error = validate(network) if validate else None
            epoch = Epoch(number + 1, schedule.learning_rate * scale, total / max(steps, 1), error)
            if after_epoch:
                after_epoch(network, epoch)
        history.append(epoch)
        _log.info("%s", epoch)

        if error is None:
            continue
        waited += 1
        if error < best_error and _is_finite(network):
            best, best_error, waited = _weights(network), error, 0
        if schedule.decay == "halving" and waited >= schedule.patience:
            scale, waited = scale / 2, 0
            if schedule.learning_rate * scale < schedule.min_learning_rate:
                break
            network.load_state_dict(best)
            for optimizer in optimizers:
                optimizer.state.clear()
            set_scale(scale)

    if best_error < math.inf:
        network.load_state_dict(best)
    if not _is_finite(network):
        raise LexstressError("training diverged; lower the setting learning_rate")
    return history


def on_device(batch: Any, device: torch.device) -> Any:
    """Return a batch with its tensors on a device, through any lists and (named) tuples."""
    if isinstance(batch, Tensor):
        return batch.to(device)
    if not isinstance(batch, list | tuple):
        return batch
    parts = [on_device(part, device) for part in batch]
    return type(batch)(*parts) if hasattr(batch, "_fields") else type(batch)(parts)


def _optimizers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    weights, rate, decay = list(network.parameters()), schedule.learning_rate, schedule.weight_decay
    if schedule.optimizer == "sgd":
        return [torch.optim.SGD(weights, rate, schedule.momentum, weight_decay=decay, fused=True)]
    if schedule.optimizer == "adamw":
        return [torch.optim.AdamW(weights, rate, weight_decay=decay, fused=True)]
    # Muon needs fewer steps than AdamW, but it can only train matrices.
    matrices, others = [w for w in weights if w.ndim == 2], [w for w in weights if w.ndim != 2]
    return [
        torch.optim.Muon(matrices, rate, decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, weight_decay=0, fused=True),
    ]


def _cosine(progress: float, warmup: float) -> float:
    if progress < warmup:
        return progress / warmup
    return (1 + math.cos(math.pi * (progress - warmup) / (1 - warmup))) / 2


def _weights(network: nn.Module) -> dict[str, Tensor]:
    return {name: value.clone() for name, value in network.state_dict().items()}


def _is_finite(network: nn.Module) -> bool:
    return all(bool(weights.isfinite().all()) for weights in network.parameters())

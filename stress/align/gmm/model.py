"""A trained GMM-HMM as plain arrays, so that aligning needs no Kaldi installation."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from stress.align.acoustic import Hmm
from stress.align.gmm.mfcc import recording_mfcc, spliced
from stress.sound.recording import Recording

_BLOCK = 256  # frames at a time, to stay in cache


@dataclass(eq=False)
class GmmModel:
    FILES: ClassVar = ("gmm.npz",)

    transform: np.ndarray  # [features, spliced cepstra]
    # A row for each Gaussian, pdf after pdf, that gives its log-likelihood from (x, x^2, 1).
    gaussians: np.ndarray
    sizes: np.ndarray  # Gaussians in each pdf
    tree: np.ndarray  # [left, phone, right, state] -> pdf
    transitions: np.ndarray  # [pdf, (stay, leave)] log-probabilities
    typical_pdfs: np.ndarray
    scale: np.ndarray  # of log-likelihoods and transitions against the graph's costs

    def __post_init__(self) -> None:
        self.uses_context = bool((self.tree != self.tree[:1, :, :1]).any())
        self._hmms: dict[tuple[int, int, int], Hmm] = {}

    @classmethod
    def load(cls, folder: Path) -> "GmmModel":
        with np.load(folder / cls.FILES[0], allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, folder: Path) -> None:
        np.savez(folder / self.FILES[0], **{f.name: getattr(self, f.name) for f in fields(self)})

    def hmm(self, left: int, phone: int, right: int) -> Hmm:
        key = left, phone, right
        if key not in self._hmms:
            self._hmms[key] = tuple(self._states[pdf] for pdf in self.tree[key].tolist())
        return self._hmms[key]

    def frames(self, recording: Recording) -> np.ndarray:
        return self.project(recording.shared(recording_mfcc))

    def project(self, cepstra: np.ndarray) -> np.ndarray:
        return spliced(cepstra) @ self.transform.T

    def scores(self, frames: np.ndarray, pdfs: np.ndarray) -> np.ndarray:
        # With the largest pdfs first, "the k-th Gaussian of every pdf that has one" is a slab of
        # rows that lines up with the top of the result, and the sums run over whole slabs.
        order = np.argsort(-self.sizes[pdfs], kind="stable")
        rank, column = np.nonzero(np.arange(self.sizes.max())[:, None] < self.sizes[pdfs[order]])
        weights = self.gaussians[self._first_gaussian[pdfs[order]][column] + rank]
        ends = np.cumsum(np.bincount(rank)).tolist()
        terms = np.hstack([frames, frames**2, np.ones((len(frames), 1), np.float32)])
        result = np.empty((len(pdfs), len(frames)), np.float32)
        for start in range(0, len(frames), _BLOCK):
            each = weights @ terms[start : start + _BLOCK].T
            slabs = [each[a:b] for a, b in zip([0, *ends], ends, strict=False)]
            result[order, start : start + _BLOCK] = _log_sum(each, slabs)
        result *= self.scale
        return result.T

    @cached_property
    def _first_gaussian(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _states(self) -> list[tuple[int, float, float]]:
        costs = (-self.scale * self.transitions).tolist()
        return [(pdf, stay, leave) for pdf, (stay, leave) in enumerate(costs)]


def _log_sum(each: np.ndarray, slabs: list[np.ndarray]) -> np.ndarray:
    """Log-sum-exp across `slabs`, which are views of `each`."""
    peak = slabs[0].copy()
    for slab in slabs[1:]:
        np.maximum(peak[: len(slab)], slab, out=peak[: len(slab)])
    for slab in slabs:
        slab -= peak[: len(slab)]
    np.exp(np.maximum(each, -30, out=each), out=each)  # the floor avoids slow subnormal results
    for slab in slabs[1:]:
        slabs[0][: len(slab)] += slab
    return peak + np.log(slabs[0])

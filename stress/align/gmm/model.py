"""A trained GMM-HMM as plain arrays, so that aligning needs no Kaldi installation."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from stress.align.gmm.mfcc import recording_mfcc, spliced
from stress.arrays import runs, starts_of
from stress.sound.recording import Recording

_BLOCK_FRAMES = 256  # at a time, to stay in cache
_GROUP = 4  # a pdf's Gaussians are summed in groups first, which takes only whole-array additions
# Single precision holds exp(-80) to exp(80), so no Gaussian scores over 160 below the frame's best.
_RANGE_NATS = np.float32(80)


@dataclass(eq=False)
class GmmModel:
    """An `AcousticModel` whose pdfs are mixtures of Gaussians with diagonal covariances."""

    FILES: ClassVar = ("gmm.npz",)

    transform: np.ndarray  # [features, spliced cepstra]
    # A row for each Gaussian, pdf after pdf, that gives its log-likelihood from (x, x^2, 1).
    gaussians: np.ndarray
    sizes: np.ndarray  # Gaussians in each pdf
    tree: np.ndarray  # [left, phone, right, state] -> pdf
    transitions: np.ndarray  # [pdf, (stay, leave)] log-probabilities
    typical_pdfs: np.ndarray  # they need not be in the tree
    scale: np.ndarray  # of log-likelihoods and transitions against the graph's costs

    def __post_init__(self) -> None:
        self.uses_context = bool((self.tree != self.tree[:1, :, :1]).any())
        self.transition_costs = -self.scale * self.transitions.T

    @classmethod
    def load(cls, folder: Path) -> "GmmModel":
        with np.load(folder / cls.FILES[0], allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, folder: Path) -> None:
        np.savez(folder / self.FILES[0], **{f.name: getattr(self, f.name) for f in fields(self)})

    def pdfs(self, lefts: np.ndarray, phones: np.ndarray, rights: np.ndarray) -> np.ndarray:
        return self.tree[lefts, phones, rights]

    def frames(self, recording: Recording) -> np.ndarray:
        """Return [frames, terms]: each frame's features x as (x, x^2, 1)."""
        features = spliced(recording.shared(recording_mfcc)) @ self.transform.T
        return np.hstack([features, features**2, np.ones((len(features), 1), np.float32)])

    def scores(self, frames: np.ndarray, pdfs: np.ndarray) -> np.ndarray:
        """Return [frames, pdfs] of scaled log-likelihoods."""
        groups, firsts, counts = self._groups
        weights = groups.take(runs(firsts[pdfs], counts[pdfs]), axis=1).reshape(-1, frames.shape[1])
        members = np.eye(len(pdfs), dtype=np.float32).repeat(counts[pdfs], axis=1)
        result = np.empty((len(frames), len(pdfs)), np.float32)
        for start in range(0, len(frames), _BLOCK_FRAMES):
            each = weights @ frames[start : start + _BLOCK_FRAMES].T
            each = each.reshape(_GROUP, -1, each.shape[1])
            shift = each.max(axis=0).max(axis=0) - _RANGE_NATS
            each -= shift
            np.exp(each.clip(-_RANGE_NATS, _RANGE_NATS, out=each), out=each)
            sums = members @ each.sum(axis=0)
            result[start : start + _BLOCK_FRAMES] = ((np.log(sums) + shift) * self.scale).T
        return result

    @cached_property
    def _groups(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The Gaussians as [_GROUP, groups, terms], and each pdf's first group and its count."""
        counts = -(-self.sizes // _GROUP)
        padded = np.zeros((counts.sum() * _GROUP, self.gaussians.shape[1]), np.float32)
        padded[:, -1] = -1e30
        padded[runs(starts_of(counts) * _GROUP, self.sizes)] = self.gaussians
        return (
            padded.reshape(-1, _GROUP, padded.shape[1]).swapaxes(0, 1).copy(),
            starts_of(counts),
            counts,
        )

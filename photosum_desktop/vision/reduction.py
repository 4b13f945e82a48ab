"""Two short forms of an embedding, small enough to keep a whole library in memory."""

from dataclasses import dataclass
from functools import cache

import numpy as np

DEEP_DIMENSIONS = 128  # Shen & Tian 3.1
LOOK_DIMENSIONS = 256


@dataclass(frozen=True)
class Basis:
    """The principal components of a library's embeddings."""

    mean: np.ndarray  # (d,)
    axes: np.ndarray  # (d, 128); columns past the rank of the data are zero

    def project(self, embeddings: np.ndarray) -> np.ndarray:
        return ((embeddings.astype(np.float32) - self.mean) @ self.axes).astype(np.float16)


def fit_basis(embeddings: np.ndarray) -> Basis:
    """PCA of (n, d) embeddings, through the smaller of the two Gram matrices."""
    mean = embeddings.mean(axis=0, dtype=np.float32)
    centred = embeddings.astype(np.float32) - mean
    few = len(centred) < centred.shape[1]
    variances, vectors = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
    top = np.flatnonzero(variances > 1e-5)[::-1][:DEEP_DIMENSIONS]
    axes = np.zeros((centred.shape[1], DEEP_DIMENSIONS), np.float32)
    axes[:, : len(top)] = centred.T @ vectors[:, top] / np.sqrt(variances[top]) if few else vectors[:, top]
    return Basis(mean, axes)


@cache
def _folding(dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    # RandomState's stream is frozen by NumPy, and stored looks depend on it.
    random = np.random.RandomState(0)
    return random.permutation(dimensions), random.choice(np.array([-1, 1], np.float32), dimensions)


def looks(embeddings: np.ndarray) -> np.ndarray:
    """Unit vectors whose dot products follow the embeddings' cosines: a count sketch, (..., d) to (..., 256).

    PCA's distances depend on what else is in the library. These do not, so one threshold for
    "the same view" holds everywhere.
    """
    order, signs = _folding(embeddings.shape[-1])
    signed = embeddings[..., order] * signs
    folded = np.add.reduceat(signed, np.arange(LOOK_DIMENSIONS) * len(order) // LOOK_DIMENSIONS, axis=-1)
    return (folded / np.maximum(np.linalg.norm(folded, axis=-1, keepdims=True), 1e-12)).astype(np.float16)

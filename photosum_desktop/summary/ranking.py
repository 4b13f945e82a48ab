"""The importance of each photo within its event: Shen & Tian 3.3, equations 6 to 11."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from photosum_desktop.summary.likeness import widen
from photosum_desktop.summary.photos import Photos

DAMPING = 0.85  # equation 9's d, PageRank's usual value
# A larger event is cut, in time order, into blocks of at most this many photos, and a photo's neighbours are
# sought in its own block. That keeps the work linear.
BLOCK_PHOTOS = 256
SAMPLED_PHOTOS = 1000  # enough to find the mean of an event
RANK_TOLERANCE = 1e-3  # of the mean rank


@dataclass(frozen=True)
class Weights:
    """Equation 11's b, a and c. Only their ratios matter."""

    quality: float = 0.8  # by far the best single guide to what owners pick
    representativeness: float = 0.1
    popularity: float = 0.1


@dataclass(frozen=True)
class Parts:
    """The three terms of equation 11 for the photos of one event, each from 0 to 1, with 0.5 for the ordinary."""

    quality: np.ndarray
    representativeness: np.ndarray
    popularity: np.ndarray

    def score(self, weights: Weights) -> np.ndarray:
        """Equation 11, from 0 to 1. Weights that are all zero count as equal."""
        total = weights.quality + weights.representativeness + weights.popularity
        if total <= 0:
            return self.score(Weights(1, 1, 1))
        return (
            self.quality * (weights.quality / total)
            + self.representativeness * (weights.representativeness / total)
            + self.popularity * (weights.popularity / total)
        )


def visual_rank(similarity: np.ndarray, damping: float = DAMPING) -> np.ndarray:
    """Equations 9 and 10 on an (n, n) similarity matrix with no empty column. The ranks sum to 1."""
    count = len(similarity)
    walk = similarity * (damping / similarity.sum(axis=0))
    rank = np.full(count, 1 / count, walk.dtype)
    while True:
        previous, rank = rank, walk @ rank + (1 - damping) / count
        if np.abs(rank - previous).max() * count < RANK_TOLERANCE:
            return rank


def _content(photos: Photos, rows: np.ndarray, *, embedded: bool) -> np.ndarray:
    """Unit vectors: the network's, or else those of the colours."""
    return widen(photos.look[rows]) if embedded else np.sqrt(widen(photos.colour[rows]))


def popularity_of(photos: Photos) -> np.ndarray:
    """VisualRank among these photos, with 1 for the mean."""
    seen, popularity = np.flatnonzero(photos.analysed), np.ones(len(photos), np.float32)
    if len(seen):
        content = _content(photos, seen, embedded=bool(photos.embedded[seen].all()))
        similarity = np.maximum(content @ content.T, 0) + 1e-4
        np.fill_diagonal(similarity, 1e-9)
        popularity[seen] = visual_rank(similarity) * len(seen)
    return popularity


def _log_density(photos: Photos, seen: np.ndarray) -> np.ndarray:
    """On unit vectors, the log density of one spherical Gaussian rises with the dot product with its mean."""
    content = partial(_content, photos, embedded=bool(photos.embedded[seen].all()))
    mean = content(seen[:: len(seen) // SAMPLED_PHOTOS + 1]).mean(axis=0)
    return np.concatenate([content(seen[at : at + BLOCK_PHOTOS]) @ mean for at in range(0, len(seen), BLOCK_PHOTOS)])


def _common_scale(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean()
    return 0.5 + 0.5 * np.tanh(centred / (2 * np.sqrt(centred @ centred / len(values)) + 1e-4))


def score_parts(photos: Photos, log_density: np.ndarray | None = None, popularity: np.ndarray | None = None) -> Parts:
    """Score the photos of one event. `log_density` is the log of equation 7, where a mixture was fitted.

    An event of more than `BLOCK_PHOTOS` should come with its `popularity`, as finding that is quadratic.
    """
    parts = np.full((3, len(photos)), 0.5, np.float32)
    seen = np.flatnonzero(photos.analysed)
    parts[0, seen] = photos.quality[seen] / 2 + 0.25
    if len(seen) > 1:
        parts[0, seen] = (photos.quality[seen] + _common_scale(photos.appeal[seen])) / 2
        parts[1, seen] = _common_scale(_log_density(photos, seen) if log_density is None else log_density[seen])
        parts[2, seen] = _common_scale((popularity_of(photos) if popularity is None else popularity)[seen])
    return Parts(*parts)

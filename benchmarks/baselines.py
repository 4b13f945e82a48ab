"""Other programs' and papers' rules for events. Each returns the rows at which an event starts."""

import numpy as np

from photosum_desktop.summary.order import MINUTE, evening_of
from photosum_desktop.summary.photos import Photos


def _starts(boundaries: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], np.flatnonzero(boundaries) + 1))


def fixed_gap(photos: Photos, seconds: float) -> np.ndarray:
    return _starts(np.diff(photos.instant) > seconds)


def shotwell(photos: Photos) -> np.ndarray:
    return _starts(np.diff(evening_of(photos.wall)) != 0)


def photo_toc(photos: Photos) -> np.ndarray:
    """Platt et al. 2003: a gap over 17 times the geometric mean of the 10 on each side."""
    gaps = np.log(np.diff(photos.instant).clip(min=1))
    local = np.array([gaps[max(at - 10, 0) : at + 11].mean() for at in range(len(gaps))])
    return _starts(gaps > np.log(17) + local)


def cooper_tec(photos: Photos) -> np.ndarray:
    """Cooper et al. 2005: peaks of novelty in time similarity at several scales, and the most confident scale."""
    minutes, reach = photos.instant / MINUTE, 6
    side = np.arange(-reach, reach) + 0.5
    kernel = np.outer(*[np.sign(side) * np.exp(-((side / reach) ** 2) * 2)] * 2)
    best, most, found = np.zeros(1, int), -np.inf, np.zeros(1, int)
    for scale in (1e5, 1e4, 1e3, 1e2, 1e1):
        similar = np.exp(-np.abs(minutes[:, None] - minutes) / scale)
        padded = np.pad(similar, reach, mode="edge")
        novelty = np.array(
            [(padded[at : at + 2 * reach, at : at + 2 * reach] * kernel).sum() for at in range(len(minutes))]
        )
        peaks = (novelty[1:-1] > novelty[:-2]) & (novelty[1:-1] >= novelty[2:]) & (novelty[1:-1] > 0.1 * novelty.max())
        found = np.union1d(found, np.flatnonzero(peaks) + 1)
        sizes = np.diff(found, append=len(minutes))
        means = np.add.reduceat(np.add.reduceat(similar, found), found, axis=1) / np.outer(sizes, sizes)
        if (confidence := np.trace(means) - np.trace(means, 1) * 2) > most:
            best, most = found, confidence
    return best

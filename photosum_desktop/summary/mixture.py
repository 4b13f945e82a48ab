"""`mixture`: events as the components of a Gaussian mixture over five modalities (Shen & Tian 3.2).

One mixture over a whole library finds nothing useful, so one is fitted to each block between long gaps, with one
spherical Gaussian for each modality, and each modality weighed as one value however many it has.
"""

import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.special import logsumexp

from photosum_desktop.summary.grouping import Grouping, stage_gaps
from photosum_desktop.summary.hierarchy import BURST_S, anchors, with_undated
from photosum_desktop.summary.order import HOUR, MINUTE
from photosum_desktop.summary.photos import Photos
from photosum_desktop.summary.places import on_sphere
from photosum_desktop.summary.trips import SILENCE_S

MODALITIES = ("time", "place", "colour", "texture", "deep")
BLOCK_PHOTOS = 500  # a larger block is split at its longest gap, which keeps the work linear
EM_STEPS = 40
EM_TOLERANCE = 1e-3  # of the mean log likelihood
BIC_PATIENCE = 3  # the search for K ends after so many that are no better


@dataclass(frozen=True)
class Grain:
    """The least spread that a component may have, which sets what kind of event the mixture finds."""

    seconds: float
    km: float
    block_gap_s: float


DAYS = Grain(3 * HOUR, 60.0, 8 * HOUR)
MOMENTS = Grain(4 * MINUTE, 0.2, 2 * HOUR)


@dataclass(frozen=True)
class Modality:
    values: np.ndarray  # (n, d)
    known: np.ndarray  # (n,) bool; a photo without the modality is judged by its others
    floor: float  # the least variance of one value


def _joint(modalities: Sequence[Modality], shares: np.ndarray) -> np.ndarray:
    """An M step on (n, K) responsibilities; then the log of each prior times its density (equations 1 and 2)."""
    joint = np.tile(np.log(shares.mean(axis=0) + 1e-300), (len(shares), 1))
    for modality in modalities:
        values, weights = modality.values[modality.known], shares[modality.known] + 1e-12
        weights /= weights.sum(axis=0)
        means = weights.T @ values
        squares = ((values**2).sum(axis=1)[:, None] + (means**2).sum(axis=1) - 2 * values @ means.T) / values.shape[1]
        variances = np.maximum((weights * squares).sum(axis=0), modality.floor)
        joint[modality.known] -= (np.log(2 * np.pi * variances) + squares / variances) / 2
    return joint


def expectation_maximisation(
    modalities: Sequence[Modality], labels: np.ndarray, tolerance: float = EM_TOLERANCE
) -> np.ndarray:
    """Algorithm 1, which maximises equation 3, from a first labelling. Returns (n, K) logs of prior times density."""
    shares, previous = (labels[:, None] == np.unique(labels)).astype(float), -np.inf
    for _ in range(EM_STEPS):
        joint = _joint(modalities, shares)
        top = joint.max(axis=1, keepdims=True)
        shares = np.exp(joint - top)
        total = shares.sum(axis=1, keepdims=True)
        shares /= total
        if (likelihood := (top + np.log(total)).mean()) - previous < tolerance:
            break
        previous = likelihood
    return joint


def _k_means(instant: np.ndarray, modalities: Sequence[Modality], count: int) -> np.ndarray:
    """Started from the runs between the longest gaps, so that it needs no random choice."""
    points = np.hstack([m.values * m.known[:, None] / np.sqrt(m.floor * m.values.shape[1]) for m in modalities])
    starts = np.concatenate(([0], np.sort(np.argsort(-np.diff(instant), kind="stable")[: count - 1]) + 1))
    centres = np.add.reduceat(points, starts) / np.diff(starts, append=len(points))[:, None]
    with warnings.catch_warnings(action="ignore"):  # about an emptied cluster, which is simply dropped
        return np.asarray(kmeans2(points, centres, iter=3, minit="matrix")[1])


def best_mixture(instant: np.ndarray, modalities: Sequence[Modality]) -> np.ndarray:
    """Algorithm 2: the fit whose number of components has the least BIC (equation 4)."""
    best, least, best_count = np.empty(0), np.inf, 0
    for count in range(1, len(instant) + 1):
        joint = expectation_maximisation(modalities, _k_means(instant, modalities, count))
        parameters = joint.shape[1] * (1 + len(modalities)) - 1
        if (bic := parameters * np.log(len(instant)) - 2 * logsumexp(joint, axis=1).sum()) < least:
            best, least, best_count = joint, bic, count
        elif count - best_count >= BIC_PATIENCE:
            break
    return best


def as_runs(joint: np.ndarray) -> np.ndarray:
    """The likeliest labelling in which the components follow each other, so that each is one run in time."""
    shares = np.exp(joint - logsumexp(joint, axis=1, keepdims=True)) + 1e-12
    order = np.argsort(np.arange(len(joint)) @ shares / shares.sum(axis=0))
    totals = np.vstack([np.zeros(len(order)), joint[:, order].cumsum(axis=0)]).T
    best, entries = totals[0], []
    for total in totals[1:]:
        entries.append(best - total)
        best = np.maximum.accumulate(entries[-1]) + total
    labels, stop = np.full(len(joint), order[0]), len(joint)
    for component, entry in zip(order[:0:-1], entries[::-1], strict=True):
        start = int(entry[: stop + 1].argmax())
        labels[start:stop], stop = component, start
    return labels


def _modalities(photos: Photos, instant: np.ndarray, grain: Grain, names: Collection[str]) -> list[Modality]:
    every = {
        "time": (instant[:, None], np.ones(len(photos), bool), grain.seconds**2),
        "place": (on_sphere(photos.lat, photos.lon), ~np.isnan(photos.lat), grain.km**2 / 3),
        "colour": (photos.colour, photos.analysed, None),
        "texture": (photos.texture, photos.analysed, None),
        "deep": (photos.deep, photos.embedded, None),
    }
    found = []  # content keeps the variance of its block, or each photo would fit a component of its own
    for values, known, floor in (every[name] for name in names):
        if known.any():
            centred = np.nan_to_num(values.astype(float) - values[known].mean(axis=0, dtype=float))
            found.append(Modality(centred, known, floor or centred[known].var(axis=0).mean() + 1e-9))
    return found


def _blocks(seconds: np.ndarray, starts: np.ndarray) -> Iterator[slice]:
    edges = np.concatenate((np.flatnonzero(starts), [len(starts)])).tolist()
    waiting = list(pairwise(edges))
    while waiting:
        start, stop = waiting.pop()
        if stop - start <= BLOCK_PHOTOS:
            yield slice(start, stop)
        else:
            margin = (stop - start) // 4
            cut = start + margin + int(seconds[start + margin : stop - margin].argmax())
            waiting += [(start, cut), (cut, stop)]


def fit_mixtures(photos: Photos, names: Collection[str] = MODALITIES) -> tuple[Grouping, np.ndarray]:
    """Days, and moments within them, and each photo's log density under its day's component (equation 7)."""
    rows, instant, seconds = anchors(photos)
    stops, density = [seconds > SILENCE_S], np.zeros(len(photos))
    for grain in (DAYS, MOMENTS):
        starts = stops[-1] | (seconds > grain.block_gap_s)
        for block in _blocks(seconds, starts):
            joint = best_mixture(instant[block], _modalities(photos.take(rows[block]), instant[block], grain, names))
            labels = as_runs(joint)
            starts[block] |= np.diff(labels, prepend=labels[0] - (seconds[block.start] > grain.seconds)) != 0
            if grain is DAYS:
                density[rows[block]] = joint[np.arange(len(labels)), labels]
        stops.append(starts)
    if len(rows):  # a photo without a time is as typical as its neighbours
        density = np.interp(np.arange(len(photos)), rows, density[rows])
    opens = stage_gaps(stops[0], stops[1], stops[2], np.log1p(seconds / MINUTE), seconds <= BURST_S)
    return Grouping(with_undated(photos, rows, opens)), density

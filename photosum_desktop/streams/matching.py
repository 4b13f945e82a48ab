"""Aligning photo streams: Kim & Xing 3.3 and 3.4.

With `q(p)` the match of photo `p`, or none, one pair of streams has the energy (equation 2)

    - sum sim(p, q(p))  +  ETA * sum min(|t(p) - t(q(p))|, TAU)
    + RHO * sum over neighbours p, p' of sim(p, p') * min(|t(q(p)) - t(q(p'))|, NU)

No match has similarity 0 and lies infinitely far off in time. Neighbours are consecutive photos within `DELTA`,
so each pair of streams is a chain, on which belief propagation is exact.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from photosum_desktop.arrays import split_rows
from photosum_desktop.streams.shots import Shots, best_columns, blocks

TAU_S, NU_S, DELTA_S = 2 * 3600.0, 3600.0, 3600.0
ETA, RHO = 0.12 / TAU_S, 0.1 / NU_S
UNRELATED_COSINE = 0.66  # similarity is the cosine less this, so that a poor match is worse than none
CANDIDATES = 6
OVERLAP = 0.1  # the paper's gamma
OVERLAP_MARGIN_S = 1800.0
NEIGHBOURS = 5  # the paper's K_P
SHORTLIST = 12  # streams that are compared photo by photo, chosen by their mean look

type Rescore = Callable[[np.ndarray, np.ndarray], np.ndarray]  # the cosines of pairs of rows, by another measure


@dataclass(frozen=True)
class Chains:
    """Photos to be matched, chain after chain. The last label of each is no match."""

    unary: np.ndarray  # (n, labels)
    times: np.ndarray  # (n, labels - 1) of the candidates
    weight: np.ndarray  # (n,) RHO * sim to the photo before; 0 where a chain starts


def pair_costs(chains: Chains, rows: np.ndarray) -> np.ndarray:
    """(len(rows), labels, labels): by the label of the photo before, and of the photo itself."""
    apart = np.full((len(rows), *[chains.unary.shape[1]] * 2), NU_S)
    time_differences = chains.times[rows - 1, :, None] - chains.times[rows, None]
    apart[:, :-1, :-1] = np.abs(time_differences).clip(max=NU_S)
    weights = chains.weight[rows, None, None]
    return apart * weights


def minimise(chains: Chains) -> np.ndarray:
    """The labels of least energy. Min-sum messages run along all chains at once, and are then traced back."""
    rows = np.arange(len(chains.unary))
    depth = rows - np.maximum.accumulate(np.where(chains.weight == 0, rows, 0))
    levels = np.split(np.argsort(depth, kind="stable"), np.cumsum(np.bincount(depth))[:-1])[1:]
    beliefs, best_before = chains.unary.copy(), np.zeros(chains.unary.shape, np.int8)
    for level in levels:
        costs = beliefs[level - 1, :, None] + pair_costs(chains, level)
        beliefs[level] += costs.min(axis=1)
        best_before[level] = costs.argmin(axis=1)
    labels = beliefs.argmin(axis=1)
    for level in reversed(levels):
        labels[level - 1] = best_before[level, labels[level]]
    return np.asarray(labels)


def stream_graph(shots: Shots, streams: Sequence[np.ndarray]) -> list[tuple[int, int]]:
    """Each stream and its nearest others, among those that overlap it in time, by naive-Bayes nearest neighbour."""
    first, last = np.array([(shots.time[rows].min(), shots.time[rows].max()) for rows in streams]).T
    first, last = first - OVERLAP_MARGIN_S, last + OVERLAP_MARGIN_S
    means = np.array([shots.look[rows].mean(axis=0) for rows in streams])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    edges = []
    for part in blocks(len(streams), len(streams)):
        overlap = (first <= last[part, None]) & (last >= first[part, None])
        shortlists, scores = best_columns(np.where(overlap, means[part] @ means.T, -np.inf), SHORTLIST + 1)
        for own, shortlist, score in zip(range(len(streams))[part], shortlists, scores, strict=True):
            look, likeness = shots.look[streams[own]], {}
            for other in shortlist[np.isfinite(score) & (shortlist != own)].tolist():
                theirs = shots.time[streams[other]]
                if ((theirs >= first[own]) & (theirs <= last[own])).mean() >= OVERLAP:
                    others = shots.look[streams[other]].T
                    likeness[other] = sum(
                        (look[some] @ others).max(axis=1).sum() for some in blocks(len(look), len(theirs))
                    )
            edges += [(own, other) for other in sorted(likeness, key=likeness.__getitem__)[-NEIGHBOURS:]]
    return edges


def pair_chains(
    shots: Shots, own: np.ndarray, other: np.ndarray, rescore: Rescore | None = None
) -> tuple[Chains, np.ndarray]:
    """Equation 2 for matching the rows `own` to the rows `other`, and each photo's candidate rows."""
    look, time, found = shots.look[own], shots.time[own], []
    for part in blocks(len(own), len(other)):
        time_differences = time[part, None] - shots.time[other]
        late = ETA * np.abs(time_differences).clip(max=TAU_S)
        columns, gains = best_columns(look[part] @ shots.look[other].T - late, CANDIDATES)
        if rescore:
            gains = rescore(own[part, None], other[columns]) - np.take_along_axis(late, columns, axis=1)
        found.append((other[columns], gains))
    # A short stream repeats its candidates, so that all chains have as many labels.
    candidates, gains = (
        np.concatenate(part)[:, np.arange(CANDIDATES) % min(len(other), CANDIDATES)]
        for part in zip(*found, strict=True)
    )
    unary = np.hstack([UNRELATED_COSINE - gains, np.full((len(own), 1), ETA * TAU_S)])
    alike = np.einsum("ij,ij->i", look[1:], look[:-1]).clip(min=0) * (np.diff(time) <= DELTA_S)
    return Chains(unary, shots.time[candidates], np.concatenate(([0], RHO * alike))), candidates


def align_streams(shots: Shots, stream: np.ndarray, rescore: Rescore | None = None) -> np.ndarray:
    """Equation 3. `stream` numbers each row's stream. Returns (m, 2) rows: photos and their matches."""
    order = np.lexsort((shots.time, stream))
    streams = split_rows(order, stream[order])
    if len(streams) < 2 or not (edges := stream_graph(shots, streams)):
        return np.empty((0, 2), np.intp)
    pairs = [pair_chains(shots, streams[own], streams[other], rescore) for own, other in edges]
    labels = minimise(
        Chains(*(np.concatenate(part) for part in zip(*(vars(chains).values() for chains, _ in pairs), strict=True)))
    )
    matched = np.flatnonzero(labels < CANDIDATES)
    rows, candidates = np.concatenate([streams[own] for own, _ in edges]), np.concatenate([rows for _, rows in pairs])
    return np.stack([rows[matched], candidates[matched, labels[matched]]], axis=1)

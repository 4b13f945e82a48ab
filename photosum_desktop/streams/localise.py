"""Temporal localisation: times for photos that have none, from the dated photos that they align with."""

from dataclasses import dataclass

import numpy as np

from photosum_desktop.streams.shots import Shots, blocks

SPELL_S = 1800.0  # dated photos are pooled into spells of this length
MOST_SPELLS = 600
MOST_PHOTOS = 200  # aligned together; more are taken in parts
TEMPERATURE = 0.045  # of cosine
SOFTER = 0.3  # where the order helps, a chance likeness must not outweigh it
SAME_TIME_S = 3600.0
TOGETHER_COSINE = 0.65
ORDER_ODDS = 1.0  # the log odds that it takes to believe that the names are in order of time
STRAY = 1e-6  # the weight of a step back in time


@dataclass(frozen=True)
class Placing:
    """One row for each undated photo."""

    match: np.ndarray  # the dated row whose time it takes
    cosine: np.ndarray  # to that
    confidence: np.ndarray  # of being within `SAME_TIME_S`, if it was taken among the dated photos at all


def _posterior(fits: np.ndarray, pulls: np.ndarray, near: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, float]:
    """Sum-product belief propagation along the photos. Returns beliefs over spells, and the log of their normaliser."""
    forward, backward, evidence, stays = np.empty_like(fits), np.ones_like(fits), 0.0, moves * near
    for at, pull in enumerate(pulls):
        message = forward[at - 1] @ moves + pull * (forward[at - 1] @ stays) if at else np.ones(fits.shape[1])
        evidence += np.log(total := message @ fits[at])
        forward[at] = message * fits[at] / total
    for at in range(len(fits) - 1, 0, -1):
        later = backward[at] * fits[at]
        backward[at - 1] = moves @ later + pulls[at] * (stays @ later)
        backward[at - 1] /= backward[at - 1].sum()
    return _rows_to_one(forward * backward), evidence


def _rows_to_one(weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _localise(look: np.ndarray, latest: np.ndarray, dated: Shots) -> Placing:
    starts = np.flatnonzero(np.diff(dated.time // SPELL_S, prepend=-np.inf))
    edges = np.concatenate((starts, [len(dated)]))
    cosines = np.vstack(
        [np.maximum.reduceat(look[part] @ dated.look.T, starts, axis=1) for part in blocks(len(look), len(dated))]
    )
    logits = (cosines.astype(float) - 1) / TEMPERATURE
    is_possible = dated.time[starts] <= latest[:, None]
    fits = np.exp(logits) * np.where(is_possible, 1, 1e-9)
    spells = np.sort(np.argsort(-_rows_to_one(fits).max(axis=0))[:MOST_SPELLS])
    fits, ahead = fits[:, spells], dated.time[starts[spells]] - dated.time[starts[spells], None]
    # Neighbours that look alike were taken together. Whether the names are in order of time, the evidence decides.
    decay = np.abs(ahead) / SPELL_S
    neighbour_cosines = np.einsum("ij,ij->i", look[1:], look[:-1])
    near, alike = np.exp(-decay), np.concatenate(([0], neighbour_cosines))
    pulls, anywhere, onwards = (
        np.exp((alike - TOGETHER_COSINE) / TEMPERATURE),
        np.ones(ahead.shape),
        (ahead >= 0) + STRAY,
    )

    def evidence(moves: np.ndarray) -> float:
        return _posterior(fits**SOFTER, pulls, near, moves)[1] - _posterior(np.ones_like(fits), pulls, near, moves)[1]

    in_order = evidence(onwards) > evidence(anywhere) + ORDER_ODDS
    beliefs = (_posterior(fits**SOFTER, pulls, near, onwards) if in_order else _posterior(fits, pulls, near, anywhere))[
        0
    ]
    close = np.abs(ahead) <= SAME_TIME_S
    around = beliefs @ close
    chosen = (beliefs * close[around.argmax(axis=1)]).argmax(axis=1)
    match = np.array(
        [
            edges[s] + (dated.look[edges[s] : edges[s + 1]] @ one).argmax()
            for s, one in zip(spells[chosen], look, strict=True)
        ]
    )
    return Placing(match, np.einsum("ij,ij->i", look, dated.look[match]), around[np.arange(len(look)), chosen])


def localise(look: np.ndarray, latest: np.ndarray, dated: Shots) -> Placing:
    """`look` are the undated photos in the order of their names, and `latest` the time by which each existed."""
    parts = [
        _localise(look[at : at + MOST_PHOTOS], latest[at : at + MOST_PHOTOS], dated)
        for at in range(0, len(look), MOST_PHOTOS)
    ]
    return Placing(*(np.concatenate(part) for part in zip(*(vars(placing).values() for placing in parts), strict=True)))

"""How far a camera's clock is off, from what its pictures show.

If the offset is right, a photo is often taken within minutes of a trusted photo that looks like it. That gives each
moment of shooting a likelihood ratio for every offset, against the cameras having nothing to do with each other.
The ratios of separate moments multiply. The confidence is the posterior probability of being about right.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from photosum_desktop.arrays import deduplicate_rows, split_rows
from photosum_desktop.streams.shots import Shots, best_columns, blocks

HOUR, DAY = 3600.0, 86_400.0
BIN_S = 240.0
MOMENT_GAP_S = 900.0  # closer photos are no independent evidence
SHORTLIST, CANDIDATES = 100, 12  # trusted photos considered for each: by their looks, and then with their places
TEMPERATURE = 0.06  # of cosine: so much more makes a match e times as likely
UNMATCHED_COSINE = 0.62  # having no match is as likely as a match this good
PLACE_COSINE, PLACE_KM = 0.25, 1.5  # what standing at one spot adds, and how fast that fades
# Pairs of cosines and shares: the better a match, the likelier it is that the two were taken side by side.
SIDE_BY_SIDE = ((0.6, 0.9), (0.12, 0.85))
SAME_OUTING = 0.14  # the share of matches that are only of the same hour or two
SIDE_BY_SIDE_S, SAME_OUTING_S = 300.0, 3000.0  # mean seconds between them
RELATED_COSINE = 0.63  # cameras whose three best matches are this good are as likely related as not
WAKING_S = 12 * HOUR
MOST_DAYS = 12  # a photo without a match could have been taken on so many others
RIGHT_PRIOR, ZONE_PRIOR = 0.4, 0.3  # that the clock is right, and that it is less than `ZONE_S` off
ZONE_S = 14 * HOUR
ABOUT_RIGHT_S = 1 * HOUR
AGREEING_ODDS = 3.0  # a moment agrees with an offset if it makes that so many times as likely
AGREEING_MOMENTS = 3  # with fewer, an offset is never `CONFIDENT`
PLAUSIBLE, CONFIDENT = 0.25, 0.9
NEGLIGIBLE_S = 600.0  # pictures cannot show a smaller error
SWITCH_COSTS = (20.0, 7.0)  # in log odds, for a clock being set anew: between two moments, and across a silence
SILENCE_S = 7 * DAY
REACH_S = 45 * DAY  # further from any evidence, a clock may have been set
MOST_PERIODS = 40


@dataclass(frozen=True)
class Period:
    """Some of a camera's photos, and the seconds to add to their times."""

    rows: np.ndarray
    seconds: float | None  # None where the evidence is too thin
    confidence: float = 0.0
    pairs: tuple[tuple[int, int], ...] = ()  # a photo and a trusted one for each agreeing moment, the best first


@dataclass(frozen=True)
class _Matches:
    """(n, CANDIDATES) arrays."""

    trusted: np.ndarray
    score: np.ndarray
    weight: np.ndarray
    seconds: np.ndarray  # the offset that would make the two simultaneous


def _match(camera: Shots, trusted: Shots) -> _Matches:
    parts = []
    for part in blocks(len(camera), len(trusted)):
        columns, scores = best_columns(camera.look[part] @ trusted.look.T, SHORTLIST)
        km = np.linalg.norm(camera.place[part, None] - trusted.place[columns], axis=2)
        best, scores = best_columns(
            scores + np.nan_to_num(PLACE_COSINE * (2 / np.sqrt(1 + km / PLACE_KM) - 1)), CANDIDATES
        )
        parts.append((np.take_along_axis(columns, best, axis=1), scores))
    columns, scores = (np.concatenate(part) for part in zip(*parts, strict=True))
    odds = np.exp((scores.astype(float) - UNMATCHED_COSINE) / TEMPERATURE)
    return _Matches(
        columns, scores, odds / (1 + odds.sum(axis=1, keepdims=True)), trusted.time[columns] - camera.time[:, None]
    )


def _density(seconds: np.ndarray, mean: float) -> np.ndarray:
    return np.exp(-np.abs(seconds) / mean) / (2 * mean)


class _Evidence:
    """`gains[m, b]` plus `floor[m]` is the log likelihood ratio that moment m gives the offset `offsets[b]`."""

    def __init__(self, camera: Shots, trusted: Shots, hints: np.ndarray) -> None:
        self.matches = matches = _match(camera, trusted)
        self.moment = np.cumsum(np.diff(camera.time, prepend=camera.time[0]) > MOMENT_GAP_S)
        sizes = np.bincount(self.moment)
        weight = matches.weight / sizes[self.moment, None]
        kinds = (
            (weight * np.interp(matches.score, *SIDE_BY_SIDE), SIDE_BY_SIDE_S),
            (weight * SAME_OUTING, SAME_OUTING_S),
        )
        unmatched = 1 - np.bincount(self.moment, (kinds[0][0] + kinds[1][0]).sum(axis=1))
        days = min(len(np.unique(trusted.time // DAY)), MOST_DAYS)
        rows, columns = np.nonzero(matches.weight > 0.002)
        voted, vote = np.unique(np.round(matches.seconds[rows, columns] / BIN_S).astype(np.int64), return_inverse=True)
        steps = np.arange(-3 * HOUR // BIN_S, 3 * HOUR // BIN_S + 1).astype(np.int64)
        bins, touched = np.unique(np.concatenate((voted[:, None] + steps, [0]), axis=None), return_inverse=True)
        ratios, voter = sparse.csr_array((len(sizes), len(bins))), self.moment[rows]
        for shares, mean in kinds:
            votes = sparse.csr_array(
                (shares[rows, columns] / unmatched[voter], (voter, vote)), (len(sizes), len(voted))
            )
            spread = np.tile(_density(steps * BIN_S, mean) * days * WAKING_S, len(voted))
            ratios += votes @ sparse.csr_array(
                (spread, touched[:-1], np.arange(len(voted) + 1) * len(steps)), (len(voted), len(bins))
            )
        self.gains, self.floor, self.offsets = ratios.log1p(), np.log(unmatched), bins * BIN_S
        self.best_score = np.maximum.reduceat(matches.score.max(axis=1), np.cumsum(sizes) - sizes)
        self.hints = hints
        self.extent = np.ptp(trusted.time) + DAY

    def judge(self, moments: np.ndarray, span: float) -> tuple[float, float]:
        """The likeliest offset for some moments, which cover `span` seconds, and its confidence."""
        odds = self.gains[moments].sum(axis=0) + self.floor[moments].sum()
        if len(hints := self.hints[np.isin(self.moment, moments) & ~np.isnan(self.hints)]):
            # A GPS clock may be stale or a day off, so it counts once, as much as one very good moment.
            odds += np.log1p(_density(self.offsets - np.median(hints), SIDE_BY_SIDE_S) * MOST_DAYS * WAKING_S)
        prior = (1 - RIGHT_PRIOR - ZONE_PRIOR) * BIN_S / (self.extent + span) + RIGHT_PRIOR * (self.offsets == 0)
        prior += ZONE_PRIOR * BIN_S / (2 * ZONE_S) * (np.abs(self.offsets) <= ZONE_S)
        # Views in common speak for a shared trip, but not for much: two phones of one home share them for years.
        odds += np.clip((np.sort(self.best_score[moments])[-3:].mean() - RELATED_COSINE) / 0.04, -4, 2)
        top = odds.max(initial=0)
        posterior = prior * np.exp(odds - top)
        posterior /= posterior.sum() + np.exp(-top)  # the last term is for unrelated cameras
        below = np.concatenate(([0], np.cumsum(posterior)))
        first, stop = self.offsets.searchsorted([self.offsets - ABOUT_RIGHT_S, self.offsets + ABOUT_RIGHT_S])
        best = int((below[stop] - below[first]).argmax())
        middle = below.searchsorted((below[first[best]] + below[stop[best]]) / 2) - 1
        return float(self.offsets[max(middle, 0)]), float(below[stop[best]] - below[first[best]])

    def refine(self, rows: np.ndarray, seconds: float) -> float:
        """The median offset of the matches near `seconds`, in which the best ones count for much more."""
        offsets, scores = self.matches.seconds[rows].ravel(), self.matches.score[rows].ravel().astype(float)
        order = np.argsort(offsets)
        weights = np.cumsum((np.exp(scores / TEMPERATURE) * _density(offsets - seconds, SAME_OUTING_S))[order])
        median_index = weights.searchsorted(weights[-1] / 2)
        return round(offsets[order][median_index])

    def agreeing(self, moments: np.ndarray, seconds: float) -> tuple[np.ndarray, np.ndarray]:
        """For each moment that speaks for an offset, the row and the column of its best match, the best first."""
        gains = self.gains[:, [int(self.offsets.searchsorted(seconds))]].toarray()[moments, 0]
        rows = np.flatnonzero(np.isin(self.moment, moments[gains > np.log(AGREEING_ODDS)]))
        fits = self.matches.weight[rows] * _density(self.matches.seconds[rows] - seconds, SAME_OUTING_S)
        order = np.argsort(-fits.max(axis=1), kind="stable")
        order = deduplicate_rows(order, self.moment[rows][order])
        return rows[order], fits[order].argmax(axis=1)


def _settings(evidence: _Evidence, pauses: np.ndarray) -> np.ndarray:
    """For each moment, the number of the clock's setting: the best path through the strongest offsets."""
    totals = evidence.gains.sum(axis=0)
    peaks: list[int] = []
    while len(peaks) < MOST_PERIODS and totals.max() > SWITCH_COSTS[1]:
        peaks.append(peak := int(totals.argmax()))
        totals[np.abs(evidence.offsets - evidence.offsets[peak]) < 0.75 * HOUR] = 0
    if len(peaks) < 2:
        return np.zeros(len(pauses), int)
    gains, costs = evidence.gains[:, peaks].toarray(), np.interp(pauses, (0, SILENCE_S), SWITCH_COSTS)
    best, came_from = np.zeros(len(peaks)), []
    for gain, cost in zip(gains, costs, strict=True):
        came_from.append(np.where(best >= best.max() - cost, np.arange(len(peaks)), best.argmax()))
        best = np.maximum(best, best.max() - cost) + gain
    path = [int(best.argmax())]
    for sources in came_from[:0:-1]:
        path.append(int(sources[path[-1]]))
    return np.array(path[::-1])


def _within_reach(time: np.ndarray, rows: np.ndarray, supported: np.ndarray) -> np.ndarray:
    """Those of `rows` that lie between supported ones, or near one with no silence in between."""
    spell = np.cumsum(np.diff(time, prepend=time[0]) > SILENCE_S)
    first, last = supported.min(), supported.max()
    near = (time[rows] >= time[first] - REACH_S) & (time[rows] <= time[last] + REACH_S)
    return rows[near & (spell[rows] >= spell[first]) & (spell[rows] <= spell[last])]


def estimate_offsets(camera: Shots, trusted: Shots, hints: np.ndarray | None = None) -> list[Period]:
    """Periods that together hold every row of `camera`. `hints` are offsets by each photo's GPS clock, or NaN."""
    periods, left = [], np.ones(len(camera), bool)
    if len(camera) and len(trusted):
        evidence = _Evidence(camera, trusted, np.full(len(camera), np.nan) if hints is None else hints)
        starts = np.flatnonzero(np.diff(evidence.moment, prepend=-1))
        setting = _settings(evidence, np.diff(camera.time, prepend=camera.time[0])[starts])
        for moments in split_rows(np.arange(len(setting)), setting):
            rows = np.flatnonzero(np.isin(evidence.moment, moments))
            seconds, confidence = evidence.judge(moments, np.ptp(camera.time[rows]))
            own, column = evidence.agreeing(moments, seconds)
            if confidence < PLAUSIBLE or len(own) < (1 if abs(seconds) <= NEGLIGIBLE_S else 2):
                continue
            seconds = evidence.refine(rows, seconds) if abs(seconds) > NEGLIGIBLE_S else 0
            seconds = seconds if abs(seconds) > NEGLIGIBLE_S else 0
            rows = _within_reach(camera.time, rows, own)
            left[rows] = False
            pairs = tuple(zip(own.tolist(), evidence.matches.trusted[own, column].tolist(), strict=True))
            periods.append(
                Period(rows, seconds, min(confidence, 1 if len(own) >= AGREEING_MOMENTS else CONFIDENT - 0.1), pairs)
            )
    rest = np.flatnonzero(left)
    periods += [Period(rows, None) for rows in np.split(rest, np.flatnonzero(np.diff(rest) > 1) + 1) if len(rows)]
    return sorted(periods, key=lambda period: period.rows[0])

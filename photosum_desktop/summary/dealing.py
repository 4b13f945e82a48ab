"""Which part of the timeline gets the next key photo: Shen & Tian's Algorithm 3, and the Spread control.

Places are dealt as seats are in a parliament, first among periods (the days of a trip, the months of a year) and then
among the events of that period. The order never depends on how many places there are, so a summary only ever grows.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from photosum_desktop.precision import Precision
from photosum_desktop.summary.order import day_of, evening_of
from photosum_desktop.summary.photos import Photos

MOST_PERIODS = 45  # a scope with more days than this is dealt by months, and with more months by years
# A period with fewer photos than this, and under this share of the largest period's, is a stray shot and not an outing.
THIN_PHOTOS = 3
THIN_SHARE = 0.1


@dataclass(frozen=True)
class Calendar:
    """Each row's day and period, numbered from 1. Undated photos have day and period 0."""

    day: np.ndarray
    period: np.ndarray
    cuts: np.ndarray  # the rows at which the period changes


def calendar(photos: Photos) -> Calendar:
    days = np.where(photos.precision == Precision.EXACT, evening_of(photos.wall), day_of(photos.wall))
    dated = photos.precision != Precision.FILE_DATE
    distinct, number = np.unique(days[dated], return_inverse=True)
    for unit in "DMY":
        periods, period_of_day = np.unique(distinct.astype("M8[D]").astype(f"M8[{unit}]"), return_inverse=True)
        if len(periods) <= MOST_PERIODS:
            break
    day = np.zeros(len(photos), np.intp)
    day[dated] = number + 1
    period = np.concatenate(([0], period_of_day + 1))[day]
    return Calendar(day, period, np.flatnonzero(np.diff(period)) + 1)


class Dealer:
    """Deals places to cells: runs of rows that lie in one event and one period."""

    def __init__(self, mass: np.ndarray, period: np.ndarray, spread: float) -> None:
        """`mass` is how many photos each cell counts as, and `period` its period."""
        self._mass, self._period = mass, period
        self._weight = np.maximum(mass, 1) ** (1 - spread)
        self._period_mass = np.bincount(period, mass)
        weight = np.maximum(self._period_mass, 1) ** (1 - spread)
        if spread > 0 and self._period_mass.any():  # so that no holiday takes a yearbook over
            weight = np.minimum(weight, np.median(weight[self._period_mass > 0]) / max(spread, 0.01) ** 2)
        self._period_weight = weight.tolist()
        self._taken = np.zeros(len(mass))
        self._period_taken = [0] * len(weight)
        self._cells: dict[int, np.ndarray] = {}  # of each period, largest first
        self.reopen(mass > 0)

    def reopen(self, cells: np.ndarray) -> None:
        """Deal from now on to the cells of this mask."""
        self._dues = np.where(cells, (self._taken + 0.5) / self._weight, np.inf)
        self._periods = [
            self._period_turn(period) for period in np.flatnonzero(np.bincount(self._period[cells])).tolist()
        ]
        heapq.heapify(self._periods)

    def record(self, cell: int) -> None:
        self._taken[cell] += 1
        if self._dues[cell] < np.inf:
            self._dues[cell] = (self._taken[cell] + 0.5) / self._weight[cell]
        self._period_taken[self._period[cell]] += 1

    def close(self, cell: int) -> None:
        """The cell has nothing more to give."""
        self._dues[cell] = np.inf

    def uncovered(self) -> tuple[list[int], list[int]]:
        """The dated periods that have photos and no place yet, largest first: the full ones and the thin ones."""
        mass = self._period_mass
        periods = [p for p in np.argsort(-mass, kind="stable").tolist() if p and mass[p] and not self.covers(p)]
        least = min(THIN_PHOTOS, THIN_SHARE * mass.max(initial=0))
        return [p for p in periods if mass[p] >= least], [p for p in periods if mass[p] < least]

    def covers(self, period: int) -> bool:
        return self._period_taken[period] > 0

    def next_in(self, period: int) -> int | None:
        """The open cell of a period that is furthest short of its share; of equals, the largest."""
        if period not in self._cells:
            cells = np.flatnonzero(self._period == period)
            self._cells[period] = cells[np.argsort(-self._mass[cells], kind="stable")]
        cells = self._cells[period]
        cell = int(cells[self._dues[cells].argmin()])
        return cell if self._dues[cell] < np.inf else None

    def next(self) -> int | None:
        """The cell whose turn it is, or None when all are closed."""
        while self._periods:
            period = self._periods[0][-1]
            if (turn := self._period_turn(period)) != self._periods[0]:
                heapq.heapreplace(self._periods, turn)
            elif (cell := self.next_in(period)) is None:
                heapq.heappop(self._periods)
            else:
                return cell
        return None

    def _period_turn(self, period: int) -> tuple[float, float, int]:
        due = (self._period_taken[period] + 0.5) / self._period_weight[period]
        return due, -float(self._period_mass[period]), period

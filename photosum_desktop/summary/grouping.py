"""Cutting photos in story order into events, at any granularity, with the user's corrections."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from photosum_desktop.arrays import sort_rows


class Level(StrEnum):
    TRIPS = "trips"
    EVENTS = "events"
    MOMENTS = "moments"


STOPS: dict[Level, float] = {Level.TRIPS: 0.2, Level.EVENTS: 0.5, Level.MOMENTS: 0.75}
ALWAYS = -1.0  # a gap that no count closes
NEVER = 2.0  # a gap that opens only when a count cannot be met otherwise


def stage_gaps(
    trip: np.ndarray, event: np.ndarray, moment: np.ndarray, strength: np.ndarray, burst: np.ndarray
) -> np.ndarray:
    """When each gap opens: by the first stop whose mask holds it, and the stronger the sooner. Bursts stay whole."""
    stage = np.select([trip, event, moment], [0, 1, 2], 3)
    edges = np.array([0, *STOPS.values(), 1])
    opens = np.full(len(stage), NEVER)
    for at, (low, high) in enumerate(pairwise(edges)):
        gaps = np.flatnonzero((stage == at) & ~(burst & (at == 3)))
        # By rank, so that the slider adds events evenly along its way.
        gaps = sort_rows(gaps, -strength[gaps])
        opens[gaps] = np.linspace(high, low, len(gaps), endpoint=False)[::-1]
    return opens


@dataclass(frozen=True)
class Correction:
    """The gap before `row` is split at `granularity` and finer, or merged there and coarser."""

    row: int
    split: bool
    granularity: float


class Grouping:
    """A nested hierarchy of events. Granularity runs from 0, the coarsest, to 1; cuts give each event's first row.

    Corrections come oldest first, and later ones win.
    """

    def __init__(self, opens: np.ndarray, journeys: Sequence[int] = ()) -> None:
        """`opens[row]` is the granularity from which `row` starts an event; `ALWAYS` for the first."""
        self.opens = opens
        self.journeys = journeys  # the first rows of trips of several days

    def cut(self, granularity: float, corrections: Sequence[Correction] = ()) -> np.ndarray:
        starts = self.opens <= granularity
        for row, split in self._in_force(granularity, corrections).items():
            starts[row] = split
        return np.flatnonzero(starts)

    def cut_count(self, count: int, corrections: Sequence[Correction] = ()) -> np.ndarray:
        """Exactly `count` events, unless there are too few photos or the corrections forbid it."""
        starts = self.opens == ALWAYS
        free = ~starts
        for row, split in self._in_force(self.granularity_of(count), corrections).items():
            starts[row], free[row] = split, False
        wanted = max(count - int(starts.sum()), 0)
        candidates = self._ranked[: wanted + np.count_nonzero(~free)]
        starts[candidates[free[candidates]][:wanted]] = True
        return np.flatnonzero(starts)

    def cut_scaled(self, granularity: float, scale: float, corrections: Sequence[Correction] = ()) -> np.ndarray:
        """Equation 5: `scale` times as many events as at that granularity."""
        at_stop = self.cut(granularity, corrections)
        count = round(scale * len(at_stop))
        return at_stop if count == len(at_stop) else self.cut_count(count, corrections)

    def among(self, rows: np.ndarray) -> Grouping:
        """The same events, of which only these ascending rows are left."""
        if len(rows) == len(self.opens):
            return self
        return Grouping(
            np.minimum.reduceat(self.opens[: rows[-1] + 1], np.concatenate(([0], rows[:-1] + 1))) if len(rows) else rows
        )

    def granularity_of(self, count: int) -> float:
        """Where the slider stands for `count` events: at a stop, if one gives that many."""
        if not len(self.opens):
            return STOPS[Level.EVENTS]
        for level in (Level.EVENTS, Level.TRIPS, Level.MOMENTS):
            if np.count_nonzero(self.opens <= STOPS[level]) == count:
                return STOPS[level]
        last = self._ranked[min(max(count, 1), len(self.opens)) - 1]
        return float(np.clip(self.opens[last], 0, 1))

    @cached_property
    def _ranked(self) -> np.ndarray:
        return np.argsort(self.opens, kind="stable")

    def _in_force(self, granularity: float, corrections: Sequence[Correction]) -> dict[int, bool]:
        return {
            fix.row: fix.split
            for fix in corrections
            if 0 < fix.row < len(self.opens)
            and (granularity >= fix.granularity if fix.split else granularity <= fix.granularity)
        }

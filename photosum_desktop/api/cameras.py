"""Repairing cameras' clocks, and dating photos that have no time."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from photosum_desktop.api.durations import duration_text
from photosum_desktop.api.library import Library
from photosum_desktop.arrays import sort_rows, split_rows
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.library.clocks import CLOCK, TIME
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.precision import Precision
from photosum_desktop.streams.localise import localise
from photosum_desktop.streams.offsets import CONFIDENT, REACH_S, SILENCE_S, estimate_offsets
from photosum_desktop.streams.shots import Shots
from photosum_desktop.summary.likeness import widen
from photosum_desktop.summary.order import DAY, day_of
from photosum_desktop.summary.places import on_sphere

COLOUR_SHARE = 0.1  # of a look: light and weather tell two visits to one view apart
MOST_PHOTOS = 6000  # of one camera; more are thinned evenly
PLACED_COSINE, PLACED_CONFIDENCE = 0.65, 0.5


@dataclass(frozen=True)
class Proposal:
    """For one camera over one period."""

    camera: int
    rows: np.ndarray
    seconds: float | None  # to add to the times as they are now
    confidence: float = 0.0
    pairs: Sequence[tuple[int, int]] = ()  # rows of this camera, and of a trusted one
    is_reference: bool = False

    @property
    def is_confident(self) -> bool:
        return self.confidence >= CONFIDENT

    @property
    def verdict(self) -> str:
        if self.is_reference or self.seconds is None:
            return "the reference" if self.is_reference else "cannot tell"
        doubt = "" if self.is_confident else ", but the evidence is thin"
        return f"needs {duration_text(self.seconds)}{doubt}" if self.seconds else f"agrees{doubt}"


@dataclass(frozen=True)
class ProposedTime:
    row: int
    wall: float
    match: int  # the dated row that it resembles


def shots_of(timeline: Timeline, rows: np.ndarray, time: np.ndarray) -> Shots:
    """`time` has a value for every row of the timeline."""
    photos, facts = timeline.photos, timeline.facts
    look = np.hstack(
        [widen(photos.look[rows]) * (1 - COLOUR_SHARE) ** 0.5, np.sqrt(widen(photos.colour[rows]) * COLOUR_SHARE)]
    )
    return Shots(time[rows], look, on_sphere(facts["lat"][rows], facts["lon"][rows]))


def comparable(timeline: Timeline) -> np.ndarray:
    """Which rows can be matched by their pictures."""
    return timeline.photos.embedded & (timeline.photos.clutter == 0)


class Clocks:
    """Rows are those of `timeline`. After a change, make a new one from a new timeline."""

    def __init__(self, library: Library, timeline: Timeline) -> None:
        self._choices, self._timeline, self._photos = library.choices, timeline, timeline.photos
        self._timed = self._photos.precision == Precision.EXACT

    def _rows_of(self, camera: int) -> np.ndarray:
        rows = np.flatnonzero(self._timed & (self._photos.camera == camera))
        return sort_rows(rows, self._timeline.facts["time"][rows])

    def _by_trust(self) -> list[int]:
        """Phones set their own clocks. Among equals, the camera with more photos goes first."""
        counts = np.bincount(self._photos.camera[self._timed], minlength=len(self._timeline.cameras))
        return sorted(
            np.flatnonzero(counts).tolist(), key=lambda at: (not self._timeline.cameras[at].is_phone, -counts[at])
        )

    def _clock_for(self, rows: np.ndarray) -> np.ndarray:
        """A camera that states no zone is set to local time, so walls are compared; otherwise instants."""
        facts = self._timeline.facts
        has_zone = ~np.isnan(facts["stated_offset"][rows]) | facts["time_is_utc"][rows]
        return self._photos.instant if has_zone.mean() > 0.5 else self._photos.wall

    def propose(self) -> list[Proposal]:
        """Each camera is compared with the reference, and with the cameras that have been settled before it."""
        proposals: list[Proposal] = []
        usable, trusted, added = (
            comparable(self._timeline),
            np.zeros(len(self._photos), bool),
            np.zeros(len(self._photos)),
        )
        for camera in self._by_trust():
            rows = self._rows_of(camera)
            found = (
                self._periods(camera, rows, usable, trusted, added)
                if proposals
                else [Proposal(camera, rows, 0, 1, is_reference=True)]
            )
            for proposal in found:
                trusted[proposal.rows] = proposal.is_confident or (
                    self._timeline.cameras[camera].is_phone and not proposal.seconds
                )
                added[proposal.rows] = proposal.seconds or 0
            proposals += found
        return proposals

    def _periods(
        self, camera: int, rows: np.ndarray, usable: np.ndarray, trusted: np.ndarray, added: np.ndarray
    ) -> list[Proposal]:
        clock, facts = self._clock_for(rows), self._timeline.facts
        rows = sort_rows(rows, clock[rows])
        places, others = np.flatnonzero(usable[rows]), np.flatnonzero(usable & trusted)
        if not len(places):
            return [Proposal(camera, rows, None)]
        places = places[:: -(-len(places) // MOST_PHOTOS)]
        own = rows[places]
        hints = facts["gps_time"][own] - self._photos.instant[own]
        periods = estimate_offsets(
            shots_of(self._timeline, own, clock), shots_of(self._timeline, others, clock + added), hints
        )
        # Photos that were not compared go with the nearest that were.
        own_times = clock[own]
        middles = [(own_times[period.rows[0]] + own_times[period.rows[0] - 1]) / 2 for period in periods[1:]]
        return [
            Proposal(camera, part, p.seconds, p.confidence, [(int(own[a]), int(others[b])) for a, b in p.pairs])
            for p, part in zip(periods, np.split(rows, clock[rows].searchsorted(middles)), strict=True)
        ]

    def apply(self, proposals: Iterable[Proposal]) -> None:
        """Store the confident ones."""
        self._store([(p.rows, p.seconds) for p in proposals if p.is_confident and p.seconds])

    def shift(self, rows: np.ndarray, seconds: float) -> None:
        """Add to the present times of one camera's photos, from the first of `rows` to the last."""
        self._store([(rows, seconds)])

    def _store(self, shifts: Sequence[tuple[np.ndarray, float]]) -> None:
        changes, timeline = {}, self._timeline
        for rows, seconds in shifts:
            rows = sort_rows(rows, timeline.facts["time"][rows])
            for part in split_rows(rows, timeline.shift[rows]):
                first_row, times = part.item(0), timeline.facts["time"][part]
                first, last = times.item(0), times.item(-1)
                key = timeline.cameras[self._photos.camera.item(first_row)].key
                total = float(timeline.shift.item(first_row) + seconds)
                changes[CLOCK, f"{key} {first} {last}"] = {
                    "camera": key,
                    "first": first,
                    "last": last,
                    "seconds": total,
                }
        self._choices.edit("Correct Clock", changes)

    def reset(self) -> None:
        """Drop what is stored for the cameras of these photos."""
        keys = [f"{self._timeline.cameras[camera].key}\n" for camera in self._by_trust()]
        stored = self._choices.of(CLOCK).items()
        self._choices.edit(
            "Reset Clocks",
            {(CLOCK, name): None for name, fix in stored if any(key.startswith(f"{fix['camera']}\n") for key in keys)},
        )

    def synchronise(self, row: int, right: int) -> float:
        """`row` was taken at the time of `right`. Corrects that spell of its camera, and returns by how much."""
        if self._photos.camera[row] == self._photos.camera[right] or not self._timed[[row, right]].all():
            raise PhotoSumError("The two photos must have times, and come from different cameras.")
        rows, time = self._rows_of(self._photos.camera[row]), self._timeline.facts["time"]
        spell = np.cumsum(np.diff(time[rows], prepend=0) > SILENCE_S)
        rows = rows[(spell == spell[rows == row]) & (np.abs(time[rows] - time[row]) <= REACH_S)]
        clock = self._clock_for(rows)
        self.shift(rows, seconds := float(clock[right] - clock[row]))
        return seconds

    def mark_simultaneous(self, rows: Sequence[int]) -> str:
        """Correct the less trusted of two photos' cameras, and say what was done."""
        if len(rows) != 2 or not self._timed[list(rows)].all():
            raise PhotoSumError("Select two photos that have times, one from each camera.")
        right, row = sorted(rows, key=lambda at: self._by_trust().index(self._photos.camera[at]))
        camera = self._timeline.cameras[self._photos.camera[row]]
        return f"{camera.name} was moved by {duration_text(self.synchronise(row, right))}."

    def rows_of_camera(self, name: str) -> np.ndarray:
        """By its name, or a part of it that no other has."""
        names = {at: self._timeline.cameras[at].name for at in self._by_trust()}
        found = [at for at in names if names[at] == name] or [
            at for at in names if name.casefold() in names[at].casefold()
        ]
        if len(found) != 1:
            raise PhotoSumError(f"“{name}” must name exactly one of these cameras: {', '.join(names.values())}.")
        return self._rows_of(found[0])

    def row_of_file(self, path: str | os.PathLike[str]) -> int:
        wanted = os.path.realpath(path)
        for row in range(len(self._timeline)):
            if self._timeline.path(row) == wanted:
                return row
        raise PhotoSumError(f"{wanted} is not among these photos.")

    def propose_times(self) -> list[ProposedTime]:
        """For the photos without an exact time that align well with dated ones."""
        timeline, photos, usable = self._timeline, self._photos, comparable(self._timeline)
        dated, rows = (
            np.flatnonzero(usable & self._timed),
            np.array(sorted(np.flatnonzero(usable & ~self._timed).tolist(), key=timeline.path), int),
        )
        if not len(dated) or not len(rows):
            return []
        latest = np.where(photos.precision[rows] == Precision.DAY, (day_of(photos.wall[rows]) + 1.5) * DAY, np.inf)
        placed = localise(
            shots_of(timeline, rows, photos.instant).look, latest, shots_of(timeline, dated, photos.instant)
        )
        sure = (
            (placed.cosine >= PLACED_COSINE)
            & (placed.confidence >= PLACED_CONFIDENCE)
            & (photos.instant[dated[placed.match]] <= latest)
        )
        pairs = zip(rows[sure].tolist(), dated[placed.match[sure]].tolist(), strict=True)
        return [ProposedTime(row, float(photos.wall[match]) + 1, match) for row, match in pairs]

    def accept_times(self, times: Iterable[ProposedTime]) -> None:
        self._choices.edit("Accept Times", {(TIME, str(self._photos.identity[time.row])): time.wall for time in times})

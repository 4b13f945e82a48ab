"""`auto`: every gap between neighbouring photos gets the granularity at which it opens.

Rules decide which gaps are open at each of the three stops. Between the stops, gaps open in order of strength.
"""

import numpy as np

from photosum_desktop.precision import Precision
from photosum_desktop.summary.grouping import ALWAYS, Grouping, stage_gaps
from photosum_desktop.summary.likeness import cosines
from photosum_desktop.summary.order import DAY, HOUR, MINUTE, day_of, evening_of, month_of
from photosum_desktop.summary.photos import Photos
from photosum_desktop.summary.places import km_apart, mean_places, on_sphere
from photosum_desktop.summary.trips import Outings, find_trips

# The log odds that a moment ends at a gap, fitted by `benchmarks.events`: the weights of `gap_evidence`, then the bias.
MOMENT_WEIGHTS = np.array([0.96, -2.93, 0.52, 0.45])
TYPICAL_COSINE = 0.4  # of neighbours; stands in where no network has seen them
SAME_MOMENT_S = 45.0  # no moment ends at a shorter gap, so these are not worth comparing
BURST_S = 5.0
NIGHT_S = 4 * HOUR  # a gap this long across 04:00 is sleep; a shorter one is a party or a night flight
FLIGHT_KM, FLIGHT_S = 2000.0, 14 * HOUR
# One day holds two events if each has some photos, and they lie apart in time and place, or far apart in time.
OUTING_PHOTOS = 3
OUTING_GAP_S = 2.5 * HOUR
OUTING_KM = 10.0
LONG_GAP_S = 6 * HOUR


def build_hierarchy(photos: Photos, moment_weights: np.ndarray = MOMENT_WEIGHTS) -> Grouping:
    """`photos` are in story order."""
    rows, instant, seconds = anchors(photos)
    if not len(rows):
        return Grouping(with_undated(photos, rows, np.empty(0)))
    wall, points = photos.wall[rows] + instant - photos.instant[rows], on_sphere(photos.lat[rows], photos.lon[rows])
    km = np.concatenate(([np.nan], km_apart(points[1:], points[:-1])))
    odds = gap_evidence(photos, rows, seconds, km) @ moment_weights

    # The day of a spell without sleep is that of its start, though a party may end after 04:00.
    night = seconds >= NIGHT_S
    night[night] = np.diff(evening_of(wall[night]), prepend=-np.inf) != 0
    night &= ~_night_flights(night, seconds, km)
    days = np.flatnonzero(night)
    sizes, last = np.diff(days, append=len(rows)), np.concatenate((days[1:], [len(rows)])) - 1
    trips = find_trips(
        Outings(instant[days], instant[last], month_of(evening_of(wall[days]) * DAY), sizes, mean_places(points, days))
    )
    trip = np.zeros(len(rows), bool)
    trip[days[trips.starts]] = True
    event = night | _second_outings(night, seconds, points, np.repeat(trips.travelling, sizes))

    apart = np.log1p(seconds / MINUTE) + 0.25 * np.log1p(np.nan_to_num(km))
    new_year = trip & (np.diff(month_of(wall) // 12, prepend=0) != 0)
    opens = stage_gaps(
        trip, event, odds > 0, np.where(event, apart + 8 * new_year, odds + apart / 4), seconds <= BURST_S
    )
    return Grouping(with_undated(photos, rows, opens), rows[days[trips.starts & trips.travelling]].tolist())


def anchors(photos: Photos) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The dated rows at which an event may start, their instants, and the seconds since the one before.

    A photo known only by its day follows the others of that day. The first of a day without others stands at noon.
    """
    by_day, day = photos.precision == Precision.DAY, day_of(photos.wall)
    leads_its_day = by_day & (np.diff(day, prepend=-np.inf) != 0)
    leads_its_day[:1] = by_day[:1]
    rows = np.flatnonzero((photos.precision == Precision.EXACT) | leads_its_day)
    instant = photos.instant[rows] + by_day[rows] * ((day[rows] + 0.5) * DAY - photos.wall[rows])
    return rows, instant, np.diff(instant, prepend=-np.inf).clip(0, 3650 * DAY)


def gap_evidence(photos: Photos, rows: np.ndarray, seconds: np.ndarray, km: np.ndarray) -> np.ndarray:
    """(n, 4) for the gap before each of `rows`: its length, the likeness across it, the distance, and 1."""
    likeness = np.ones(len(rows))
    open_to_doubt = np.flatnonzero(seconds[1:] >= SAME_MOMENT_S) + 1
    likeness[open_to_doubt] = np.nan_to_num(
        cosines(photos, rows[open_to_doubt - 1], rows[open_to_doubt]), nan=TYPICAL_COSINE
    )
    length = np.log(seconds.clip(20, 3 * HOUR) / (15 * MINUTE))
    distance = np.nan_to_num(np.log((km + 0.05) / 0.4).clip(-2, 2))
    return np.stack([length, likeness, distance, np.ones(len(rows))], axis=1)


def _night_flights(night: np.ndarray, seconds: np.ndarray, km: np.ndarray) -> np.ndarray:
    """A few photos before a night in the air are of the departure, and belong to the day of arrival."""
    days = np.flatnonzero(night)
    after_few = np.zeros(len(night), bool)
    after_few[days[1:]] = np.diff(days) <= OUTING_PHOTOS
    return after_few & (km >= FLIGHT_KM) & (seconds <= FLIGHT_S)


def _second_outings(night: np.ndarray, seconds: np.ndarray, points: np.ndarray, travelling: np.ndarray) -> np.ndarray:
    """Gaps that split a day. On a journey, moving on is the day's own business."""
    spells = np.flatnonzero(night | (seconds >= OUTING_GAP_S))
    sizes, places = np.diff(spells, append=len(night)), mean_places(points, spells)
    moved, gap = km_apart(places[1:], places[:-1]), seconds[spells[1:]]
    splits = np.zeros(len(night), bool)
    splits[spells[1:]] = (np.minimum(sizes[1:], sizes[:-1]) >= OUTING_PHOTOS) & (
        (moved >= OUTING_KM) | (gap >= LONG_GAP_S)
    )
    return splits & ~travelling


def with_undated(photos: Photos, rows: np.ndarray, opens: np.ndarray) -> np.ndarray:
    """When every row opens, given that of the `anchors`. Undated photos gather by the days of their files."""
    undated = np.flatnonzero(photos.precision == Precision.FILE_DATE)
    every = np.full(len(photos), np.inf)
    every[rows] = opens
    wall = photos.wall[undated]
    new_month, new_day = (np.diff(unit(wall), prepend=-np.inf) != 0 for unit in (month_of, day_of))
    seconds = np.diff(wall, prepend=wall[:1]).clip(min=0)
    every[undated] = stage_gaps(new_month, new_day, new_day, np.log1p(seconds / MINUTE), ~new_day)
    every[undated[:1]] = every[:1] = ALWAYS
    return every

"""Estimating the time zone of photos that state none."""

from datetime import UTC, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from photosum_desktop.media.dates import EPOCH

ZONE_STEP_S = 15 * 60  # every zone is a multiple of this
WIDEST_ZONE_S = 14 * 3600
BELIEVED_S = 2 * 86400  # a zone borrowed from further off still sorts a photo, but is not shown as its own


def zone_between(wall: float, utc: float, tolerance_s: float) -> int | None:
    """The offset under which these are one moment, if there is such a zone."""
    zone = round((wall - utc) / ZONE_STEP_S) * ZONE_STEP_S
    return zone if abs(zone) <= WIDEST_ZONE_S and abs(wall - utc - zone) <= tolerance_s else None


@lru_cache(4096)
def _zone_at(lat: float, lon: float) -> ZoneInfo | None:
    import tzfpy  # loads the world's borders

    try:
        return ZoneInfo(tzfpy.get_tz(lon, lat) or "-")
    except ZoneInfoNotFoundError:
        return None


def offset_at(lat: float, lon: float, time: float, is_utc: bool) -> int | None:
    """Seconds east of UTC at a place, at a wall-clock time or an instant."""
    if not (zone := _zone_at(round(lat, 2), round(lon, 2))):
        return None
    date = EPOCH + timedelta(seconds=time)
    offset = date.replace(tzinfo=UTC).astimezone(zone).utcoffset() if is_utc else zone.utcoffset(date)
    return None if offset is None else round(offset.total_seconds() / 60) * 60


def estimate_offsets(
    time: np.ndarray, is_utc: np.ndarray, known: np.ndarray, camera: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Seconds east of UTC for every row, and whether each can be believed. `known` is NaN where a file gives none.

    A row borrows from the nearest known one on its own kind of clock: walls are compared with walls, UTC with UTC.
    """
    believed = ~np.isnan(known)
    offsets, lenders = np.nan_to_num(known), np.flatnonzero(believed)
    borrowers = np.flatnonzero(~believed)
    if not len(lenders):
        return offsets, believed
    instants = np.where(is_utc, time, time - offsets)[lenders]
    for rows, theirs in (
        (borrowers[is_utc[borrowers]], instants),
        (borrowers[~is_utc[borrowers]], instants + offsets[lenders]),
    ):
        order = np.lexsort((offsets[lenders], theirs))
        nearest = order[np.searchsorted((theirs[order][1:] + theirs[order][:-1]) / 2, time[rows])]
        offsets[rows] = offsets[lenders[nearest]]
        believed[rows] = np.abs(theirs[nearest] - time[rows]) <= BELIEVED_S
    _keep_own_order(time, offsets, camera, borrowers[~is_utc[borrowers]])
    return offsets, believed


def _keep_own_order(wall: np.ndarray, offsets: np.ndarray, camera: np.ndarray, rows: np.ndarray) -> None:
    """A camera that shoots on through a flight east was not reset, so it keeps its zone until it pauses long enough."""
    rows = rows[np.lexsort((wall[rows], camera[rows]))]
    backwards = (np.diff(wall[rows] - offsets[rows]) < 0) & (np.diff(camera[rows]) == 0)
    backwards &= np.diff(offsets[rows]) <= 12 * 3600  # across the date line, a clock that was reset does go back
    for at in np.flatnonzero(backwards).tolist():
        for before, row in zip(rows[at:], rows[at + 1 :], strict=False):
            if camera[row] != camera[before] or wall[row] - offsets[row] >= wall[before] - offsets[before]:
                break
            offsets[row] = offsets[before]

"""Places on the sphere, and places for photos that have none (Shen & Tian 3.1)."""

import numpy as np

from photosum_desktop.arrays import sort_rows
from photosum_desktop.precision import Precision
from photosum_desktop.summary.order import HOUR
from photosum_desktop.summary.photos import Photos

EARTH_RADIUS_KM = 6371.0
BORROW_S = 1 * HOUR  # further from a located photo than this, one may be in another town
STAY_S = 12 * HOUR  # unless the located photos before and after, each within this time,
STAY_KM = 25.0  # are this close to each other


def on_sphere(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """(n, 3) kilometres from the centre of the Earth, so that neither the poles nor the date line are special."""
    north, east = np.radians(lat), np.radians(lon)
    ring = np.cos(north)
    return EARTH_RADIUS_KM * np.stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)], axis=-1)


def km_apart(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The chord between points `on_sphere`: within 1% of the way over the ground up to 3,000 km."""
    step = a - b
    return np.sqrt(np.einsum("...i,...i->...", step, step))


def mean_places(points: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The mean of the known points in each run, or NaN."""
    counts = np.add.reduceat(~np.isnan(points[:, :1]), starts, dtype=float)
    return np.add.reduceat(np.nan_to_num(points), starts) / np.where(counts > 0, counts, np.nan)


def borrow_places(photos: Photos) -> tuple[np.ndarray, np.ndarray]:
    """Latitudes and longitudes, where a photo without takes those of the nearest in time if that can be believed."""
    lat, lon = photos.lat.copy(), photos.lon.copy()
    timed = photos.precision == Precision.EXACT
    lenders, borrowers = np.flatnonzero(timed & ~np.isnan(lat)), np.flatnonzero(timed & np.isnan(lat))
    if not len(lenders):
        return lat, lon
    lenders = sort_rows(lenders, photos.instant[lenders])
    when = photos.instant[borrowers]
    following = np.searchsorted(photos.instant[lenders], when)
    before, after = lenders[(following - 1).clip(min=0)], lenders[following.clip(max=len(lenders) - 1)]
    previous_times, next_times = photos.instant[before], photos.instant[after]
    since, until = abs(when - previous_times), abs(next_times - when)
    moved = km_apart(on_sphere(lat[before], lon[before]), on_sphere(lat[after], lon[after]))
    stayed = (before != after) & (np.maximum(since, until) <= STAY_S) & (moved <= STAY_KM)
    believed = stayed | (np.minimum(since, until) <= BORROW_S)
    nearest = np.where(since <= until, before, after)[believed]
    lat[borrowers[believed]], lon[borrowers[believed]] = lat[nearest], lon[nearest]
    return lat, lon

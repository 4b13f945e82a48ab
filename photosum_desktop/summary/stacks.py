"""Bursts, retakes, copies and edits of one picture, folded into stacks."""

import numpy as np

from photosum_desktop.arrays import deduplicate_rows
from photosum_desktop.precision import Precision
from photosum_desktop.summary.likeness import cosines, shared_colour, widen
from photosum_desktop.summary.photos import Photos

# The closer in time two shots are, the less alike they need to look: pairs of seconds and cosine.
RETAKE = ((0.0, 2.0, 10.0, 120.0), (0.68, 0.75, 0.8, 0.9))
BURST_S = 2.0
BURST_COLOUR = 0.9  # the shared colour that stands in for the cosine where no network has seen the photos
COPY_COSINE, COPY_COLOUR = 0.93, 0.9  # a messenger's copy, at whatever date
COPY_DIMENSIONS = 12  # principal components in which copies are sought
CONTENDERS = 3
CLOSE_CALL = 0.15  # of merit


def _retakes(photos: Photos) -> tuple[np.ndarray, np.ndarray]:
    """Each photo against the one before it from the same camera."""
    rows = np.flatnonzero(photos.analysed & ~photos.is_video & (photos.precision == Precision.EXACT))
    rows = rows[np.argsort(photos.camera[rows], kind="stable")]
    seconds = np.abs(np.diff(photos.instant[rows]))
    near = (seconds <= RETAKE[0][-1]) & (np.diff(photos.camera[rows]) == 0)
    first, second, seconds = rows[:-1][near], rows[1:][near], seconds[near]
    cosine = cosines(photos, first, second)
    alike = cosine >= np.interp(seconds, *RETAKE)
    unseen = np.isnan(cosine) & (seconds <= BURST_S)
    alike[unseen] = shared_colour(photos, first[unseen], second[unseen]) >= BURST_COLOUR
    return first[alike], second[alike]


def _copies(photos: Photos) -> tuple[np.ndarray, np.ndarray]:
    """Photos that are undated or unusually small, against the nearest other in the whole scope."""
    rows = np.flatnonzero(photos.embedded & ~photos.is_video)
    small = photos.pixels[rows] < np.quantile(photos.pixels, 0.9) / 2 if len(rows) else False
    suspects = np.flatnonzero((photos.precision[rows] != Precision.EXACT) | small)
    if not len(suspects) or len(rows) < 2:
        return rows[:0], rows[:0]
    from scipy.spatial import KDTree  # slow to load

    points = widen(photos.deep[rows, :COPY_DIMENSIONS])
    tree = KDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)
    nearest = tree.query(points[suspects], k=2, eps=1, distance_upper_bound=0.12)[1]
    other = np.where(nearest[:, 0] == suspects, nearest[:, 1], nearest[:, 0])
    first, second = rows[suspects[other < len(rows)]], rows[other[other < len(rows)]]
    # The same view from the same tripod on another day is no copy.
    reissued = (photos.precision[first] != Precision.EXACT) | (photos.pixels[first] != photos.pixels[second])
    same = (
        reissued
        & (cosines(photos, first, second) >= COPY_COSINE)
        & (shared_colour(photos, first, second) >= COPY_COLOUR)
    )
    return first[same], second[same]


def _stack_numbers(photos: Photos) -> np.ndarray:
    """For each row, the first row of its stack."""
    order = np.argsort(photos.identity)
    twins = np.diff(photos.identity[order]) == 0
    pairs = _retakes(photos), _copies(photos), (order[:-1][twins], order[1:][twins])
    first, second = (np.concatenate(side) for side in zip(*pairs, strict=True))
    stack = np.arange(len(photos))
    while (stack[first] != stack[second]).any():
        left, right = stack[first], stack[second]
        np.minimum.at(stack, np.maximum(left, right), np.minimum(left, right))
        while ((shorter := stack[stack]) != stack).any():
            stack = shorter
    return stack


def _merit(photos: Photos, rows: np.ndarray, sharpness: np.ndarray) -> np.ndarray:
    """Sharp, well exposed and large; the user's stars and an exact date outweigh a small difference in those."""
    size, dated = np.log(photos.pixels[rows].clip(min=1)), photos.precision[rows] == Precision.EXACT
    return (
        sharpness[rows]
        + photos.quality[rows]
        + 0.3 * size
        + 0.2 * dated
        + np.where(photos.rating[rows] < 0, -99, photos.rating[rows])
    )


def _best_first(
    photos: Photos, rows: np.ndarray, stack: np.ndarray, merit: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The order of `rows` by stack and merit, and for each place in that order the place where its stack starts."""
    stack_ids = stack[rows]
    order = np.lexsort((photos.identity[rows], -merit, stack_ids))
    sorted_ids = stack_ids[order]
    return order, sorted_ids.searchsorted(sorted_ids)


def _contenders(photos: Photos, stack: np.ndarray) -> np.ndarray:
    """The best few of each stack, going by thumbnails."""
    rows = np.flatnonzero(np.bincount(stack)[stack] > 1)
    merit = _merit(photos, rows, photos.sharpness)
    order, top = _best_first(photos, rows, stack, merit)
    merit = merit[order]
    return rows[order][(np.arange(len(rows)) - top < CONTENDERS) & (merit >= merit[top] - CLOSE_CALL)]


def find_stacks(photos: Photos) -> np.ndarray:
    """For each row, the row that leads its stack: itself when it stands alone."""
    stack = _stack_numbers(photos)
    rows = _contenders(photos, stack)
    is_unmeasured = np.isnan(photos.closer_sharpness[rows])
    unmeasured_rows = rows[is_unmeasured]
    unseen = np.isin(stack, stack[unmeasured_rows])
    order, top = _best_first(
        photos, rows, stack, _merit(photos, rows, np.where(unseen, photos.sharpness, photos.closer_sharpness))
    )
    leader = np.arange(len(photos))
    sorted_rows = rows[order]
    leader[stack[sorted_rows]] = sorted_rows[top]
    return leader[stack]


def close_calls(photos: Photos) -> np.ndarray:
    """The rows that are due a look at more pixels, as it might change the leader of their stack."""
    stack = _stack_numbers(photos)
    rows = _contenders(photos, stack)
    rows = deduplicate_rows(rows, photos.identity[rows])
    stack_ids = stack[rows]
    has_competitor = np.bincount(stack_ids)[stack_ids] > 1
    is_pending = has_competitor & np.isnan(photos.closer_sharpness[rows])
    return np.sort(rows[is_pending])

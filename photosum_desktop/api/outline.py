"""The scopes that a library offers: its years and months, trips, folders and cameras."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from photosum_desktop.api.recipe import Scope
from photosum_desktop.api.story import Whole
from photosum_desktop.library.catalog import is_within
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.precision import Precision
from photosum_desktop.summary.grouping import STOPS, Level
from photosum_desktop.summary.order import month_of
from photosum_desktop.summary.titles import title_event

MOST_CAMERAS = 20  # every folder of scans counts as one


@dataclass(frozen=True)
class Entry:
    label: str
    count: int
    scope: Scope
    children: Sequence[Entry] = ()


@dataclass(frozen=True)
class Outline:
    library: Sequence[Entry]
    years: Sequence[Entry]
    trips: Sequence[Entry]
    folders: Sequence[Entry]
    cameras: Sequence[Entry]


def outline_of(whole: Whole, roots: Sequence[str]) -> Outline:
    timeline, photos = whole.timeline, whole.timeline.photos
    kinds = [
        Entry("Clutter", int(np.count_nonzero(photos.clutter)), Scope(clutter=True)),
        Entry("Without a Time", int((photos.precision != Precision.EXACT).sum()), Scope(undated=True)),
    ]
    counts = np.bincount(photos.camera, minlength=len(timeline.cameras)).tolist()
    cameras = [
        Entry(camera.name, n, Scope(camera=camera.key)) for camera, n in zip(timeline.cameras, counts, strict=True)
    ]
    return Outline(
        library=[Entry("Everything", len(timeline), Scope()), *(entry for entry in kinds if entry.count)],
        years=_years(photos.wall),
        trips=_trips(whole),
        folders=[_folder(timeline, root) for root in roots],
        cameras=sorted(cameras, key=lambda entry: -entry.count)[:MOST_CAMERAS],
    )


def _period(period: np.datetime64, unit: Literal["Y", "M"]) -> Scope:
    next_period = period + np.timedelta64(1, unit)
    start, stop = (float(edge.astype("M8[s]").astype(np.int64)) for edge in (period, next_period))
    return Scope(start, stop)


def _years(wall: np.ndarray) -> list[Entry]:
    months, counts = np.unique(month_of(wall).astype("M8[M]"), return_counts=True)
    years = []
    for year in np.unique(months.astype("M8[Y]"))[::-1]:
        inside = months.astype("M8[Y]") == year
        children = [
            Entry(f"{m.item():%B}", int(n), _period(m, "M"))
            for m, n in zip(months[inside], counts[inside], strict=True)
        ]
        years.append(Entry(str(year), int(counts[inside].sum()), _period(year, "Y"), children))
    return years


def _trips(whole: Whole) -> list[Entry]:
    photos, trips = whole.timeline.photos, []
    edges = np.concatenate((whole.grouping.cut(STOPS[Level.TRIPS]), [len(photos)]))
    for start in reversed(whole.grouping.journeys):
        stop = int(edges[edges.searchsorted(start, "right")])
        wall = photos.wall[start:stop]
        trips.append(
            Entry(title_event(photos, start, stop).text, stop - start, Scope(float(wall.min()), float(wall.max() + 1)))
        )
    return trips


def _folder(timeline: Timeline, root: str) -> Entry:
    """A root, and the folders directly in it."""
    counts = np.bincount(timeline.facts["folder"], minlength=max(timeline.folders, default=0) + 1)
    inside: dict[str, int] = {}
    offline = False
    for folder in timeline.folders.values():
        if is_within(folder.path, [root]):
            name = folder.path[len(root) :].lstrip(os.sep).split(os.sep)[0]
            inside[name] = inside.get(name, 0) + int(counts[folder.id])
            offline |= folder.offline and not name
    children = [Entry(name, n, Scope(folders=(os.path.join(root, name),))) for name, n in inside.items() if name and n]
    label = (os.path.basename(root) or root) + (" (offline)" if offline else "")
    return Entry(label, sum(inside.values()), Scope(folders=(root,)), children)

"""The photos of some folders as arrays in story order, with the user's corrections of time applied."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from functools import cached_property

import numpy as np

from photosum_desktop.library.catalog import Catalog, Folder
from photosum_desktop.library.choices import Choices
from photosum_desktop.library.clocks import CLOCK, OWNER, TIME, Camera, assign_cameras, clock_shifts
from photosum_desktop.library.features import Features, blank_features
from photosum_desktop.library.schema import TIME_SOURCES
from photosum_desktop.media.zones import estimate_offsets
from photosum_desktop.precision import Precision
from photosum_desktop.summary.order import date_of, story_order
from photosum_desktop.summary.photos import Photos
from photosum_desktop.summary.places import borrow_places


@dataclass(frozen=True, eq=False)
class Timeline:
    photos: Photos
    facts: np.ndarray  # `FACTS`: what the files say, before corrections and borrowing
    shift: np.ndarray  # seconds that the user's corrections added
    zone_is_known: np.ndarray  # stated, or estimated from something near
    offline: np.ndarray
    cameras: Sequence[Camera]
    folders: Mapping[int, Folder]
    names: bytes
    name_spans: np.ndarray  # (n, 2) where each row's name lies in `names`

    def __len__(self) -> int:
        return len(self.facts)

    def name(self, row: int) -> str:
        return os.fsdecode(self.names[slice(*self.name_spans[row].tolist())])

    def path(self, row: int) -> str:
        return os.path.join(self.folders[int(self.facts["folder"][row])].path, self.name(row))

    def time_source(self, row: int) -> str:
        return TIME_SOURCES[self.facts["time_source"][row]]

    def utc_offset(self, row: int) -> timedelta | None:
        """As the file states it, or as estimated for a file that gives only the instant."""
        facts = self.facts[row]
        if np.isnan(facts["stated_offset"]) and not (facts["time_is_utc"] and self.zone_is_known[row]):
            return None
        return timedelta(seconds=round(self.photos.wall[row] - self.photos.instant[row]))

    def taken(self, row: int) -> datetime:
        """Local time without a zone; or UTC, marked as such, where the instant alone is known."""
        if self.facts["time_is_utc"][row] and not self.zone_is_known[row]:
            return date_of(self.photos.instant[row]).replace(tzinfo=timezone(timedelta()))
        return date_of(self.photos.wall[row])

    def rows_of(self, identities: Iterable[int | str]) -> np.ndarray:
        """For each identity its first row, or -1."""
        wanted = np.array([int(identity) for identity in identities], np.int64)
        if not len(self) or not len(wanted):
            return np.full(len(wanted), -1)
        identity, order = self.photos.identity, self._by_identity
        rows = order[identity.searchsorted(wanted, sorter=order).clip(max=len(self) - 1)]
        return np.where(identity[rows] == wanted, rows, -1)

    def take(self, rows: np.ndarray) -> Timeline:
        """The timeline of some rows, which are in ascending order."""
        if len(rows) == len(self):
            return self
        part = slice(rows[0], rows[-1] + 1) if len(rows) and rows[-1] - rows[0] == len(rows) - 1 else rows
        arrays = {name: value[part] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        arrays.pop("_by_identity", None)
        return replace(self, photos=self.photos.take(part), **arrays)  # type: ignore[arg-type]

    @cached_property
    def _by_identity(self) -> np.ndarray:
        return np.argsort(self.photos.identity, kind="stable")


def load_timeline(
    catalog: Catalog, choices: Choices, roots: Sequence[str], features: Features | None, encoder: str
) -> Timeline:
    """Without `features`, every photo counts as not yet analysed, and loading is quicker."""
    folders = {folder.id: folder for folder in catalog.folders(roots)}
    items = catalog.items(list(folders.values()))
    ends = np.flatnonzero(np.frombuffer(items.names, np.uint8) == ord("/"))
    spans, facts = np.stack([np.concatenate(([0], ends + 1))[:-1], ends], axis=1), items.facts.copy()
    offline = np.isin(facts["folder"], [folder.id for folder in folders.values() if folder.offline])
    if offline.any():  # a photo that is at hand elsewhere has moved
        online_identities = facts["identity"][~offline]
        is_also_online = np.isin(facts["identity"], online_identities)
        here = ~(offline & is_also_online)
        facts, spans, offline = facts[here], spans[here], offline[here]

    camera, cameras = assign_cameras(facts, catalog.cameras(), folders, choices.of(OWNER))
    shift = clock_shifts(facts["time"], camera, cameras, choices.of(CLOCK)) * (facts["precision"] == Precision.EXACT)
    _set_accepted_times(facts, choices.of(TIME))
    time, is_utc = facts["time"] + shift, facts["time_is_utc"]
    stated, estimated = facts["stated_offset"], facts["estimated_offset"]
    known = np.where(np.isnan(stated), estimated, stated).astype(float)
    dated = facts["precision"] != Precision.FILE_DATE
    offset, zone_is_known = np.nan_to_num(known), ~np.isnan(known)
    offset[dated], zone_is_known[dated] = estimate_offsets(time[dated], is_utc[dated], known[dated], camera[dated])
    instant, wall = np.where(is_utc, time, time - offset), np.where(is_utc, time + offset, time)

    order = story_order(instant, wall, facts["precision"], facts["identity"])
    facts = facts.take(order)
    photos = Photos(
        instant=instant[order],
        wall=wall[order],
        camera=camera[order],
        pixels=facts["width"].astype(np.int64) * facts["height"],
        aspect=(facts["width"] / facts["height"]).astype(np.float32),
        **{field: facts[field].copy() for field in ("identity", "precision", "lat", "lon", "is_video", "rating")},
        **(features.load(encoder, facts["picture"].copy()) if features else blank_features(len(facts))),
    )
    lat, lon = borrow_places(photos)
    photos = replace(photos, lat=lat, lon=lon)
    return Timeline(
        photos, facts, shift[order], zone_is_known[order], offline[order], cameras, folders, items.names, spans[order]
    )


def _set_accepted_times(facts: np.ndarray, accepted: Mapping[str, float]) -> None:
    if accepted:
        rows = np.flatnonzero(np.isin(facts["identity"], np.array(list(map(int, accepted)), np.int64)))
        rows = rows[facts["precision"][rows] != Precision.EXACT]
        facts["time"][rows] = [accepted[str(identity)] for identity in facts["identity"][rows].tolist()]
        facts["precision"][rows], facts["time_source"][rows] = Precision.EXACT, TIME_SOURCES.index("user")
        facts["time_is_utc"][rows], facts["stated_offset"][rows] = False, np.nan

"""Exporting a summary: originals, converted copies or a story page."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import ExifTags

from photosum_desktop.api.export_sources import find_available_rows, is_file_available, is_source_available
from photosum_desktop.api.library import Library
from photosum_desktop.api.summary import Summary
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.export.jpeg import exif_block
from photosum_desktop.export.names import ending_of, safe_name
from photosum_desktop.export.plan import ORIGINAL, Group, Output, Plan, plan_export, variant_of
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.media.facts import Unreadable
from photosum_desktop.pool import in_parallel
from photosum_desktop.precision import Precision
from photosum_desktop.summary.order import date_of

PAGE_PX = 1400
_JPEG_BYTES_PER_PIXEL = 0.35  # for estimates


class Form(StrEnum):
    ORIGINALS = "originals"
    JPEG = "jpeg"
    HTML = "html"


@dataclass(frozen=True)
class ExportOptions:
    form: Form = Form.ORIGINALS
    companions: bool = False  # with originals: their RAW, clip and sidecars
    long_side: int | None = 2048  # of JPEGs; None for full size
    by_event: bool = False  # one folder for each event
    coordinates: bool = False  # in JPEGs; originals always keep theirs
    place_names: bool = True  # in automatic titles
    update: bool = False


def planned(
    library: Library, timeline: Timeline, groups: Sequence[Group], folder: str | os.PathLike[str], update: bool
) -> Plan:
    destination = Path(folder).expanduser().absolute()
    try:
        return plan_export(groups, destination, partial(is_source_available, library, timeline), update=update)
    except OSError as error:
        raise PhotoSumError(f"{destination} cannot be exported to: {(error.strerror or '').lower()}.") from error


class Export:
    """The key photos of a summary in story order, or other `rows` of it."""

    def __init__(self, library: Library, summary: Summary, options: ExportOptions, rows: Sequence[int] | None = None):
        self._library, self._summary, self._options = library, summary, options
        self._timeline = timeline = summary.story.timeline
        self.rows = sorted(summary.key_rows.tolist() if rows is None else rows)
        self._sources: dict[int, int | None] = {
            row: row
            if is_file_available(library, timeline, row)
            else next(find_available_rows(library, timeline, timeline.photos.identity[row]), None)
            for row in self.rows
        }
        self._events = [(event, list(group)) for event, group in groupby(self.rows, summary.event_of)]

    @property
    def missing(self) -> list[str]:
        """Originals that are offline, gone or changed."""
        return [self._timeline.path(row) for row, source in self._sources.items() if source is None]

    @property
    def places(self) -> list[str]:
        """The place names that folder names or headings would give away."""
        if not (self._options.by_event or self._options.form is Form.HTML):
            return []
        return list(dict.fromkeys(place for event, _ in self._events if (place := self._summary.title(event).place)))

    def plan(self, folder: str | os.PathLike[str]) -> Plan:
        """Nothing is written until the plan is carried out."""
        if missing := self.missing:
            raise PhotoSumError(
                f"Nothing was exported, as {len(missing)} of the originals cannot be reached or have changed. "
                "Connect their drive, or rescan:\n" + "\n".join(missing)
            )
        groups = [self._page()] if self._options.form is Form.HTML else list(self._files())
        return planned(self._library, self._summary.story.whole.timeline, groups, folder, self._options.update)

    def _heading(self, event: int) -> str:
        title = self._summary.title(event)
        return title.dates if title.place and not self._options.place_names else title.text

    def _source(self, row: int) -> int:
        source = self._sources[row]
        assert source is not None
        return source

    def _files(self) -> Iterator[Group]:
        number, width = 0, max(3, len(str(len(self.rows))))
        for place, (event, rows) in enumerate(self._events, 1):
            folder = f"{place:0{max(2, len(str(len(self._events))))}} {self._heading(event)}"
            for row in rows:
                number += 1
                stem = os.path.splitext(self._timeline.name(self._source(row)))[0]
                yield Group(
                    int(self._timeline.photos.identity[row]),
                    safe_name(folder) if self._options.by_event else "",
                    safe_name(f"{number:0{width}} {stem}"),
                    [self._jpeg(row)] if self._options.form is Form.JPEG else self._originals(row, stem),
                )

    def _originals(self, row: int, stem: str) -> list[Output]:
        source = self._source(row)
        companions = self._library.details(self._timeline, source)[1] if self._options.companions else ()
        outputs: dict[str, Output] = {}
        for path in filter(os.path.exists, (self._timeline.path(source), *companions)):
            ending = ending_of(os.path.basename(path), stem)
            outputs.setdefault(ending.lower(), Output(ending, ORIGINAL, os.path.getsize(path), Path(path)))
        return list(outputs.values())

    def _jpeg(self, row: int) -> Output:
        timeline, facts, long_side = self._timeline, self._timeline.facts[row], self._options.long_side
        dated = facts["precision"] != Precision.FILE_DATE
        exif = exif_block(
            date_of(timeline.photos.wall[row]) if dated else None,
            timeline.utc_offset(row),
            (facts["lat"], facts["lon"]) if self._options.coordinates and not np.isnan(facts["lat"]) else None,
            {ExifTags.Base.Model: timeline.cameras[timeline.photos.camera[row]].model},
        )
        variant = variant_of("jpeg", int(facts["picture"]), long_side, exif)
        return Output(".jpg", variant, self._estimate(row, long_side), partial(self._converted, row, long_side, exif))

    def _converted(self, row: int, long_side: int | None, exif: bytes = b"") -> bytes:
        from photosum_desktop.export.page import jpeg_bytes

        path = self._timeline.path(self._source(row))
        try:
            return jpeg_bytes(self._library.pixels(path, long_side), exif)
        except Unreadable as error:
            raise PhotoSumError(f"{path} cannot be converted: {error}.") from error

    def _estimate(self, row: int, long_side: int | None) -> int:
        facts = self._timeline.facts[row]
        scale = min(1, long_side / max(facts["width"], facts["height"])) if long_side else 1
        return int(self._timeline.photos.pixels[row] * scale**2 * _JPEG_BYTES_PER_PIXEL)

    def _page(self) -> Group:
        title, photos = self._summary.name or "Summary", self._timeline.photos
        events = [(self._heading(event), rows) for event, rows in self._events]

        def page() -> bytes:
            from photosum_desktop.export.page import inline, render

            sources = dict(in_parallel(lambda row: inline(self._converted(row, PAGE_PX)), self.rows))
            shown = [
                (text, [(sources[row], round(float(photos.aspect[row]), 3)) for row in rows]) for text, rows in events
            ]
            return render("story.html", title=title, events=shown)

        variant = variant_of(title, [(text, self._timeline.facts["picture"][rows].tolist()) for text, rows in events])
        size = sum(self._estimate(row, PAGE_PX) for row in self.rows) * 4 // 3
        return Group(0, "", "index", [Output(".html", variant, size, page)])

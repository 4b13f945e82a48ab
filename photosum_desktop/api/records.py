"""Files as plain records, for JSON."""

import math
from datetime import timedelta
from typing import Any

from photosum_desktop.api.story import Story
from photosum_desktop.clutter import Clutter
from photosum_desktop.library.catalog import Extra
from photosum_desktop.library.schema import TIME_SOURCES
from photosum_desktop.precision import Precision

_KEYS = (
    "path kind taken utc_offset time_source precision lat lon width height quality stack offline camera rating clutter "
    "item problem"
)
_BLANK: dict[str, Any] = dict.fromkeys(_KEYS.split())


def offset_text(offset: timedelta) -> str:
    hours, minutes = divmod(abs(round(offset.total_seconds() / 60)), 60)
    return f"{'-' if offset < timedelta() else '+'}{hours:02}:{minutes:02}"


def photo_records(story: Story) -> list[dict[str, Any]]:
    """Photos that share a `stack` number are one stack; a photo that stands alone has a number of its own."""
    timeline, photos = story.timeline, story.photos
    fields = ["is_video", "time_source", "precision", "lat", "lon", "width", "height", "rating"]
    arrays = photos.analysed, photos.quality, photos.clutter, photos.camera, story.leaders, timeline.offline
    columns = zip(timeline.facts[fields].tolist(), *(array.tolist() for array in arrays), strict=True)
    records = []
    for row, (facts, analysed, quality, clutter, camera, stack, offline) in enumerate(columns):
        is_video, source, precision, lat, lon, width, height, rating = facts
        taken = timeline.taken(row)
        offset = timedelta() if taken.tzinfo else timeline.utc_offset(row)
        records.append(
            _BLANK
            | {
                "path": timeline.path(row),
                "kind": "video" if is_video else "photo",
                "taken": taken.isoformat(),
                "utc_offset": None if offset is None else offset_text(offset),
                "time_source": TIME_SOURCES[source],
                "precision": Precision(precision).name.lower(),
                "lat": None if math.isnan(lat) else round(lat, 7),
                "lon": None if math.isnan(lon) else round(lon, 7),
                "width": width,
                "height": height,
                "quality": round(quality, 4) if analysed else None,
                "stack": stack,
                "offline": offline,
                "camera": timeline.cameras[camera].name,
                "rating": rating,
                "clutter": Clutter(clutter).name.lower() if clutter else None,
            }
        )
    return records


def extra_record(extra: Extra) -> dict[str, Any]:
    kind = "companion" if extra.item else "unreadable"
    return _BLANK | {
        "path": extra.path,
        "kind": kind,
        "offline": extra.offline,
        "item": extra.item,
        "problem": extra.problem,
    }

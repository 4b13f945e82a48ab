"""Videos, through FFmpeg: their tags and a poster frame."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import av
from PIL import Image

from photosum_desktop.media.coordinates import Place, valid_place
from photosum_desktop.media.dates import Moment, parse_date
from photosum_desktop.media.facts import Unreadable

# Playlists can pose as videos and name other files or hosts, so only real containers are allowed.
_OPTIONS = {"format_whitelist": "mov,avi,mpegts,matroska,mpeg,mpegvideo,asf", "protocol_whitelist": "none"}
_ISO_6709 = re.compile(r"([+-]\d+(?:\.\d+)?)([+-]\d+(?:\.\d+)?)")
_APPLE = "com.apple.quicktime."
POSTER_S = 1.0  # past the fade-in and the thumb on the lens


@dataclass(frozen=True)
class Clip:
    size: tuple[int, int]  # upright
    duration: float
    local: Moment | None  # Apple's creation date, or an AVI's
    header: Moment | None  # UTC
    place: Place | None
    make: str
    model: str
    content_id: str


@contextmanager
def _opened(file: BinaryIO) -> Iterator[av.container.InputContainer]:
    file.seek(0)
    try:
        with av.open(file, "r", options=_OPTIONS) as container:
            if not container.streams.video:
                raise Unreadable("it has no picture, only sound")
            yield container
    except av.FFmpegError, StopIteration:
        raise Unreadable("it is cut off, or not a video in a known format") from None


def read_clip(file: BinaryIO) -> Clip:
    with _opened(file) as container:
        # FFmpeg joins the values of a tag that a file holds twice.
        tags = {name: values.partition(";")[0] for name, values in container.metadata.items()}
        frame = next(container.decode(video=0))
        where = _ISO_6709.match(tags.get(f"{_APPLE}location.ISO6709") or tags.get("location", ""))
        created, is_avi = parse_date(tags.get("creation_time", "")), container.format.name == "avi"
        return Clip(
            size=(frame.height, frame.width) if frame.rotation % 180 else (frame.width, frame.height),
            duration=(container.duration or 0) / av.time_base,
            local=created if is_avi else parse_date(tags.get(f"{_APPLE}creationdate", "")),
            header=Moment(created.time - (created.offset or 0), is_utc=True) if created and not is_avi else None,
            place=valid_place(float(where[1]), float(where[2])) if where else None,
            make=tags.get(f"{_APPLE}make") or tags.get("com.android.manufacturer") or tags.get("make", ""),
            model=tags.get(f"{_APPLE}model") or tags.get("com.android.model") or tags.get("model", ""),
            content_id=tags.get(f"{_APPLE}content.identifier", ""),
        )


def poster(file: BinaryIO) -> Image.Image:
    with _opened(file) as container:
        frame = next(container.decode(video=0))
        if (container.duration or 0) > 3 * POSTER_S * av.time_base:
            container.seek((container.start_time or 0) + int(POSTER_S * av.time_base))
            frame = next(container.decode(video=0), frame)
        return Image.fromarray(frame.to_ndarray(format="rgb24")).rotate(frame.rotation, expand=True)

"""Converted copies: upright sRGB JPEGs whose EXIF holds only what is put there on purpose."""

from collections.abc import Mapping
from datetime import datetime, timedelta, timezone

import piexif
from PIL import ExifTags

SRGB = 1  # EXIF ColorSpace
UPRIGHT = 1  # EXIF Orientation


def _degrees(value: float) -> tuple[tuple[int, int], ...]:
    minutes, thousandths = divmod(round(abs(value) * 3_600_000), 60_000)
    return (minutes // 60, 1), (minutes % 60, 1), (thousandths, 1000)


def exif_block(
    taken: datetime | None,
    utc_offset: timedelta | None,
    place: tuple[float, float] | None,
    texts: Mapping[ExifTags.Base, str],
) -> bytes:
    """Fresh EXIF with a wall-clock time, its offset, a latitude and longitude, and text tags such as the model."""
    main: dict[int, object] = {int(tag): text.encode("utf-8", "replace") for tag, text in texts.items() if text}
    main[piexif.ImageIFD.Orientation] = UPRIGHT
    exif: dict[int, object] = {piexif.ExifIFD.ExifVersion: b"0232", piexif.ExifIFD.ColorSpace: SRGB}
    gps: dict[int, object] = {}
    if taken:
        exif[piexif.ExifIFD.DateTimeOriginal] = f"{taken.year:04}:{taken:%m:%d %H:%M:%S}"
        if utc_offset is not None:
            zone = f"{taken.replace(tzinfo=timezone(utc_offset)):%z}"
            exif[piexif.ExifIFD.OffsetTimeOriginal] = f"{zone[:3]}:{zone[3:5]}"
    if place:
        lat, lon = place
        gps = {
            piexif.GPSIFD.GPSVersionID: (2, 3, 0, 0),
            piexif.GPSIFD.GPSLatitudeRef: "N" if lat >= 0 else "S",
            piexif.GPSIFD.GPSLatitude: _degrees(lat),
            piexif.GPSIFD.GPSLongitudeRef: "E" if lon >= 0 else "W",
            piexif.GPSIFD.GPSLongitude: _degrees(lon),
        }
    return piexif.dump({"0th": main, "Exif": exif, "GPS": gps})

"""Places as EXIF and XMP spell them."""

import re

from PIL.ExifTags import GPS

from photosum_desktop.media.dates import parse_date
from photosum_desktop.media.tiff import Directory

type Place = tuple[float, float]  # latitude and longitude in degrees

_NUMBER = r"(\d+(?:\.\d+)?)"
_XMP = re.compile(rf"\s*([+-]?){_NUMBER}(?:,\s*{_NUMBER})?(?:,\s*{_NUMBER})?\s*([NSEWnsew]?)\s*", re.ASCII)


def valid_place(lat: float | None, lon: float | None) -> Place | None:
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        return None
    return lat, lon


def _exif_degrees(gps: Directory, tag: int, sides: tuple[str, str]) -> float | None:
    side, parts = gps.text(tag - 1).upper()[:1], gps.numbers(tag)[:3]
    if side not in sides or not parts:
        return None
    if gps.items(tag)[2:3] == [(0, 0)]:
        parts[2] = 0
    return sum(abs(part) / 60**place for place, part in enumerate(parts)) * (-1 if side == sides[1] else 1)


def exif_place(gps: Directory) -> Place | None:
    if not gps.entries:
        return None
    return valid_place(
        _exif_degrees(gps, GPS.GPSLatitude, ("N", "S")), _exif_degrees(gps, GPS.GPSLongitude, ("E", "W"))
    )


def gps_time(gps: Directory) -> float | None:
    day, clock = parse_date(gps.text(GPS.GPSDateStamp)), gps.numbers(GPS.GPSTimeStamp)
    if not day or len(clock) != 3 or not 0 <= (seconds := clock[0] * 3600 + clock[1] * 60 + clock[2]) <= 86400:
        return None
    return day.time + seconds


def xmp_degrees(text: str, side: str) -> float | None:
    """`44,30.0N`, `44,30,0N`, or a decimal whose sign is its own or that of `side`, the Ref field."""
    if not (match := _XMP.fullmatch(text)):
        return None
    degrees = sum(float(part or 0) / 60**place for place, part in enumerate(match.groups()[1:4]))
    return -degrees if match[1] == "-" or (match[5] or side).strip().upper()[:1] in ("S", "W") else degrees

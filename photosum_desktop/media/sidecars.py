"""What XMP packets and Google Takeout's JSON say of a photo."""

import json
import re
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from photosum_desktop.media.coordinates import Place, valid_place, xmp_degrees
from photosum_desktop.media.dates import EARLIEST_YEAR, Moment, is_past, parse_date
from photosum_desktop.media.facts import Unreadable
from photosum_desktop.media.limits import MOST_SIDECAR_BYTES

_EXIF, _XMP = "{http://ns.adobe.com/exif/1.0/}", "{http://ns.adobe.com/xap/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_PICK = "{http://ns.adobe.com/xmp/1.0/DynamicMedia/}pick"  # Lightroom's flag: -1 for a reject
_RATING = re.compile(r"-1|[0-5]")


@dataclass(frozen=True, slots=True)
class Notes:
    taken: Moment | None = None
    created: Moment | None = None  # `xmp:CreateDate`, which is weaker
    place: Place | None = None
    rating: int | None = None
    is_screenshot: bool = False


def parse_xmp(packet: bytes) -> Notes:
    try:
        root = ElementTree.fromstring(packet)
    except DefusedXmlException as error:
        raise Unreadable("it declares XML entities, which are never expanded") from error
    except (ParseError, LookupError, ValueError) as error:
        raise Unreadable(f"it is not well-formed XML: {error}") from error
    values: dict[str, str] = {}
    for element in root.iter():
        values = element.attrib | values
        if element.tag.startswith((_EXIF, _XMP, _PHOTOSHOP, _PICK)):
            values.setdefault(element.tag, "".join(element.itertext()).strip())

    def date(name: str) -> Moment | None:
        return parse_date(values.get(name, ""))

    lat, lon = (
        xmp_degrees(values.get(f"{_EXIF}GPS{axis}", ""), values.get(f"{_EXIF}GPS{axis}Ref", ""))
        for axis in ("Latitude", "Longitude")
    )
    stars = _RATING.match(values.get(f"{_XMP}Rating", "").strip())
    return Notes(
        taken=date(f"{_EXIF}DateTimeOriginal") or date(f"{_PHOTOSHOP}DateCreated"),
        created=date(f"{_XMP}CreateDate"),
        place=valid_place(lat, lon),
        rating=-1 if values.get(_PICK) == "-1" else int(stars[0]) if stars else None,
        is_screenshot=values.get(f"{_EXIF}UserComment") == "Screenshot",
    )


def _number(record: Any, group: str, name: str) -> float | None:
    try:
        return float(record[group][name])
    except KeyError, TypeError, ValueError, OverflowError:
        return None


def parse_takeout(content: bytes) -> Notes:
    try:
        record = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not valid JSON: {error}") from error
    seconds = _number(record, "photoTakenTime", "timestamp")
    is_date = seconds and seconds > (EARLIEST_YEAR - 1970) * 365 * 86400 and is_past(seconds)
    edited, original = (
        valid_place(_number(record, group, "latitude"), _number(record, group, "longitude"))
        for group in ("geoData", "geoDataExif")
    )
    return Notes(taken=Moment(seconds, is_utc=True) if seconds and is_date else None, place=edited or original)


def read_sidecar(path: str) -> Notes:
    with open(path, "rb") as file:
        content = file.read(MOST_SIDECAR_BYTES + 1)
    if len(content) > MOST_SIDECAR_BYTES:
        raise Unreadable(f"it is larger than the limit of {MOST_SIDECAR_BYTES // 10**6} MB")
    return parse_xmp(content) if path.lower().endswith(".xmp") else parse_takeout(content)

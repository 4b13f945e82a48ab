"""Which of a file's many dates is the time at which it was taken."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from PIL.ExifTags import Base

from photosum_desktop.media.dates import Moment, date_in_name, parse_date, parse_offset
from photosum_desktop.media.sidecars import Notes
from photosum_desktop.media.tiff import Exif
from photosum_desktop.media.zones import zone_between
from photosum_desktop.precision import Precision

if TYPE_CHECKING:
    from photosum_desktop.media.video import Clip


def _exif_date(exif: Exif, tag: int, offset_tag: int, fraction_tag: int) -> Moment | None:
    text = exif.photo.text(tag) or exif.main.text(tag)
    if not (moment := parse_date(text)):
        return None
    offset = parse_offset(exif.photo.text(offset_tag))
    if offset is None and text == exif.main.text(Base.DateTime):  # only then is the last edit's zone this date's
        offset = parse_offset(exif.photo.text(Base.OffsetTime))
    digits = exif.photo.text(fraction_tag)[:3]
    fraction = float(f"0.{digits}") if digits.isascii() and digits.isdigit() else 0
    return Moment(moment.time + fraction, moment.offset if offset is None else offset, is_day=moment.is_day)


def _only_restates(sidecar: Moment, original: Moment) -> bool:
    """Some programs write the EXIF time into their sidecars again: in UTC, or as its day alone."""
    if sidecar.is_day:
        return 0 <= original.time - sidecar.time < 86400
    if sidecar.offset != 0:
        return False
    zone = zone_between(original.time, sidecar.time, tolerance_s=1)
    return zone is not None and (original.offset is None or zone in (0, original.offset))


def _candidates(
    name: str, exif: Exif, clip: Clip | None, sidecar: Notes, inside: Notes, takeout: Notes
) -> Iterator[tuple[Moment | None, str]]:
    original = _exif_date(exif, Base.DateTimeOriginal, Base.OffsetTimeOriginal, Base.SubsecTimeOriginal)
    original = clip.local if clip else original
    if sidecar.taken and not (original and _only_restates(sidecar.taken, original)):
        if original and sidecar.taken.offset is None and abs(sidecar.taken.time - original.time) < 1:
            yield replace(sidecar.taken, offset=original.offset), "xmp"
        yield sidecar.taken, "xmp"
    yield original, "exif"
    yield inside.taken, "xmp"
    yield _exif_date(exif, Base.DateTimeDigitized, Base.OffsetTimeDigitized, Base.SubsecTimeDigitized), "exif"
    yield inside.created, "xmp"
    yield clip.header if clip else None, "exif"
    yield takeout.taken, "takeout"
    yield date_in_name(name), "filename"


def capture_time(
    name: str, modified: float, exif: Exif, clip: Clip | None, sidecar: Notes, inside: Notes, takeout: Notes
) -> tuple[Moment, str, Precision]:
    """The first valid date, its source and its precision. `modified` is the file's own date, the last resort."""
    for moment, source in _candidates(name, exif, clip, sidecar, inside, takeout):
        if moment:
            return moment, source, Precision.DAY if moment.is_day else Precision.EXACT
    if edited := _exif_date(exif, Base.DateTime, Base.OffsetTime, Base.SubsecTime):
        return edited, "exif", Precision.FILE_DATE
    return Moment(min(max(modified, -4e9), 1e11), is_utc=True), "mtime", Precision.FILE_DATE

"""Dates as tags and file names spell them."""

import re
import time
from dataclasses import dataclass
from datetime import datetime

EPOCH = datetime(1970, 1, 1)
EARLIEST_YEAR = 1826  # the first photograph
_AHEAD_S = 36 * 3600  # a wall clock may be this far ahead of UTC before its date counts as the future
_UNSET_CLOCKS = (datetime(1904, 1, 1), EPOCH, datetime(1980, 1, 1), datetime(2002, 12, 8, 12))

_TAG = re.compile(
    r"\s*(\d{4})[:/.-] ?(\d\d?)[:/.-] ?(\d\d?)"
    r"(?:(?:T|\s+)(\d\d?): ?(\d\d?)(?:: ?(\d\d?)([.,]\d+)?)?\s*(Z|[+-]\d\d:?\d\d)?)?[\s\0]*",
    re.ASCII,
)
_OFFSET = re.compile(r"([+-])(\d\d):?([0-5]\d)", re.ASCII)
_NAME = re.compile(
    r"(?<![0-9])((?:19|20)[0-9]{2})([-_.]?)([0-9]{2})\2([0-9]{2})"
    r"(?:(?:[-_ T]|_-_|,? [^\W\d]{1,5} (?:[^\W\d]{1,5} )?)?"
    r"(?:([0-9]{2})([0-9]{2})([0-9]{2})|([0-9]{1,2})[-_.:h]([0-9]{2})[-_.:m]([0-9]{2}))"
    r"(?P<millis>[0-9]{3})?(?:\s?(?P<half>[AaPp])\.?[Mm](?![A-Za-z]))?)?(?![0-9])"
)
_UNIX_NAME = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|Snapchat_|LINE_P)?(1[0-9]{9})[0-9]{3}")


@dataclass(frozen=True, slots=True)
class Moment:
    time: float  # seconds since 1970 on the wall clock, or in UTC when `is_utc`
    offset: int | None = None  # seconds east of UTC, where stated
    is_utc: bool = False
    is_day: bool = False  # the day alone is known


def _seconds(*fields: int) -> float | None:
    try:
        date = datetime(*fields)  # type: ignore[arg-type]
    except ValueError:
        return None
    seconds = (date - EPOCH).total_seconds()
    return seconds if date.year >= EARLIEST_YEAR and date not in _UNSET_CLOCKS and is_past(seconds) else None


def is_past(seconds: float) -> bool:
    return seconds < time.time() + _AHEAD_S


def parse_offset(text: str) -> int | None:
    if text == "Z":
        return 0
    if not (match := _OFFSET.fullmatch(text)) or int(match[2]) > 14:
        return None
    return (int(match[2]) * 3600 + int(match[3]) * 60) * (-1 if match[1] == "-" else 1)


def parse_date(text: str) -> Moment | None:
    """An EXIF, XMP or ISO date. None for blanks, unset clocks, and impossible or future dates."""
    if not (match := _TAG.fullmatch(text)):
        return None
    seconds = _seconds(*(int(field or 0) for field in match.groups()[:6]))
    if seconds is None:
        return None
    fraction = float("0." + match[7][1:4]) if match[7] else 0
    return Moment(seconds + fraction, parse_offset(match[8] or ""), is_day=match[4] is None)


def date_in_name(name: str) -> Moment | None:
    stem = name.rpartition(".")[0]
    if unix := _UNIX_NAME.fullmatch(stem):
        return Moment(float(unix[1]), is_utc=True) if is_past(float(unix[1])) else None
    for match in _NAME.finditer(stem):
        clock = [int(field) for field in match.groups()[4:10] if field]
        if match["half"]:
            clock[0] = clock[0] % 12 + 12 * (match["half"] in "Pp")
        if (seconds := _seconds(int(match[1]), int(match[3]), int(match[4]), *clock)) is not None:
            # Pixel phones name their files in UTC.
            return Moment(seconds, is_utc=bool(clock) and stem.startswith("PXL_"), is_day=not clock)
    return None

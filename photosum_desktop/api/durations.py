"""Clock offsets as people write them."""

import re

from photosum_desktop.errors import PhotoSumError

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_LONGEST_S = 200 * 366 * 86_400
_PART = r"(\d{1,10}(?:\.\d+)?)\s*([dhms])[a-z]*\s*"


def duration_text(seconds: float) -> str:
    left, parts = abs(round(seconds)), []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        parts += [f"{count}{unit}"] * bool(count)
    return f"{'-' if seconds < 0 else '+'}{' '.join(parts)}" if parts else "0"


def parse_duration(text: str) -> int:
    """From forms like `-1h30m`, `+2d 5h`, `1:30`, `-0:00:45` and `0`."""
    plain = text.strip().lower().replace("−", "-")
    sign, body, seconds = -1 if plain.startswith("-") else 1, plain.lstrip("+-").strip(), None
    if clock := re.fullmatch(r"(\d{1,7}):([0-5]\d)(?::([0-5]\d))?|0", body):
        seconds = float(sum(int(part or 0) * size for part, size in zip(clock.groups(), (3600, 60, 1), strict=True)))
    elif re.fullmatch(f"(?:{_PART})+", body) and "mo" not in body:
        seconds = sum(float(count) * _UNITS[unit] for count, unit in re.findall(_PART, body))
    if seconds is None or seconds > _LONGEST_S:
        raise PhotoSumError(f"“{text}” is not an offset like -1h30m, +2d 5h or 1:30.")
    return sign * round(seconds)

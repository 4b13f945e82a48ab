"""The order in which photos are stored and shown, in which every event is one run of rows."""

from datetime import datetime, timedelta

import numpy as np

from photosum_desktop.precision import Precision

MINUTE = 60.0
HOUR = 3600.0
DAY = 86400.0
DAY_STARTS_S = 4 * HOUR  # the small hours belong to the evening before
PAUSE_S = 30 * MINUTE  # a longer gap ends a spell of shooting


def date_of(seconds: float) -> datetime:
    """Whole seconds since 1970 as a date on the same clock. Unlike `fromtimestamp`, this takes scans from 1950."""
    return datetime(1970, 1, 1) + timedelta(seconds=float(seconds) // 1)


def seconds_of(date: datetime) -> float:
    return (date - datetime(1970, 1, 1)).total_seconds()


def day_of(wall: np.ndarray) -> np.ndarray:
    """Calendar days since 1970."""
    return np.floor(wall / DAY).astype(np.int64)


def evening_of(wall: np.ndarray) -> np.ndarray:
    """Days as people live them, from 04:00 to 04:00."""
    return day_of(wall - DAY_STARTS_S)


def month_of(wall: np.ndarray) -> np.ndarray:
    """Calendar months since 1970."""
    return day_of(wall).astype("M8[D]").astype("M8[M]").astype(np.int64)


def story_order(instant: np.ndarray, wall: np.ndarray, precision: np.ndarray, identity: np.ndarray) -> np.ndarray:
    """The permutation into time order, whatever order the files came in.

    A photo known only by its day follows that day's busiest spell of shooting, or stands at noon
    on a day without one. Undated photos come last, by the date of their files.
    """
    undated = precision == Precision.FILE_DATE
    by_day = precision == Precision.DAY
    when = np.where(undated, wall, instant)
    if by_day.any():
        days = day_of(wall[by_day])
        when[by_day] = (days + 0.5) * DAY
        exact = np.flatnonzero(precision == Precision.EXACT)
        if len(exact):
            exact = exact[np.lexsort((identity[exact], instant[exact]))]
            exact_days = day_of(wall[exact])
            busy_days, ends = _busiest_spells(instant[exact], exact_days)
            found = np.searchsorted(busy_days, days).clip(max=len(busy_days) - 1)
            has_exact_photos, end_times, noon_times = busy_days[found] == days, ends[found], when[by_day]
            when[by_day] = np.where(has_exact_photos, end_times, noon_times)
    return np.lexsort((wall, identity, by_day, when, undated))


def _busiest_spells(instant: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each day in order, and the last instant of its spell with the most photos."""
    last = np.flatnonzero(np.concatenate(((np.diff(instant) > PAUSE_S) | (np.diff(day) != 0), [True])))
    last = last[np.lexsort((-np.diff(last, prepend=-1), day[last]))]
    days, first = np.unique(day[last], return_index=True)
    return days, instant[last[first]]

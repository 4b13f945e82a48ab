"""Titles of events, and search by place."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import numpy as np

from photosum_desktop.precision import Precision
from photosum_desktop.summary.gazetteer import folded, gazetteer
from photosum_desktop.summary.order import DAY, date_of, day_of, evening_of
from photosum_desktop.summary.photos import Photos

SAMPLED_PHOTOS = 15
MAIN_SHARE = 0.7  # of an event's photos: the places that hold this many name it
MONTH_DAYS = 21  # so many days of one month are called by its name


@dataclass(frozen=True)
class Title:
    text: str
    place: str  # empty when unknown
    dates: str  # the title without place names


def dates_text(first: date, last: date) -> str:
    """ "Saturday 14 May 2022", "12–19 May 2022", "28 May – 3 June 2022" or "May 2022"."""
    end = f"{last.day} {last:%B} {last.year}"
    if first >= last:
        return f"{last:%A} {end}"
    if first.year != last.year:
        return f"{first.day} {first:%B} {first.year} – {end}"
    if first.month != last.month:
        return f"{first.day} {first:%B} – {end}"
    return f"{last:%B} {last.year}" if last.day - first.day >= MONTH_DAYS else f"{first.day}–{end}"


def _main(names: list[str], most: int) -> str:
    """The fewest names, up to `most`, that cover the event, in the order visited. Empty if there are none such."""
    common = [(name, count) for name, count in Counter(names).most_common() if name]
    for size in range(1, most + 1):
        if sum(count for _, count in common[:size]) >= MAIN_SHARE * len(names):
            *others, last = sorted((name for name, _ in common[:size]), key=names.index)
            return f"{', '.join(others)} and {last}" if others else last
    return ""


def _place(photos: Photos, start: int, stop: int, *, one_day: bool) -> str:
    rows = start + np.flatnonzero(~np.isnan(photos.lat[start:stop]))
    if not len(rows):
        return ""
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLED_PHOTOS)).round().astype(int)]
    towns, countries = gazetteer().locate(photos.lat[rows], photos.lon[rows])
    if one_day and any(towns):
        return _main(towns, 2) or Counter(filter(None, towns)).most_common(1)[0][0]
    return _main(towns, 1) or _main(countries, 3) or max(countries, key=lambda name: bool(name) * countries.count(name))


def title_event(photos: Photos, start: int, stop: int) -> Title:
    ends = np.array([start, stop - 1])
    first, last = day_of(photos.wall[ends])
    if photos.precision[stop - 1] == Precision.EXACT:  # a party that ends at two is still of its evening
        last = max(first, evening_of(photos.wall[ends])[1])
    dates = dates_text(*(date_of(day * DAY).date() for day in (first, last)))
    if photos.precision[start] == Precision.FILE_DATE:
        dates = f"Undated, files of {dates}"
    place = _place(photos, start, stop, one_day=first == last)
    return Title(f"{place}, {dates}" if place else dates, place, dates)


def rows_at_place(photos: Photos, text: str) -> np.ndarray:
    """Which photos were taken in a town or country with a word that starts like this."""
    found, wanted = ~np.isnan(photos.lat), f" {folded(text)}"
    spots, spot_of_row = np.unique(photos.lat[found].round(2) + 1j * photos.lon[found].round(2), return_inverse=True)
    places = list(zip(*gazetteer().locate(spots.real, spots.imag), strict=True))
    hits = {place: wanted in f" {folded(' '.join(place))}" for place in set(places)}
    found[found] = np.array([hits[place] for place in places], bool)[spot_of_row]
    return found

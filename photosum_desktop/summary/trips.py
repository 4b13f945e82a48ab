"""Which days are trips. Where home is known, a trip is time away from it; the rest of life is grouped by month."""

from dataclasses import dataclass

import numpy as np

from photosum_desktop.summary.order import DAY, HOUR
from photosum_desktop.summary.places import km_apart

WEEK = 7 * DAY
SEASON = 13 * WEEK  # homes are found anew for each, from two more on either side, as people move
HOME_KM = 40.0
HOME_WEEKS = 5  # a place is a home if photos were taken there in this many different weeks,
HOME_SHARE = 0.35  # and in this share of the weeks of the most frequent place
AWAY_KM = 60.0
FAR_KM = 150.0  # so far from home, a single day is a trip
SILENCE_S = 8 * DAY  # without a photo for this long, a trip is over
PAUSE_S = 4 * DAY  # as it is after this long, if the next photo is far off and there was a home to go back to
NEXT_DAY_S = 40 * HOUR
LONGEST_SPELL_S = 45 * DAY  # without a known home, a longer spell of photos is everyday life
BUSY_PHOTOS = 3  # a day's photos on a trip, at least


@dataclass(frozen=True)
class Outings:
    """One row for each day with photos."""

    first: np.ndarray  # instants
    last: np.ndarray
    month: np.ndarray
    photos: np.ndarray
    place: np.ndarray  # (n, 3) `on_sphere`; NaN where unknown


@dataclass(frozen=True)
class Trips:
    starts: np.ndarray  # bool: a trip, or a month at home, starts on this day
    travelling: np.ndarray  # bool: the day is part of a trip of several days


def km_from_home(days: Outings) -> np.ndarray:
    """NaN where the day has no place, or its time of life no home."""
    km = np.full(len(days.first), np.nan)
    located = np.flatnonzero(~np.isnan(days.place[:, 0]))
    season, week = days.first[located] // SEASON, days.first[located] // WEEK
    for now in np.unique(season):
        around = np.abs(season - now) <= 2
        places = days.place[located[around]]
        near = places @ places.T >= (lengths := (places**2).sum(axis=1) / 2)[:, None] + lengths - HOME_KM**2 / 2
        weeks = np.logical_or.reduceat(near, np.flatnonzero(np.diff(week[around], prepend=-np.inf)), axis=1).sum(axis=1)
        homes = places[weeks >= max(HOME_WEEKS, HOME_SHARE * weeks.max())]
        if len(homes):
            rows = located[season == now]
            km[rows] = km_apart(days.place[rows, None], homes).min(axis=1)
    return km


def find_trips(days: Outings) -> Trips:
    km = km_from_home(days)
    trip = np.zeros(len(km), int)  # each trip's first day, counted from 1; 0 at home
    for run in _runs_away(days, km):
        if len(run) > 1 or km.item(run[0]) >= FAR_KM:
            trip[run[0] : run[-1] + 1] = run[0] + 1
    _extend(days, trip, np.isnan(km))
    unknown, has_home = np.flatnonzero(np.isnan(km) & (trip == 0)), bool((km <= AWAY_KM).any())
    for spell in _split(unknown, (np.diff(unknown) > 1) | (_pauses(days, unknown) > SILENCE_S)):
        for run in _trips_by_rhythm(days, spell, has_home=has_home):
            trip[run] = run[0] + 1
    group = np.where(trip > 0, trip, -(days.month - days.month.min()))
    return Trips(np.diff(group, prepend=np.inf) != 0, (trip > 0) & (np.bincount(trip)[trip] > 1))


def _pauses(days: Outings, rows: np.ndarray) -> np.ndarray:
    return days.first[rows][1:] - days.last[rows][:-1]


def _split(rows: np.ndarray, between: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, np.flatnonzero(between) + 1) if len(rows) else []


def _runs_away(days: Outings, km: np.ndarray) -> list[np.ndarray]:
    away, days_at_home = np.flatnonzero(km > AWAY_KM), np.cumsum(km <= AWAY_KM)
    # Days without a place between two days away fill the pause.
    gaps_s = days.first[1:] - days.last[:-1]
    longest = np.maximum.reduceat(gaps_s[: away.max()], away[:-1]) if len(away) > 1 else away[:0]
    elsewhere = km_apart(days.place[away[1:]], days.place[away[:-1]]) > FAR_KM
    return _split(away, (np.diff(days_at_home[away]) > 0) | (longest > np.where(elsewhere, PAUSE_S, SILENCE_S)))


def _extend(days: Outings, trip: np.ndarray, unknown: np.ndarray) -> None:
    """A busy day without a place joins the trip of the day before or after: the phone stayed in the pocket."""
    joins, close = unknown & (days.photos >= BUSY_PHOTOS), days.first[1:] - days.last[:-1] <= NEXT_DAY_S
    for day in np.flatnonzero(joins[1:] & close).tolist():
        trip[day + 1] = trip[day + 1] or trip[day]
    for day in np.flatnonzero(joins[:-1] & close)[::-1].tolist():
        trip[day] = trip[day] or trip[day + 1]


def _trips_by_rhythm(days: Outings, spell: np.ndarray, *, has_home: bool) -> list[np.ndarray]:
    """Without places: a short spell of busy days between silences, or else days on end that are busier than usual."""
    photos, span = days.photos[spell], days.last.item(spell[-1]) - days.first.item(spell[0])
    most_days = len(spell) * 3 * DAY >= span
    if span <= LONGEST_SPELL_S and most_days and photos.mean() >= BUSY_PHOTOS and len(spell) > has_home:
        return [spell]
    busy = spell[photos >= max(BUSY_PHOTOS, 2 * np.quantile(days.photos, 0.4))]
    runs = _split(busy, _pauses(days, busy) > NEXT_DAY_S)
    return [np.arange(run[0], run[-1] + 1) for run in runs if len(run) >= 3]

"""Made-up years of a family's photos, as arrays: home life, outings, parties, bursts and trips."""

from dataclasses import dataclass

import numpy as np

from photosum_desktop.library.features import blank_features
from photosum_desktop.summary.order import DAY, HOUR, month_of
from photosum_desktop.summary.photos import Photos

START = 1_420_070_400.0  # 2015
HOMES = np.array([(38.72, -9.14), (48.86, 2.35), (52.52, 13.40)])
RESORTS = np.array([(41.9, 12.5), (35.7, 139.7), (40.7, -74.0), (55.9, -3.2), (37.0, -7.9), (46.0, 7.7), (-33.9, 18.4)])


@dataclass(frozen=True)
class Life:
    photos: Photos
    trip_starts: np.ndarray  # rows at which a trip, or a month at home, starts


def _days(random: np.random.Generator, years: int) -> list[tuple[int, int, np.ndarray, float]]:
    """Each day with photos: its number, its trip or 0, its place and how busy it is. The family moves once."""
    days, day, homes = [], 0, random.permutation(HOMES)
    while day < 365 * years:
        home = homes[int(day > 200 * years)]
        if random.random() < 1 / 70:
            place, trip = random.choice(RESORTS) + random.normal(0, 0.3, 2), day + 1
            for _ in range(random.choice([2, 3, 4, 7, 10, 14, 21])):
                place = place + random.normal(0, 0.25, 2)
                if random.random() < 0.9:
                    days.append((day, trip, place, random.lognormal(3.4, 0.6)))
                day += 1
        elif random.random() < (0.4 if day % 7 in (2, 3) else 0.04):
            days.append((day, 0, home + random.normal(0, 0.12, 2), random.lognormal(2.8, 0.7)))
        elif random.random() < 0.45:
            days.append((day, 0, home + random.normal(0, 0.01, 2), random.lognormal(0.3, 0.6)))
        day += 1
    return days


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def make_life(count: int, years: int = 10, seed: int = 0, *, gps: bool = True) -> Life:
    """`count` photos. Camera 0 is a phone; camera 1 has no GPS and takes a third of the moments on busy days."""
    random = np.random.default_rng(seed)
    number, trip, place, busy = (np.array(column) for column in zip(*_days(random, years), strict=True))
    day = np.sort(random.choice(len(number), count, p=busy / busy.sum()))
    new_day = np.diff(day, prepend=-1) != 0
    new_moment = new_day | (random.random(count) < 0.12)
    new_view = new_moment | (random.random(count) < 0.7)
    moment, view = np.cumsum(new_moment) - 1, np.cumsum(new_view) - 1
    gaps = np.select([new_moment, new_view], [random.lognormal(7.8, 0.6, count), random.lognormal(4, 1, count)], 1.0)
    elapsed = np.cumsum(gaps * ~new_day)
    elapsed -= np.maximum.accumulate(np.where(new_day, elapsed, 0))
    length = np.maximum.reduceat(elapsed, np.flatnonzero(new_day))[np.cumsum(new_day) - 1]
    wall = START + number[day] * DAY + random.uniform(8, 14, len(number))[day] * HOUR
    wall += np.round(elapsed * np.minimum(1, 11 * HOUR / length.clip(min=1)))
    camera = ((random.random(moment[-1] + 1) < 1 / 3)[moment] & (busy[day] > 10)).astype(np.int32)
    spot = place[day] + random.normal(0, 0.005, (moment[-1] + 1, 2))[moment]
    spot[(camera == 1) | (not gps)] = np.nan

    features = blank_features(count)
    for at in range(0, count, 20_000):
        part = slice(at, at + 20_000)
        look = np.zeros((len(day[part]), 256), np.float32)
        for index, weight in ((day, 0.45), (moment, 0.55), (view, 0.65), (np.arange(count), 0.25)):
            local = index[part] - index[at]
            look += weight * random.standard_normal((local[-1] + 1, 256), np.float32)[local]
        features["look"][part] = look = _unit(look)
        features["deep"][part] = look[:, :128] * np.linspace(1.8, 0.5, 128)
        features["colour"][part] = _unit(look[:, 128:192]) ** 2
        features["texture"][part] = np.abs(look[:, 200:220])
    features["analysed"][:] = features["embedded"][:] = True
    features["quality"][:], features["appeal"][:] = random.beta(5, 3, count), random.normal(0, 1, count)
    features["sharpness"][:] = features["closer_sharpness"][:] = random.normal(0, 0.2, count)
    photos = Photos(
        identity=random.integers(-(2**62), 2**62, count),
        instant=wall.copy(),
        wall=wall,
        precision=np.zeros(count, np.int8),
        lat=spot[:, 0].copy(),
        lon=spot[:, 1].copy(),
        camera=camera,
        is_video=np.zeros(count, bool),
        pixels=np.full(count, 12_000_000),
        aspect=np.where(random.random(view[-1] + 1) < 0.25, 0.75, 4 / 3).astype(np.float32)[view],
        rating=np.zeros(count, np.int8),
        **features,
    )
    group = np.where(trip[day] > 0, trip[day], -month_of(START + number[day] * DAY))
    return Life(photos, np.flatnonzero(np.diff(group, prepend=0)))

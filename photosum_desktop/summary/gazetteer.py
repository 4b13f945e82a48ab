"""Towns and countries for coordinates, offline, from GeoNames (https://www.geonames.org, CC BY 4.0)."""

import math
import re
import unicodedata
from functools import cache

import numpy as np

from photosum_desktop.arrays import split_rows
from photosum_desktop.bundled import bundled
from photosum_desktop.summary.places import km_apart, on_sphere

TILE_DEGREES = 0.25
TILES_AROUND = round(360 / TILE_DEGREES)
NAMING_KM = 30.0  # a town further off does not name a place
COUNTRY_KM = 120.0  # further from any town, even the country is a guess
KM_PER_DEGREE = 111.2
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def folded(text: str) -> str:
    """Words without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return " ".join(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))


def tile_of(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Tiles are numbered west to east, then south to north."""
    band, column = np.floor((lat + 90) / TILE_DEGREES), np.floor((lon + 180) / TILE_DEGREES)
    return band.astype(np.int64) * TILES_AROUND + column.astype(np.int64) % TILES_AROUND


class Gazetteer:
    """Every town of 1,000 people or more, in the order of their tiles."""

    def __init__(self) -> None:
        with np.load(bundled("models", "gazetteer.npz")) as stored:
            lat, lon = stored["lat"].astype(float), stored["lon"].astype(float)
            self._country = stored["country"]
            self._countries = stored["countries"].tobytes().decode().splitlines()
            self._names = stored["names"]
            population = stored["population"].clip(min=500)
        self._name_ends = np.flatnonzero(self._names == ord("\n"))
        self._tiles = tile_of(lat, lon)
        self._degrees = np.stack([lat, lon])
        self._radius_km = 7.5 * (population / 500_000) ** 0.4  # about where its built-up area ends

    def _name(self, town: int) -> str:
        start = self._name_ends[town - 1] + 1 if town else 0
        return self._names[start : self._name_ends[town]].tobytes().decode()

    def locate(self, lat: np.ndarray, lon: np.ndarray) -> tuple[list[str], list[str]]:
        """Each point's town and country, or empty names. A city wins over its districts and suburbs."""
        towns, km = np.zeros(len(lat), int), np.full(len(lat), np.inf)
        tiles, points = tile_of(lat, lon), on_sphere(lat, lon)
        order = np.argsort(tiles)
        for rows in split_rows(order, tiles[order]):
            first_row = rows.item(0)
            tile, latitude = tiles.item(first_row), lat[first_row]
            near = self._near(tile, latitude, NAMING_KM)
            if len(near := near if len(near) else self._near(tile, latitude, COUNTRY_KM)):
                apart, radius = km_apart(points[rows, None], on_sphere(*self._degrees[:, near])), self._radius_km[near]
                best = np.where(apart <= radius, -radius, apart / np.sqrt(radius)).argmin(axis=1)
                towns[rows], km[rows] = near[best], apart[np.arange(len(rows)), best]
        found = list(zip(towns.tolist(), km.tolist(), strict=True))
        return (
            [self._name(town) if apart <= NAMING_KM else "" for town, apart in found],
            [self._countries[self._country[town]] if apart <= COUNTRY_KM else "" for town, apart in found],
        )

    def _near(self, tile: int, lat: float, km: float) -> np.ndarray:
        """The towns of the tiles within about `km`. Tiles narrow towards the poles, and wrap at the date line."""
        reach = km / (KM_PER_DEGREE * TILE_DEGREES)
        across = min(math.ceil(reach / max(math.cos(math.radians(lat)), 0.01)), TILES_AROUND // 2)
        band, column = divmod(tile, TILES_AROUND)
        bands = band + np.arange(-round(reach), round(reach) + 1)
        tiles = (bands[:, None] * TILES_AROUND + (column + np.arange(-across, across + 1)) % TILES_AROUND).ravel()
        first = self._tiles.searchsorted(tiles)
        counts = self._tiles.searchsorted(tiles, "right") - first
        return np.repeat(first - counts.cumsum() + counts, counts) + np.arange(counts.sum())


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()

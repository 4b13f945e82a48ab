"""Steering an indexing run from another thread."""

import threading
from collections.abc import Iterator
from itertools import chain

import numpy as np

from photosum_desktop.errors import Cancelled


class Pace:
    def __init__(self) -> None:
        self._running = threading.Event()
        self._running.set()
        self._stopped = False
        self._preferred: tuple[np.ndarray, ...] = ()

    @property
    def is_paused(self) -> bool:
        return not self._running.is_set()

    def pause(self) -> None:
        self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def stop(self) -> None:
        self._stopped = True
        self._running.set()

    def prefer(self, *pictures: np.ndarray) -> None:
        """Analyse these first, in this order."""
        self._preferred = pictures

    def wait(self) -> None:
        """Block while paused. Raises `Cancelled` once stopped."""
        self._running.wait()
        if self._stopped:
            raise Cancelled("Indexing was stopped.")

    def order(self, rows: np.ndarray, pictures: np.ndarray) -> Iterator[int]:
        """Each of `rows` once, following the latest preference. `pictures` are theirs, and all differ."""
        by_picture, left = np.argsort(pictures), np.ones(len(rows), bool)

        def places_of(wanted: np.ndarray) -> np.ndarray:
            places = by_picture[pictures.searchsorted(wanted, sorter=by_picture).clip(max=len(rows) - 1)]
            return np.asarray(places[(pictures[places] == wanted) & left[places]])

        while left.any():
            preferred = self._preferred
            for place in chain.from_iterable(map(places_of, (*preferred, pictures))):
                if left[place]:
                    left[place] = False
                    yield int(rows[place])
                    if self._preferred is not preferred:
                        break

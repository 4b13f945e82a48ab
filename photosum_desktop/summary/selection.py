"""From scored events to a summary of exactly the size asked for."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from photosum_desktop.arrays import deduplicate_rows
from photosum_desktop.summary.dealing import Dealer, calendar
from photosum_desktop.summary.photos import Photos
from photosum_desktop.summary.ranking import BLOCK_PHOTOS, Parts, Weights, popularity_of, score_parts
from photosum_desktop.summary.taste import Taste
from photosum_desktop.summary.variety import LOOKALIKE_COSINE, Chosen, Rule, camera_shares

DEFAULT_SPREAD = 0.6
STAR_LIFT = 0.15  # of score, for each star
STAR_PHOTOS = 4  # each star adds as much to its event's share as this many photos
FAILED_QUALITY = (0.15, 0.36)  # a shot has failed below the first, and below the second if its day has
FAILED_MARGIN = 0.2  # one that is better by this much
CACHED_TIMELINES = 20  # the parts cache holds at most this many times the rows


def _rows(rows: ArrayLike) -> list[int]:
    return np.asarray(rows, np.intp).tolist()


def _merged(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """As `np.union1d`, and much quicker."""
    held = np.zeros(max(first.max(initial=0), second.max(initial=0)) + 1, bool)
    held[first] = held[second] = True
    return np.flatnonzero(held)


def _failed(photos: Photos, day: np.ndarray) -> np.ndarray:
    """Blurred and badly exposed shots, which are chosen last. A day of poor light keeps its best."""
    best = np.zeros(day.max(initial=0) + 1, np.float32)
    np.maximum.at(best, day, photos.quality)
    return photos.analysed & (photos.rating <= 0) & (photos.quality < (best[day] - FAILED_MARGIN).clip(*FAILED_QUALITY))


class Selector:
    """Ranks and selects among photos in time order. Make a new one when the photos change."""

    def __init__(self, photos: Photos, leaders: np.ndarray, log_density: np.ndarray | None = None) -> None:
        self._photos, self._leaders, self._log_density = photos, leaders, log_density
        self._usable = ~photos.is_video & (photos.clutter == 0) & (photos.rating >= 0)
        self._leads = self._usable & ((leaders == np.arange(len(photos))) | ~self._usable[leaders])
        self._calendar = calendar(photos)
        self._leads &= ~_failed(photos, self._calendar.day)
        self._stars = np.maximum(photos.rating, 0).astype(np.float32)
        self._mass = self._leads * (1.0 + STAR_PHOTOS * self._stars)
        self._camera = photos.camera - photos.camera.min(initial=0)
        self._shares = np.zeros(self._camera.max(initial=0) + 1)
        shares = camera_shares(self._camera[self._leads])
        self._shares[: len(shares)] = shares
        self._parts: dict[tuple[int, int], Parts] = {}
        self._cached_rows = 0
        self._popularity = np.full(len(photos), np.nan, np.float32)

    def parts(self, start: int, stop: int) -> Parts:
        """The parts of the event that covers rows `start` to `stop`."""
        if (parts := self._parts.get((start, stop))) is None:
            if self._cached_rows > CACHED_TIMELINES * len(self._photos):
                self._parts, self._cached_rows = {}, 0
            density = None if self._log_density is None else self._log_density[start:stop]
            popularity = self._popularity_by_blocks(start, stop) if stop - start > BLOCK_PHOTOS else None
            parts = self._parts[start, stop] = score_parts(self._photos.take(slice(start, stop)), density, popularity)
            self._cached_rows += stop - start
        return parts

    def _popularity_by_blocks(self, start: int, stop: int) -> np.ndarray:
        """The blocks are the same at every granularity, so each is worked out once."""
        for at in range(start - start % BLOCK_PHOTOS, stop, BLOCK_PHOTOS):
            if np.isnan(self._popularity[at]):
                block = slice(at, at + BLOCK_PHOTOS)
                self._popularity[block] = popularity_of(self._photos.take(block))
        return self._popularity[start:stop]

    def ranked(self, start: int, stop: int, weights: Weights, taste: Taste | None = None) -> np.ndarray:
        """All rows of an event, best first: stack leaders, the rest of the stacks, then what summaries leave out."""
        span = slice(start, stop)
        scores = self._scores(start, stop, weights, taste)
        keys = self._photos.identity[span], -scores, ~self._leads[span], ~self._usable[span]
        return start + np.lexsort((*keys, self._photos.rating[span] < 0))

    def propose(
        self,
        starts: ArrayLike,
        count: int,
        *,
        weights: Weights,
        spread: float,
        pinned: ArrayLike = (),
        rejected: ArrayLike = (),
        kept: ArrayLike = (),
        taste: Taste | None = None,
    ) -> np.ndarray:
        """`count` rows in rank order: `kept`, then other pins, then the ranking's own choices.

        `starts` are the events' first rows. There are more rows only if the pins are more, and fewer only if the photos
        run out. If `kept` and the pins exceed `count`, the last of `kept` that are not pinned are dropped.
        """
        chosen = self._choose(self._settled(count, _rows(pinned), _rows(rejected), _rows(kept)))
        for row in _rows(rejected):
            chosen.refuse(row)
        if len(self._photos):
            additions = self._additions(
                _merged(np.asarray(starts, np.intp), np.array([0, len(self._photos)])),
                chosen,
                spread,
                lambda start, stop: self._scores(start, stop, weights, taste),
            )
            for _ in islice(additions, max(count - len(chosen.rows), 0)):
                pass
        return np.array(chosen.rows, np.intp)

    def alternatives(
        self,
        start: int,
        stop: int,
        row: int,
        chosen: ArrayLike,
        weights: Weights,
        rejected: ArrayLike = (),
        taste: Taste | None = None,
    ) -> np.ndarray:
        """What could take the place of `row` in its event, best first. What repeats another key photo comes last."""
        identity, leaders = self._photos.identity, self._leaders
        others = [other for other in _rows(chosen) if other != row]
        rows = self.ranked(start, stop, weights, taste)
        rows = rows[self._usable[rows] & ~np.isin(identity[rows], identity[[row, *others, *_rows(rejected)]])]
        rows = deduplicate_rows(rows, identity[rows])
        repeats = np.isin(leaders[rows], leaders[others]) | (self._choose(others).likeness(rows) >= LOOKALIKE_COSINE)
        return rows[np.argsort(repeats, kind="stable")]

    def _scores(self, start: int, stop: int, weights: Weights, taste: Taste | None) -> np.ndarray:
        scores = self.parts(start, stop).score(weights) + STAR_LIFT * self._stars[start:stop]
        return scores if taste is None else scores + taste.lift(self._photos.look[start:stop])

    def _choose(self, rows: list[int]) -> Chosen:
        chosen = Chosen(self._photos, self._leaders, self._calendar.day, self._camera, self._shares)
        for row in rows:
            chosen.add(row)
        return chosen

    def _settled(self, count: int, pinned: list[int], rejected: list[int], kept: list[int]) -> list[int]:
        """The rows that the user has decided on, one for each identity."""
        identity = self._photos.identity
        pins, refused = set(identity[pinned].tolist()), set(identity[rejected].tolist())
        room = count - len(pins)
        settled: dict[int, int] = {}
        for row in kept + pinned:
            if (photo := int(identity[row])) in pins:
                settled.setdefault(photo, row)
            elif room > 0 and photo not in refused and photo not in settled and self._photos.rating[row] >= 0:
                settled[photo] = row
                room -= 1
        return list(settled.values())

    def _additions(
        self, bounds: np.ndarray, chosen: Chosen, spread: float, score: Callable[[int, int], np.ndarray]
    ) -> Iterator[int]:
        """Add to `chosen` one photo at a time, until none is left."""
        by_period = spread < 1
        edges = _merged(bounds, self._calendar.cuts) if by_period else bounds
        period = self._calendar.period[edges[:-1]] * by_period
        event = bounds.searchsorted(edges[:-1], "right") - 1
        dealer = Dealer(np.add.reduceat(self._mass, edges[:-1]), period, spread)
        for cell in edges.searchsorted(chosen.rows, "right") - 1:
            dealer.record(int(cell))
        event_scores: dict[int, np.ndarray] = {}
        queues: dict[int, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}
        rule, allowed = Rule.NEW_VIEW, self._leads

        def take(cell: int, camera: int | None = None) -> int | None:
            if cell not in queues:
                start, stop = bounds[event[cell] : event[cell] + 2].tolist()
                if start not in event_scores:
                    event_scores[start] = score(start, stop)
                rows = edges[cell] + allowed[edges[cell] : edges[cell + 1]].nonzero()[0]
                scores = event_scores[start][rows - start]
                order = np.lexsort((self._photos.identity[rows], -scores))
                queues[cell] = rows[order], scores[order], np.ones(len(rows), bool)
            rows, scores, left = queues[cell]
            row = chosen.best(rows, scores, left if camera is None else left & (self._camera[rows] == camera), rule)
            if row is not None:
                chosen.add(row)
                dealer.record(int(cell))
            elif camera is None:
                dealer.close(cell)
            return row

        def deal(next_cell: Callable[[], int | None]) -> Iterator[int]:
            while (cell := next_cell()) is not None:
                if (row := take(cell)) is not None:
                    yield row

        def cover(period: int) -> Iterator[int]:
            return deal(lambda: None if dealer.covers(period) else dealer.next_in(period))

        if by_period:
            full, thin = dealer.uncovered()
            for uncovered in full:
                yield from cover(uncovered)
            for camera in np.flatnonzero(self._shares).tolist():
                if not chosen.per_camera[camera]:
                    theirs = np.add.reduceat(self._mass * (self._camera == camera), edges[:-1])
                    for cell in np.argsort(-theirs, kind="stable")[: np.count_nonzero(theirs)].tolist():
                        if (row := take(cell, camera)) is not None:
                            yield row
                            break
            for uncovered in thin:
                yield from islice(deal(dealer.next), 1)
                yield from cover(uncovered)
        for rule in Rule:
            if rule > Rule.NEW_VIEW:
                allowed = self._leads if rule == Rule.NEW_STACK else self._usable
                queues.clear()
                dealer.reopen(np.logical_or.reduceat(allowed, edges[:-1]))
            yield from deal(dealer.next)

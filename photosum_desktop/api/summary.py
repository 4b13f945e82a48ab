"""One state of a summary: its events and its key photos. It never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from photosum_desktop.api.recipe import Recipe
from photosum_desktop.api.story import Story
from photosum_desktop.precision import Precision
from photosum_desktop.summary.likeness import cosines
from photosum_desktop.summary.ranking import Parts
from photosum_desktop.summary.taste import Taste
from photosum_desktop.summary.titles import Title, title_event


@dataclass(frozen=True, eq=False)
class Summary:
    story: Story
    recipe: Recipe
    name: str  # empty until it is saved
    starts: np.ndarray  # each event's first row
    key_rows: np.ndarray  # best first
    pinned: np.ndarray
    rejected: np.ndarray
    covers: np.ndarray  # as the user set them, the latest last
    names: Mapping[int, str]  # the user's titles, by event
    is_reviewed: bool  # its photos are a stored list, which the ranking only fills up
    taste: Taste | None

    def __len__(self) -> int:
        """The number of events."""
        return len(self.starts)

    def span(self, event: int) -> tuple[int, int]:
        return int(self.starts[event]), int(self.starts[event + 1]) if event + 1 < len(self) else len(self.story)

    def event_of(self, row: int) -> int:
        return int(self.starts.searchsorted(row, "right")) - 1

    def is_undated(self, event: int) -> bool:
        return bool(self.story.photos.precision[self.starts.item(event)] == Precision.FILE_DATE)

    def title(self, event: int) -> Title:
        title = title_event(self.story.photos, *self.span(event))
        return Title(self.names[event], "", title.dates) if event in self.names else title

    def ranked(self, event: int) -> np.ndarray:
        """All of an event's rows, best first: its cover, its pins, the others, and last what was rejected."""
        start, stop = self.span(event)
        rows = self.story.selector.ranked(start, stop, self.recipe.weights, self.taste)
        if not len(self.covers) + len(self.pinned) + len(self.rejected):
            return rows
        cover = self.covers[(self.covers >= start) & (self.covers < stop)][-1:]
        return rows[np.lexsort((~np.isin(rows, self.pinned), ~np.isin(rows, cover), np.isin(rows, self.rejected)))]

    def parts(self, row: int) -> Parts:
        """Why one photo ranks where it does."""
        start, stop = self.span(self.event_of(row))
        return Parts(*(part[row - start] for part in vars(self.story.selector.parts(start, stop)).values()))

    def alternatives(self, row: int) -> np.ndarray:
        span = self.span(self.event_of(row))
        return self.story.selector.alternatives(
            *span, row, self.key_rows, self.recipe.weights, self.rejected, self.taste
        )

    def rivals(self, row: int) -> np.ndarray:
        """The key photos of its event whose place `row` could take: the most like it first, and pins last."""
        start, stop = self.span(self.event_of(row))
        rows = self.key_rows[(self.key_rows >= start) & (self.key_rows < stop)]
        likeness = cosines(self.story.photos, rows, np.full(len(rows), row))
        return rows[np.lexsort((-likeness, np.isin(rows, self.pinned)))]

    @property
    def shortfall(self) -> str:
        """Why there are fewer photos than were asked for; empty if there are not."""
        found, wanted = len(self.key_rows), self.recipe.count
        if found >= wanted:
            return ""
        left_out = " Copies, videos, rejects and clutter are left out." if found < len(self.story) else ""
        return f"Only {found} of the {wanted} photos asked for can be chosen here.{left_out}"


def place_titles(story: Story, starts: np.ndarray, granularity: float, titles: Mapping[str, Any]) -> dict[int, str]:
    """Each title goes to the event that holds most of its photos, but a birthday does not name the month around it."""
    edges, placed = np.concatenate((starts, [len(story)])), {}
    for title in titles.values():
        start, stop = story.span(title["first"], title["last"])
        if start < stop:
            overlap = np.diff(edges.clip(start, stop))
            event = int(overlap.argmax())
            if granularity >= title["granularity"] or 2 * overlap[event] > edges[event + 1] - edges[event]:
                placed[event] = title["text"]
    return placed

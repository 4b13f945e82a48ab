"""All that follows from a timeline and a scope alone, worked out once and kept while the controls move."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from photosum_desktop.api.recipe import Method
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.summary.grouping import Correction, Grouping
from photosum_desktop.summary.hierarchy import build_hierarchy
from photosum_desktop.summary.selection import Selector
from photosum_desktop.summary.stacks import find_stacks
from photosum_desktop.summary.titles import title_event


class Whole:
    """A whole timeline. Scopes are cut out of its hierarchy, so that an event is the same in every scope."""

    def __init__(self, timeline: Timeline, clocks: object) -> None:
        self.timeline = timeline
        self.clocks = clocks  # the user's corrections of time that it was loaded with

    @cached_property
    def grouping(self) -> Grouping:
        return build_hierarchy(self.timeline.photos)

    @cached_property
    def leaders(self) -> np.ndarray:
        return find_stacks(self.timeline.photos)

    def prepared(self) -> Self:
        """Work both out now, on this thread."""
        _ = self.grouping, self.leaders
        return self


class Story:
    """The photos of one scope. Rows count within it."""

    def __init__(self, whole: Whole, rows: np.ndarray, method: Method) -> None:
        self.whole, self.rows_in_whole = whole, rows
        self.timeline = whole.timeline.take(rows)
        self.photos = self.timeline.photos
        self._log_density = None
        if method is Method.MIXTURE:
            from photosum_desktop.summary.mixture import fit_mixtures  # scikit-learn is slow to load

            self.grouping, self._log_density = fit_mixtures(self.photos)
        else:
            self.grouping = whole.grouping.among(rows)

    def __len__(self) -> int:
        return len(self.timeline)

    @cached_property
    def leaders(self) -> np.ndarray:
        """For each row, the row that leads its stack."""
        return self.whole.leaders if self.timeline is self.whole.timeline else find_stacks(self.photos)

    @cached_property
    def stack_sizes(self) -> np.ndarray:
        """For each row, how many photos it leads."""
        return np.bincount(self.leaders, minlength=len(self))

    @cached_property
    def selector(self) -> Selector:
        return Selector(self.photos, self.leaders, self._log_density)

    def get_date_range_text(self) -> str:
        """Return the first and last dates, such as "12–19 May 2022", or an empty string for an empty scope."""
        return title_event(self.photos, 0, len(self)).dates if len(self) else ""

    def span(self, first: int | str, last: int | str) -> tuple[int, int]:
        """The rows from one photo through another, either of which may lie outside the scope."""
        ends = np.sort(self.whole.timeline.rows_of([first, last]))
        ends = ends[ends >= 0]
        if not len(ends):
            return 0, 0
        return int(self.rows_in_whole.searchsorted(ends[0])), int(self.rows_in_whole.searchsorted(ends[-1], "right"))

    def corrections(self, cuts: Mapping[str, Any]) -> list[Correction]:
        """A split lies before one photo. A merge closes every gap between two, whatever is later put between them."""
        found = []
        for cut in cuts.values():
            after = cut["after"]
            if cut["split"]:
                start, stop = self.span(after, after)
                row = start if stop else self.span(cut["before"], cut["before"])[1]  # that photo may have gone
                found.append(Correction(row, True, cut["granularity"]))
            else:
                start, stop = self.span(cut["before"], after)
                found += [Correction(row, False, cut["granularity"]) for row in range(start + 1, stop)]
        return found

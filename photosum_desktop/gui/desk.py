"""The summary on the user's desk. Widgets read it and ask for changes; a worker does the thinking."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from photosum_desktop.api import Library, Recipe, Review, Scope, Summary
from photosum_desktop.api.outline import outline_of
from photosum_desktop.api.story import Whole
from photosum_desktop.gui.worker import Worker

PAINTING_S = 0.1


class Desk(QObject):
    changed = Signal(object)  # a `Summary`
    outlined = Signal(object, object)  # an `Outline`, and the library's problems
    controls_set = Signal()  # `recipe` or `name` changed, or is about to be shown

    def __init__(self, library: Library, recipe: Recipe, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.library, self.recipe, self.name = library, recipe, name
        self.summary: Summary | None = None
        self.events_first = False  # show new events at once, with the last key photos, and rank afterwards
        self.worker, self.outliner = Worker(self), Worker(self)
        self.review = Review(library)  # only the worker may use it, but for `load`
        self._latest: Summary | None = None  # as the worker knows it
        self._inputs: object = None
        self._outlined: Whole | None = None

    def adjust(self, **controls: Any) -> None:
        self.recipe = replace(self.recipe, **controls)
        self.refresh()

    def show_scope(self, scope: Scope) -> None:
        """A saved summary keeps its scope, so this leaves it."""
        self.store()
        self.name = ""
        self.adjust(scope=scope)

    def open(self, name: str) -> None:
        self.store()
        self.name, self.recipe = name, self.review.recipe_of(name)
        self.refresh()

    def save(self, name: str) -> None:
        def saved(_: None) -> None:
            self.name = name.strip()
            self.refresh()

        recipe, old_name = self.recipe, self.name
        self.worker.submit(lambda: self.review.save(self._summarise(recipe, old_name), name), saved)

    def when_settled(self, use: Callable[[Summary], object]) -> None:
        """Call `use` with the summary that the controls and all edits so far give, though it is not shown yet."""
        recipe, name = self.recipe, self.name
        self.worker.submit(lambda: self._summarise(recipe, name), use)

    def store(self) -> None:
        """Keep a saved summary's controls as they stand."""
        if self.name:
            recipe, name = self.recipe, self.name
            self.worker.submit(lambda: self.review.store_controls(self._summarise(recipe, name)))

    def edit(self, change: Callable[[Review, Summary], object], done: Callable[[Any], object] | None = None) -> None:
        """Keys may be quicker than the screen, so an edit builds on those before it, though they are not shown yet."""
        shown = self.summary

        def work() -> object:
            if shown is None:
                return None
            current = self._summarise(shown.recipe, shown.name)
            return change(self.review, current if current.story is shown.story else shown)

        self.worker.submit(work, done)
        self.refresh()

    def change_library(self, change: Callable[[], object], done: Callable[[Any], object] | None = None) -> None:
        def work() -> None:
            change()
            self.review.reload()

        self.worker.submit(work, done)
        self.refresh()

    def take_in(self, loaded: Whole) -> None:
        self.worker.submit(lambda: self.review.reload(loaded), key="reload")
        self.refresh()

    def refresh(self) -> None:
        recipe, name = self.recipe, self.name

        def work() -> Summary:
            before = self._latest
            is_regrouped = before is not None and before.recipe.granularity != recipe.granularity
            if (
                self.events_first
                and is_regrouped
                and before is not None
                and before.story is self._point(recipe, name).story()
            ):
                self._show_at_once(replace(self.review.events(), key_rows=before.key_rows))
            summary = self._summarise(recipe, name)
            if len(summary):  # what painting needs is worked out here
                _ = summary.title(0), summary.story.stack_sizes
            return summary

        self.controls_set.emit()
        self.worker.submit(work, self._show, key="summary")

    def _point(self, recipe: Recipe, name: str) -> Review:
        self.review.recipe, self.review.name = recipe, name if name in self.review.saved else ""
        return self.review

    def _summarise(self, recipe: Recipe, name: str) -> Summary:
        inputs = recipe, name, self._point(recipe, name).story(), self.library.choices.revision
        if self._latest is None or inputs != self._inputs:
            self._latest, self._inputs = self.review.summary(), inputs
        return self._latest

    def _show_at_once(self, events: Summary) -> None:
        """Wait until they are painted: ranking meanwhile would take the interpreter from the UI thread."""
        painted = threading.Event()

        def show() -> None:
            self._show(events)
            QTimer.singleShot(0, self, painted.set)

        self.worker.post(show)
        painted.wait(PAINTING_S)

    def _outline(self, whole: Whole) -> tuple[object, object]:
        time.sleep(PAINTING_S)  # the grid goes first
        return outline_of(whole, self.library.folders), self.library.problems()

    def _show(self, summary: Summary) -> None:
        self.summary = summary
        self.changed.emit(summary)
        if (whole := summary.story.whole) is not self._outlined:
            self._outlined = whole
            self.outliner.submit(lambda: self._outline(whole), lambda found: self.outlined.emit(*found), key="outline")

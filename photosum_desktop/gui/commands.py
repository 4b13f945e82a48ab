"""What each action does."""

import os
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from photosum_desktop.api import STOPS, PhotoSumError, Review, Scope, Summary
from photosum_desktop.gui import sheets
from photosum_desktop.gui.widgets import ask_text

if TYPE_CHECKING:
    from photosum_desktop.gui.window import Window


class Commands:
    """The larger dialogs are imported when they are first opened, so that the window starts sooner."""

    def __init__(self, window: Window) -> None:
        self._window, self._desk, self._grid, self._selection = window, window.desk, window.grid, window.selection

    @property
    def _seen(self) -> Summary:
        assert self._desk.summary is not None
        return self._desk.summary

    @property
    def _rows(self) -> list[int]:
        return sorted(self._selection.rows)

    @property
    def _row(self) -> int:
        current = self._selection.current
        return current if current is not None and current in self._selection.rows else self._rows[0]

    def add_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._window, "Add a Folder of Photos"):
            self._window.add_folders([folder])

    def rescan(self) -> None:
        self._window.indexer.rescan()

    def show_problems(self) -> None:
        sheets.Problems(self._window, self._window.status.problems).open()

    def switch_library(self) -> None:
        self._window.library_requested.emit(not self._window.is_sample, [])

    def save(self) -> None:
        self._window.controls.count.interpretText()
        name, scope, summary = self._window.scope_name(), self._desk.recipe.scope, self._desk.summary
        # A summary's name titles its exported page, so a directory's or a camera's name is never the default.
        if not self._desk.name and (scope.folders or scope.camera):
            name = summary.story.get_date_range_text() if summary else ""
        ask_text(self._window, "Save Summary", "Name", name, self._desk.save)

    def export(self, rows: list[int] | None = None) -> None:
        from photosum_desktop.gui.export_dialog import ExportDialog

        def open_dialog(summary: Summary) -> None:
            ExportDialog(self._window, self._desk.library, summary, rows).open()

        self._window.controls.count.interpretText()  # a number that is still being typed counts
        open_dialog(self._seen) if rows else self._desk.when_settled(open_dialog)

    def export_selection(self) -> None:
        self.export(self._rows)

    def preferences(self) -> None:
        from photosum_desktop.gui.preferences import Preferences

        Preferences(self._window, self._desk, self._window.indexer).open()

    def quit(self) -> None:
        self._window.close()

    def undo(self) -> None:
        self._desk.edit(lambda review, _: review.library.choices.undo())

    def redo(self) -> None:
        self._desk.edit(lambda review, _: review.library.choices.redo())

    def select_all(self) -> None:
        self._grid.select_all()

    def find(self) -> None:
        self._window.close_viewer()
        self._window.header.search.setFocus()
        self._window.header.search.selectAll()

    def propose_again(self) -> None:
        self._desk.edit(lambda review, _: review.propose_again())

    def pin(self) -> None:
        rows = self._rows
        self._desk.edit(lambda review, seen: review.pin(seen, rows))

    def reject(self) -> None:
        rows = self._rows
        self._desk.edit(lambda review, seen: review.reject(seen, rows))

    def clear(self) -> None:
        rows = self._rows
        self._desk.edit(lambda review, seen: review.clear(seen, rows))

    def swap(self, number: int = 0) -> None:
        """A key photo gives way to an alternative. Any other photo takes the place of the one most like it."""
        if not self._selection.rows:
            return
        row, story = self._row, self._seen.story

        def swap(review: Review, seen: Summary) -> int:
            pair = (row, *seen.alternatives(row)[number:][:1]) if row in seen.key_rows else (*seen.rivals(row)[:1], row)
            if len(pair) < 2:
                raise PhotoSumError("This event has no photo to swap with.")
            review.swap(seen, *pair)
            return int(pair[1])

        def follow(swapped_in: int) -> None:
            if self._seen.story is story:
                self._selection.only(swapped_in)

        self._desk.edit(swap, follow)

    def open(self) -> None:
        timeline = self._seen.story.timeline
        if timeline.photos.is_video[self._row]:
            QDesktopServices.openUrl(QUrl.fromLocalFile(timeline.path(self._row)))
        elif self._window.viewer.isVisible():
            self._window.close_viewer()
        else:
            self._window.open_viewer(self._row)

    def compare(self) -> None:
        leaders, viewer = self._seen.story.leaders, self._window.viewer
        rows = self._rows if len(self._rows) > 1 else np.flatnonzero(leaders == leaders[self._row]).tolist()
        if viewer.compared:
            viewer.reset()
        elif len(rows) < 2:
            self._window.status.say("This photo is in no stack. Select several photos to compare them.")
        else:
            self._window.open_viewer(self._row)
            viewer.compared = rows

    def toggle_stack(self) -> None:
        self._window.show_all(True)
        self._grid.toggle_stack(self._row)

    def more_like_this(self) -> None:
        self._window.show_only(Scope(like=int(self._seen.story.photos.identity[self._row])))

    def show_in_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(os.path.dirname(self._seen.story.timeline.path(self._row))))

    def merge(self) -> None:
        """A selection that spans events joins those; otherwise its event joins the one before."""
        rows = self._rows

        def merge(review: Review, seen: Summary) -> None:
            first, last = seen.event_of(rows[0]), seen.event_of(rows[-1])
            review.merge(seen, range(min(first + 1, last), last + 1))

        self._desk.edit(merge)

    def split(self) -> None:
        row = self._row
        self._desk.edit(lambda review, seen: review.split(seen, row))

    def rename(self) -> None:
        seen = self._seen
        event = seen.event_of(self._row)

        def rename(text: str) -> None:
            if text != seen.title(event).text:
                self._desk.edit(lambda review, _: review.rename(seen, event, text))

        ask_text(
            self._window, "Rename Event", "Title (leave it empty for the automatic one)", seen.title(event).text, rename
        )

    def set_cover(self) -> None:
        row = self._row
        self._desk.edit(lambda review, seen: review.set_cover(seen, row))

    def find_subjects(self) -> None:
        from photosum_desktop.gui.subjects.dialog import SubjectsDialog

        rows = self._rows if len(self._rows) > 1 else range(*self._seen.span(self._seen.event_of(self._row)))
        dialog = SubjectsDialog(self._window, self._desk.library, self._seen.story.timeline, rows, self._window.large)
        dialog.filter_requested.connect(lambda identities: self._window.show_only(Scope(only=identities)))
        dialog.open()

    def repair_clocks(self) -> None:
        from photosum_desktop.gui.cameras.clocks import ClocksDialog

        ClocksDialog(self._window, self._desk, self._window.thumbnails).open()

    def same_time(self) -> None:
        from photosum_desktop.api.cameras import Clocks

        rows = self._rows
        self._desk.edit(
            lambda review, seen: Clocks(review.library, seen.story.timeline).mark_simultaneous(rows),
            self._window.status.say,
        )

    def date_undated(self) -> None:
        from photosum_desktop.gui.cameras.undated import UndatedDialog

        UndatedDialog(self._window, self._desk, self._window.thumbnails).open()

    def storyline(self) -> None:
        from photosum_desktop.gui.cameras.storyline import StorylineDialog

        StorylineDialog(self._window, self._desk.library, self._seen.story.timeline, self._window.thumbnails).open()

    def toggle_all(self) -> None:
        self._window.show_all(not self._grid.shows_all)

    def coarser(self) -> None:
        self._window.controls.granularity.go(
            max((at for at in STOPS.values() if at < self._desk.recipe.granularity), default=0)
        )

    def finer(self) -> None:
        self._window.controls.granularity.go(
            min((at for at in STOPS.values() if at > self._desk.recipe.granularity), default=1)
        )

    def zoom_in(self) -> None:
        self._grid.set_view(zoom=self._grid.zoom + 1)

    def zoom_out(self) -> None:
        self._grid.set_view(zoom=self._grid.zoom - 1)

    def actual_size(self) -> None:
        self._window.open_viewer(self._row)
        self._window.viewer.toggle_zoom()

    def slideshow(self) -> None:
        if len(self._seen.key_rows):
            self._window.show_all(False)
            self._window.open_viewer(int(self._seen.key_rows.min()), slideshow=True)

    def toggle_inspector(self) -> None:
        self._window.side.setHidden(not self._window.side.isHidden())

    def back(self) -> None:
        self._window.go_back()

    def show_keys(self) -> None:
        sheets.Keys(self._window).open()

    def about(self) -> None:
        sheets.About(self._window).open()

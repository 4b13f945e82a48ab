"""The main window, which only wires its parts together."""

import os
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QCursor, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QSplitter, QStackedWidget

from photosum_desktop.api import Library, Recipe, Scope, Summary
from photosum_desktop.folders import sample_folder, sample_library
from photosum_desktop.gui import menus
from photosum_desktop.gui.actions import MENUS
from photosum_desktop.gui.bars import Header, Notice, Status
from photosum_desktop.gui.commands import Commands
from photosum_desktop.gui.controls import Controls, Ranking
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.grid import Grid
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.indexer import Indexer
from photosum_desktop.gui.inspector import Inspector
from photosum_desktop.gui.memory import Memory
from photosum_desktop.gui.pictures import Pictures
from photosum_desktop.gui.selection import Selection
from photosum_desktop.gui.sidebar import Sidebar
from photosum_desktop.gui.strip import Strip
from photosum_desktop.gui.viewer import Viewer
from photosum_desktop.gui.welcome import Welcome
from photosum_desktop.gui.widgets import column, panel, tell
from photosum_desktop.summary.order import date_of
from photosum_desktop.summary.titles import dates_text

THUMBNAIL_MEGABYTES, VIEWER_MEGABYTES = 96, 128
ROOMY_SIZE = QSize(1280, 680)
SAMPLE_KEY_PHOTOS = 30
REMEMBER_MS = 2000


@guarded
class Window(QMainWindow):
    library_requested = Signal(bool, list)  # the sample or the user's own, and folders to add to it

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library, self.is_sample = library, str(library.file) == os.path.realpath(sample_library())
        self._memory = Memory.of(library, Recipe(count=SAMPLE_KEY_PHOTOS) if self.is_sample else Recipe())
        self.desk = Desk(library, Recipe.from_json(self._memory.recipe), self._memory.summary, self)
        self.desk.refresh()
        self.indexer, self.selection = Indexer(self.desk, self), Selection(self)
        self.thumbnails, self.large = (
            Pictures(library, THUMBNAIL_MEGABYTES, self),
            Pictures(library, VIEWER_MEGABYTES, self),
        )
        self.grid = Grid(self.thumbnails, self.selection)
        self.viewer = Viewer(self.grid, self.selection, self.thumbnails, self.large)
        self.commands = Commands(self)
        self.actions_by_name = menus.make_actions(
            self, [self.grid, self.viewer], lambda name, *rest: getattr(self.commands, name)(*rest)
        )
        self.header, self.controls, self.strip = Header(self.desk, self.actions_by_name), Controls(self.desk), Strip()
        self.sidebar, self.notice, self.welcome = Sidebar(self.desk), Notice(), Welcome(self.actions_by_name)
        self.inspector, self.ranking = Inspector(self.desk, self.selection, self.thumbnails), Ranking(self.desk)
        self.status = Status(self.desk, self.indexer, self.actions_by_name)
        self._way_back: tuple[str, Scope, bool] | None = None
        self._remembering = QTimer(self, singleShot=True, interval=REMEMBER_MS)
        self._was_maximised = False
        self._assemble()
        self._connect()
        self._restore()

    def _assemble(self) -> None:
        self._top = panel(column(self.header, self.controls, self.strip, spacing=0), "bar")
        self._views, self._pages, self._splitter = (
            QStackedWidget(),
            QStackedWidget(),
            QSplitter(handleWidth=1, childrenCollapsible=False),
        )
        self._views.addWidget(self.grid)
        self._views.addWidget(self.viewer)
        self.side = panel(column(self.inspector, self.ranking, spacing=0))
        self.side.setMinimumWidth(240)
        for part in (self.sidebar, panel(column(self._top, self.notice, self._views, spacing=0)), self.side):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self._pages.addWidget(self._splitter)
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        for title in MENUS:
            menus.fill_menu(self.menuBar().addMenu(title), self.actions_by_name, title)
        if self.is_sample:
            self.actions_by_name["switch_library"].setText("Open Your Own Library")
        self.setWindowTitle("PhotoSum: a made-up sample library" if self.is_sample else "PhotoSum")
        self.setAcceptDrops(True)

    def _connect(self) -> None:
        desk, grid = self.desk, self.grid
        desk.changed.connect(self._show_summary)
        desk.outlined.connect(lambda *_: self._library_changed())
        desk.controls_set.connect(self._remembering.start)
        desk.worker.failed.connect(lambda problem: tell(self, problem))
        self._remembering.timeout.connect(self._remember)
        self.indexer.worker.failed.connect(lambda problem: self.notice.tell(problem, "Try Again", self.indexer.rescan))
        self.indexer.progressed.connect(lambda progress: None if progress else self._show_notice())
        self.selection.changed.connect(lambda: menus.enable_actions(self))
        grid.opened.connect(self.actions_by_name["open"].trigger)
        grid.rename_requested.connect(self.actions_by_name["rename"].trigger)
        grid.moved.connect(self._grid_moved)
        self.viewer.closed.connect(self.close_viewer)
        self.header.mode_chosen.connect(self.show_all)
        self.header.searched.connect(grid.setFocus)
        self.controls.count.editingFinished.connect(lambda: self.controls.count.hasFocus() and grid.setFocus())
        self.sidebar.clicked.connect(lambda _: grid.setFocus())
        self.sidebar.clutter_chosen.connect(lambda: self.show_all(True))
        self.strip.scrubbed.connect(grid.scroll_to)
        self.strip.range_chosen.connect(
            lambda start, stop: self.show_only(replace(desk.recipe.scope, start=start, stop=stop), grid.shows_all)
        )
        self.inspector.alternatives.chosen.connect(self.commands.swap)
        for view in (grid, self.viewer, self.sidebar):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        for view in (grid, self.viewer):
            view.customContextMenuRequested.connect(lambda _: menus.photo_menu(self, QCursor.pos()))
        self.sidebar.customContextMenuRequested.connect(lambda point: menus.sidebar_menu(self, point))

    def _restore(self) -> None:
        memory = self._memory
        if not self.restoreGeometry(QByteArray.fromBase64(memory.geometry.encode())):
            room = self.screen().availableSize()
            self.resize((room * 0.9).expandedTo(ROOMY_SIZE).boundedTo(room))
        self._splitter.setSizes(memory.widths)
        self.side.setHidden(memory.hides_inspector)
        self.grid.zoom = memory.zoom
        self.show_all(memory.shows_all)
        self._pages.setCurrentWidget(self._splitter if self.library.folders else self.welcome)
        self.desk.controls_set.emit()
        menus.enable_actions(self)
        self.grid.setFocus()

    def _remember(self) -> None:
        desk, rows = self.desk, self.grid.rows_on_screen()
        memory = Memory(
            recipe=desk.recipe.to_json(),
            summary=desk.name,
            shows_all=self.grid.shows_all,
            zoom=self.grid.zoom,
            top_photo=desk.summary.story.photos.identity.item(rows[0])
            if desk.summary and len(rows) and self.grid.top
            else None,
            geometry=bytes(self.saveGeometry().toBase64().data()).decode(),
            widths=self._splitter.sizes() if all(self._splitter.sizes()) else self._memory.widths,
            hides_inspector=self.side.isHidden(),
        )
        desk.store()
        desk.worker.submit(lambda: memory.keep(self.library))

    def _show_summary(self, summary: Summary) -> None:
        is_first, searching = self.grid.summary is None, summary.recipe.scope != Scope()
        if self.grid.summary is not None and self.grid.summary.story is not summary.story:
            self.viewer.compared = ()
        self.grid.empty_text = (
            "There is nothing to choose from here. All Photos shows what was left out." if len(summary.story)
            else "No photos match. Press Esc to go back." if searching and len(summary.story.whole.timeline)
            else "No photos have been found yet."
        )  # fmt: skip
        self.strip.show_summary(summary)
        self.grid.show_summary(summary)
        if is_first:
            if self._memory.top_photo is not None:
                self.grid.scroll_to(int(summary.story.timeline.rows_of([self._memory.top_photo])[0]))
            self.indexer.start()
        if self.viewer.isVisible() and (self.selection.current is None):
            self.close_viewer()
        if self.desk.name and not summary.name and self.desk.name not in self.desk.review.saved:
            self.desk.name = ""  # its saving was undone
        self.header.title.setText(self.scope_name())
        self.viewer.update()
        self.inspector.inspect()
        self._show_notice()
        menus.enable_actions(self)

    def _library_changed(self) -> None:
        self.header.title.setText(self.scope_name())
        self._pages.setCurrentWidget(self._splitter if self.library.folders else self.welcome)
        self.thumbnails.try_again()
        self.large.try_again()

    def _show_notice(self) -> None:
        summary, choices = self.desk.summary, self.library.choices
        if choices.notice:
            self.notice.tell(choices.notice, "OK", self._dismiss_notice)
        elif self.library.model_problem:
            self.notice.tell(self.library.model_problem, "Choose a Model…", self.commands.preferences)
        else:
            self.notice.tell(summary.shortfall if summary and not self.grid.shows_all and len(summary.key_rows) else "")

    def _dismiss_notice(self) -> None:
        self.library.choices.notice = ""
        self._show_notice()

    def _grid_moved(self) -> None:
        rows, summary = self.grid.rows_on_screen(), self.grid.summary
        self.strip.show_rows(rows)
        if summary is not None:
            self.indexer.prefer(summary.story, rows)

    def scope_name(self) -> str:
        scope = replace(self.desk.recipe.scope, text="")
        if name := self.desk.name or self.sidebar.name_of(scope):
            return name
        if scope.like is not None or scope.only:
            return "Photos of This Subject" if scope.only else "More Like This"
        if scope.start is not None and scope.stop is not None:
            return dates_text(date_of(scope.start).date(), date_of(scope.stop - 1).date())
        return ", ".join(map(os.path.basename, scope.folders)) or "Everything"

    def show_all(self, everything: bool) -> None:
        self.header.modes[everything].setChecked(True)
        self.grid.set_view(shows_all=everything)
        self.desk.events_first = everything
        self._show_notice()

    def show_only(self, scope: Scope, everything: bool = True) -> None:
        """A detour, which Esc ends."""
        self._way_back = self._way_back or (self.desk.name, self.desk.recipe.scope, self.grid.shows_all)
        self.close_viewer()
        self.desk.show_scope(scope)
        self.show_all(everything)
        self.status.say("Press Esc to go back.")

    def go_back(self) -> None:
        scope = self.desk.recipe.scope
        way_back, self._way_back = self._way_back, self._way_back if self.viewer.isVisible() else None
        if self.viewer.isVisible():
            self.close_viewer()
        elif way_back and not self.sidebar.name_of(scope):
            self.desk.open(way_back[0]) if way_back[0] in self.desk.review.saved else self.desk.show_scope(way_back[1])
            self.show_all(way_back[2])
        elif scope.text or not (self.desk.name or self.sidebar.name_of(scope)):
            self.desk.show_scope(replace(scope, text="") if scope.text else Scope())
        else:
            self.selection.set([], None)
        self.grid.setFocus()

    def open_viewer(self, row: int, *, slideshow: bool = False) -> None:
        self.selection.only(row)
        self._views.setCurrentWidget(self.viewer)
        for part in (self._top, self.sidebar):
            part.hide()
        self.viewer.setFocus()
        if slideshow and not self.isFullScreen():
            self._was_maximised, self._memory = (
                self.isMaximized(),
                replace(self._memory, hides_inspector=self.side.isHidden()),
            )
            for part in (self.side, self.status, self.menuBar(), self.notice):
                part.hide()
            self.viewer.reset()
            self.viewer.slides.start()
            self.showFullScreen()

    def close_viewer(self) -> None:
        if self.viewer.slides.isActive():
            self.side.setHidden(self._memory.hides_inspector)
            self.showMaximized() if self._was_maximised else self.showNormal()
        self.viewer.reset()
        for part in (self._top, self.sidebar, self.status, self.menuBar()):
            part.show()
        self._views.setCurrentWidget(self.grid)
        self.grid.setFocus()

    def add_folders(self, folders: Sequence[str]) -> None:
        """The user's photos never join the sample's library."""
        roots = tuple(map(os.path.realpath, folders))
        if self.is_sample and set(roots) != {os.path.realpath(sample_folder())}:
            self.library_requested.emit(False, list(folders))
            return
        if set(self.library.folders) != set(roots):
            self.desk.show_scope(Scope(folders=roots) if self.library.folders else Scope())
        self.desk.change_library(lambda: self.library.add_folders(folders), lambda _: self.indexer.rescan())

    def remove_folder(self, folder: str) -> None:
        self.indexer.worker.cancel()
        self.desk.show_scope(Scope())
        self.desk.change_library(lambda: self.library.remove_folder(folder), lambda _: self.indexer.rescan())
        self.status.say("The folder was removed from the library. Its files, and your choices on them, are kept.")

    def delete_summary(self, name: str) -> None:
        if name == self.desk.name:
            self.desk.show_scope(self.desk.recipe.scope)
        self.desk.edit(lambda review, _: review.delete(name))
        self.status.say("The summary was deleted. Undo brings it back.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # to accept a move would let a file manager delete them
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.add_folders(list(dict.fromkeys(path if os.path.isdir(path) else os.path.dirname(path) for path in paths)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self.close_viewer()
            self._remembering.stop()
            self._remember()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        for part in (self.indexer, self.desk.worker, self.desk.outliner, self.thumbnails, self.large):
            part.close()

import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from photosum_desktop.api import Library
from photosum_desktop.gui.app import Host
from photosum_desktop.gui.worker import Worker


class User:
    """Drives the real window by keys and clicks."""

    def __init__(self, qtbot, host):
        self.qtbot, self.host = qtbot, host

    @property
    def window(self):
        return self.host.window

    @property
    def summary(self):
        return self.window.desk.summary

    def start(self, file):
        self.host.close()
        self.host.open(Library(file), []).resize(1280, 720)
        self.wait()

    def wait(self, condition=lambda: True):
        def is_quiet():
            workers = self.window.findChildren(Worker)
            return self.window.indexer.is_idle and all(worker.is_idle for worker in workers) and bool(condition())

        for _ in range(2):  # an answer may set a timer that starts more work
            QApplication.processEvents()
            self.qtbot.waitUntil(is_quiet, timeout=120_000)

    @property
    def dialog(self):
        return next((dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()), None)

    def _focus(self):
        active = self.dialog or self.window
        if not active.isActiveWindow():
            with self.qtbot.waitActive(active):
                active.activateWindow()
        return active.focusWidget() or active

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self._focus(), QKeySequence(key))
            self.wait()

    def type(self, text):
        QTest.keySequence(self._focus(), QKeySequence("Ctrl+A"))
        QTest.keyClicks(self._focus(), text)
        self.wait()

    def click(self, widget, point=None, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, point or QPoint(10, widget.height() // 2))
        self.wait()

    def click_photo(self, row, modifier=Qt.KeyboardModifier.NoModifier):
        grid = self.window.grid
        grid.scroll_to(row)
        self.click(grid.viewport(), grid.tile_box(grid.placed.tile_near(row)).center().toPoint(), modifier)

    def choose(self, text):
        sidebar = self.window.sidebar
        (item,) = sidebar.findItems(text, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive)
        sidebar.scrollToItem(item)
        self.click(sidebar.viewport(), sidebar.visualItemRect(item).center())

    def trigger(self, name):
        self.window.actions_by_name[name].trigger()
        self.wait()

    def on_screen(self):
        """The paths in the grid, in order."""
        return [self.summary.story.timeline.path(row) for row in self.window.grid.placed.rows]


@pytest.fixture
def user(qtbot, tmp_path, encoder):
    host = Host(lambda: Library(tmp_path / "library"))
    yield User(qtbot, host)
    host.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("photosum")] == []
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []


@pytest.fixture
def reviewer(user, sample_library):
    """A user with the sample open."""
    user.start(sample_library.file)
    return user

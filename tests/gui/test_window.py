import importlib
import pkgutil
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTreeWidget, QWidget

from photosum_desktop import gui
from photosum_desktop.folders import data_folder, sample_library
from photosum_desktop.gui.actions import ACTIONS
from photosum_desktop.gui.guard import is_called_by_qt
from photosum_desktop.gui.layout import lay_out
from photosum_desktop.gui.tiles import Painting
from tests import make

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def _drop(user, folder):
    (files := QMimeData()).setUrls([QUrl.fromLocalFile(folder)])
    event = QDropEvent(QPointF(9, 9), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, files, LEFT, PLAIN)
    user.window.dropEvent(event)
    user.wait()
    return event


@given(
    st.lists(st.tuples(st.floats(0.1, 9), st.booleans()), min_size=1, max_size=60),
    st.integers(500, 3000),
    st.integers(70, 460),
)
def test_tiles_lie_in_order_within_the_width_and_never_overlap(photos, width, height):
    aspects, starts = (
        np.array([aspect for aspect, _ in photos], np.float32),
        np.flatnonzero([True, *(new for _, new in photos[1:])]),
    )
    placed = lay_out(np.arange(len(photos)), aspects, starts, width, height)
    left, top, across, down = placed.tiles
    assert ((left >= 0) & (left + across <= width) & (across > 0) & (top + down <= placed.height)).all()
    assert np.where(np.diff(top) == 0, left[1:] >= (left + across)[:-1], top[1:] >= (top + down)[:-1]).all()
    assert [placed.tile_at(x, y) for x, y in zip(left + across / 2, top + down / 2, strict=True)] == list(
        range(len(photos))
    )


def test_the_grid_follows_the_handle_and_keeps_the_users_place(reviewer):
    reviewer.press("A")
    grid, slider, counts = reviewer.window.grid, reviewer.window.controls.granularity.slider, []
    reviewer.click_photo(row := int(grid.placed.rows[60]))
    top = grid.tile_box(grid.placed.tile_near(row)).top()
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(slider.width() // 2, 9))
    for share in (0.1, 0.4, 0.7, 0.95):
        QTest.mouseMove(slider, QPoint(int(slider.width() * share), 9))
        reviewer.wait()
        counts.append(len(grid.placed.events))
        assert grid.tile_box(grid.placed.tile_near(row)).top() == top
    QTest.mouseRelease(slider, LEFT)
    assert counts == sorted(set(counts))


def test_quick_keys_build_on_each_other(reviewer):
    before, window = reviewer.summary.key_rows, reviewer.window
    for row in before[:3].tolist():
        window.selection.only(row)
        window.commands.reject()
    reviewer.wait()
    assert np.flatnonzero(reviewer.summary.key_rows != before).tolist() == [0, 1, 2]


def test_viewer_stacks_comparison_and_slideshow(reviewer):
    window, viewer = reviewer.window, reviewer.window.viewer
    reviewer.press("A", "Home")
    tiles = len(reviewer.on_screen())
    reviewer.press("O")
    assert len(reviewer.on_screen()) == tiles + 2
    reviewer.press("C", "Z")
    assert ([row for row, _ in viewer.panes()], viewer.picture_box(*viewer.panes()[0]).width()) == ([0, 1, 2], 640)
    reviewer.press("Esc", "Home", "Return", "Right")
    reviewer.wait(lambda: (image := window.large.get(reviewer.summary.story.timeline, 2)) and image.width() == 640)
    assert (viewer.isVisible(), window.selection.current) == (True, 1)
    viewer.slides.setInterval(1)
    reviewer.press("Esc", "F5")
    reviewer.wait(lambda: not viewer.isVisible())
    assert (window.selection.current, window.isFullScreen()) == (reviewer.summary.key_rows.max(), False)


def test_search_a_range_and_more_like_this_are_detours(reviewer):
    reviewer.choose("2023")
    reviewer.press("Ctrl+F")
    reviewer.type("sintra")
    reviewer.press("Return")
    assert len(reviewer.summary.story) == 15
    reviewer.press("Home", "L")
    assert reviewer.window.header.title.text() == "More Like This"
    reviewer.press("Esc", "Esc")
    strip = reviewer.window.strip
    QTest.mousePress(strip, LEFT, PLAIN, QPoint(5, 50))
    QTest.mouseMove(strip, QPoint(strip.width() // 5, 50))
    QTest.mouseRelease(strip, LEFT, PLAIN, QPoint(strip.width() // 5, 50))
    reviewer.wait()
    assert len(reviewer.summary.story) == 12
    reviewer.press("Esc")
    assert len(reviewer.summary.story) == 86


def test_several_photos_are_selected_and_dragged_as_files(reviewer):
    rows = reviewer.window.grid.placed.rows.tolist()
    reviewer.click_photo(rows[0])
    reviewer.click_photo(rows[3], Qt.KeyboardModifier.ShiftModifier)
    reviewer.click_photo(rows[1], Qt.KeyboardModifier.ControlModifier)
    assert [url.toLocalFile() for url in reviewer.window.grid.dragged_files().urls()] == [
        reviewer.on_screen()[at] for at in (0, 2, 3)
    ]


def test_a_dropped_folder_is_watched_its_problems_are_listed_and_names_stay_text(user, tmp_path):
    make.photo(tmp_path / "<i>in/<img src=x>.jpg")
    (tmp_path / "<i>in/<b>empty.jpg").touch()
    user.start(tmp_path / "library")
    assert _drop(user, tmp_path / "<i>in").dropAction() == Qt.DropAction.CopyAction
    user.press("Home")
    assert user.window.inspector.name.text() == "<img src=x>.jpg"
    user.trigger("show_problems")
    assert user.dialog.findChild(QTreeWidget).topLevelItem(0).text(0).endswith("<b>empty.jpg")
    assert all(
        text.textFormat() == Qt.TextFormat.PlainText for text in user.window.findChildren(QLabel) if "<" in text.text()
    )
    assert not any("<img" in widget.toolTip() for widget in user.window.findChildren(QWidget))
    make.photo(tmp_path / "<i>in/new.jpg")
    user.wait(lambda: len(user.summary.story) == 2)


def test_the_sample_has_a_library_of_its_own(user, tmp_path):
    make.photos_in(tmp_path / "mine")
    user.start(tmp_path / "library")
    user.click(user.window.welcome.sample)
    user.wait(lambda: user.summary and user.summary.story.photos.analysed.sum() == 191)
    _drop(user, tmp_path / "mine")
    user.wait(lambda: user.summary and len(user.summary.story) == 6)
    assert user.window.library.folders == [str(tmp_path / "mine")]


def test_an_emptied_sample_library_still_takes_none_of_the_users_folders(user, tmp_path):
    make.photos_in(tmp_path / "mine")
    user.start(sample_library())
    _drop(user, tmp_path / "mine")
    user.wait(lambda: user.summary and len(user.summary.story) == 6)
    assert (user.window.is_sample, user.window.library.folders) == (False, [str(tmp_path / "mine")])


def test_indexing_can_be_paused_and_photos_show_meanwhile(user, sample, tmp_path, qtbot):
    user.start(tmp_path / "library")
    user.window.add_folders([str(sample)])
    qtbot.waitUntil(lambda: user.window.status.work.text().startswith("Analysing"), timeout=60_000)
    user.window.status.pause.click()
    qtbot.waitUntil(lambda: bool(user.on_screen()), timeout=60_000)
    assert (user.window.status.pause.text(), user.window.library.timeline().photos.analysed.all()) == ("Resume", False)
    user.click(user.window.status.pause)
    assert user.summary.story.photos.analysed.all()


@pytest.mark.qt_no_exception_capture
def test_a_fault_in_painting_is_shown_once_and_logged(reviewer, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", reviewer.host.apologise)
    monkeypatch.setattr(Painting, "tile", lambda *_: np.zeros(1)[5])
    for _ in range(2):
        reviewer.window.grid.viewport().repaint()
    reviewer.wait(lambda: reviewer.dialog)
    assert "photosum.log" in reviewer.dialog.text()
    assert "IndexError" in (data_folder() / "photosum.log").read_text()


def test_every_event_handler_is_guarded():
    modules = [
        importlib.import_module(module.name) for module in pkgutil.walk_packages(gui.__path__, f"{gui.__name__}.")
    ]
    classes = {
        c
        for module in modules
        for c in vars(module).values()
        if isinstance(c, type) and c.__module__ == module.__name__
    }
    handlers = [method for c in classes for name, method in vars(c).items() if is_called_by_qt(name)]
    assert (len(handlers) > 20, [method for method in handlers if not hasattr(method, "__wrapped__")]) == (True, [])


def test_no_key_does_two_things_and_the_window_fits_a_small_screen(reviewer):
    keys = [QKeySequence(key).toString() for action in ACTIONS for key in action.keys]
    assert len(set(keys)) == len(keys)
    assert all(hasattr(reviewer.window.commands, action.name) for action in ACTIONS)
    least = reviewer.window.minimumSizeHint()
    assert (least.width() <= 1280, least.height() <= 640) == (True, True), least

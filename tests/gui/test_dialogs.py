import os

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QPushButton

from photosum_desktop.api.exporting import Form
from photosum_desktop.api.subjects import STROKE
from tests import make


def _shift(user):
    return user.summary.story.timeline.shift.max()


def test_a_clock_is_repaired_in_one_click_and_undone_in_one_key(reviewer):
    reviewer.trigger("repair_clocks")
    reviewer.click(reviewer.dialog.findChild(QPushButton, "primary"))
    assert abs(_shift(reviewer) - (5 * 3600 + 17 * 60)) < 60
    assert "Sample Camera: agrees" in [text.text() for text in reviewer.dialog.findChildren(QLabel)]
    reviewer.press("Esc")
    reviewer.choose("Beijing")
    reviewer.trigger("storyline")
    assert len(reviewer.dialog.storyline.links) >= 15
    reviewer.press("Esc", "Ctrl+Z")
    assert _shift(reviewer) == 0


def test_two_photos_are_marked_as_simultaneous(reviewer):
    reviewer.choose("Beijing")
    reviewer.press("A")
    photos, rows = reviewer.summary.story.photos, reviewer.window.grid.placed.rows
    camera, phone = (int(row) for row in (rows[0], rows[photos.camera[rows] != photos.camera[rows[0]]][0]))
    reviewer.click_photo(camera)
    reviewer.click_photo(phone, Qt.KeyboardModifier.ControlModifier)
    reviewer.trigger("same_time")
    assert _shift(reviewer) == photos.wall[phone] - photos.wall[camera]


def test_a_proposed_time_is_accepted(reviewer, sample, tmp_path):
    with Image.open(sorted(sample.glob("Phone/IMG_20230712*"))[1]) as image:
        make.photo(tmp_path / "sent/forwarded.jpg", None, image=image.copy())
    reviewer.window.add_folders([str(tmp_path / "sent")])
    reviewer.wait()
    assert reviewer.summary.is_undated(0)
    reviewer.trigger("date_undated")
    reviewer.click(reviewer.dialog.accept_button)
    assert reviewer.summary.title(0).text == "Cape Canaveral, Wednesday 12 July 2023"


def test_subjects_are_found_corrected_exported_and_shown(reviewer, tmp_path):
    reviewer.press("Home", "F")
    dialog = reviewer.dialog
    before = dialog.found.masks[0]
    dialog.brush.setCurrentIndex(int(before[150, 200] == 0))
    reviewer.click(dialog.canvas, dialog.canvas.rect().center())
    assert len(reviewer.window.library.choices.of(STROKE)) == 1
    assert not np.array_equal(dialog.found.masks[0], before)
    dialog.export_to(str(tmp_path / "out"))
    reviewer.wait()
    assert len(list((tmp_path / "out").glob("*.png"))) == 5
    showing = sum(mask.any() for mask in dialog.found.masks)
    reviewer.click(dialog.subjects.viewport(), dialog.subjects.visualItemRect(dialog.subjects.item(0)).center())
    assert len(reviewer.summary.story) == showing


def test_export_shows_the_places_that_titles_reveal_and_offers_an_update(reviewer, tmp_path):
    reviewer.choose("Naples")
    reviewer.press("Ctrl+E")
    reviewer.type(str(tmp_path / "out"))
    dialog = reviewer.dialog
    reviewer.click(dialog.forms[Form.JPEG])
    reviewer.click(dialog.by_event)
    assert "Naples" in dialog.privacy.text()
    reviewer.click(dialog.place_names)
    reviewer.click(dialog.start)
    files = list((tmp_path / "out").glob("*/*.jpg"))
    assert (len(files), any("Naples" in str(file) for file in files)) == (17, False)
    reviewer.press("Esc", "Home", "X", "Ctrl+E")
    reviewer.click(reviewer.dialog.updates)
    assert reviewer.dialog.preview.item(0).text().startswith("Remove")
    reviewer.click(reviewer.dialog.start)
    assert len(list((tmp_path / "out").glob("*/*.jpg"))) == 16


def test_dark_is_remembered_and_the_sheets_open(reviewer, sample_library):
    reviewer.press("Ctrl+,", "Down", "Down", "Esc")
    reviewer.start(sample_library.file)
    assert reviewer.window.palette().color(QPalette.ColorRole.Base).lightness() < 40
    reviewer.press("?")
    assert "Merge with Previous" in [text.text() for text in reviewer.dialog.findChildren(QLabel)]


def test_a_network_that_cannot_be_had_is_explained_and_choices_outlast_the_change(user, tmp_path, monkeypatch):
    make.photos_in(tmp_path / "in")
    user.start(tmp_path / "library")
    user.window.add_folders([str(tmp_path / "in")])
    user.wait()
    user.press("Home", "P", "Ctrl+,")
    monkeypatch.setenv("PHOTOSUM_CACHE", str(tmp_path / "cache"))
    user.click(user.dialog.offline)
    user.dialog.model.setFocus()
    user.press("Down")
    assert "alexnet model is not on this computer" in user.window.notice.text.text()
    assert (user.summary.story.photos.analysed.all(), user.summary.story.photos.embedded.any()) == (True, False)
    user.press("Up")
    assert "alexnet" not in user.window.notice.text.text()
    assert (user.summary.story.photos.embedded.all(), user.summary.pinned.tolist()) == (True, [0])


def test_a_name_that_is_not_utf_8_is_shown_and_exported(user, tmp_path):
    path = make.photo(tmp_path / os.fsdecode(b"caf\xe9/th\xe9.jpg"))
    user.start(tmp_path / "library")
    user.window.add_folders([str(path.parent)])
    user.wait()
    user.press("Home", "Return", "Esc", "Ctrl+E")
    user.type(str(tmp_path / "out"))
    user.click(user.dialog.start)
    assert user.window.inspector.name.text().startswith("th")
    assert (tmp_path / "out/001 th_.jpg").read_bytes() == path.read_bytes()


def test_a_number_that_was_just_typed_is_the_number_exported_and_saved(reviewer):
    reviewer.click(reviewer.window.controls.count.lineEdit())
    reviewer.type("17")
    reviewer.click(reviewer.window.header.export)
    assert reviewer.dialog.preview.count() == 17
    reviewer.press("Esc")
    reviewer.window.controls.count.setValue(9)
    reviewer.window.desk.save("Nine")
    reviewer.wait()
    assert (reviewer.summary.name, reviewer.window.desk.review.recipe_of("Nine").count) == ("Nine", 9)


@pytest.mark.parametrize("sidebar_entry", ["Lisbon clinic", "Unknown, in Lisbon clinic"])
def test_default_summary_name_holds_no_directory_name(user, tmp_path, sidebar_entry):
    make.photos_in(tmp_path / "Lisbon clinic", 3)
    make.photo(tmp_path / "other/phone.jpg", model="Phone")
    user.start(tmp_path / "library")
    user.window.add_folders([str(tmp_path / "Lisbon clinic"), str(tmp_path / "other")])
    user.wait()
    user.choose(sidebar_entry)
    user.press("Ctrl+S", "Return")
    assert user.summary.name == "14–15 May 2022"


def test_export_dialog_names_copy_whose_original_is_missing(user, tmp_path):
    raw_path = make.dng(make.photo(tmp_path / "in/a.jpg").with_suffix(".dng"))
    user.start(tmp_path / "library")
    user.window.add_folders([str(tmp_path / "in")])
    user.wait()
    user.press("Ctrl+E")
    user.type(str(tmp_path / "out"))
    user.click(user.dialog.companions)
    user.click(user.dialog.start)
    raw_path.unlink()
    user.press("Esc", "Ctrl+E")
    assert user.dialog.total.text().endswith("Kept, because the original is missing or changed: 001 a.dng.")

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from photosum_desktop.api import Level


def test_yearbook_journey(user, sample, tmp_path, monkeypatch):
    user.start(tmp_path / "library")
    folders = [sample / "Phone", sample / "Camera"]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folders.pop()))
    user.click(user.window.welcome.add)
    user.press("Ctrl+O")
    user.choose("Everything")
    assert user.summary.story.photos.analysed.sum() == 191

    user.choose("2024")
    events = len(user.summary)
    user.click(user.window.controls.granularity.stops[Level.TRIPS])
    assert len(user.summary) < events
    user.press("]")
    assert (len(user.summary), user.window.header.title.text()) == (events, "2024")

    user.press("A")
    user.click_photo(int(user.summary.starts[1]))
    user.press("M", "R")
    user.type("Early <b>spring</b>")
    user.press("Return", "A")
    assert (len(user.summary), user.summary.title(0).text) == (events - 1, "Early <b>spring</b>")

    user.click(user.window.controls.count.lineEdit())
    user.type("24")
    user.press("Return")
    proposed = user.on_screen()
    assert len(proposed) == 24

    user.press("A")
    outsider = int(next(row for row in user.window.grid.placed.rows if row not in user.summary.key_rows))
    user.click_photo(outsider)
    user.press("P", "A")
    pinned = user.on_screen()
    assert (len(pinned), set(pinned) - set(proposed)) == (24, {user.summary.story.timeline.path(outsider)})

    user.click_photo(unwanted := int(user.summary.key_rows[0]))
    user.press("X")
    rejected = user.on_screen()
    assert (len(rejected), set(pinned) - set(rejected)) == (24, {user.summary.story.timeline.path(unwanted)})

    user.click_photo(int(next(row for row in user.summary.key_rows if len(user.summary.alternatives(row)) > 1)))
    user.press("W")
    swapped = user.on_screen()
    assert len(set(swapped) ^ set(rejected)) == 2
    user.press("2")
    assert user.on_screen() != swapped
    user.press("Ctrl+Z")
    assert user.on_screen() == swapped

    user.press("Ctrl+S")
    user.type("Yearbook")
    user.press("Return")
    user.start(tmp_path / "library")
    assert (user.window.header.title.text(), user.on_screen()) == ("Yearbook", swapped)
    assert (user.summary.title(0).text, len(user.summary.pinned), len(user.summary.rejected)) == (
        "Early <b>spring</b>",
        1,
        1,
    )

    user.press("Ctrl+E")
    user.type(str(tmp_path / "out"))
    assert user.dialog.preview.count() == 24
    user.click(user.dialog.start)
    assert user.dialog.open_folder.isVisible()
    exported = sorted((tmp_path / "out").glob("*.jpg"))
    assert [path.read_bytes() for path in exported] == [Path(path).read_bytes() for path in user.on_screen()]

"""What an empty library shows."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from photosum_desktop.gui.theme import app_icon
from photosum_desktop.gui.widgets import button, column, label, row


class Welcome(QWidget):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        logo = label()
        logo.setPixmap(app_icon().pixmap(112, 112))
        title = label("Find the photos worth keeping", "hero")
        what = label("PhotoSum groups your photos into events and proposes the best of each.\nYou have the last word.")
        drop = label("or drop a folder on this window", "soft")
        promise = label("Your files are never changed or moved, and nothing leaves this computer.", "soft")
        for text in (logo, title, what, drop, promise):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add = button("Add a Folder…", actions["add_folder"].trigger, "primary")
        self.sample = button("Try the Sample Library", actions["switch_library"].trigger)
        self.setLayout(
            column(
                None,
                logo,
                title,
                what,
                12,
                row(None, self.add, self.sample, None),
                drop,
                None,
                promise,
                margin=32,
                spacing=12,
            )
        )

"""Run `photosum ARGUMENT...` with its real window, add a directory, export a summary, and quit.

usage: python -m tests.privacy.drive_window PHOTO_DIRECTORY OUTPUT_DIRECTORY [ARGUMENT...]
"""

import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from photosum_desktop.cli import main
from photosum_desktop.gui import app
from photosum_desktop.gui.export_dialog import ExportDialog

# onnxruntime's uploader first connects 9 s after the import.
UPLOAD_DELAY_S = 11


def run_main_job(window, photo_directory, output_directory):
    """Yield each condition to wait for."""
    QTimer.singleShot(0, window.actions_by_name["add_folder"].trigger)
    yield lambda: window.findChild(QFileDialog)
    window.findChild(QFileDialog).selectFile(photo_directory)
    window.findChild(QFileDialog).accept()
    yield lambda: window.desk.summary and window.desk.summary.story.photos.embedded.any() and window.indexer.is_idle
    deadline = time.monotonic() + UPLOAD_DELAY_S
    window.actions_by_name["export"].trigger()
    yield lambda: window.findChild(ExportDialog)
    dialog = window.findChild(ExportDialog)
    dialog.folder.setText(output_directory)
    yield dialog.start.isEnabled
    dialog.start.click()
    yield dialog.open_folder.isVisible
    yield lambda: time.monotonic() > deadline


class DrivenHost(app.Host):
    def open(self, library, folders):
        window = super().open(library, folders)
        self.poll_condition(run_main_job(window, photo_directory, output_directory), lambda: True)
        return window

    def poll_condition(self, conditions, condition):
        if condition() and not (condition := next(conditions, None)):
            QApplication.exit(0)
        else:
            QTimer.singleShot(50, self, lambda: self.poll_condition(conditions, condition))


if __name__ == "__main__":
    photo_directory, output_directory = sys.argv.pop(1), sys.argv.pop(1)
    app.Host = DrivenHost
    main()

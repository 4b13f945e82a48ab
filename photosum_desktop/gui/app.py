"""Starting the program, and catching what nobody expected."""

import gc
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from photosum_desktop.api import Library, PhotoSumError
from photosum_desktop.api.library import SETTING
from photosum_desktop.folders import data_folder, sample_folder, sample_library
from photosum_desktop.gui.theme import app_icon, apply_theme
from photosum_desktop.gui.widgets import tell
from photosum_desktop.gui.window import Window

SWITCH_INTERVAL_S = 0.001  # the longest that the UI thread waits for a busy worker to hand over the interpreter


class Host(QObject):
    """Holds one library and its window at a time."""

    def __init__(self, open_own: Callable[[], Library]) -> None:
        super().__init__()
        self._open_own = open_own
        self.window: Window | None = None
        self._is_apologising = False
        QApplication.styleHints().colorSchemeChanged.connect(self._theme)

    def open(self, library: Library, folders: Sequence[str]) -> Window:
        old, self.window = self.window, None
        apply_theme(library.choices.of(SETTING).get("appearance", "System"))
        self.window = window = Window(library)
        window.library_requested.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        if old:
            window.restoreGeometry(old.saveGeometry())
        window.show()
        if folders:
            window.add_folders(folders)
        if old:
            _dispose(old)
        return window

    def close(self) -> None:
        if self.window:
            _dispose(self.window)
        self.window = None

    def _theme(self) -> None:
        if self.window:
            apply_theme(self.window.library.choices.of(SETTING).get("appearance", "System"))

    def _switch(self, to_sample: bool, folders: list[str]) -> None:
        from photosum_desktop.api.sample import write_sample

        assert self.window
        own = self.window.library
        try:
            library = Library(sample_library(), offline=own.offline) if to_sample else self._open_own()
        except PhotoSumError as error:
            tell(self.window, str(error))
            return
        window = self.open(library, folders)
        if to_sample:
            window.status.say("Writing the sample photos…")
            window.desk.worker.submit(
                lambda: write_sample(sample_folder()), lambda folder: window.add_folders([str(folder)])
            )

    def apologise(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """As `sys.excepthook`. A fault that repeats, as in painting, is logged each time but shown once."""
        details, log = "".join(traceback.format_exception(kind, error, trace)), data_folder() / "photosum.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{details}\n")
        if not self._is_apologising:
            text = f"PhotoSum ran into a fault. Your photos and choices are safe.\n\nThe details are in {log}."
            self._is_apologising = True
            QTimer.singleShot(0, self, lambda: tell(self.window, text, details).finished.connect(self._forgiven))

    def _forgiven(self) -> None:
        self._is_apologising = False


def _dispose(window: Window) -> None:
    window.close()
    window.library.close()
    window.deleteLater()


def start_qt() -> QApplication:
    # Qt's own file dialog records the directories that were visited, by default in a file shared by all Qt programs.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(data_folder()))
    application = QApplication(["photosum"])
    application.setApplicationName("PhotoSum")
    application.setDesktopFileName("photosum")
    application.setStyle("Fusion")
    application.setWindowIcon(app_icon())
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    gc.set_threshold(50_000)  # or scanning a large folder sets off full collections, which stall the UI thread
    gc.freeze()  # what the imports made need not be searched for garbage again and again
    return application


def run(open_library: Callable[[Sequence[str]], Library], folders: Sequence[str]) -> int:
    """`open_library` gives the library for some folders: the sample's own, or the user's."""
    application, host = start_qt(), Host(lambda: open_library([]))
    sys.excepthook = host.apologise
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        library = open_library(folders)
        library.roots(folders)
        library.validate_model_argument()
    except PhotoSumError as error:
        print(f"Error: {error}", file=sys.stderr)
        tell(None, str(error)).exec()
        return 1
    host.open(library, folders)
    status = application.exec()
    host.close()
    return status

"""Keeping the library up to date in the background while the window is open."""

import time
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from photosum_desktop.api.story import Story
from photosum_desktop.errors import Cancelled
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.worker import Worker
from photosum_desktop.library.pace import Pace
from photosum_desktop.progress import Progress, Stage

START_MS = 300
FIRST_LOOK_S = 0.4
# Folders are polled, which works on network drives too. Waits are multiples of what the work last took,
# so that a large library costs no more of the processor than a small one.
RESCAN_S, RESCAN_FACTOR = 5.0, 40
RELOAD_S, RELOAD_FACTOR = 2.0, 15


class Indexer(QObject):
    progressed = Signal(object)  # a `Progress`, or None when all is done

    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self.pace, self.worker = Pace(), Worker(self)
        self._desk, self._library = desk, desk.library
        self._revision: object = self._library.revision()
        self._next_reload = 0.0
        self._is_routine = self._has_run = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self._submit(routine=self._has_run))
        self.worker.progressed.connect(self.progressed)
        self.worker.failed.connect(lambda _: self._finished(RESCAN_S))

    @property
    def is_idle(self) -> bool:
        return self._has_run and self.worker.is_idle

    def start(self) -> None:
        """After a moment, in which the first photos reach the screen."""
        if self.worker.is_idle:
            self._timer.start(START_MS)

    def prefer(self, story: Story, on_screen: np.ndarray) -> None:
        """What is on screen is analysed first, and then the rest of the scope."""
        if not self.worker.is_idle:
            pictures = story.timeline.facts["picture"]
            self.pace.prefer(pictures[on_screen], pictures)

    def rescan(self) -> None:
        """Start over at once, so that a new folder does not wait for the analysis of the others."""
        self.worker.cancel()
        self.pace.resume()
        self._submit(routine=False)

    def close(self) -> None:
        self._timer.stop()
        self.pace.stop()
        self.worker.close()

    def _submit(self, *, routine: bool) -> None:
        self._has_run = True
        self._timer.stop()
        self.worker.submit(lambda: self._run(routine), self._finished, key="index")

    def _finished(self, wait_s: float) -> None:
        if self.worker.is_idle:
            self.progressed.emit(None)
            self._timer.start(round(wait_s * 1000))

    def _run(self, routine: bool) -> float:
        library, began = self._library, time.monotonic()
        self._is_routine, self._next_reload = routine, began + FIRST_LOOK_S
        with suppress(Cancelled):
            self._reload_if_changed(library.scan(None, self._report) | library.choices.refresh())
            scan_s = time.monotonic() - began
            # A download that failed is tried again when the user asks, and not every few seconds.
            self._reload_if_changed(library.analyse(None, self._report, self.pace, retry=not routine))
            return max(RESCAN_S, RESCAN_FACTOR * min(scan_s, 5))
        return RESCAN_S

    def _reload_if_changed(self, is_known_to_have: bool = False) -> None:
        if is_known_to_have or self._library.revision() != self._revision:
            self._reload()

    def _report(self, progress: Progress) -> None:
        self.pace.wait()
        if progress.stage is not Stage.FINDING or not self._is_routine:
            self.worker.report(progress)
        if time.monotonic() > self._next_reload:
            self._next_reload = time.monotonic() + FIRST_LOOK_S
            self._reload_if_changed()

    def _reload(self) -> None:
        began, self._revision = time.monotonic(), self._library.revision()
        loaded = self._desk.review.load().prepared()  # here, so that the sliders never wait for it
        self._next_reload = time.monotonic() + max(RELOAD_S, RELOAD_FACTOR * (time.monotonic() - began))
        self.worker.post(lambda: self._desk.take_in(loaded))

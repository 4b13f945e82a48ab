"""Work off the UI thread, one job at a time, with the results delivered on it."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, Slot

from photosum_desktop.errors import Cancelled, PhotoSumError
from photosum_desktop.progress import Progress

REPORT_S = 0.1


@dataclass(frozen=True)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    key: str | None


class Worker(QObject):
    failed = Signal(str)  # with something that the user can act on; a bug goes to `sys.excepthook`
    progressed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: deque[_Job] = deque()
        self._wake = threading.Condition()
        self._unanswered = 0
        self._closed = self._cancelled = False
        self._reported = 0.0
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name="photosum-jobs", daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._unanswered

    def submit(
        self, work: Callable[[], Any], done: Callable[[Any], object] | None = None, key: str | None = None
    ) -> None:
        """A job replaces a waiting one with the same `key`: the newest request wins."""
        with self._wake:
            for stale in [job for job in self._jobs if key and job.key == key]:
                self._jobs.remove(stale)
                self._unanswered -= 1
            self._jobs.append(_Job(work, done, key))
            self._unanswered += 1
            self._wake.notify()

    def post(self, action: Callable[[], object]) -> None:
        """Run something on the UI thread, from any other."""
        self._posted.emit(action)

    def report(self, progress: Progress) -> None:
        """For a job to pass on as its `Report`."""
        if self._cancelled:
            raise Cancelled("Cancelled.")
        if time.monotonic() - self._reported > REPORT_S or progress.done in (0, progress.total):
            self._reported = time.monotonic()
            self.progressed.emit(progress)

    def cancel(self) -> None:
        """Stop the running job at its next report."""
        self._cancelled = True

    def close(self) -> None:
        """Waiting jobs with a key only make views, and are dropped. The others may hold choices, and are done."""
        with self._wake:
            self._jobs = deque(job for job in self._jobs if not job.key)
            self._closed = self._cancelled = True
            self._wake.notify()
        self._thread.join()

    def _serve(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._jobs or self._closed)
                if not self._jobs:
                    return
                job, self._cancelled = self._jobs.popleft(), self._closed
            self.post(self._run(job))

    def _run(self, job: _Job) -> Callable[[], None]:
        result, failure = None, None
        try:
            result = job.work()
        except Exception as error:
            failure = error

        def answer() -> None:
            with self._wake:
                self._unanswered -= 1
            if isinstance(failure, PhotoSumError):
                self.failed.emit(str(failure))
            elif failure:
                raise failure
            elif job.done:
                job.done(result)

        return answer

    @Slot(object)
    def _deliver(self, action: Callable[[], object]) -> None:
        if not self._closed:
            action()

"""How long work reports on itself."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Stage(StrEnum):
    FINDING = "Finding photos"
    DOWNLOADING = "Downloading the network"  # counted in bytes
    ANALYSING = "Analysing"
    COMPARING = "Comparing similar shots"
    EXPORTING = "Exporting"
    SEGMENTING = "Finding subjects"


@dataclass(frozen=True)
class Progress:
    stage: Stage
    done: int
    total: int  # 0 when not known
    seconds_left: float | None = None


type Report = Callable[[Progress], None]  # may raise `Cancelled` to stop the work


def silent(_progress: Progress) -> None:
    """Report to nobody."""


class Counter:
    """Counts the steps of one stage, and estimates the time left from the recent rate."""

    _MEMORY = 0.995  # per step
    _LONGEST_STEP_S = 10.0  # a longer one was a pause

    def __init__(self, report: Report, stage: Stage, total: int = 0) -> None:
        self._report, self._stage, self._total = report, stage, total
        self._done, self._last = 0, time.monotonic()
        self._seconds = self._steps = 0.0
        report(Progress(stage, 0, total))

    def advance(self, steps: int = 1) -> None:
        now = time.monotonic()
        self._seconds = self._seconds * self._MEMORY + min(now - self._last, self._LONGEST_STEP_S)
        self._steps = self._steps * self._MEMORY + steps
        self._done, self._last = self._done + steps, now
        left = (self._total - self._done) * self._seconds / self._steps if self._total and self._steps > 8 else None
        self._report(Progress(self._stage, self._done, self._total, left))

"""Times the real window on one library, and prints JSON. `benchmarks.scale` runs it in a process of its own."""

import json
import resource
import sys
import time
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from photosum_desktop.api import Library, Scope
from photosum_desktop.gui.app import Host, start_qt
from photosum_desktop.gui.window import Window
from photosum_desktop.pool import one_blas_thread


def until(condition: Callable[[], object]) -> float:
    """Milliseconds, through the real event loop."""
    began, loop, timer = time.perf_counter(), QEventLoop(), QTimer(interval=1)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * (time.perf_counter() - began)


def shows_photos(window: Window) -> bool:
    rows, summary = window.grid.rows_on_screen(), window.grid.summary
    return bool(len(rows)) and window.thumbnails.get(summary.story.timeline, rows[0]) is not None


def slide(window: Window, values: np.ndarray) -> tuple[float, float]:
    """The 95th percentile from a slider move until the painted grid is regrouped, and until it has its key photos."""
    painted: list[float] = []

    def paint(_summary: object) -> None:
        window.grid.viewport().repaint()
        painted.append(time.perf_counter())

    window.desk.changed.connect(paint)
    times = []
    for value in values.tolist():
        painted.clear()
        began = time.perf_counter()
        window.controls.granularity.slider.setValue(value)
        until(lambda: window.desk.worker.is_idle)
        times.append((painted[0] - began, painted[-1] - began))
    window.desk.changed.disconnect(paint)
    return tuple(1000 * np.quantile(times, 0.95, axis=0))


def scroll(window: Window, application: object) -> float:
    frames, bar = [], window.grid.verticalScrollBar()
    for frame in range(300):
        began = time.perf_counter()
        bar.setValue(bar.value() + 60 if frame % 50 else bar.maximum() * frame // 300)
        application.processEvents()
        frames.append(time.perf_counter() - began)
        time.sleep(max(1 / 60 - frames[-1], 0))
    return 1000 * np.quantile(frames, 0.95)


def longest_stall(window: Window) -> float:
    """Until indexing is over."""
    ticks = [time.perf_counter()]
    until(lambda: ticks.append(time.perf_counter()) or (window.indexer.is_idle and window.desk.worker.is_idle))
    return 1000 * np.diff(ticks).max()


def answered(window: Window, action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    until(lambda: window.desk.worker.is_idle)
    return 1000 * (time.perf_counter() - began)


def main(launched: float, file: str, *folders: str) -> None:
    one_blas_thread()
    application, host, library = start_qt(), Host(Library), Library(file)
    library.choices.remember(
        {(kind, key): None for kind in library.choices.kinds() if kind != "folder" for key in library.choices.of(kind)}
    )
    window = host.open(library, folders)
    window.resize(1600, 1000)
    until(lambda: shows_photos(window))
    results = {"launch": time.time() - launched, "stall": longest_stall(window)}
    if not folders:
        sweep = np.concatenate([np.arange(510, 1000, 15), np.arange(995, 0, -15)])
        results["summary slider"] = slide(window, sweep)[1]
        window.show_all(True)
        results["regroup"], results["keys"] = slide(window, sweep + 3)
        answered(window, lambda: window.controls.granularity.go(0.5))
        results["scroll"] = scroll(window, application)
        window.selection.only(int(window.desk.summary.key_rows[0]))
        window.show_all(False)
        results["reject"] = np.median([answered(window, window.commands.reject) for _ in range(5)])
        results["search"] = answered(window, lambda: window.desk.show_scope(Scope(text="Rome")))
    results["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    host.close()
    print(json.dumps(results))


if __name__ == "__main__":
    main(float(sys.argv[1]), *sys.argv[2:])

"""Every feature through each interface, on generated libraries: `python -m benchmarks.scale [SHAPE:COUNT ...]`.

The window runs under `xvfb-run` where there is no display.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.common import print_table, timed
from benchmarks.corpus import full_size, generated_library
from photosum_desktop.api import Library, Review
from photosum_desktop.pool import one_blas_thread

CASES = [
    "life:1000",
    "life:10000",
    "life:100000",
    "one-event:5000",
    "same-time:20000",
    "no-gps:10000",
    "one-folder:100000",
]
PHOTOSUM = [sys.executable, "-m", "photosum_desktop"]
WINDOW = {
    "launch": "Window: launch to photos on screen, s",
    "stall": "Window: longest stall while it rescans, ms",
    "regroup": "Window: slider to regrouped grid, p95 ms",
    "keys": "Window: slider to key photos, p95 ms",
    "summary slider": "Window: the same in Summary view, p95 ms",
    "scroll": "Window: scrolling frame, p95 ms",
    "reject": "Window: reject, median ms",
    "search": "Window: search, ms",
    "memory": "Window: peak memory, MB",
}


def in_window(library: Path, *folders: Path) -> dict[str, float]:
    script = 'exec "$0" -m benchmarks.window "$(date +%s.%N)" "$@"'
    display = [] if os.environ.get("DISPLAY") else ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"]
    return json.loads(subprocess.check_output([*display, "sh", "-c", script, sys.executable, library, *folders]))


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(file: Path, work: Path) -> dict[str, float]:
    results = {WINDOW[key]: value for key, value in in_window(file).items()}
    commands = {
        "summarize -n 120": ["summarize", "-n", "120"],
        "summarize -n 120 --export": ["summarize", "-n", "120", "--export", work / "export"],
        "index (nothing changed)": ["index"],
        "events --json": ["events", "--json"],
        "events --method mixture --from 2020 --to 2020": [
            "events",
            "--method",
            "mixture",
            "--from",
            "2020",
            "--to",
            "2020",
        ],
        "list --json": ["list", "--json"],
        "align": ["align"],
        "storyline --from 2020-06 --to 2020-08": ["storyline", "--from", "2020-06", "--to", "2020-08"],
    }
    for name, words in commands.items():
        results[f"`{name}`, s"], megabytes = timed([*PHOTOSUM, *words, "--library", file])
        results.setdefault("`summarize`: peak memory, MB", megabytes)
    with Library(file) as library:
        review = Review(library)
        results["API: first summary, s"] = seconds(review.summary)
        review.adjust(count=500)
        results["API: another of 500, s"] = seconds(review.summary)
        count = len(review.story())
    if count <= 100_000:
        with Library(work / "new.sqlite") as library:
            results["API: header pass, files/s"] = count / seconds(lambda: library.scan([file.with_name("photos")]))
    return results


def main(cases: list[str]) -> None:
    one_blas_thread()
    columns = []
    for shape, count in (case.split(":") for case in cases):
        with tempfile.TemporaryDirectory() as work:
            columns.append(measure(generated_library(int(count), shape), Path(work)))
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [
        [name, *(f"{c[name]:,.{1 if name.endswith(', s') else 0}f}" if name in c else "" for c in columns)]
        for name in names
    ]
    print_table("Generated libraries", ["", *cases], rows)
    with tempfile.TemporaryDirectory() as work:
        new = in_window(Path(work, "library"), full_size("jpeg", 300))
    print(f"\nNew full-size JPEGs: on screen after {new['launch']:.1f} s, longest stall {new['stall']:.0f} ms")
    print(f"`photosum --help`: {min(timed([*PHOTOSUM, '--help'])[0] for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)

"""Where the benchmarks find their data, and how they print."""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from photosum_desktop.api import Library
from photosum_desktop.folders import cache_folder
from photosum_desktop.library.timeline import Timeline

DATA = Path(os.environ.get("PHOTOSUM_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()
MODEL = os.environ.get("PHOTOSUM_MODEL")  # a name or a file, as for `--model`
# A process inherits the peak memory of its parent, so a small one stands between.
_WATCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@cache
def library() -> Library:
    """Analyses are kept between runs."""
    if not DATA.is_dir():
        raise SystemExit(f"The evaluation data is not at {DATA}. Set PHOTOSUM_DATA.")
    cache_folder().mkdir(parents=True, exist_ok=True)
    return Library(cache_folder() / "benchmarks.sqlite", MODEL)


def timeline_of(folder: Path) -> Timeline:
    library().index([folder])
    if library().model_problem:
        raise SystemExit(library().model_problem)
    return library().timeline([folder])


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )


def timed(command: Sequence[object]) -> tuple[float, float]:
    """The seconds and peak megabytes of a process."""
    began = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-S", "-c", _WATCHER, *map(str, command)], capture_output=True, text=True, check=True
    )
    return time.perf_counter() - began, int(result.stdout) / 1024

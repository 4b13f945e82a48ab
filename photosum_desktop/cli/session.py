"""What every command does first: open the library and bring it up to date, with progress on standard error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from photosum_desktop.folders import sample_folder, sample_library
from photosum_desktop.progress import Progress, Report, Stage

if TYPE_CHECKING:
    from photosum_desktop.api import Library

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def say(text: str, *, err: bool = False) -> None:
    """Print one line. Control characters in names and titles are spelt out, so that they cannot drive a terminal."""
    print(text.translate(_CONTROLS), file=sys.stderr if err else sys.stdout)


def print_json(records: Iterable[dict[str, Any]]) -> None:
    print("[" + ",\n ".join(map(json.dumps, records)) + "]")


@contextmanager
def progress_bars() -> Iterator[Report]:
    bars: dict[Stage, Any] = {}

    def report(progress: Progress) -> None:
        if progress.stage not in bars:
            while bars:
                bars.popitem()[1].close()
            unit = "B" if progress.stage is Stage.DOWNLOADING else " files"
            bars[progress.stage] = tqdm(
                desc=progress.stage, total=progress.total or None, unit=unit, unit_scale=unit == "B", leave=False
            )
        bars[progress.stage].update(progress.done - bars[progress.stage].n)

    def announce(progress: Progress) -> None:
        if progress.total and not bars.get(progress.stage):
            bars[progress.stage] = True
            amount = f"{progress.total / 1e6:.0f} MB" if progress.stage is Stage.DOWNLOADING else f"{progress.total:,}"
            say(f"{progress.stage}: {amount}", err=True)

    if not sys.stderr.isatty():
        yield announce
        return
    from tqdm import tqdm

    try:
        yield report
    finally:
        for bar in bars.values():
            bar.close()


def open_library(folders: Sequence[str], file: str | None, model: str | None, offline: bool) -> Library:
    from photosum_desktop.api import Library
    from photosum_desktop.pool import one_blas_thread

    one_blas_thread()
    is_sample = not file and [os.path.realpath(folder) for folder in folders] == [os.path.realpath(sample_folder())]
    library = Library(sample_library() if is_sample else file, model, offline)
    if library.choices.notice:
        say(library.choices.notice, err=True)
    return library


@contextmanager
def up_to_date(
    folders: Sequence[str],
    file: str | None,
    model: str | None,
    offline: bool,
    *,
    content: bool = True,
    add: bool = False,
) -> Iterator[Library]:
    """The library, with what is new in `folders` indexed. Without folders, only unfinished analysis is taken up."""
    with open_library(folders, file, model, offline) as library:
        roots = library.roots(folders or None)
        if add:
            library.add_folders(roots)
        if not roots:
            say("The library has no folders yet. Name a folder, or add one with: photosum index FOLDER", err=True)
        with progress_bars() as report:
            library.scan(roots, report) if folders or add else library.check_drives(report)
            if content:
                library.analyse(roots, report)
        if library.model_problem:
            say(library.model_problem, err=True)
        for extra in library.problems(roots) if folders or add else library.analysis_errors:
            say(f"{extra.path}: {extra.problem}", err=True)
        for folder in library.catalog.folders(roots):
            if folder.offline and folder.path in roots:
                say(f"{folder.path} is offline. Its photos are kept.", err=True)
        yield library

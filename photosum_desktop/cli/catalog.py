"""Commands on the library's files: `index`, `list`, `remove` and `sample`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from photosum_desktop.cli import options
from photosum_desktop.cli.session import open_library, print_json, say, up_to_date
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.folders import sample_folder


@click.command()
@options.folders()
@click.option("--no-content", is_flag=True, help="Read headers only.")
@options.as_json
@options.library
def index(folders: tuple[str, ...], no_content: bool, as_json: bool, **library_options: Any) -> None:
    """Add folders to the library and analyse what is new.

    Without folders, rescan the library's own.
    """
    with up_to_date(folders, content=not no_content, add=True, **library_options) as library:
        catalog = library.catalog
        is_video = catalog.items(catalog.folders(library.roots(folders or None))).facts["is_video"]
        counts = Counter(photos=int((~is_video).sum()), videos=int(is_video.sum()))
        counts["unreadable"] = sum(not extra.item for extra in library.problems(folders or None))
    print_json([counts]) if as_json else say(", ".join(f"{n:,} {kind}" for kind, n in counts.items()))


@click.command("list")
@options.folders()
@click.option("--clutter", is_flag=True, help="Only screenshots, documents, blank frames and pocket shots.")
@options.report
def list_files(
    folders: tuple[str, ...],
    clutter: bool,
    as_json: bool,
    start: float | None,
    stop: float | None,
    **library_options: Any,
) -> None:
    """List every file, with its time and place."""
    from photosum_desktop.api import Recipe, Review, Scope
    from photosum_desktop.api.records import extra_record, photo_records

    with up_to_date(folders, content=bool(folders) or clutter, **library_options) as library:
        scope = Scope(start, stop, clutter=clutter)
        records = photo_records(Review(library, folders or None, Recipe(scope)).story())
        listed = {record["path"] for record in records}
        for extra in library.extras(folders or None):
            if extra.path not in listed and (scope == Scope() or extra.item in listed):
                records.append(extra_record(extra))
    if as_json:
        print_json(records)
    else:
        for record in records:
            say("  ".join(_columns(record)))


def _columns(record: dict[str, Any]) -> Iterator[str]:
    yield f"{(record['taken'] or '')[:19].replace('T', ' '):19}"
    yield f"{record['kind']:10}"
    yield record["path"]
    yield from (f"({note})" for note in (record["problem"], record["clutter"], record["offline"] and "offline") if note)


@click.command()
@options.folders(required=True)
@options.library
def remove(folders: tuple[str, ...], **library_options: Any) -> None:
    """Take folders out of the library. Files and choices stay."""
    with open_library(folders, **library_options) as library:
        for root in library.roots(folders):
            if root not in library.folders:
                raise PhotoSumError(f"{root} is not one of the library's folders.")
            library.remove_folder(root)


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@options.library
def sample(folder: Path | None, **_library_options: Any) -> None:
    """Write a made-up library to try things on."""
    from photosum_desktop.api.sample import write_sample

    say(str(write_sample(folder or sample_folder())))


@click.command(hidden=True)
@click.argument("path")
def probe(path: str) -> None:
    """Read one file. If this process dies, the file is to blame."""
    from photosum_desktop.media.decode import decode
    from photosum_desktop.media.facts import Found, Unreadable
    from photosum_desktop.media.headers import read_facts
    from photosum_desktop.vision.traits import ANALYSIS_PX

    with suppress(Unreadable):
        read_facts(Found(path, 0, 0))
        decode(path, ANALYSIS_PX, quick=True)
        decode(path)


COMMANDS = [index, list_files, remove, sample, probe]

"""The commands `events` and `summarize`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from photosum_desktop.cli import options
from photosum_desktop.cli.session import print_json, progress_bars, say, up_to_date

if TYPE_CHECKING:
    from photosum_desktop.api import Review, Summary
    from photosum_desktop.api.exporting import Export

_grouping = options.together(
    options.folders(),
    click.option("--level", type=click.Choice(["trips", "events", "moments"]), help="How coarse. [default: events]"),
    click.option("--scale", type=options.Number(0, 1e6, min_open=True), metavar="S", help="S times as many events."),
    click.option("--count", "events", type=click.IntRange(1), metavar="K", help="Exactly K events."),
    click.option("--method", type=click.Choice(["auto", "mixture"]), help="mixture is the paper's. [default: auto]"),
    click.option(
        "--weights",
        type=options.Number(0),
        nargs=3,
        metavar="Q R P",
        help="Of quality, representativeness and popularity.",
    ),
    click.option("--search", metavar="TEXT", help="Only photos of this place, title, date or file name."),
    click.option("--summary", "name", metavar="NAME", help="Start from a saved summary."),
)


@contextmanager
def _review(folders: tuple[str, ...], name: str | None, given: dict[str, Any]) -> Iterator[Review]:
    """Options that were given override the defaults, or those of the saved summary."""
    from photosum_desktop.api import STOPS, Level, Method, Review, Weights

    if given["scale"] and given["events"]:
        raise click.UsageError("Give --scale or --count, not both.")
    with up_to_date(folders, given.pop("file"), given.pop("model"), given.pop("offline")) as library:
        review = Review(library, folders or None)
        if name is not None:
            review.open(name)
        given = {key: value for key, value in given.items() if value is not None}
        scope = {
            field: given.pop(key)
            for key, field in (("start", "start"), ("stop", "stop"), ("search", "text"))
            if key in given
        }
        if level := given.pop("level", None):
            given["granularity"] = STOPS[Level(level)]
        if "method" in given:
            given["method"] = Method(given["method"])
        if "weights" in given:
            given["weights"] = Weights(*given["weights"])
        review.adjust(scope=replace(review.recipe.scope, **scope), **given)
        yield review


@click.command()
@_grouping
@options.report
def events(folders: tuple[str, ...], name: str | None, as_json: bool, **given: Any) -> None:
    """Group photos into events."""
    with _review(folders, name, given) as review:
        summary = review.events()
    timeline, spans = summary.story.timeline, [summary.span(event) for event in range(len(summary))]
    if summary.recipe.events and summary.recipe.events != len(summary):
        say(f"These photos and your corrections give {len(summary)} events, not {summary.recipe.events}.", err=True)
    if not as_json:
        for event, (start, stop) in enumerate(spans):
            say(f"{stop - start:6,}  {summary.title(event).text}")
        return
    paths = [timeline.path(row) for row in range(len(timeline))]
    print_json(
        {
            "title": summary.title(event).text,
            "start": timeline.taken(start).isoformat(),
            "end": timeline.taken(stop - 1).isoformat(),
            "undated": summary.is_undated(event),
            "photos": paths[start:stop],
            "ranked": [paths[row] for row in summary.ranked(event).tolist()],
        }
        for event, (start, stop) in enumerate(spans)
    )


@click.command()
@click.option(
    "-n", "--number", "count", type=click.IntRange(1, 10**9), metavar="B", help="How many photos. [default: 100]"
)
@_grouping
@click.option("--spread", type=options.Number(0, 1), help="0 deals by the size of events, 1 evenly.")
@click.option("--save", metavar="NAME", help="Save the summary under this name.")
@click.option("--export", "destination", type=click.Path(path_type=Path), metavar="DIR", help="Copy the photos here.")
@click.option("--format", "form", type=click.Choice(["originals", "jpeg", "html"]), help="[default: originals]")
@click.option(
    "--size", type=click.IntRange(0), metavar="PX", help="The long side of JPEGs; 0 for full size. [default: 2048]"
)
@click.option("--companions", is_flag=True, help="With originals, their RAW, clip and sidecars.")
@click.option("--by-event", is_flag=True, help="One folder for each event.")
@click.option("--coordinates", is_flag=True, help="Put GPS coordinates in JPEGs. Originals always keep theirs.")
@click.option("--no-place-names", is_flag=True, help="Leave places out of folder names and headings.")
@click.option("--update", is_flag=True, help="Also rename and remove our own unaltered copies in DIR, to match.")
@click.option("--dry-run", is_flag=True, help="Show what the export would change, and write nothing.")
@options.report
def summarize(
    folders: tuple[str, ...], name: str | None, as_json: bool, save: str | None, destination: Path | None, **given: Any
) -> None:
    """Choose key photos, and export them."""
    keys = ("form", "size", "companions", "by_event", "coordinates", "no_place_names", "update", "dry_run")
    wishes = {key: given.pop(key) for key in keys}
    if not destination and any(value is not None and value is not False for value in wishes.values()):
        raise click.UsageError("Export options need --export DIR.")
    if wishes["size"] is not None and wishes["form"] not in (None, "jpeg"):
        raise click.UsageError("--size goes with --format jpeg.")
    with _review(folders, name, given) as review:
        summary = review.summary()
        if summary.shortfall:
            say(summary.shortfall, err=True)
        if save is not None:
            review.save(summary, save)
        exported = _export(review, summary, destination, **wishes) if destination and len(summary.key_rows) else {}
    print_summary(summary, exported, as_json=as_json)


def _export(
    review: Review,
    summary: Summary,
    destination: Path,
    form: str | None,
    size: int | None,
    dry_run: bool,
    **flags: bool,
) -> dict[int, str]:
    from photosum_desktop.api.exporting import Export, ExportOptions, Form

    chosen = ExportOptions(
        Form(form or ("originals" if size is None else "jpeg")), place_names=not flags.pop("no_place_names")
    )
    chosen = replace(chosen, long_side=chosen.long_side if size is None else size or None, **flags)  # type: ignore[arg-type]
    return _carry_out(Export(review.library, summary, chosen), destination, chosen.update, dry_run)


def _carry_out(export: Export, destination: Path, update: bool, dry_run: bool) -> dict[int, str]:
    from photosum_desktop.export.write import carry_out

    plan = export.plan(destination)
    if update or dry_run:
        for step in plan.changes:
            say(step.describe(plan.destination), err=True)
    if update and plan.retained_paths:
        say(plan.retention_notice, err=True)
    if plan.outdated and not update:
        say(
            f"{plan.outdated} earlier copies no longer match this summary. --update would rename or remove them.",
            err=True,
        )
    if dry_run:
        return {}
    with progress_bars() as report:
        carry_out(plan, report)
    paths = plan.paths if len(plan.paths) == len(export.rows) else [plan.paths[0]] * len(export.rows)  # one page
    return dict(zip(export.rows, map(str, paths), strict=True))


def print_summary(summary: Summary, exported: dict[int, str], *, as_json: bool) -> None:
    ranks = {row: rank for rank, row in enumerate(summary.key_rows.tolist(), 1)}
    records = []
    for event, rows in groupby(sorted(ranks), summary.event_of):
        title = summary.title(event).text
        if not as_json:
            say(title)
        for row in rows:
            path = summary.story.timeline.path(row)
            records.append(
                {"path": path, "event": title, "event_index": event, "rank": ranks[row], "exported": exported.get(row)}
            )
            if not as_json:
                say(f"{ranks[row]:5}  {path}")
    if as_json:
        print_json(records)


COMMANDS = [events, summarize]

"""Commands for several cameras: `align` and `storyline`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from photosum_desktop.cli import options
from photosum_desktop.cli.session import print_json, progress_bars, say, up_to_date
from photosum_desktop.errors import PhotoSumError


@click.command()
@options.folders()
@click.option("--apply", is_flag=True, help="Store the confident offsets in the library.")
@click.option("--set", "typed", nargs=2, metavar="CAMERA OFFSET", help="Store an offset of your own, such as -1h30m.")
@click.option(
    "--same", nargs=2, type=click.Path(), metavar="PHOTO RIGHT", help="PHOTO was taken at the same time as RIGHT."
)
@click.option("--owner", nargs=2, metavar="FOLDER NAME", help="The photos in FOLDER are from NAME's cameras.")
@click.option("--reset", is_flag=True, help="Drop the stored offsets of these cameras.")
@click.option("--undated", is_flag=True, help="Propose times for undated photos instead.")
@options.report
def align(
    folders: tuple[str, ...],
    apply: bool,
    typed: tuple[str, str] | None,
    same: tuple[str, str] | None,
    owner: tuple[str, str] | None,
    reset: bool,
    undated: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Find how far each camera's clock is off, from what its pictures show."""
    from photosum_desktop.api import Recipe, Review, Scope
    from photosum_desktop.api.cameras import Clocks
    from photosum_desktop.api.durations import duration_text, parse_duration
    from photosum_desktop.summary.order import date_of

    scope = Scope(given.pop("start"), given.pop("stop"))
    with up_to_date(folders, **given) as library:
        review = Review(library, folders or None, Recipe(scope))

        def clocks() -> Clocks:
            return Clocks(library, review.story().timeline)

        if owner:
            library.set_owner(*owner)
        if reset:
            clocks().reset()
        if typed:
            clocks().shift(clocks().rows_of_camera(typed[0]), parse_duration(typed[1]))
        if same:
            clocks().synchronise(*(clocks().row_of_file(path) for path in same))
        timeline = review.story().timeline
        records: list[dict[str, Any]]
        if undated:
            times, events = clocks().propose_times(), review.events()
            records = [
                {
                    "path": timeline.path(time.row),
                    "taken": date_of(time.wall).isoformat(),
                    "event": events.title(events.event_of(time.match)).text,
                    "match": timeline.path(time.match),
                }
                for time in times
            ]
            lines = [f"{record['taken']}  {record['path']}  ({record['event']})" for record in records]
            if apply:
                clocks().accept_times(times)
        else:
            proposals = clocks().propose()
            records = [
                {
                    "camera": timeline.cameras[proposal.camera].name,
                    "photos": len(proposal.rows),
                    "offset_seconds": proposal.seconds,
                    "confidence": round(proposal.confidence, 3),
                    "reference": proposal.is_reference,
                    "start": timeline.taken(proposal.rows[0]).isoformat(),
                    "end": timeline.taken(proposal.rows[-1]).isoformat(),
                    "stored_seconds": round(timeline.shift.item(proposal.rows[0])),
                    "paths": [timeline.path(row) for row in proposal.rows.tolist()],
                }
                for proposal in proposals
            ]
            lines = [
                f"{r['camera']}, {r['photos']:,} photos, {r['start'][:10]} to {r['end'][:10]}: {proposal.verdict}"
                + (f" ({duration_text(r['stored_seconds'])} is stored)" if r["stored_seconds"] else "")
                for r, proposal in zip(records, proposals, strict=True)
            ]
            if apply:
                clocks().apply(proposals)
    if as_json:
        print_json(records)
    else:
        for line in lines:
            say(line)


@click.command()
@options.folders()
@click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help="Write a page that works offline.")
@click.option("--subjects", type=click.IntRange(1, 8), metavar="K", help="Also compare up to K cut-out subjects. Slow.")
@options.report
def storyline(folders: tuple[str, ...], html: Path | None, subjects: int | None, as_json: bool, **given: Any) -> None:
    """Show the scenes that cameras and days share, in their usual order."""
    from photosum_desktop.api import Recipe, Review, Scope
    from photosum_desktop.api.storyline import draw_storyline, write_storyline

    scope = Scope(given.pop("start"), given.pop("stop"))
    with up_to_date(folders, **given) as library:
        timeline = Review(library, folders or None, Recipe(scope)).story().timeline
        similarity = None
        if subjects:
            from photosum_desktop.api.subjects import by_segments, find_subjects

            with progress_bars() as report:
                similarity = partial(
                    by_segments, find_subjects(library, timeline, range(len(timeline)), subjects, report)
                )
        drawn = draw_storyline(timeline, similarity)
        if html:
            if not len(timeline):
                raise PhotoSumError("There are no photos to draw.")
            say(f"Wrote {write_storyline(library, drawn, html)}", err=True)
    if as_json:
        print_json(
            {
                "key_photo": timeline.path(scene.key_row),
                "share": round(scene.share, 3),
                "time_of_day": scene.clock,
                "photos": [timeline.path(row) for row in scene.rows.tolist()],
            }
            for scene in drawn.scenes
        )
        return
    say(f"{drawn.stream_count} streams, {len(drawn.links)} matched pairs, {len(drawn.scenes)} shared scenes")
    for scene in drawn.scenes:
        say(f"{scene.clock}  {scene.share:4.0%} of streams  {timeline.path(scene.key_row)}")


COMMANDS = [align, storyline]

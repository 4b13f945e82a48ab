"""The command `cutout`."""

from pathlib import Path
from typing import Any

import click

from photosum_desktop.cli import options
from photosum_desktop.cli.session import print_json, progress_bars, say, up_to_date


@click.command()
@options.folders(required=True)
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="Where to write.")
@click.option(
    "--subjects", "count", type=click.IntRange(1, 8), default=1, metavar="K", help="Up to K subjects. [default: 1]"
)
@click.option("--masks", is_flag=True, help="Write label maps: 0 for background, then 1 to K.")
@click.option(
    "--crop",
    type=click.Choice(["1:1", "3:2", "4:3", "5:4", "7:5", "16:9"]),
    help="Write JPEG crops around the subject.",
)
@click.option("--update", is_flag=True, help="Also replace and remove our own unaltered files in DIR, to match.")
@options.report
def cutout(
    folders: tuple[str, ...],
    out: Path,
    count: int,
    masks: bool,
    crop: str | None,
    update: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Cut out the subjects that photos share."""
    from photosum_desktop.api import Recipe, Review, Scope
    from photosum_desktop.api.cutouts import Cut, plan_cutouts
    from photosum_desktop.api.subjects import find_subjects
    from photosum_desktop.export.write import carry_out

    if masks and crop:
        raise click.UsageError("Give --masks or --crop, not both.")
    scope = Scope(given.pop("start"), given.pop("stop"))
    with up_to_date(folders, **given) as library, progress_bars() as report:
        timeline = Review(library, folders, Recipe(scope)).story().timeline
        found = find_subjects(library, timeline, range(len(timeline)), count, report)
        for problem in found.problems:
            say(problem, err=True)
        plan = plan_cutouts(
            library, found, out, Cut.MASK if masks else Cut.CROP if crop else Cut.TRANSPARENT, crop or "", update
        )
        if update and plan.retained_paths:
            say(plan.retention_notice, err=True)
        carry_out(plan, report)
    records = [
        {"path": timeline.path(row), "exported": str(path), "subjects": found.subjects_in(at)}
        for at, (row, path) in enumerate(zip(found.rows, plan.paths, strict=True))
    ]
    if as_json:
        print_json(records)
    else:
        for record in records:
            say(f"{record['exported']}{'' if record['subjects'] else '  (no subject)'}")

"""The `photosum` command. Commands import their work only when they run, so that `--help` is instant."""

import io
import os
import sys

import click

from photosum_desktop.cli import cameras, catalog, cutout, summaries, window
from photosum_desktop.errors import PhotoSumError

_TAKE_A_VALUE = ("--library", "--model")


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The first word that is no option names the command; if it names none, the window opens."""
        words = [at for at, arg in enumerate(args) if arg[:1] != "-" and (at == 0 or args[at - 1] not in _TAKE_A_VALUE)]
        if words and args[words[0]] in self.commands:
            args = [args[words[0]], *args[: words[0]], *args[words[0] + 1 :]]
        elif args[:1] not in (["--help"], ["-h"], ["--version"]):
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except PhotoSumError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[*window.COMMANDS, *catalog.COMMANDS, *summaries.COMMANDS, *cameras.COMMANDS, cutout.cutout],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[FOLDER... | COMMAND ...]",
)
@click.version_option(package_name="photosum-desktop")
def photosum() -> None:
    """Turn thousands of photos into the hundred worth keeping.

    Without a command, the window opens on your library, with any FOLDER added to it.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use threads of our own; read when NumPy loads
    photosum(prog_name="photosum")

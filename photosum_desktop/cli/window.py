"""`photosum [FOLDER...]`: the window, or without a display the printed summary."""

import os
import sys
from typing import Any

import click

from photosum_desktop.cli import options
from photosum_desktop.cli.session import open_library, say, up_to_date
from photosum_desktop.cli.summaries import print_summary

PRINTED_PHOTOS = 30


def _has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


@click.command(hidden=True)
@options.folders()
@options.library
def window(folders: tuple[str, ...], **library_options: Any) -> None:
    """Open the window."""
    if _has_display():
        try:
            from photosum_desktop.gui.app import run
        except ImportError as error:
            say(f"Qt cannot start ({error}), so here is the summary as text.", err=True)
        else:
            sys.exit(run(lambda wanted: open_library(wanted, **library_options), folders))
    else:
        say("There is no display for the window, so here is the summary as text.", err=True)
    from photosum_desktop.api import Recipe, Review

    with up_to_date(folders, **library_options) as library:
        print_summary(Review(library, folders or None, Recipe(count=PRINTED_PHOTOS)).summary(), {}, as_json=False)


COMMANDS = [window]

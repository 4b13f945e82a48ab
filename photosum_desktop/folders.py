"""Where the program keeps its own files."""

import os
from pathlib import Path

import platformdirs

EXPORT_MANIFEST = ".photosum-export.jsonl"  # in each folder that an export wrote to


def data_folder() -> Path:
    """Libraries, the user's choices and the log."""
    return platformdirs.user_data_path("photosum", appauthor=False)


def cache_folder() -> Path:
    """Downloaded networks and whatever else can be made again."""
    return Path(os.environ.get("PHOTOSUM_CACHE") or platformdirs.user_cache_path("photosum", appauthor=False))


def sample_folder() -> Path:
    return data_folder() / "Sample"


def sample_library() -> Path:
    """The sample has a library of its own, so that it never mixes with the user's photos."""
    return data_folder() / "sample.sqlite"

"""Finding the original of a photo or of an exported copy. An update removes a copy only if its own original exists."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from photosum_desktop.api.library import Library
from photosum_desktop.export.manifest import Entry
from photosum_desktop.export.names import ending_of
from photosum_desktop.export.plan import ORIGINAL
from photosum_desktop.file_integrity import compute_sha256
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.media.containers import read_container, reader
from photosum_desktop.media.facts import Found, Unreadable, reading
from photosum_desktop.media.fingerprint import fingerprint
from photosum_desktop.media.headers import read_facts
from photosum_desktop.media.names import MEDIA_EXTENSIONS, extension


def is_file_available(library: Library, timeline: Timeline, row: int) -> bool:
    """Return whether the file of `row` exists and still has its identity."""
    try:
        with library.guard.reading(path := timeline.path(row)):
            return bool(read_facts(Found(path, 0, 0)).identity == timeline.photos.identity[row])
    except Unreadable:
        return False


def find_available_rows(library: Library, timeline: Timeline, identity: int) -> Iterator[int]:
    rows = np.flatnonzero(timeline.photos.identity == identity).tolist()
    return (row for row in rows if is_file_available(library, timeline, row))


def is_source_available(library: Library, timeline: Timeline, copy_path: Path, entry: Entry) -> bool:
    """Return whether the file that `copy_path` was made from exists outside the export.

    A converted copy is made from its photo. A byte-exact copy is made from the photo or from one of its companions,
    and only that file counts. A page (`entry.photo` is 0) has no source file of its own.
    """
    if not entry.photo:
        return True
    for row in find_available_rows(library, timeline, entry.photo):
        if entry.variant != ORIGINAL:
            return True
        stem = os.path.splitext(timeline.name(row))[0]
        for source in (timeline.path(row), *library.details(timeline, row)[1]):
            if _is_source_of_copy(library, Path(source), stem, copy_path, entry):
                return True
    return False


def _is_source_of_copy(library: Library, source_path: Path, stem: str, copy_path: Path, entry: Entry) -> bool:
    """Accept identical bytes, a media file whose tags alone differ, or an edited sidecar with the same suffixes."""
    if extension(source_path.name) != extension(copy_path.name):
        return False
    try:
        with library.guard.reading(str(source_path)), reading():
            if source_path.samefile(copy_path):  # a link to the copy
                return False
            if compute_sha256(source_path) == entry.sha256:
                return True
            if extension(copy_path.name) in MEDIA_EXTENSIONS:
                return _hash_picture_data(source_path) == _hash_picture_data(copy_path)
            source_kind = _get_sidecar_kind(ending_of(source_path.name, stem))
            return source_kind == _get_sidecar_kind(copy_path.name) and source_path.stat().st_size > 0
    except Unreadable:
        return False


def _hash_picture_data(path: Path) -> int:
    """Hash every byte of the picture data. A photo's identity samples it, and so misses damage in between."""
    with path.open("rb") as file:
        return fingerprint(reader(file), replace(read_container(file, path.name), is_coded=False))


def _get_sidecar_kind(filename: str) -> list[str]:
    """Return the media extensions in `filename`, which distinguish `a.dng.xmp` from `a.jpg.xmp` and `a.xmp`."""
    return [suffix for suffix in filename.lower().split(".")[1:] if suffix in MEDIA_EXTENSIONS]

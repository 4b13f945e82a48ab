"""The record that an export leaves in its folder: names and hashes, and no source path or place.

Its only writer is the thread in `write.carry_out`, which holds the lock of the destination.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from photosum_desktop.export.disk import partial_file, sync_directory
from photosum_desktop.file_integrity import sync_file
from photosum_desktop.folders import EXPORT_MANIFEST


@dataclass(frozen=True)
class Entry:
    sha256: str  # of the copy as it was written
    photo: int  # the identity of its photo; 0 for a page
    variant: str  # a hash of all that decides the copy's content


def read_manifest(folder: Path) -> dict[str, Entry]:
    """Entries by file name. The file is a journal of JSON lines, so a kill costs at most its last line."""
    try:
        lines = (folder / EXPORT_MANIFEST).read_bytes().splitlines()
    except OSError:
        return {}
    entries = {}
    for line in lines:
        try:
            fields = json.loads(line)
            name = fields.pop("name")
            if name == os.path.basename(name) and name not in ("", ".", ".."):
                entries[name] = Entry(**fields)
        except ValueError, TypeError, KeyError, AttributeError, RecursionError:
            continue
    return entries


def exported_names(folder: str) -> set[str]:
    return set(read_manifest(Path(folder)))


def _line(name: str, entry: Entry) -> bytes:
    return b"\n" + json.dumps({"name": name, **asdict(entry)}).encode()


def announce(path: Path, entry: Entry) -> None:
    """Record a file before it gets its name, so that no copy of ours is ever unmarked."""
    manifest_path = path.parent / EXPORT_MANIFEST
    is_new = not manifest_path.exists()
    with manifest_path.open("ab") as journal:
        journal.write(_line(path.name, entry))
    sync_file(manifest_path)
    if is_new:
        sync_directory(path.parent)


def rewrite(folder: Path, entries: Mapping[str, Entry]) -> None:
    if not entries:
        (folder / EXPORT_MANIFEST).unlink(missing_ok=True)
        return
    with partial_file(folder) as partial:
        partial.write_bytes(b"".join(_line(name, entry) for name, entry in entries.items()))
        sync_file(partial)
        partial.replace(folder / EXPORT_MANIFEST)

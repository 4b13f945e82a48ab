"""Writing so that no half file bears a final name, and no file is overwritten."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from photosum_desktop.file_integrity import sync_file

# The dot hides a half file from the indexer and from file managers.
PARTIAL_PREFIX = ".photosum-partial-"


def create_partial_path(directory: Path) -> Path:
    return directory / f"{PARTIAL_PREFIX}{secrets.token_hex(8)}"


@contextmanager
def partial_file(folder: Path) -> Iterator[Path]:
    """An unused name in `folder`. Whatever still bears it at the end is removed."""
    path = create_partial_path(folder)
    try:
        yield path
    finally:
        if os.path.lexists(path):
            path.unlink()


def rename_new(source: Path, target: Path) -> None:
    """Rename, raising `FileExistsError` where `os.rename` would overwrite."""
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    source.rename(target)


def sync_directory(directory: Path) -> None:
    """Make the creations, renames and deletions in `directory` durable, where the platform can."""
    if os.name == "nt":  # a directory cannot be opened there
        return
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network and FUSE file systems do not support it
            raise
    finally:
        os.close(descriptor)


def create_directory(directory: Path) -> None:
    """Create `directory` and its missing parents durably."""
    missing_directories = [path for path in (directory, *directory.parents) if not path.exists()]
    directory.mkdir(parents=True, exist_ok=True)
    for path in missing_directories:
        sync_directory(path.parent)


def write_new(path: Path, content: bytes) -> None:
    with partial_file(path.parent) as partial:
        partial.write_bytes(content)
        sync_file(partial)
        rename_new(partial, path)
    sync_directory(path.parent)

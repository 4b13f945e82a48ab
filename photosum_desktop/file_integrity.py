"""Checksums and syncing, for exported files and for models."""

import hashlib
import os
from pathlib import Path


def compute_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sync_file(path: Path) -> None:
    with path.open("ab") as file:  # Windows syncs only a file that is open for writing
        os.fsync(file.fileno())

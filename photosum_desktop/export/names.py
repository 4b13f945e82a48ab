"""File names that every system accepts."""

import ntpath
import os
import re

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
LONGEST_BYTES = 180  # leaves room for a number, an ending and a sidecar's ending within 255


def safe_name(text: str) -> str:
    name = _FORBIDDEN.sub("_", text).encode()[:LONGEST_BYTES].decode(errors="ignore").strip(". ") or "_"
    return f"_{name}" if ntpath.isreserved(name) else name


def ending_of(name: str, stem: str) -> str:
    """What follows the stem that a companion shares with its photo: `.dng`, `.JPG.xmp`."""
    shared = name.lower().startswith(f"{stem.lower()}.")
    return _FORBIDDEN.sub("_", name[len(stem) :] if shared else os.path.splitext(name)[1])[-60:].rstrip(". ")

"""Handing Pillow only the parts of a JPEG that it needs."""

import io
import re
from collections.abc import Sequence
from typing import BinaryIO

from photosum_desktop.media.tiff import Span

_END = b"\xff\xd9"
_SCAN_MARKER = re.compile(rb"\xff\xda")
_FIRST_SCANS_SHARE = 0.3  # of a progressive file: the scans of block means lie within it


class _WithoutTags(io.RawIOBase):
    """Pillow refuses some real JPEGs over their tags. This reads as the file without them, and copies only its head."""

    def __init__(self, file: BinaryIO, tags: Sequence[Span]) -> None:
        at, parts = file.seek(0), []
        for start, length in tags:
            parts.append(file.read(start - at))
            at = file.seek(start + length)
        self._file, self._head, self._at = file, b"".join(parts), 0
        self._skipped = at - len(self._head)
        self._length = file.seek(0, io.SEEK_END) - self._skipped

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._length)[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        data = self._head[self._at :][: size if size >= 0 else None]
        if size < 0 or len(data) < size:
            self._file.seek(self._at + len(data) + self._skipped)
            data += self._file.read(size - len(data) if size >= 0 else -1)
        self._at += len(data)
        return data


def without_tags(file: BinaryIO, tags: Sequence[Span]) -> BinaryIO:
    return _WithoutTags(file, tags)  # type: ignore[return-value]


def block_means_only(stream: BinaryIO, size: int, components: int) -> BinaryIO | None:
    """A progressive JPEG cut off after its first scans, which are all that an eighth of its size shows."""
    stream.seek(0)
    data, at, seen = stream.read(int(size * _FIRST_SCANS_SHARE)), 2, 0
    while data[at : at + 1] == b"\xff" and data[at + 1 : at + 2] != b"\xda":  # a colour profile may hold any bytes
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    for scan in _SCAN_MARKER.finditer(data, at):
        if seen >= components:
            return io.BytesIO(data[: scan.start()] + _END)
        count = int.from_bytes(data[scan.end() + 2 : scan.end() + 3])
        first, _last, bits = data[scan.end() + 3 + 2 * count :][:3].ljust(3, b"\xff")
        seen += count if first == 0 and bits <= 1 else 0  # at most the lowest bit is still to come
    return None

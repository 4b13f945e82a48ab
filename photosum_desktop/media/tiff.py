"""TIFF directories, which hold EXIF and the layout of RAW files. A bad entry or pointer costs nothing else.

Pillow's reader gives up on a whole directory at its first overlapping tag, which real cameras write.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PIL.ExifTags import IFD, Base

from photosum_desktop.media.limits import MOST_SIDECAR_BYTES

type Read = Callable[[int, int], bytes]  # offset and length to bytes; fewer at the end of the data
type Span = tuple[int, int]  # offset and length

_FORMATS = {3: "H", 4: "I", 5: "II", 8: "h", 9: "i", 10: "ii", 11: "f", 12: "d", 13: "I"}
_ITEM_BYTES = {1: 1, 2: 1, 7: 1, 129: 1} | {kind: struct.calcsize(f"<{code}") for kind, code in _FORMATS.items()}
_MOST_ENTRIES = 1024
_APPLE_NOTE = b"Apple iOS\0"
_APPLE_CONTENT_ID = 0x11


@dataclass(frozen=True, slots=True)
class Directory:
    """Values are read when they are asked for. A missing or broken one is empty."""

    read: Read = lambda _offset, _length: b""
    order: str = "<"
    entries: dict[int, tuple[int, int, bytes]] = field(default_factory=dict)

    def data(self, tag: int) -> bytes:
        kind, count, inline = self.entries.get(tag, (0, 0, b""))
        length = _ITEM_BYTES.get(kind, 0) * count
        if length <= 4:
            return inline[:length]
        return self.read(struct.unpack(f"{self.order}I", inline)[0], length) if length <= MOST_SIDECAR_BYTES else b""

    def text(self, tag: int) -> str:
        return self.data(tag).partition(b"\0")[0].decode("utf-8", "replace").strip() if tag in self.entries else ""

    def items(self, tag: int) -> list[tuple[Any, ...]]:
        """Each number of the value: a pair for a fraction, else a tuple of one."""
        if (kind := self.entries.get(tag, (0,))[0]) not in _FORMATS:
            return []
        data = self.data(tag)
        return list(struct.iter_unpack(self.order + _FORMATS[kind], data[: len(data) - len(data) % _ITEM_BYTES[kind]]))

    def numbers(self, tag: int) -> list[float]:
        return [n[0] if len(n) == 1 else n[0] / n[1] if n[1] else float("nan") for n in self.items(tag)]

    def number(self, tag: int) -> float:
        """The first number if it is positive and finite, else 0."""
        return next((value for value in self.numbers(tag)[:1] if 0 < value < float("inf")), 0)

    def at(self, offset: int) -> Directory:
        head = self.read(offset, 2) if offset else b""
        count = min(struct.unpack(f"{self.order}H", head)[0], _MOST_ENTRIES) if len(head) == 2 else 0
        table = self.read(offset + 2, count * 12)
        rows = struct.iter_unpack(f"{self.order}HHI4s", table[: len(table) // 12 * 12])
        return Directory(self.read, self.order, {tag: (kind, n, inline) for tag, kind, n, inline in rows})

    def child(self, tag: int) -> Directory:
        return self.at(int(self.number(tag)))

    def pictures(self) -> list[Directory]:
        """This directory and its SubIFDs."""
        return [self, *(self.at(item[0]) for item in self.items(Base.SubIFDs)[:8] if isinstance(item[0], int))]

    def spans(self) -> list[Span]:
        """Where this directory's pixels lie."""
        tiled = Base.TileOffsets in self.entries
        tags = (Base.TileOffsets, Base.TileByteCounts) if tiled else (Base.StripOffsets, Base.StripByteCounts)
        return [(int(start[0]), int(length[0])) for start, length in zip(*map(self.items, tags), strict=False)]


@dataclass(frozen=True, slots=True)
class Exif:
    main: Directory = field(default_factory=Directory)
    photo: Directory = field(default_factory=Directory)
    gps: Directory = field(default_factory=Directory)

    @property
    def orientation(self) -> int:
        value = int(self.main.number(Base.Orientation))
        return value if 1 <= value <= 8 else 1

    @property
    def content_id(self) -> str:
        """What ties an iPhone's still to its Live Photo clip."""
        note = self.photo.data(Base.MakerNote) if self.main.text(Base.Make) == "Apple" else b""
        return Directory(_reader(note), ">").at(14).text(_APPLE_CONTENT_ID) if note.startswith(_APPLE_NOTE) else ""


def _reader(data: bytes) -> Read:
    return lambda offset, length: data[offset : offset + length] if offset >= 0 else b""


def first_directory(source: bytes | Read) -> Directory:
    read = _reader(source.removeprefix(b"Exif\0\0")) if isinstance(source, bytes) else source
    head = read(0, 8)
    if len(head) < 8 or head[:2] not in (b"II", b"MM"):
        return Directory()
    order = "<" if head[:2] == b"II" else ">"
    return Directory(read, order).at(struct.unpack(f"{order}I", head[4:])[0])


def read_exif(source: bytes | Read) -> Exif:
    main = first_directory(source)
    return Exif(main, main.child(IFD.Exif) if IFD.Exif in main.entries else main, main.child(IFD.GPSInfo))

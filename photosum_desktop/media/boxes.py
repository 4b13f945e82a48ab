"""Where the picture data lies in ISO base media files (HEIC, AVIF, CR3, MOV, MP4), apart from their tags."""

import io
from collections.abc import Iterator

from photosum_desktop.media.facts import Unreadable
from photosum_desktop.media.tiff import Exif, Read, Span, first_directory

_CODED_PICTURES = (b"hvc1", b"av01", b"avc1", b"jpeg")
_MOST_BOXES = 100_000


def _boxes(read: Read, start: int, stop: int) -> Iterator[tuple[bytes, Span]]:
    for _ in range(_MOST_BOXES):
        if start + 8 > stop or len(head := read(start, 16)) < 8:
            return
        size, skip = int.from_bytes(head[:4]), 8
        if size == 1:
            size, skip = int.from_bytes(head[8:]), 16
        size = size or stop - start
        if size < skip:
            return
        yield head[4:8], (start + skip, size - skip)
        start += size


def _inside(read: Read, span: Span, skip: int = 0) -> dict[bytes, Span]:
    return dict(_boxes(read, span[0] + skip, span[0] + span[1]))


def media_spans(read: Read, size: int) -> list[Span]:
    return [span for kind, span in _boxes(read, 0, size) if kind == b"mdat"]


def picture_spans(read: Read, size: int) -> list[Span]:
    """The coded pictures of a HEIF file (ISO 14496-12, 8.11). Its `mdat` also holds EXIF, which editors rewrite."""
    top = _inside(read, (0, size))
    meta = _inside(read, top.get(b"meta", (0, 0)), skip=4)
    if b"iinf" not in meta or b"iloc" not in meta:
        return media_spans(read, size)
    start, length = meta[b"iinf"]
    pictures = set()
    for _, (at, _) in _boxes(read, start + (6 if read(start, 1) == b"\0" else 8), start + length):
        entry = read(at, 14)
        width = 2 if entry[0] == 2 else 4
        if entry[6 + width : 10 + width] in _CODED_PICTURES:
            pictures.add(int.from_bytes(entry[4 : 4 + width]))

    table = io.BytesIO(read(*meta[b"iloc"]))

    def take(count: int) -> int:
        if len(data := table.read(count)) < count:
            raise Unreadable("its table of contents is damaged")
        return int.from_bytes(data)

    version = take(4) >> 24
    (offset_bytes, length_bytes), (base_bytes, index_bytes) = divmod(take(1), 16), divmod(take(1), 16)
    spans = []
    for _ in range(take(4 if version == 2 else 2)):
        item, in_file = take(4 if version == 2 else 2), not (version and take(2) & 15)
        take(2)
        base = take(base_bytes)
        for _ in range(take(2)):
            take(index_bytes if version else 0)
            span = base + take(offset_bytes), take(length_bytes)
            if in_file and item in pictures:
                spans.append(span)
    return spans or media_spans(read, size)


def canon_exif(read: Read, size: int) -> Exif:
    """A CR3 keeps each EXIF directory in a box of its own."""
    movie = _inside(read, (0, size)).get(b"moov", (0, 0))
    found: dict[bytes, Span] = {}
    for kind, span in _boxes(read, movie[0], sum(movie)):
        if kind == b"uuid":
            found |= _inside(read, span, skip=16)
    return Exif(*(first_directory(read(*found.get(name, (0, 0)))) for name in (b"CMT1", b"CMT2", b"CMT4")))

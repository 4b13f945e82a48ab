"""Which kind of file this is, by its content, and where its tags and its picture data lie."""

import io
import os
import re
import struct
import warnings
import zlib
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import BinaryIO

import pillow_heif
from PIL import Image, ImageFile
from PIL.ExifTags import Base

from photosum_desktop.media import boxes
from photosum_desktop.media.facts import Unreadable
from photosum_desktop.media.limits import MOST_SIDECAR_BYTES
from photosum_desktop.media.names import RAW_EXTENSIONS, VIDEO_EXTENSIONS, extension
from photosum_desktop.media.tiff import Exif, Read, Span, read_exif

pillow_heif.register_heif_opener(decode_threads=1, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # `limits` has ours
# Pillow warns of odd tags, which we read ourselves and users can do nothing about.
warnings.filterwarnings("ignore", module=r"PIL\..*", category=UserWarning)
PILLOW_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
CUT_OFF = "it is cut off before the end of the picture"
NOT_A_PICTURE = "it is not a picture or video in a known format"

_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")
_JPEG_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_PNG_XMP = b"XML:com.adobe.xmp\0"
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1", b"avif", b"avis")
_MOVIE_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")


class Kind(Enum):
    JPEG = auto()
    HEIF = auto()  # and AVIF
    OTHER = auto()  # any other picture that Pillow decodes
    RAW = auto()
    VIDEO = auto()


@dataclass(frozen=True, slots=True)
class Container:
    kind: Kind
    size: tuple[int, int] = (0, 0)  # before `orientation` is applied; a video's is not read here
    orientation: int = 1  # the turn that is left to us, as EXIF numbers them
    exif: Exif = field(default_factory=Exif)
    xmp: bytes = b""
    spans: list[Span] = field(default_factory=list)  # the picture data
    is_coded: bool = True  # compressed, so that a change anywhere changes its length or its ends
    tags: list[Span] = field(default_factory=list)  # a JPEG's APP1 and APP13 segments, whole


def reader(file: BinaryIO) -> Read:
    def read(offset: int, length: int) -> bytes:
        if not 0 <= offset < 1 << 47 or length < 0:
            return b""
        file.seek(offset)
        return file.read(min(length, MOST_SIDECAR_BYTES))

    return read


def open_picture(file: BinaryIO) -> ImageFile.ImageFile:
    try:
        return Image.open(file, formats=PILLOW_FORMATS)
    except Image.UnidentifiedImageError:
        raise Unreadable(NOT_A_PICTURE) from None


def read_container(file: BinaryIO, name: str) -> Container:
    read, size = reader(file), file.seek(0, os.SEEK_END)
    head, suffix = read(0, 32), extension(name)
    if not head:
        raise Unreadable("it is empty")
    if head.startswith(b"\xff\xd8"):
        return _jpeg(read, size)
    if head.startswith(b"\x89PNG"):
        return _png(read, size)
    if head[:4] == b"RIFF" and head[8:12] == b"WEBP":
        return _webp(file, size)
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
        return _heif(file, size)
    if head[4:8] in _MOVIE_BOXES and head[8:12] != b"crx ":
        return Container(Kind.VIDEO, spans=boxes.media_spans(read, size) or [(0, size)])
    if suffix in VIDEO_EXTENSIONS:
        return Container(Kind.VIDEO, spans=[(0, size)])
    exif = read_exif(read)
    spans = [span for picture in exif.main.pictures() for span in picture.spans()]
    xmp = exif.main.data(Base.XMLPacket)
    if suffix in RAW_EXTENSIONS or Base.DNGVersion in exif.main.entries:
        return _raw(file, size, Container(Kind.RAW, exif=exif, xmp=xmp, spans=spans or [(0, size)]))
    with open_picture(file) as image:  # Pillow turns a TIFF by itself, and reports its upright size
        return Container(Kind.OTHER, image.size, 1, exif, xmp, spans or [(0, size)], is_coded=False)


def _jpeg(read: Read, size: int) -> Container:
    at, exif, xmp, frame = 2, b"", b"", (0, 0)
    tags: list[Span] = []
    while len(head := read(at, 9)) == 9:
        if not _JPEG_MARKER.match(head):  # padding, or a length that is a little off
            found = _JPEG_MARKER.search(read(at, 1 << 16))
            if not found:
                break
            at += found.start()
            continue
        marker, length = head[1], int.from_bytes(head[2:4]) + 2
        if marker == 0xDA:
            parsed = read_exif(exif)
            return Container(Kind.JPEG, frame, parsed.orientation, parsed, xmp, [(at, size - at)], tags=tags)
        if marker in _JPEG_FRAMES:
            frame = int.from_bytes(head[7:9]), int.from_bytes(head[5:7])
        elif marker in (0xE1, 0xED):
            tags.append((at, length))
            body = read(at + 4, length - 4)
            if body.startswith(b"Exif\0") and not exif:
                exif = body[6:]
            elif body.startswith(_JPEG_XMP) and not xmp:
                xmp = body[len(_JPEG_XMP) :]
        at += length
    raise Unreadable(CUT_OFF)


def _png(read: Read, size: int) -> Container:
    at, exif, xmp, spans = 8, b"", b"", []
    while len(head := read(at, 8)) == 8 and head[4:] != b"IEND":
        length, kind = struct.unpack(">I4s", head)
        if kind == b"IDAT":
            spans.append((at + 8, length))
        elif kind == b"eXIf":
            exif = read(at + 8, length)
        elif kind == b"iTXt" and read(at + 8, len(_PNG_XMP)) == _PNG_XMP:
            body = read(at + 8, length)[len(_PNG_XMP) :]
            xmp = body[2:].split(b"\0", 2)[-1]
            if body[:1] == b"\1":
                xmp = zlib.decompressobj().decompress(xmp, MOST_SIDECAR_BYTES)
        at += length + 12
    if not spans or sum(spans[-1]) > size:
        raise Unreadable(CUT_OFF)
    parsed = read_exif(exif)
    return Container(Kind.OTHER, struct.unpack(">II", read(16, 8)), parsed.orientation, parsed, xmp, spans)


def _tagged(file: BinaryIO, kind: Kind, spans: list[Span]) -> Container:
    with open_picture(file) as image:
        exif = read_exif(image.info.get("exif") or b"")
        # libheif has turned the picture already, and Pillow restates an AVIF's container turn as an EXIF tag.
        orientation = 1 if image.format == "HEIF" else exif.orientation
        return Container(kind, image.size, orientation, exif, image.info.get("xmp") or b"", spans)


def _webp(file: BinaryIO, size: int) -> Container:
    read, at, spans = reader(file), 12, []
    while len(head := read(at, 8)) == 8 and head[:4].isascii() and head[0]:
        kind, length = struct.unpack("<4sI", head)
        if kind in (b"VP8 ", b"VP8L", b"ANMF"):
            spans.append((at + 8, length))
        at += 8 + length + length % 2
    if not spans or sum(spans[-1]) > size:
        raise Unreadable(CUT_OFF)
    return _tagged(file, Kind.OTHER, spans)


def _heif(file: BinaryIO, size: int) -> Container:
    spans = boxes.picture_spans(reader(file), size)
    if not spans or max(map(sum, spans)) > size:
        raise Unreadable(CUT_OFF)
    return _tagged(file, Kind.HEIF, spans)


def _raw(file: BinaryIO, size: int, found: Container) -> Container:
    read, exif = reader(file), found.exif
    if read(8, 4) == b"crx ":
        found = replace(found, exif=boxes.canon_exif(read, size), spans=boxes.media_spans(read, size))
    elif read(0, 8) == b"FUJIFILM":  # a RAF's tags are those of the JPEG inside it
        preview = read(*struct.unpack(">II", read(84, 8)))
        found = replace(found, exif=_jpeg(reader(io.BytesIO(preview)), len(preview)).exif)
    for picture in exif.main.pictures():
        if len(crop := picture.numbers(Base.DefaultCropSize)) == 2 and min(crop) >= 1:
            return replace(found, size=(round(crop[0]), round(crop[1])), orientation=exif.orientation)
    from photosum_desktop.media.raw import sensor_size

    stored_size, orientation = sensor_size(file)
    return replace(found, size=stored_size, orientation=orientation)

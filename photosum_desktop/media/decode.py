"""A file's pixels: upright, in sRGB, and no larger than asked for."""

import io
import os
import threading
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import BinaryIO

from PIL import Image, ImageCms

from photosum_desktop.media.containers import CUT_OFF, Container, Kind, open_picture, read_container
from photosum_desktop.media.facts import Unreadable, reading
from photosum_desktop.media.jpeg import block_means_only, without_tags
from photosum_desktop.media.limits import LARGE_BYTES, MOST_DECODED_BYTES, check_pixels

BACKGROUND = (255, 255, 255)  # behind what is transparent
# A reduced decode or an embedded preview is used when it has this share of the size asked for.
NEAR_ENOUGH = 0.75

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_JPEG_BLOCK_BYTES = 1 << 19  # between blocks a decoder waits for the interpreter
_one_large_picture = threading.Lock()


def decode(path: str, long_side: int | None = None, *, quick: bool = False) -> Image.Image:
    """An RGB picture. With `quick` it may be a little smaller than asked for. Raises `Unreadable`."""
    with reading(), open(path, "rb") as file:
        container = read_container(file, os.path.basename(path))
        source = _open(file, container, long_side)
        check_pixels(*source.size)
        profile = source.info.get("icc_profile")
        if long_side and long_side < max(source.size):
            scale = long_side / max(source.size) * (NEAR_ENOUGH if quick else 1)
            source.draft(None, (max(1, int(source.width * scale)), max(1, int(source.height * scale))))
        cost = _decoding_bytes(source, container)
        if cost > MOST_DECODED_BYTES:
            raise Unreadable(f"decoding it takes {cost / 1e9:.1f} GB, and the limit is {MOST_DECODED_BYTES / 1e9:g} GB")
        with _one_large_picture if cost > LARGE_BYTES else nullcontext():
            image = _reduced(source, long_side)
            if image is not source:
                source.close()
        image = _in_srgb(image, profile)
        image = image.transpose(_TURNS[container.orientation]) if container.orientation in _TURNS else image
    image.info = {}
    return image


def _open(file: BinaryIO, container: Container, long_side: int | None) -> Image.Image:
    if container.kind is Kind.VIDEO:
        from photosum_desktop.media.video import poster

        return poster(file)
    if container.kind is Kind.RAW:
        from photosum_desktop.media.raw import raw_picture

        return raw_picture(file, min(long_side or max(container.size), max(container.size)))
    if container.kind is not Kind.JPEG:
        return open_picture(file)
    image = open_picture(stream := without_tags(file, container.tags))
    image.decodermaxblock = _JPEG_BLOCK_BYTES
    if image.info.get("progressive") and long_side and 8 * long_side <= max(image.size):
        first_scans = block_means_only(stream, os.fstat(file.fileno()).st_size, len(image.getbands()))
        return open_picture(first_scans) if first_scans else image
    return image


def _decoding_bytes(image: Image.Image, container: Container) -> int:
    pixels = image.width * image.height
    if image.info.get("progressive"):  # libjpeg holds every coefficient of the full picture, two bytes each
        samples = [across * down for _, across, down, _ in getattr(image, "layer", [])] or [1]
        return pixels * 4 + container.size[0] * container.size[1] * 2 * sum(samples) // max(samples)
    if image.format in ("HEIF", "AVIF", "WEBP"):  # their libraries hold a copy of their own
        return pixels * 9
    return pixels * (1 if image.mode in ("1", "L", "P") else 4)


def _reduced(image: Image.Image, long_side: int | None) -> Image.Image:
    """Load and scale, to one of the modes L, RGB and CMYK."""
    try:
        image.load()
    except OSError as error:
        raise Unreadable(CUT_OFF if "truncated" in str(error).lower() else f"it is damaged: {error}") from error
    if not long_side or long_side >= max(image.size):
        return _plain(image)
    scale = long_side / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    if image.mode not in ("L", "RGB", "CMYK") and scale < 1 / 4:  # converting it whole would double the memory
        image = image.resize((size[0] * 4, size[1] * 4), Image.Resampling.NEAREST)
    return _plain(image).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        white = 1 if image.mode == "F" else 65535
        return image.convert("F").point(lambda level: level * (255 / white) + 0.5).convert("L")
    if image.has_transparency_data:
        layer, flat = image.convert("RGBA"), Image.new("RGB", image.size, BACKGROUND)
        flat.paste(layer, mask=layer)
        return flat
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


@lru_cache(32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is broken or belongs to another mode."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        with suppress(ValueError):  # raised for a non-ASCII byte in a version 2 description; the profile is valid
            if (source.profile.profile_description or "").startswith("sRGB IEC61966"):
                return None
        # Without its one-pixel cache, a transform can be shared by threads.
        return ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except OSError, ImageCms.PyCMSError:
        return None


def _in_srgb(image: Image.Image, profile: object) -> Image.Image:
    # A TIFF whose profile tag has the wrong type gives text or numbers.
    transform = _transform(profile, image.mode) if profile and isinstance(profile, bytes) else None
    return transform.apply(image) if transform else image.convert("RGB")

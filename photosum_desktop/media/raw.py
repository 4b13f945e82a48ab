"""RAW files, through LibRaw. Pictures come as the sensor lay, not yet turned."""

import io
from typing import BinaryIO

import rawpy
from PIL import Image

from photosum_desktop.media.facts import Unreadable

_ORIENTATIONS = {3: 3, 5: 8, 6: 6}  # LibRaw's flip to EXIF's orientation


def _open(file: BinaryIO) -> rawpy.RawPy:
    raw = rawpy.RawPy()
    try:
        if file.name.isascii():  # LibRaw then reads only what it needs, but it takes no other names everywhere
            raw.open_file(file.name)
        else:
            file.seek(0)
            raw.open_buffer(file)
    except rawpy.LibRawError as error:
        raw.close()
        raise Unreadable("it is damaged, or a kind of RAW that is not known") from error
    return raw


def sensor_size(file: BinaryIO) -> tuple[tuple[int, int], int]:
    """Width and height, and the EXIF orientation."""
    with _open(file) as raw:
        sizes = raw.sizes
        size = (sizes.crop_width, sizes.crop_height) if sizes.crop_width else (sizes.width, sizes.height)
        return size, _ORIENTATIONS.get(sizes.flip, 1)


def raw_picture(file: BinaryIO, long_side: int) -> Image.Image:
    """The camera's own preview if it is about large enough, else the developed sensor data, else any preview."""
    with _open(file) as raw:
        try:
            thumb = raw.extract_thumb()
            is_jpeg = thumb.format == rawpy.ThumbFormat.JPEG
            preview = Image.open(io.BytesIO(thumb.data)) if is_jpeg else Image.fromarray(thumb.data)
        except rawpy.LibRawError, OSError:
            preview = None
    if preview and max(preview.size) >= 0.8 * long_side:
        return preview
    with _open(file) as raw:
        try:
            half = long_side * 2 <= max(raw.sizes.width, raw.sizes.height)
            return Image.fromarray(raw.postprocess(use_camera_wb=True, half_size=half, user_flip=0))
        except rawpy.LibRawError as error:
            if preview:
                return preview
            raise Unreadable("it has no preview, and its sensor data cannot be developed") from error

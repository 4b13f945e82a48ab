"""Exporting subjects: transparent cut-outs, label maps, or crops that keep the subject in frame."""

import io
import os
from enum import StrEnum
from functools import partial

from PIL import Image

from photosum_desktop.api.exporting import planned
from photosum_desktop.api.library import Library
from photosum_desktop.api.subjects import Subjects
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.export.names import safe_name
from photosum_desktop.export.page import jpeg_bytes
from photosum_desktop.export.plan import Group, Output, Plan, variant_of
from photosum_desktop.media.facts import Unreadable
from photosum_desktop.subjects.edges import crop_around, full_labels, soft_mask


class Cut(StrEnum):
    TRANSPARENT = "transparent"
    MASK = "mask"
    CROP = "crop"


_BYTES_PER_PIXEL = {Cut.TRANSPARENT: 0.8, Cut.MASK: 0.01, Cut.CROP: 0.3}  # for estimates


def plan_cutouts(
    library: Library,
    found: Subjects,
    folder: str | os.PathLike[str],
    cut: Cut,
    shape: str = "1:1",
    update: bool = False,
) -> Plan:
    """One file for each photo, named after it. `shape` is that of crops, such as `3:2`."""
    timeline = found.timeline

    def make(at: int) -> bytes:
        path, labels = timeline.path(found.rows[at]), found.masks[at]
        try:
            image = library.pixels(path)
        except Unreadable as error:
            raise PhotoSumError(f"{path} cannot be cut out: {error}.") from error
        if cut is Cut.CROP:
            long, short = map(int, shape.split(":"))
            return jpeg_bytes(image.crop(crop_around(labels > 0, image.size, long / short)))
        if cut is Cut.MASK:
            made = Image.fromarray(full_labels(image, labels))
        else:
            opacity = Image.fromarray(soft_mask(image, labels > 0))
            # What is cut away is blanked, and not only hidden.
            made = Image.new("RGB", image.size)
            made.paste(image, opacity.point(lambda level: 255 * (level > 0)))
            made.putalpha(opacity)
        made.save(buffer := io.BytesIO(), "PNG", compress_level=3)
        return buffer.getvalue()

    groups = []
    for at, row in enumerate(found.rows):
        variant = variant_of(
            cut.value, cut is Cut.CROP and shape, int(timeline.facts["picture"][row]), found.masks[at].tobytes()
        )
        size = int(timeline.photos.pixels[row] * _BYTES_PER_PIXEL[cut])
        output = Output(".jpg" if cut is Cut.CROP else ".png", variant, size, partial(make, at))
        groups.append(
            Group(int(timeline.photos.identity[row]), "", safe_name(os.path.splitext(timeline.name(row))[0]), [output])
        )
    return planned(library, timeline, groups, folder, update)

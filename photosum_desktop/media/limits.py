"""Bounds on what one file may cost. Each is above what cameras, scanners and stitchers write."""

from photosum_desktop.media.facts import Unreadable

MOST_PIXELS = 1_000_000_000  # a JPEG, which is decoded at an eighth of its size
MOST_DECODED_BYTES = 1_000_000_000  # any picture that has to be decoded whole
MOST_SIDECAR_BYTES = 16_000_000
LARGE_BYTES = 150_000_000  # from here on pictures are decoded one at a time


def check_pixels(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise Unreadable("its header gives no size")
    if width * height > MOST_PIXELS:
        raise Unreadable(f"it has {width * height / 1e6:,.0f} megapixels, and the limit is {MOST_PIXELS / 1e6:,.0f}")

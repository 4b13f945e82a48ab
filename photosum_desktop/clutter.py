"""Pictures that nobody wants in a summary."""

from enum import IntEnum


class Clutter(IntEnum):
    NONE = 0
    SCREENSHOT = 1
    DOCUMENT = 2  # a receipt, a page, a form
    BLANK = 3  # a black or white frame, a lens cap
    POCKET = 4  # a smear with nothing in it

    @property
    def label(self) -> str:
        return ("Photo", "Screenshot", "Document", "Blank frame", "Pocket shot")[self]

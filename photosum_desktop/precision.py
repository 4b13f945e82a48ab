"""How well a capture time is known."""

from enum import IntEnum


class Precision(IntEnum):
    EXACT = 0
    DAY = 1  # the day alone, as in a WhatsApp name
    FILE_DATE = 2  # a modification time: the photo counts as undated

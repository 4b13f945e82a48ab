"""What a file's name says about its kind, and how names are compared."""

import unicodedata

PHOTO_EXTENSIONS = frozenset(
    {"jpg", "jpeg", "jpe", "jfif", "mpo", "heic", "heif", "hif", "avif", "png", "webp", "tif", "tiff", "gif", "bmp"}
)
RAW_EXTENSIONS = frozenset(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw", "nef", "nrw", "orf"}
    | {"pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"}
)
VIDEO_EXTENSIONS = frozenset(
    {"mov", "mp4", "m4v", "3gp", "3g2", "avi", "mts", "m2ts", "mkv", "webm", "mpg", "mpeg", "wmv"}
)
MEDIA_EXTENSIONS = PHOTO_EXTENSIONS | RAW_EXTENSIONS | VIDEO_EXTENSIONS


def fold(name: str) -> str:
    """A name without letter case or accent form: for comparing, never for storing."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def extension(name: str) -> str:
    return name.rpartition(".")[2].lower()

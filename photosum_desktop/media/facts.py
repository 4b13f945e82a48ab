"""What walking finds, and what a file's headers say."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from photosum_desktop.errors import PhotoSumError
from photosum_desktop.precision import Precision


class Unreadable(PhotoSumError):
    """One file cannot be read. The message is the cause, without the path."""

    @property
    def may_pass(self) -> bool:
        """The system refused, as when a drive goes away: the file itself may be sound."""
        return isinstance(self.__cause__, MemoryError) or bool(getattr(self.__cause__, "errno", None))


def cause_of(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory to read it"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return (
        str(error).strip()
        if isinstance(error, PhotoSumError)
        else f"it is damaged: {str(error).strip() or repr(error)}"
    )


def describe_analysis_error(error: Exception) -> str:
    """Return the problem text for a file whose pixels were decoded, but not analysed because of `error`."""
    return f"it could not be analysed: {error!r}"


@contextmanager
def reading() -> Iterator[None]:
    """Decoders raise almost anything on a damaged file, and no one file may end a run."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(cause_of(error)) from error


@dataclass(frozen=True, slots=True)
class Found:
    """A photo or video on disk, not yet opened."""

    path: str  # absolute; bytes that are not UTF-8 are kept as `os.fsdecode` keeps them
    size: int
    stamp: int  # signed 64 bits; changes whenever the file or one of its sidecars does
    sidecars: tuple[str, ...] = ()  # paths of its XMP, Takeout JSON and AAE files


@dataclass(frozen=True, slots=True)
class Listing:
    """One folder's own files."""

    folder: str
    files: list[Found]
    problems: list[tuple[str, str]]  # path and cause; the folder's own path when it cannot be listed


@dataclass(frozen=True, slots=True)
class Facts:
    identity: int  # signed 64-bit fingerprint of the picture data: survives moves, renames and tag edits
    orientation: int  # the turn that its tags ask for, as EXIF numbers them
    is_video: bool
    is_raw: bool
    width: int  # upright
    height: int
    time: float  # seconds since 1970: local wall-clock time, or UTC when `time_is_utc`
    time_is_utc: bool
    time_source: str
    precision: Precision
    stated_offset: int | None  # seconds east of UTC, as the file states them
    estimated_offset: int | None  # where it states none: from its place or its name
    gps_time: float | None  # UTC by the GPS receiver: only a hint
    lat: float | None
    lon: float | None
    camera: str  # make and model for display; empty when unknown
    serial: str
    exposure: str  # for display, as "26 mm · f/1.8 · 1/120 s · ISO 50"
    duration: float  # seconds; 0 for a photo
    rating: int  # XMP stars; 0 for none, -1 for a reject
    is_screenshot: bool  # by its name or tags
    content_id: str  # ties the two halves of a Live Photo
    warning: str  # what could not be read although the picture can, such as a broken sidecar

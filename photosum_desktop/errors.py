"""Errors that a user can act on. Any other exception is a bug."""


class PhotoSumError(Exception):
    """The message names the cause and is shown to the user as it stands."""


class Cancelled(PhotoSumError):
    """Raised from a progress callback to stop long work."""

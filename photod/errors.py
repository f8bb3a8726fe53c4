"""The errors whose messages are written for users."""

from collections.abc import Iterator
from contextlib import contextmanager


class PhotodError(Exception):
    """A failure that the command line prints as one message, with exit code 1."""


class InvalidArgument(PhotodError):
    """A wrong call, such as a date that cannot be read. The command line exits with code 2."""


class UnreadablePhoto(PhotodError):
    """A file that cannot be read as a photo. The message is the cause, without the path."""


def message_of(error: Exception) -> str:
    """What to tell the user of a `PhotodError` or an `OSError`."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


@contextmanager
def as_invalid_argument() -> Iterator[None]:
    """For a block that reads what the caller typed."""
    try:
        yield
    except PhotodError as error:
        raise InvalidArgument(str(error)) from error

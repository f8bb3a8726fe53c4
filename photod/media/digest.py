"""Opening a user's file safely, and its content hash."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from photod.errors import UnreadablePhoto


@contextmanager
def open_regular(path: Path) -> Iterator[FileIO]:
    """Open a file for reading without ever waiting on a pipe. A failure to open or read it is an UnreadablePhoto."""
    try:
        with FileIO(path, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise UnreadablePhoto("not a regular file")
            yield file
    except OSError as error:
        raise UnreadablePhoto((error.strerror or "cannot be read").lower()) from error


def sha256_of(path: Path) -> str:
    with open_regular(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

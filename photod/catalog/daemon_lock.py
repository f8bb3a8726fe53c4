"""One daemon to a catalog. The kernel drops the lock when the process dies, however it dies."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from photod.errors import PhotodError


def _lock_file(catalog: Path) -> Path:
    return catalog.with_name(f"{catalog.name}.lock")


@contextmanager
def sole_daemon(catalog: Path) -> Iterator[None]:
    with os.fdopen(os.open(_lock_file(catalog), os.O_RDWR | os.O_CREAT, 0o600), "r+") as file:
        for _ in range(5):  # `running_daemon` holds the lock for an instant
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.05)
        else:
            raise PhotodError(f"another photod (process {file.read()}) is already watching for the catalog {catalog}")
        file.truncate()
        file.write(str(os.getpid()))
        file.flush()
        yield


def running_daemon(catalog: Path) -> int | None:
    """The process id of the catalog's daemon, if it has one."""
    with suppress(FileNotFoundError), _lock_file(catalog).open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(file.read() or 0)
    return None

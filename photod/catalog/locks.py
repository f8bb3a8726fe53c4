"""Locks beside a catalog: one daemon, action or import at a time. The kernel drops one when its process dies."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from photod.catalog.database import Catalog
from photod.errors import PhotodError


@contextmanager
def exclusive(catalog: Catalog, activity: str) -> Iterator[None]:
    """Wait until no other process is at this activity, and keep them from it for the length of the block."""
    lock = os.open(catalog.path.with_name(f"{catalog.path.name}.{activity}"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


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

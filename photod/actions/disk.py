"""Moving and replacing files so that a kill or a power cut leaves each one whole."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from photod.catalog.files import FileStat, stat_file
from photod.filing.new_files import check_free, link_or_rename, set_time, sync, written_beside


def rename_if_free(source: Path, target: Path) -> None:
    """For a name that no other program would take between the look and the rename."""
    check_free(target)
    source.rename(target)
    sync(target.parent)
    sync(source.parent)


def move(source: Path, target: Path) -> None:
    """Raises FileExistsError if the name is taken, however late. A kill may leave the file under both names."""
    has_both_names = link_or_rename(source, target)
    sync(target.parent)
    if has_both_names:
        source.unlink()
    else:
        sync(source.parent)


def write_over(target: Path, parts: Iterable[bytes], mtime_ns: int | None = None, seen: FileStat | None = None) -> None:
    """Replace a file in one step, keeping its owner, mode and attributes. With `seen`, only if it has not changed."""
    with written_beside(target, parts, 0o600) as scratch:
        old = target.stat()
        with suppress(OSError):  # only root may give a file away, and FAT has neither owners nor modes
            os.chown(scratch, -1, old.st_gid)
            os.chown(scratch, old.st_uid, -1)
        with suppress(OSError):
            shutil.copystat(target, scratch)
            os.utime(scratch)
        set_time(scratch, mtime_ns)
        if seen and stat_file(target) != seen:
            raise OSError(errno.EBUSY, "another program is changing it")
        scratch.replace(target)
        sync(target.parent)


def remove_emptied(folder: Path, top: Path) -> None:
    """Remove a folder if it is empty, and so on upwards, to just below `top`."""
    with suppress(OSError):
        while folder != top and folder.is_relative_to(top):
            folder.rmdir()
            folder = folder.parent

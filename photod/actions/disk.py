"""Moving and writing files so that a kill or a power cut leaves each one whole, and nothing is overwritten unasked."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from photod.catalog.files import FileStat, stat_file
from photod.errors import UnreadablePhoto
from photod.media.digest import sha256_of


def digest(path: Path) -> str | None:
    """The hash of a regular file that can be read."""
    with suppress(UnreadablePhoto):
        return sha256_of(path) if stat_file(path) else None
    return None


class Digests:
    """Hashes, remembered for as long as the file's stat stays the same."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, FileStat | None], str | None] = {}

    def __call__(self, path: Path) -> str | None:
        before = stat_file(path)
        if (path, before) not in self._known:
            self._known[path, before] = digest(path)
        return self._known[path, before] if stat_file(path) == before else None


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EROFS, errno.EBADF):  # nothing to flush there
            raise
    finally:
        os.close(descriptor)


def make_folder(folder: Path, mode: int = 0o777) -> None:
    if not folder.is_dir():
        make_folder(folder.parent, mode)
        folder.mkdir(mode, exist_ok=True)
        sync(folder.parent)


def rename_if_free(source: Path, target: Path) -> None:
    """For a name that no other program would take between the look and the rename."""
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    source.rename(target)
    sync(target.parent)
    sync(source.parent)


def move(source: Path, target: Path) -> None:
    """Raises FileExistsError if the name is taken, however late. A kill may leave the file under both names."""
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:  # FAT, exFAT and some network mounts have no hard links
        rename_if_free(source, target)
    else:
        sync(target.parent)
        source.unlink()


def scratch_for(target: Path) -> Path:
    """Hidden, so that no scan takes it up, and always the same, so that a retry clears what a kill left."""
    return target.with_name(f".photod-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}.part")


@contextmanager
def _written_beside(target: Path, parts: Iterable[bytes], mode: int) -> Iterator[Path]:
    scratch = scratch_for(target)
    try:
        scratch.unlink(missing_ok=True)
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        yield scratch
    except OSError as error:
        error.filename = str(target)  # the name that the user knows
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_new(target: Path, parts: Iterable[bytes], mtime_ns: int | None = None) -> None:
    with _written_beside(target, parts, 0o666) as scratch:
        _set_time(scratch, mtime_ns)
        move(scratch, target)


def write_over(target: Path, parts: Iterable[bytes], mtime_ns: int | None = None, seen: FileStat | None = None) -> None:
    """Replace a file in one step, keeping its owner, mode and attributes. With `seen`, only if it has not changed."""
    with _written_beside(target, parts, 0o600) as scratch:
        old = target.stat()
        with suppress(OSError):  # only root may give a file away, and FAT has neither owners nor modes
            os.chown(scratch, -1, old.st_gid)
            os.chown(scratch, old.st_uid, -1)
        with suppress(OSError):
            shutil.copystat(target, scratch)
            os.utime(scratch)
        _set_time(scratch, mtime_ns)
        if seen and stat_file(target) != seen:
            raise OSError(errno.EBUSY, "another program is changing it")
        scratch.replace(target)
        sync(target.parent)


def _set_time(path: Path, mtime_ns: int | None) -> None:
    if mtime_ns is not None:
        with suppress(OSError):
            os.utime(path, ns=(mtime_ns, mtime_ns))

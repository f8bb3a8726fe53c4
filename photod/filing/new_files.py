"""Making new files and folders, so that a kill or a power cut leaves each whole or absent. Nothing is overwritten.

A file is written under a hidden scratch name and then given its own. That scratch file is all that this ever removes.
"""

import ctypes
import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from photod.media.digest import open_regular, sha256_of

_CHUNK = 2**20
_HERE, _NO_REPLACE = -100, 1  # AT_FDCWD and RENAME_NOREPLACE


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


def scratch_for(target: Path) -> Path:
    """Hidden, so that no scan takes it up, and always the same, so that a retry clears what a kill left."""
    return target.with_name(f".photod-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}.part")


def discard_scratch(target: Path) -> None:
    with suppress(OSError):
        scratch_for(target).unlink()


@contextmanager
def written_beside(target: Path, parts: Iterable[bytes], mode: int = 0o666) -> Iterator[Path]:
    """A flushed scratch file with these bytes, for the length of the block."""
    try:
        yield _write_scratch(target, parts, mode)
    except OSError as error:
        error.filename = str(target)  # the name that the user knows
        raise
    finally:
        discard_scratch(target)


def write_new(target: Path, parts: Iterable[bytes], mtime_ns: int | None = None) -> None:
    with written_beside(target, parts) as scratch:
        set_time(scratch, mtime_ns)
        name_scratch(target)
        sync(target.parent)


def copy_to_scratch(source: Path, target: Path) -> str:
    """Copy a file with its time and attributes, read the copy back from the disk, and return the hash of both."""
    hasher, before = hashlib.sha256(), source.stat()

    def chunks() -> Iterator[bytes]:
        with open_regular(source) as file:
            while chunk := file.read(_CHUNK):
                hasher.update(chunk)
                yield chunk

    scratch = _write_scratch(target, chunks(), 0o666)
    for name, value in attributes_of(source).items():
        with suppress(OSError):  # FAT and many network mounts hold none
            os.setxattr(scratch, name, value)
    set_time(scratch, before.st_mtime_ns)
    if sha256_of(scratch) != hasher.hexdigest():
        raise OSError(errno.EIO, "the copy did not read back as it was written")
    return hasher.hexdigest()


def name_scratch(target: Path) -> None:
    """Give the scratch file its name. Raises FileExistsError if that is taken. The caller flushes the folder."""
    if link_or_rename(scratch_for(target), target):
        discard_scratch(target)


def link_or_rename(source: Path, target: Path) -> bool:
    """Give a file a name that must be free. True if it has kept its old name too."""
    try:
        os.link(source, target)  # unlike a rename, this fails if the name is taken, however late
    except FileExistsError:
        raise
    except OSError:  # FAT, exFAT and some network mounts have no hard links
        if not _renamed_without_replacing(source, target):  # the plain way then reports the cause, or does it
            check_free(target)
            source.rename(target)
        return False
    return True


def _renamed_without_replacing(source: Path, target: Path) -> bool:
    """Linux can check the name and rename in one step, but Python has no call for that."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    return rename is not None and not rename(_HERE, os.fsencode(source), _HERE, os.fsencode(target), _NO_REPLACE)


def check_free(target: Path) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))


def attributes_of(path: Path) -> dict[str, bytes]:
    """The extended attributes that a user or a file manager has set, such as tags."""
    with suppress(OSError, AttributeError):  # only Linux's Python has these calls
        return {name: os.getxattr(path, name) for name in os.listxattr(path) if name.startswith("user.")}
    return {}


def set_time(path: Path, mtime_ns: int | None) -> None:
    if mtime_ns is not None:
        with suppress(OSError):
            os.utime(path, ns=(mtime_ns, mtime_ns))


def _write_scratch(target: Path, parts: Iterable[bytes], mode: int) -> Path:
    scratch = scratch_for(target)
    scratch.unlink(missing_ok=True)
    with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        for part in parts:
            file.write(part)
        file.flush()
        os.fsync(file.fileno())
        if hasattr(os, "posix_fadvise"):  # so that reading it back reads the disk, and not the cache
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return scratch

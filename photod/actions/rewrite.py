"""Replacing a file's bytes so that the very same bytes can be had back."""

import hashlib
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from photod.actions import disk
from photod.actions.session import Session
from photod.catalog import rewrites
from photod.catalog.files import FileStat, stat_file
from photod.catalog.rewrites import Rewrite
from photod.filing import new_files

_LENGTH = struct.Struct(">Q")
_NUDGE_NS = 2 * 10**9  # backups that go by size and time must see the change; FAT counts in steps of 2 s


def replace(session: Session, path: Path, old: bytes, new: bytes, seen: FileStat | None) -> None:
    """`seen` is the file's stat from before `old` was read, or None to make a new file."""
    mtime_ns = path.stat().st_mtime_ns if seen else None
    change = Rewrite(path, _sha256(old) if seen else None, _sha256(new), mtime_ns, reversal(old, new))
    rewrites.add(session.catalog, session.action_id, change)
    if mtime_ns is None:
        new_files.write_new(path, [new])
    else:
        disk.write_over(path, [new], mtime_ns + _NUDGE_NS, seen)


def take_back(change: Rewrite) -> str | None:
    """Returns what prevented it, if anything did."""
    path, seen = change.path, stat_file(change.path)
    with suppress(OSError):
        new_files.scratch_for(path).unlink()
    try:
        now = path.read_bytes() if seen else None
        if (None if now is None else _sha256(now)) == change.old_sha256:
            return None
        if now is None or _sha256(now) != change.new_sha256:
            return f"{path} has {'changed' if seen else 'moved or gone'} since, so it is left as it is"
        if change.old_sha256 is None:
            path.unlink()
        elif _sha256(old := reversed_by(change.reversal, now)) == change.old_sha256:
            disk.write_over(path, [old], change.old_mtime_ns, seen)
        else:
            return f"the journal's record of {path} is damaged, so it is left as it is"
    except (OSError, zlib.error) as error:
        return f"cannot put {path} back as it was: {getattr(error, 'strerror', error)}"
    return None


def reversal(old: bytes, new: bytes) -> bytes:
    """Edits lie near the start or the end. So: the old bytes up to what both end with, XORed with the new ones."""
    shortest = min(len(old), len(new))
    differing = _array(old)[len(old) - shortest :] != _array(new)[len(new) - shortest :]
    tail = int(differing[::-1].argmax()) if differing.any() else shortest
    return _LENGTH.pack(tail) + zlib.compress(_xor(old[: len(old) - tail], new))


def reversed_by(reversal: bytes, new: bytes) -> bytes:
    (tail,) = _LENGTH.unpack_from(reversal)
    return _xor(zlib.decompress(reversal[_LENGTH.size :]), new) + new[len(new) - tail :]


def _xor(data: bytes, mask: bytes) -> bytes:
    return (_array(data) ^ _array(mask[: len(data)].ljust(len(data), b"\0"))).tobytes()


def _array(data: bytes) -> np.ndarray[tuple[int], np.dtype[np.uint8]]:
    return np.frombuffer(data, np.uint8)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

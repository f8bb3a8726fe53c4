"""What file managers keep about a file outside it: extended attributes, a Mac's stand-ins for them, Picasa's notes."""

import errno
import os
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from photod.media.parts.part import Content, Damaged, Part, is_padding, opaque_parts, or_whole
from photod.media.values import decoded

# Permissions, checksums, and what systems and sync clients note for their own use.
_WORTHLESS = re.compile(
    r"(security|system|trusted|btrfs)\..*|(user\.)?(DosStream\.)?("
    r"com\.apple\.(quarantine|lastuseddate#PS|macl|provenance|cscachefs|assetsd\.(UUID|dbRebuildUuid))|com\.dropbox\..*"
    r"|DOSATTRIB|SAMBA_PAI|Zone\.Identifier|shatag\..*|checksum\..*|mergerfs\..*|mime_type|rsync\.%stat)(:\$DATA)?"
)
_FINDER_INFO, _RESOURCE_FORK = 9, 2
_FINDER_INFO_SIZE, _COLOUR_LABEL = 32, 0x0E
_BLANK_FORK = b"This resource fork intentionally left blank"
_PICASA_WORTHLESS = re.compile(
    r"backuphash|moddate|width|height|textactive|onlinechecksum|originhash|IIDLIST.*|BKTag.*"
)
PICASA_NAMES = (".picasa.ini", "Picasa.ini")


def attribute_parts(path: Path) -> Iterator[Part]:
    try:
        for name in os.listxattr(path):
            if not _WORTHLESS.fullmatch(name):
                yield from _attribute(name, os.getxattr(path, name))
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.ENOENT, errno.ENOSYS):
            yield Part("unread", object(), "extended attributes that cannot be read")


def _attribute(name: str, value: bytes) -> Iterator[Part]:
    """Its name alone may be the tag, so an empty one counts."""
    if name.endswith("com.apple.FinderInfo"):
        if label := value[9:10] and value[9] & _COLOUR_LABEL:
            yield Part("Finder label", label, "its colour label in the Finder", personal=True)
    elif not _WORTHLESS.fullmatch(name):
        yield Part(f"attribute {name.removeprefix('user.')}", Content.of(value), f"the extended attribute {name}", True)


def apple_double_paths(path: Path) -> list[Path]:
    """Where a Mac, and a Synology server for it, keep a file's attributes on other file systems."""
    return [path.with_name(f"._{path.name}"), path.parent / "@eaDir" / f"{path.name}@SynoEAStream"]


def apple_double_parts(data: bytes) -> Iterator[Part]:
    return or_whole(_apple_double(data), data, "its Finder data")


def _apple_double(data: bytes) -> Iterator[Part]:
    if not data.startswith(b"\0\x05\x16\x07"):
        raise Damaged
    for index in range(min(16, int.from_bytes(data[24:26]))):
        kind, start, size = struct.unpack_from(">III", data, 26 + 12 * index)
        entry = data[start : start + size]
        if kind == _FINDER_INFO:
            yield from _attribute("com.apple.FinderInfo", entry)
            yield from _packed_attributes(data, start + _FINDER_INFO_SIZE + 2, start + size)
        elif kind != _RESOURCE_FORK or _BLANK_FORK not in entry:
            yield from opaque_parts(entry, "its Finder data")


def _packed_attributes(data: bytes, at: int, end: int) -> Iterator[Part]:
    if is_padding(data[at:end]):
        return
    magic, count = struct.unpack_from(">4s30xH", data, at)
    if magic != b"ATTR":
        raise Damaged
    at += 36
    for _ in range(count):
        start, size, name_size = struct.unpack_from(">II2xB", data, at)
        yield from _attribute(decoded(data[at + 11 : at + 10 + name_size]), data[start : start + size])
        at += (11 + name_size + 3) // 4 * 4


def picasa_parts(data: bytes) -> dict[str, list[Part]]:
    """Stars, captions, faces and edits, by the lower-case name of the photo."""
    found: dict[str, list[Part]] = defaultdict(list)
    section = ""
    for line in map(str.strip, decoded(data).splitlines()):
        key, _, value = line.partition("=")
        if line.startswith("["):
            section = line[1:-1].lower()
        elif value and not _PICASA_WORTHLESS.fullmatch(key):
            found[section].append(Part(f"Picasa {key}", value, f"its {key} in Picasa", personal=True))
    return found

"""A MakerNote's values, apart from where they lie: a program that edits other tags moves them."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from photod.media.parts.directories import DIRECTORY, LONG, UNDEFINED, DirectoryEntry, TiffStructure
from photod.media.parts.part import Content, Damaged, Part, is_padding

_NAME = "the camera's MakerNote"
_LONGEST_HEADER = 32  # the maker's name, before the directory
_MOST_ENTRIES = 512
_DEEPEST = 2
_WIDEST_GAP = 32  # between a directory and its first value
_OWN_HEADER = re.compile(rb"II\*\0|MM\0\*")
_COUNTS_FROM_ITS_START = re.compile(rb"OLYMPUS\0|OM SYSTEM\0|FUJIFILM|Apple iOS|PENTAX ")
_CANON_PREVIEW_INFO = 0xB6  # holds an offset among other numbers


def maker_note_parts(exif: TiffStructure, note: DirectoryEntry) -> Iterator[Part]:
    data = exif.read(note.start, note.size)
    if is_padding(data):
        return
    with suppress(Damaged, struct.error):
        for at in range(note.start, note.start + _LONGEST_HEADER):
            for order in (exif.order, "<" if exif.order == ">" else ">"):
                if _is_directory(exif.data, order, at, note.start + note.size):
                    structure = TiffStructure(exif.data, order)
                    yield from list(_values(structure, at, _base(structure, at, note), note, ()))
                    return
    yield Part("MakerNote", Content.of(data), _NAME)


def _is_directory(data: bytes, order: str, at: int, end: int) -> bool:
    count = int.from_bytes(data[at : at + 2], "little" if order == "<" else "big")
    if not 0 < count <= _MOST_ENTRIES or at + 2 + 12 * count > min(end, len(data)):
        return False
    kinds = [kind for (kind,) in struct.iter_unpack(order + "2xH8x", data[at + 2 : at + 2 + 12 * count])]
    return 0 < kinds[0] <= DIRECTORY and sum(0 < kind <= DIRECTORY for kind in kinds) > 0.8 * count


def _base(structure: TiffStructure, at: int, note: DirectoryEntry) -> int:
    """Makers count offsets from the EXIF header, the note or a header within it. Some editors leave them stale."""
    entries, _ = structure.directory(at)
    values = [entry for entry in entries if not entry.inline and entry.start]
    first_free, end = at + 2 + 12 * len(entries), note.start + note.size
    own_header = _OWN_HEADER.search(structure.data, note.start, at)
    if _COUNTS_FROM_ITS_START.match(structure.data, note.start):
        return note.start
    lowest = min((entry.start for entry in values), default=0)
    bases = [*([own_header.start()] if own_header else [0, note.start]), first_free + 4 - lowest]

    def fit(base: int) -> tuple[bool, int]:
        inside = sum(first_free <= base + entry.start <= end - entry.size for entry in values)
        return first_free <= base + lowest <= first_free + _WIDEST_GAP, inside

    return max(bases, key=fit)


def _values(
    structure: TiffStructure, at: int, base: int, note: DirectoryEntry, path: tuple[int, ...]
) -> Iterator[Part]:
    end = note.start + note.size
    for entry in structure.directory(at, base)[0]:
        may_be_offset = entry.kind in (LONG, DIRECTORY) and entry.size == 4
        inner = base + structure.integers(entry)[0] if may_be_offset else entry.start
        may_nest = (may_be_offset or entry.kind == UNDEFINED) and len(path) < _DEEPEST and inner > at
        if may_nest and _is_directory(structure.data, structure.order, inner, end):
            yield from _values(structure, inner, base, note, (*path, entry.tag))
        elif may_be_offset or (entry.tag, entry.kind) == (_CANON_PREVIEW_INFO, LONG):
            yield Part("MakerNote", (*path, entry.tag), _NAME)
        elif entry.is_known_kind and note.start <= entry.start <= len(structure.data) - entry.size:
            data = structure.read(entry.start, entry.size)
            if not is_padding(data) and not data.startswith(b"\xff\xd8\xff"):  # a preview
                yield Part("MakerNote", (*path, entry.tag, Content.of(data)), _NAME)

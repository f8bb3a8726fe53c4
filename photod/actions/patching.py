"""Changing the metadata in a file's bytes, and moving nothing that an offset points at."""

import io
import re
import struct
import zlib
from collections.abc import Mapping

import piexif
from PIL.ExifTags import Base
from PIL.TiffTags import ASCII, BYTE, LONG, RATIONAL, SHORT

from photod.errors import UnreadablePhoto
from photod.media.exif import Directory, Exif
from photod.media.segments import APP0, APP1, APP2, END, Segments

EXIF, XMP = b"Exif\0", b"http://ns.adobe.com/xap/1.0/\0"
_XMP_ORIENTATION = re.compile(rb"""(\btiff:Orientation(?:\s*=\s*["']|>)\s*)[0-9](?![0-9])""")
_ENTRY = 12
_LONGEST_SEGMENT = 0xFFFF
_MULTI_PICTURE, _MULTI_PICTURE_ENTRIES = b"MPF\0", 0xB002

type TagValue = int | str | bytes | list[tuple[int, int]] | None  # a short, a text, bytes or ratios; None removes it


class _Offset(int):
    """Where a directory starts."""


class CannotPatch(Exception):
    """The file is not laid out so that the change is safe."""


def with_orientation(data: bytes, kind: str, orientation: int) -> bytes:
    """The EXIF tag, and its echo in the XMP where there is one, since some programs believe that first."""
    patch = {"JPEG": _oriented_jpeg, "PNG": _oriented_png, "TIFF": _oriented_tiff}.get(kind)
    if patch is None:
        raise CannotPatch
    try:
        return patch(data, orientation)
    except (struct.error, UnreadablePhoto) as error:
        raise CannotPatch from error


def oriented_xmp(packet: bytes, orientation: int) -> bytes:
    """Of the same length, and unchanged if it gives no orientation."""
    return _XMP_ORIENTATION.sub(rb"\g<1>%d" % orientation, packet)


def oriented_block(block: bytes, orientation: int, drop_thumbnail: bool = False) -> bytes:
    """A TIFF structure with this orientation."""
    return with_tags(block, None, {Base.Orientation: orientation}, drop_thumbnail)


def with_tags(block: bytes, pointer: int | None, tags: Mapping[int, TagValue], drop_following: bool = False) -> bytes:
    """A TIFF structure with tags set in its first directory, or in the one that a tag there points to.

    Long values, and a directory that has grown, are added at the end.
    """
    order = {b"II*\0": "<", b"MM\0*": ">"}.get(block[:4])
    if order is None or len(block) < 8:
        raise CannotPatch
    start = _directory_start(block, order, pointer)
    old, following = _entries(block, order, start) if start or pointer is None else ([], bytes(4))
    new, changed = bytearray(block), {}
    for tag, value in tags.items():
        if value is not None:
            kind, count, content = _encoded(value, order)
            if len(content) > 4:
                content = struct.pack(f"{order}I", _append(new, content))
            changed[tag] = struct.pack(f"{order}HHI4s", tag, kind, count, content)
    entries = [(tag, changed.get(tag, entry)) for tag, entry in old if tags.get(tag, entry) is not None]
    if added := changed.keys() - {tag for tag, _ in old}:
        entries = sorted([*entries, *((tag, changed[tag]) for tag in added)], key=lambda entry: entry[0])
    table = struct.pack(f"{order}H", len(entries)) + b"".join(entry for _, entry in entries)
    table += bytes(4) if drop_following else following
    if start and len(entries) <= len(old):
        new[start : start + len(table)] = table
    elif pointer is None:
        new[4:8] = struct.pack(f"{order}I", _append(new, table))
    else:
        offset = _Offset(_append(new, table))
        return with_tags(bytes(new), None, {pointer: offset})
    return bytes(new)


def _directory_start(block: bytes, order: str, pointer: int | None) -> int:
    """0 where there is no such directory."""
    (first,) = struct.unpack_from(f"{order}I", block, 4)
    if pointer is None:
        return first
    entry = dict(_entries(block, order, first)[0]).get(pointer, bytes(_ENTRY))
    return struct.unpack_from(f"{order}I", entry, 8)[0]


def _entries(block: bytes, order: str, start: int) -> tuple[list[tuple[int, bytes]], bytes]:
    """A directory's entries, each with its tag, and its pointer to the next directory."""
    count = int.from_bytes(block[start : start + 2], "little" if order == "<" else "big")
    end = start + 2 + _ENTRY * count
    if start < 8 or end + 4 > len(block):
        raise CannotPatch
    places = range(start + 2, end, _ENTRY)
    return [(struct.unpack_from(f"{order}H", block, at)[0], block[at : at + _ENTRY]) for at in places], block[
        end : end + 4
    ]


def _encoded(value: int | str | bytes | list[tuple[int, int]], order: str) -> tuple[int, int, bytes]:
    """The TIFF type, the count and the bytes."""
    match value:
        case _Offset():
            return LONG, 1, struct.pack(f"{order}I", value)
        case int():
            return SHORT, 1, struct.pack(f"{order}H", value)
        case str():
            return ASCII, len(value.encode()) + 1, value.encode() + b"\0"
        case bytes():
            return BYTE, len(value), value
    return RATIONAL, len(value), b"".join(struct.pack(f"{order}II", *ratio) for ratio in value)


def _append(block: bytearray, content: bytes) -> int:
    """Returns where it starts."""
    block += bytes(6 + len(block) % 2) + content  # a stray pointer to the old end finds an empty directory
    return len(block) - len(content)


def _new_block(orientation: int) -> bytes:
    return piexif.dump({"0th": {piexif.ImageIFD.Orientation: orientation}})[len(EXIF) + 1 :]


def _oriented_tiff(data: bytes, orientation: int) -> bytes:
    first = Directory(io.BytesIO(data))
    if first.following:
        raise CannotPatch  # each page has an orientation of its own
    packet = first.data(Base.XMLPacket)
    return oriented_block(data.replace(packet, oriented_xmp(packet, orientation), 1), orientation)


def _oriented_jpeg(data: bytes, orientation: int) -> bytes:
    segments = Segments(data)
    old = segments.first(APP1, EXIF)[1:]
    new = oriented_block(old, orientation) if old else _new_block(orientation)
    if packet := segments.first(APP1, XMP):
        data = with_segment(data, XMP, oriented_xmp(packet, orientation))
    return with_segment(data, EXIF, b"\0" + new)


def with_segment(data: bytes, prefix: bytes, payload: bytes, is_a_copy: bool = False) -> bytes:
    """A JPEG with its EXIF or XMP segment replaced or added. Only a copy may lose track of a MakerNote's preview."""
    segments = Segments(data)
    length = 2 + len(prefix) + len(payload)
    if length > _LONGEST_SEGMENT or segments.spans[-1][2] > len(data):
        raise CannotPatch
    start = end = 2
    for marker, first, last in segments.spans:
        if marker == APP1 and data.startswith(prefix, first):
            start, end = first - 4, last
            break
        leads = marker == APP0 or (marker == APP1 and data.startswith(EXIF, first))
        if leads and first - 4 == end:
            start = end = last
    if growth := 2 + length - (end - start):
        if not is_a_copy and _may_point_past_the_picture(segments):
            raise CannotPatch
        data = _with_index_shifted(segments, start, growth)
    return b"".join([data[:start], struct.pack(">BBH", 0xFF, APP1, length), prefix, payload, data[end:]])


def _may_point_past_the_picture(segments: Segments) -> bool:
    """Some MakerNotes give the place of a preview or of more notes at the end of the file."""
    data = segments.data
    has_trailer = data.find(END, segments.spans[-1][2]) + len(END) < len(data.rstrip(b"\0\xff"))
    return has_trailer and Base.MakerNote in Exif.from_block(segments.first(APP1, EXIF)).capture


def _with_index_shifted(segments: Segments, at: int, growth: int) -> bytes:
    """The multi-picture index holds the first picture's length, and the others' distance from the index."""
    data = bytearray(segments.data)
    for marker, start, end in segments.spans:
        if marker == APP2 and data.startswith(_MULTI_PICTURE, start):
            base = start + len(_MULTI_PICTURE)
            entries = Directory(io.BytesIO(data[base:end])).data(_MULTI_PICTURE_ENTRIES)
            layout, first = "<II" if data.startswith(b"II", base) else ">II", data.find(entries, base, end)
            for place in range(first + 4, first + len(entries) // 16 * 16, 16) if first >= 0 else ():
                length, offset = struct.unpack_from(layout, data, place)
                shifted = (length, offset + growth * (at > base)) if offset else (length and length + growth, 0)
                struct.pack_into(layout, data, place, *(number % 2**32 for number in shifted))
    return bytes(data)


def _oriented_png(data: bytes, orientation: int) -> bytes:
    """The EXIF chunk goes right after the header: viewers ignore one that follows the pixels."""
    chunks, at, block = [], 8, _new_block(orientation)
    for _ in range(len(data) // 12):
        length, kind = struct.unpack_from(">I4s", data, at)
        whole, at = data[at : at + 12 + length], at + 12 + length
        if kind == b"eXIf":
            block = oriented_block(whole[8:-4].removeprefix(EXIF + b"\0"), orientation)
        elif kind == b"iTXt" and (text := oriented_xmp(whole[8:-4], orientation)) != whole[8:-4]:
            chunks.append(_chunk(kind, text))
        else:
            chunks.append(whole)
        if kind == b"IEND":
            return b"".join([data[:8], chunks[0], _chunk(b"eXIf", block), *chunks[1:], data[at:]])
    raise CannotPatch


def _chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)

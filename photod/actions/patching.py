"""Changing the metadata in a file's bytes, and moving nothing that an offset points at."""

import io
import re
import struct
import zlib

import piexif
from PIL.ExifTags import Base

from photod.errors import UnreadablePhoto
from photod.media.exif import Directory, Exif
from photod.media.segments import APP0, APP1, APP2, END, Segments

EXIF, XMP = b"Exif\0", b"http://ns.adobe.com/xap/1.0/\0"
_QUARTER_TURNS = ((1, 6, 3, 8), (2, 7, 4, 5))  # EXIF orientations, clockwise: plain, then mirrored
_XMP_ORIENTATION = re.compile(rb"""(\btiff:Orientation(?:\s*=\s*["']|>)\s*)[0-9](?![0-9])""")
_ENTRY, _SHORT = 12, 3
_LONGEST_SEGMENT = 0xFFFF
_MULTI_PICTURE, _MULTI_PICTURE_ENTRIES = b"MPF\0", 0xB002


class CannotPatch(Exception):
    """The file is not laid out so that the change is safe."""


def turned_orientation(orientation: int | None, degrees: int) -> int:
    cycle = next(cycle for cycle in _QUARTER_TURNS if (orientation or 1) in cycle)
    return cycle[(cycle.index(orientation or 1) + degrees // 90) % 4]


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
    """A TIFF structure. Where the tag is absent, a longer copy of the first directory is added at the end."""
    order = {b"II*\0": "<", b"MM\0*": ">"}.get(block[:4])
    if order is None or len(block) < 8:
        raise CannotPatch
    (start,) = struct.unpack_from(f"{order}I", block, 4)
    count = int.from_bytes(block[start : start + 2], "little" if order == "<" else "big")
    end = start + 2 + _ENTRY * count
    if start < 8 or end + 4 > len(block):
        raise CannotPatch
    entries = [block[at : at + _ENTRY] for at in range(start + 2, end, _ENTRY)]
    new = struct.pack(f"{order}HHIH2x", Base.Orientation, _SHORT, 1, orientation)
    following = bytes(4) if drop_thumbnail else block[end : end + 4]
    if any(entry[:2] == new[:2] for entry in entries):
        entries = [new if entry[:2] == new[:2] else entry for entry in entries]
        return b"".join([block[: start + 2], *entries, following, block[end + 4 :]])
    entries = sorted([*entries, new], key=lambda entry: struct.unpack_from(f"{order}H", entry))
    padded = block + bytes(6 + len(block) % 2)  # a stray pointer to the old end finds an empty directory
    pointer, length = struct.pack(f"{order}I", len(padded)), struct.pack(f"{order}H", len(entries))
    return b"".join([padded[:4], pointer, padded[8:], length, *entries, following])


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


def with_segment(data: bytes, prefix: bytes, payload: bytes) -> bytes:
    """A JPEG with its EXIF or XMP segment replaced or added."""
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
        if _may_point_past_the_picture(segments):
            raise CannotPatch
        data = _with_index_shifted(segments, start, growth)
    return b"".join([data[:start], struct.pack(">BBH", 0xFF, APP1, length), prefix, payload, data[end:]])


def _may_point_past_the_picture(segments: Segments) -> bool:
    """Some MakerNotes give the place of a preview or of more notes at the end of the file."""
    data = segments.data
    has_trailer = data.find(END, segments.spans[-1][2]) + len(END) < len(data.rstrip(b"\0\xff"))
    return has_trailer and Base.MakerNote in Exif.from_block(segments.first(APP1, EXIF)).shot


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

"""The parts of a JPEG file: its segments, the pictures that it indexes, and whatever follows its end."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import prod

from photod.errors import UnreadablePhoto
from photod.media.parts.part import Damaged, Part, comment_parts, leftover_parts, opaque_parts
from photod.media.parts.photoshop import resource_parts
from photod.media.parts.tiff import exif_parts
from photod.media.parts.xmp import xmp_parts
from photod.media.segments import APP0, APP1, APP2, APP13, Segments
from photod.media.values import decoded

_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_END, _START_OF_SCAN, _APP12, _APP14, _COMMENT = 0xD9, 0xDA, 0xEC, 0xEE, 0xFE
_XMP, _EXTENDED_XMP = b"http://ns.adobe.com/xap/1.0/\0", b"http://ns.adobe.com/xmp/extension/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_GUID_SIZE, _EXTENSION_HEADER_SIZE = 32, 40
_JFIF_SIZE = 14
_PREVIEW, _OTHER_VIEW = 1, 2
_MOST_SEGMENTS = 20_000
# Thumbnails, the colour profile, the index of further pictures, and encoders' notes of their settings.
_WORTHLESS = {
    APP0: re.compile(rb"JFXX\0.*|AVI1.{0,10}", re.DOTALL),
    APP2: re.compile(rb"(?:ICC_PROFILE|MPF)\0.*", re.DOTALL),
    _APP12: re.compile(rb"Ducky\0\x01\0\x04....\0\0", re.DOTALL),
    _APP14: re.compile(rb"Adobe.{7,9}", re.DOTALL),
}


def jpeg_parts(data: bytes) -> Iterator[Part]:
    used, resources = [(0, 2)], []
    extensions: dict[bytes, list[bytes]] = defaultdict(list)
    for marker, start, end in _segments(data):
        used.append((start, end))
        payload = data[start + 4 : end] if marker >= APP0 else b""  # the others are the picture's
        if marker == APP1 and payload.startswith(_EXTENDED_XMP):
            piece = payload.removeprefix(_EXTENDED_XMP)
            extensions[piece[:_GUID_SIZE]].append(piece)
        elif marker == APP13 and payload.startswith(_PHOTOSHOP):
            resources.append(payload.removeprefix(_PHOTOSHOP))
        else:
            yield from _segment_parts(marker, payload)
    for pieces in extensions.values():
        packet = b"".join(piece[_EXTENSION_HEADER_SIZE:] for piece in sorted(pieces))
        yield from xmp_parts(packet, "its extended XMP")
    yield from resource_parts(b"".join(resources))
    yield from _indexed_pictures(data, used)
    yield from leftover_parts(data, used, "data outside the picture")


def _segments(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Each segment's marker, start and end, up to the end of the picture. A scan includes its coded data."""
    found = _MARKER.search(data, 2)
    for _ in range(_MOST_SEGMENTS):
        if found is None:
            return
        marker, start = found[0][1], found.start()
        if marker == _END:
            yield marker, start, start + 2
            return
        end = start + 2 + max(2, int.from_bytes(data[start + 2 : start + 4]))
        found = _MARKER.search(data, end)
        if marker == _START_OF_SCAN:
            if found is None:  # no end marker: there is no telling the picture from what follows it
                raise Damaged
            end = found.start()
        yield marker, start, end
    raise Damaged


def _segment_parts(marker: int, payload: bytes) -> Iterator[Part]:
    if marker == APP0 and payload.startswith(b"JFIF\0"):
        thumbnail_size = 3 * prod(payload[_JFIF_SIZE - 2 : _JFIF_SIZE])
        yield from opaque_parts(payload[_JFIF_SIZE + thumbnail_size :].removeprefix(b"AMPF"), "data in its JFIF header")
    elif marker == APP1 and payload.startswith(b"Exif\0"):
        yield from exif_parts(payload)
    elif marker == APP1 and payload.startswith(_XMP):
        yield from xmp_parts(payload.removeprefix(_XMP))
    elif marker == _COMMENT and not re.search(rb"[\0-\x08\x0e-\x1f]", payload.rstrip(b"\0")):
        yield from comment_parts(decoded(payload))
    elif marker not in _WORTHLESS or not _WORTHLESS[marker].fullmatch(payload):
        label = re.match(rb"[A-Za-z][\w:./-]{2,30}(?=\0)", payload)
        kind = "comment" if marker == _COMMENT else f"APP{marker - APP0} segment"
        is_sound = re.search(rb"RIFF....WAVE", payload, re.DOTALL) is not None
        name = "its embedded sound" if is_sound else f"its {kind}" + (f" {label[0].decode()}" if label else "")
        yield from opaque_parts(payload, name, personal=is_sound)


def _indexed_pictures(data: bytes, used: list[tuple[int, int]]) -> Iterator[Part]:
    """Adds their spans to `used`. One that the index has lost track of is left over, and so a part all the same."""
    main_end = used[-1][1]
    with suppress(UnreadablePhoto):
        segments = Segments(data)
        for picture in segments.pictures():
            content = data[picture.start : picture.end]
            if picture.start < main_end or not content.startswith(b"\xff\xd8\xff"):
                continue
            if picture.kind == _PREVIEW and prod(Segments(content).frame().size) < prod(segments.frame().size):
                *_, (_, _, size) = _segments(content)
                used.append((picture.start, picture.start + size))
                continue
            used.append((picture.start, picture.end))
            is_view = picture.kind in (_PREVIEW, _OTHER_VIEW)
            yield from opaque_parts(content, "its second picture" if is_view else "its gain map or depth map", is_view)

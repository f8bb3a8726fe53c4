"""Carrying an HDR gain map over to a JPEG that has been turned: Ultra HDR, Apple's, and ISO 21496-1."""

import io
import struct

from PIL import Image

from photod.actions.patching import XMP
from photod.media.pixels import turn_image
from photod.media.segments import APP0, APP1, APP2, Segments

_ISO = b"urn:iso:std:iso:ts:21496:-1\0"
_MARKS = (b"hdr-gain-map", b"hdrgainmap", _ISO)  # in the header of a gain map
_QUALITY = 95
_PRIMARY, _ENTRIES_AT = 0x030000, 50  # in a multi-picture index
_DIRECTORY = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"
 xmlns:Container="http://ns.google.com/photos/1.0/container/"
 xmlns:Item="http://ns.google.com/photos/1.0/container/item/">
<Container:Directory><rdf:Seq>
<rdf:li rdf:parseType="Resource"><Container:Item Item:Semantic="Primary" Item:Mime="image/jpeg"/></rdf:li>
<rdf:li rdf:parseType="Resource">
<Container:Item Item:Semantic="GainMap" Item:Mime="image/jpeg" Item:Length="{}"/></rdf:li>
</rdf:Seq></Container:Directory></rdf:Description></rdf:RDF></x:xmpmeta>"""


def with_turned_gain_map(jpeg: bytes, original: Segments, orientation: int) -> tuple[bytes, bytes]:
    """`jpeg`, which is the original turned by an EXIF orientation, with its gain map; and the XMP that announces it."""
    for picture in original.pictures()[1:]:
        data = original.data[picture.start : picture.end]
        if data.startswith(b"\xff\xd8") and any(mark in (header := _header(Segments(data))) for mark in _MARKS):
            image = turn_image(Image.open(io.BytesIO(data), formats=["JPEG"]), orientation)
            image.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, extra=header, xmp=b"")
            announced = b"hdr-gain-map" in original.first(APP1, XMP)
            return _joined(jpeg, file.getvalue(), original), _DIRECTORY.format(file.tell()).encode() * announced
    return jpeg, b""


def _header(segments: Segments) -> bytes:
    """The segments that say how a gain map is applied."""
    return b"".join(segments.data[start - 4 : end] for marker, start, end in segments.spans if marker in (APP1, APP2))


def _joined(primary: bytes, gain_map: bytes, original: Segments) -> bytes:
    at = next(start - 4 for marker, start, _ in Segments(primary).spans if marker < APP0)
    head = primary[:at] + b"".join(_app2(_ISO + version) for version in original.payloads(APP2, _ISO)[:1])
    length = len(head) + len(_index(0, 0, 0)) + len(primary) - at
    return head + _index(length, len(gain_map), length - len(head) - 8) + primary[at:] + gain_map


def _index(primary_length: int, length: int, offset: int) -> bytes:
    """A multi-picture index of two. `offset` counts from its TIFF header, eight bytes in."""
    tags = struct.pack(">HHI4sHHIIHHII", 0xB000, 7, 4, b"0100", 0xB001, 4, 1, 2, 0xB002, 7, 32, _ENTRIES_AT)
    entries = struct.pack(">III4xIII4x", _PRIMARY, primary_length, 0, 0, length, offset)
    return _app2(b"MPF\0MM\0*\0\0\0\x08\0\x03" + tags + bytes(4) + entries)


def _app2(payload: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, APP2, 2 + len(payload)) + payload

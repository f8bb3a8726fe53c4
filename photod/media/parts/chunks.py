"""The parts of PNG and WebP files, which are both lists of chunks."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime

from photod.media.limits import MAX_XMP_BYTES
from photod.media.parts.part import Content, Damaged, Fact, Part, Reader, comment_parts, leftover_parts, text_parts
from photod.media.parts.photoshop import iptc_parts
from photod.media.parts.tiff import exif_parts
from photod.media.parts.xmp import xmp_parts
from photod.media.values import decoded

# The picture and its colours, hints for decoders and printers, and the time of saving.
_PNG_PICTURE_OR_WORTHLESS = frozenset(
    b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT pHYs bKGD hIST tIME iDOT vpAg orNT".split()
)
_PLAIN_SRGB = (b"cICP", b"\x01\x0d\x00\x01")
_WEBP_PICTURE = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP")
_FRAMES = (b"acTL", b"fcTL", b"fdAT", b"ANIM", b"ANMF")
_WORTHLESS_TEXTS = {"software", "date:create", "date:modify", "date:timestamp", "jpeg:colorspace"}
_WORTHLESS_TEXTS |= {"jpeg:sampling-factor", "raw profile type icc", "raw profile type icm"}
_FACTS = {"title": Fact.TITLE, "description": Fact.CAPTION, "author": Fact.AUTHOR, "copyright": Fact.COPYRIGHT}
_FACTS |= {"artist": Fact.AUTHOR}
_PROFILE = "raw profile type "
_PROFILES: dict[str, Reader] = {
    "exif": exif_parts,
    "app1": exif_parts,
    "xmp": xmp_parts,
    "iptc": iptc_parts,
    "8bim": iptc_parts,
}
_PNG_HEADER_SIZE, _RIFF_HEADER_SIZE = 8, 12


def png_parts(data: bytes) -> Iterator[Part]:
    at, kind = _PNG_HEADER_SIZE, b""
    while kind != b"IEND" and at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        payload = b"" if kind in _PNG_PICTURE_OR_WORTHLESS else data[at + 8 : at + 8 + size]
        at += 12 + size
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            yield from _text_parts(kind, payload)
        elif kind in (b"eXIf", b"exIf"):
            yield from exif_parts(payload)
        elif kind not in _PNG_PICTURE_OR_WORTHLESS and (kind, payload) != _PLAIN_SRGB:
            yield _chunk(kind, payload)
    if at > len(data):
        raise Damaged
    yield from leftover_parts(data, [(0, at)], "data after the picture")


def webp_parts(data: bytes) -> Iterator[Part]:
    at, end = _RIFF_HEADER_SIZE, min(len(data), 8 + int.from_bytes(data[4:8], "little"))
    seen = set()
    while at + 8 <= end:
        kind, size = struct.unpack_from("<4sI", data, at)
        payload = data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
        if kind == b"EXIF":
            yield from exif_parts(payload)
        elif kind in (b"XMP ", b"XMP\0"):
            yield from xmp_parts(payload)
        elif kind in seen or (kind not in _WEBP_PICTURE and (kind != b"JUNK" or payload.strip(b"\0"))):
            yield _chunk(kind, payload)
        seen.add(kind)
    yield from leftover_parts(data, [(0, at)], "data after the picture")


def _chunk(kind: bytes, payload: bytes) -> Part:
    is_frame = kind in _FRAMES
    name = "its further frames" if is_frame else f"its {kind.decode('latin-1').strip()} chunk"
    return Part(f"chunk {kind.hex()}", Content.of(payload), name, personal=is_frame)


def _text_parts(kind: bytes, payload: bytes) -> Iterator[Part]:
    keyword, _, data = payload.partition(b"\0")
    name, key = keyword.decode("latin-1"), keyword.decode("latin-1").lower()
    if kind == b"zTXt":
        data = _inflated(data[1:])
    elif kind == b"iTXt":
        is_compressed, text = data[0], data[2:].split(b"\0", 2)[2]
        data = _inflated(text) if is_compressed else text
    if key == "xml:com.adobe.xmp":
        yield from xmp_parts(data)
    elif (read := _PROFILES.get(key.removeprefix(_PROFILE))) and (profile := _unhexed(data)):
        yield from read(profile)
    elif key in _FACTS:
        yield from text_parts(_FACTS[key], decoded(data))
    elif key == "comment":
        yield from comment_parts(decoded(data))
    elif key == "creation time":
        date = decoded(data)
        with suppress(ValueError, OverflowError):
            date = parsedate_to_datetime(date).isoformat()
        yield from text_parts(Fact.DATE, date)
    elif key not in _WORTHLESS_TEXTS and data.strip():
        yield Part(f"text {name}", Content.of(data), f"its text {name}", personal=":" not in name)


def _inflated(data: bytes) -> bytes:
    stream = zlib.decompressobj()
    with suppress(zlib.error):
        text = stream.decompress(data, MAX_XMP_BYTES)
        if stream.eof:
            return text
    raise Damaged


def _unhexed(profile: bytes) -> bytes:
    """ImageMagick and Exiv2 keep metadata in text: a name, a length, then hexadecimal digits."""
    try:
        return bytes.fromhex(profile.split(b"\n", 3)[-1].decode())
    except ValueError:
        return b""

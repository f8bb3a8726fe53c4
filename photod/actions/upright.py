"""A photo's bytes, upright and with the catalog's facts, in a format that every program opens."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from PIL import Image, PngImagePlugin

from photod.actions import exif_writer, xmp_writer
from photod.actions.export_facts import ExportFacts
from photod.actions.gain_maps import with_turned_gain_map
from photod.actions.patching import (
    EXIF,
    XMP,
    CannotPatch,
    oriented_block,
    with_orientation,
    with_segment,
)
from photod.actions.xmp_writer import Properties
from photod.catalog.pictures import Picture
from photod.errors import UnreadablePhoto
from photod.media.boxes import boxes_between
from photod.media.code_points import in_usual_colours
from photod.media.heif_items import ItemTable
from photod.media.metadata import Metadata
from photod.media.pixels import turn_image, turned_orientation
from photod.media.read import read_image
from photod.media.segments import APP1, Segments

_QUALITY = 95
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16", "I;16B")
_LONGEST_JPEG_SIDE = 65_500
_LONGEST_EXIF = 0xFFFF - 8  # in a JPEG's segment
_BRIEF_ITEMS = 100  # of each list, where a JPEG has no room for them all


@dataclass(frozen=True)
class UprightCopy:
    suffix: str
    data: bytes
    sidecar: bytes | None = None  # where the XMP could not all go inside
    clip: bytes | None = None  # a motion photo's, where it could not stay inside


def upright_copy(path: Path, data: bytes, picture: Picture, facts: ExportFacts) -> UprightCopy:
    """`data` is the file at `path`."""
    metadata = picture.metadata
    orientation = turned_orientation(metadata.orientation, picture.rotation)
    properties = {**facts.properties, "tiff:Orientation": "1"}
    suffix = _suffix(path, ".jpg", ".jpeg")
    if metadata.format == "JPEG" and orientation == 1 and not picture.rotation:
        exif = _exif(_own_exif(data, metadata), metadata, facts)
        jpeg = with_segment(data, EXIF, b"\0" + exif, is_a_copy=True)
        return _with_xmp(suffix, jpeg, Segments(data).first(APP1, XMP), properties)
    if metadata.format in ("PNG", "TIFF", "WEBP") and (metadata.pages > 1 or metadata.bit_depth > 8):
        # Decoding would lose pages or depth, so only the tag turns these.
        with suppress(CannotPatch):
            data = with_orientation(data, metadata.format, orientation) if picture.rotation else data
        properties["tiff:Orientation"] = str(orientation)
        return UprightCopy(path.suffix, data, xmp_writer.merged(b"", properties))
    image = in_usual_colours(read_image(path), data, metadata.format)
    image = turn_image(image, turned_orientation(1, picture.rotation))
    exif = EXIF + b"\0" + _exif(_own_exif(data, metadata), metadata, facts, image.size)
    lossless = metadata.format in ("PNG", "TIFF", "GIF", "BMP") and image.mode != "CMYK"
    if lossless or metadata.has_alpha or max(image.size) > _LONGEST_JPEG_SIDE:
        return UprightCopy(_suffix(path, ".png"), _png(image, exif, xmp_writer.merged(b"", properties)))
    # The file's own XMP is left behind: its regions, crops and attachments were about the old bytes.
    jpeg, packet = _jpeg(image, exif), b""
    if metadata.format == "JPEG" and metadata.has_layers:
        with suppress(UnreadablePhoto, OSError, SyntaxError):  # a damaged map shows nothing in the original either
            jpeg, packet = with_turned_gain_map(jpeg, Segments(data), orientation)
    return replace(_with_xmp(suffix, jpeg, packet, properties), clip=_clip(data) if metadata.has_video else None)


def _suffix(path: Path, *fitting: str) -> str:
    return path.suffix if path.suffix.lower() in fitting else fitting[0]


def _own_exif(data: bytes, metadata: Metadata) -> bytes:
    """The file's TIFF structure of tags, where it is one that can stand alone."""
    block = b""
    if metadata.format == "JPEG":
        block = Segments(data).first(APP1, EXIF)
    elif metadata.format in ("HEIF", "AVIF"):
        table = ItemTable(io.BytesIO(data))
        block = next((table.data(item) for item in table.items.values() if item.kind == b"Exif"), b"")
    elif metadata.format in ("PNG", "WEBP"):
        block = Image.open(io.BytesIO(data), formats=[metadata.format]).info.get("exif", b"")
    start = re.search(rb"II\*\0|MM\0\*", block[:32])
    return block[start.start() :] if start else b""


def _exif(own: bytes, metadata: Metadata, facts: ExportFacts, new_size: tuple[int, int] | None = None) -> bytes:
    """The camera's tags, MakerNote and all, with the catalog's. New pixels lose the thumbnail of the old."""

    def updated(block: bytes) -> bytes:
        if new_size:
            block = exif_writer.with_size(oriented_block(block, 1, drop_thumbnail=True), new_size)
        return exif_writer.with_date_and_position(block, facts.date, facts.position)

    for block in (own, own.rstrip(b"\0\xff") + bytes(16)) if own else ():  # many cameras pad it to the limit
        with suppress(CannotPatch):
            if len(new := updated(block)) <= _LONGEST_EXIF:
                return new
    return updated(exif_writer.new_block(metadata))


def _with_xmp(suffix: str, jpeg: bytes, own: bytes, properties: Properties) -> UprightCopy:
    """Where the XMP is too long for a JPEG, all of it goes in a sidecar, and what fits of the catalog's inside."""
    whole = xmp_writer.merged(own, properties)
    for packet in (whole, *(xmp_writer.merged(b"", part) for part in _shorter(properties))):
        with suppress(CannotPatch):
            return UprightCopy(
                suffix, with_segment(jpeg, XMP, packet, is_a_copy=True), None if packet is whole else whole
            )
    return UprightCopy(suffix, jpeg, whole)


def _shorter(properties: Properties) -> Iterator[Properties]:
    yield properties
    lists = {name: value[:_BRIEF_ITEMS] for name, value in properties.items() if not isinstance(value, str)}
    yield {**properties, **lists, "dc:description": ""}


def _jpeg(image: Image.Image, exif: bytes) -> bytes:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):
        image = image.point(lambda level: level / 257).convert("L")
    image = image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")
    image.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, exif=exif, icc_profile=profile)
    return file.getvalue()


def _png(image: Image.Image, exif: bytes, packet: bytes) -> bytes:
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", packet.decode())
    image = image if image.mode in _PNG_MODES else image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.save(file := io.BytesIO(), "PNG", exif=exif, pnginfo=text, compress_level=3)
    return file.getvalue()


def _clip(data: bytes) -> bytes | None:
    """The MP4 file that lies within a motion photo."""
    at = 8
    while (at := data.find(b"ftyp", at + 1)) > 0:
        found = boxes_between(io.BytesIO(data), at - 4, len(data))
        boxes = list(takewhile(lambda box: box.kind.isalnum() and box.kind != b"sefd" and box.end <= len(data), found))
        if {b"moov", b"mdat"} <= {box.kind for box in boxes}:
            return data[at - 4 : boxes[-1].end]
    return None

"""The formats that Pillow decodes: HEIF, AVIF, PNG, WebP and TIFF, and a GIF or BMP under a photo's name."""

import io
import re
from dataclasses import replace
from typing import IO, Any

from PIL import AvifImagePlugin, Image, PngImagePlugin, TiffImagePlugin
from PIL.ExifTags import Base

from photod.errors import UnreadablePhoto
from photod.media import deep_grey, tiff
from photod.media.boxes import top_level_boxes
from photod.media.describe import Found
from photod.media.exif import Exif
from photod.media.heif_items import ItemTable
from photod.media.limits import CUT_SHORT, MAX_XMP_BYTES, check_pixels
from photod.media.pixels import Pixels, displayed_size, has_alpha, render, turn, turn_image
from photod.media.values import tidy

AvifImagePlugin.DEFAULT_MAX_THREADS = 1
PngImagePlugin.MAX_TEXT_CHUNK = MAX_XMP_BYTES

_TURNED_BY_DECODER = ("HEIF", "TIFF")
_PNG_DEPTH_AT = 24
_PHOTOSHOP_LAYERS = 37724  # the TIFF tag ImageSourceData


def read(file: IO[bytes], kind: str, side: int) -> tuple[Found, Pixels]:
    has_video = kind in ("HEIF", "AVIF") and _has_clip(file)
    image = _open(file, kind)
    size, frames = image.size, 1 if kind == "TIFF" else getattr(image, "n_frames", 1)
    if kind == "HEIF":
        from photod.media import heic

        image = heic.reduced(file, image, side) or _open(file, kind)
    elif kind == "TIFF":
        _join_strips(image)
    whole = image.size == size
    image = _loaded(image)  # before the metadata, which PNG may put last
    found = _find(file, kind, image, image.size if whole else size)
    if kind == "TIFF":
        frames = tiff.count_pages(found.exif.main)
        if frames > 1 and tiff.is_cut_short(file):  # only the first page is decoded
            raise UnreadablePhoto(CUT_SHORT)
    found = replace(found, pages=frames, has_alpha=has_alpha(image), has_video=has_video)
    orientation = None if kind in _TURNED_BY_DECODER else found.exif.orientation
    return found, turn(render(image, side, found.has_alpha), orientation)


def read_header(file: IO[bytes], kind: str) -> Found:
    image = _open(_png_without_pixels(file) if kind == "PNG" else file, kind)
    return _find(file, kind, image, image.size)


def _find(file: IO[bytes], kind: str, image: Image.Image, size: tuple[int, int]) -> Found:
    exif = Exif.from_file(file) if kind == "TIFF" else _embedded_exif(image)
    return Found(
        kind,
        size if kind in _TURNED_BY_DECODER else displayed_size(size, exif.orientation),
        exif,
        orientation=image.info.get("original_orientation") if kind == "HEIF" else None,
        shown_orientation=ItemTable(file).primary.orientation if kind == "HEIF" else None,
        xmp=_bytes(image, "xmp") or _text_profile(image, "xmp"),
        iptc=exif.main.data(Base.ImageResources) or exif.main.data(Base.IPTCNAA) or _text_profile(image, "iptc"),
        caption=tidy(str(image.info.get("Description") or image.info.get("Title") or "")),
        camera_layout=kind == "HEIF",
        bit_depth=_bit_depth(file, kind, image, exif),
        has_layers=bool(image.info.get("aux") or image.info.get("depth_images")) or _PHOTOSHOP_LAYERS in exif.main,
    )


def _join_strips(image: Any) -> None:
    """Have an uncompressed scan read in one go. Scanners write a strip a row, and Pillow is slow to start each."""
    strips, tags = image.tile, image.tag_v2
    if len(strips) > 1 and Base.TileOffsets not in tags and tags.get(Base.PlanarConfiguration, 1) == 1:
        first, last = strips[0], strips[-1]
        bits = tags.get(Base.BitsPerSample, (1,))[0] * tags.get(Base.SamplesPerPixel, 1)
        row_bytes = -(-first.extents[2] * bits // 8)
        if all(strip.offset == first.offset + strip.extents[1] * row_bytes for strip in strips):
            image.tile = [first._replace(extents=(0, 0, *last.extents[2:]))]
            image.decodermaxblock = 2**19


def _png_without_pixels(file: IO[bytes]) -> IO[bytes]:
    """Its other chunks, put first. Pillow reads those that follow the pixels only by decoding them."""
    file.seek(0)
    kept = [file.read(8)]
    while len(head := file.read(8)) == 8 and head[4:] != b"IEND":
        length = int.from_bytes(head[:4]) + 4
        if head[4:] in (b"IDAT", b"fdAT", b"fcTL", b"acTL"):
            file.seek(length, io.SEEK_CUR)
        else:
            kept.append(head + file.read(length))
    return io.BytesIO(b"".join([*kept, b"\0\0\0\0IDAT"]))


def read_whole(file: IO[bytes], kind: str) -> Image.Image:
    image = _loaded(_open(file, kind))
    return image if kind in _TURNED_BY_DECODER else turn_image(image, _embedded_exif(image).orientation)


def _open(file: IO[bytes], kind: str) -> Image.Image:
    file.seek(0)
    image = _open_heif(file) if kind == "HEIF" else Image.open(file, formats=[kind])
    check_pixels(*image.size)
    return image


def _loaded(image: Image.Image) -> Image.Image:
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return deep_grey.load(image)
    image.load()
    return image


def _open_heif(file: IO[bytes]) -> Image.Image:
    import pillow_heif

    pillow_heif.options.DECODE_THREADS = 1
    return pillow_heif.HeifImageFile(file)


def _embedded_exif(image: Image.Image) -> Exif:
    return Exif.from_block(_bytes(image, "exif") or _text_profile(image, "exif") or _text_profile(image, "APP1"))


def _bytes(image: Image.Image, key: str) -> bytes:
    value = image.info.get(key)
    return value if isinstance(value, bytes) else b""


def _text_profile(image: Image.Image, name: str) -> bytes:
    """ImageMagick and Exiv2 keep metadata in PNG text: a name, a length, then hexadecimal digits."""
    try:
        return bytes.fromhex("".join(str(image.info.get(f"Raw profile type {name}", "")).split()[2:]))
    except ValueError:
        return b""


def _has_clip(file: IO[bytes]) -> bool:
    """Google's motion photos have a box for the clip. Samsung's name it in a trailer."""
    boxes = top_level_boxes(file)
    if b"mpvd" in boxes or b"sefd" not in boxes:
        return b"mpvd" in boxes
    file.seek(boxes[b"sefd"][0])
    return b"MotionPhoto_Data" in file.read()


def _bit_depth(file: IO[bytes], kind: str, image: Image.Image, exif: Exif) -> int:
    """As stored. Pillow decodes deep colour to 8 bits and does not say so."""
    if kind == "TIFF":
        return exif.main.integer(Base.BitsPerSample) or 1
    file.seek(0)
    head = file.read(4096)
    if kind == "PNG" and image.mode != "P":
        return head[_PNG_DEPTH_AT]
    if kind == "AVIF" and (configuration := re.search(rb"av1C..(.)", head, re.DOTALL)):
        return {0x40: 10, 0x60: 12}.get(configuration[1][0] & 0x60, 8)
    return image.info["bit_depth"] if kind == "HEIF" else 8

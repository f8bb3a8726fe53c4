"""A photo's bytes, upright and with XMP, in a format that every program opens."""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import piexif
from PIL import Image, PngImagePlugin

from photod.actions import xmp_writer
from photod.actions.patching import (
    EXIF,
    XMP,
    CannotPatch,
    oriented_block,
    turned_orientation,
    with_orientation,
    with_segment,
)
from photod.actions.xmp_writer import Properties
from photod.catalog.pictures import Picture
from photod.media.metadata import Metadata
from photod.media.pixels import turn_image
from photod.media.read import read_image
from photod.media.segments import APP1, Segments

_QUALITY = 95
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16", "I;16B")
_LONGEST_JPEG_SIDE = 65_500


@dataclass(frozen=True)
class Copy:
    suffix: str
    data: bytes
    sidecar: bytes | None = None  # where the XMP could not go inside


def upright_copy(path: Path, data: bytes, picture: Picture, properties: Properties) -> Copy:
    """`data` is the file at `path`."""
    metadata = picture.metadata
    orientation = turned_orientation(metadata.orientation, picture.rotation)
    if metadata.format == "JPEG":
        segments = Segments(data)
        own = segments.first(APP1, XMP)
        if orientation != 1 or picture.rotation:
            data = _jpeg(_upright(path, picture), _carried_exif(segments) or _exif_from(metadata))
            own = b""  # its regions, crops and attached clips were about the old bytes
        packet = xmp_writer.merged(own, {**properties, "tiff:Orientation": "1"})
        return _with_xmp(_suffix(path, ".jpg", ".jpeg"), data, packet)
    if metadata.format in ("PNG", "TIFF", "WEBP") and (metadata.pages > 1 or metadata.bit_depth > 8):
        # Decoding would lose pages or depth, so only the tag turns these.
        with suppress(CannotPatch):
            data = with_orientation(data, metadata.format, orientation) if picture.rotation else data
        return Copy(path.suffix, data, xmp_writer.merged(b"", {**properties, "tiff:Orientation": str(orientation)}))
    image, packet = _upright(path, picture), xmp_writer.merged(b"", properties)
    lossless = metadata.format in ("PNG", "TIFF", "GIF", "BMP") and image.mode != "CMYK"
    if lossless or metadata.has_alpha or max(image.size) > _LONGEST_JPEG_SIDE:
        return Copy(_suffix(path, ".png"), _png(image, _exif_from(metadata), packet))
    return _with_xmp(".jpg", _jpeg(image, _exif_from(metadata)), packet)


def _suffix(path: Path, *fitting: str) -> str:
    return path.suffix if path.suffix.lower() in fitting else fitting[0]


def _upright(path: Path, picture: Picture) -> Image.Image:
    return turn_image(read_image(path), turned_orientation(1, picture.rotation))


def _with_xmp(suffix: str, jpeg: bytes, packet: bytes) -> Copy:
    try:
        return Copy(suffix, with_segment(jpeg, XMP, packet))
    except CannotPatch:
        return Copy(suffix, jpeg, packet)


def _jpeg(image: Image.Image, exif: bytes) -> bytes:
    if image.mode.startswith("I;16"):
        image = image.point(lambda level: level / 257).convert("L")
    image = image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")
    image.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, exif=exif, icc_profile=image.info.get("icc_profile"))
    return file.getvalue()


def _png(image: Image.Image, exif: bytes, packet: bytes) -> bytes:
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", packet.decode())
    image = image if image.mode in _PNG_MODES else image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.save(file := io.BytesIO(), "PNG", exif=exif, pnginfo=text, compress_level=3)
    return file.getvalue()


def _carried_exif(segments: Segments) -> bytes | None:
    """The camera's own, MakerNote and all, but for its thumbnail, which lies as the pixels did."""
    with suppress(CannotPatch):
        exif = EXIF + b"\0" + oriented_block(segments.first(APP1, EXIF)[1:], 1, drop_thumbnail=True)
        return exif if len(exif) < 0xFFFE else None
    return None


def _exif_from(metadata: Metadata) -> bytes:
    main: dict[int, object] = {piexif.ImageIFD.Orientation: 1}
    shot: dict[int, object] = {}
    place: dict[int, object] = {}
    if metadata.camera:
        main[piexif.ImageIFD.Model] = metadata.camera[:200].encode()
    if moment := metadata.taken_at:
        shot[piexif.ExifIFD.DateTimeOriginal] = moment[:19].replace("-", ":").replace("T", " ")
        if len(moment) > 19 and moment[-6] in "+-":
            shot[piexif.ExifIFD.OffsetTimeOriginal] = moment[-6:]
    if metadata.lat is not None and metadata.lon is not None:
        place = {
            piexif.GPSIFD.GPSLatitudeRef: "NS"[metadata.lat < 0],
            piexif.GPSIFD.GPSLatitude: _sexagesimal(metadata.lat),
            piexif.GPSIFD.GPSLongitudeRef: "EW"[metadata.lon < 0],
            piexif.GPSIFD.GPSLongitude: _sexagesimal(metadata.lon),
        }
    return piexif.dump({"0th": main, "Exif": shot, "GPS": place})


def _sexagesimal(angle: float) -> tuple[tuple[int, int], ...]:
    minutes, seconds = divmod(round(abs(angle) * 3600 * 10_000), 60 * 10_000)
    return (minutes // 60, 1), (minutes % 60, 1), (seconds, 10_000)

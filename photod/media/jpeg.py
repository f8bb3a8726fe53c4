"""JPEG: the fast path, since nearly every photo is one."""

import io
import re
from contextlib import suppress
from math import ceil
from typing import IO

import cv2
import numpy as np
import simplejpeg
from PIL import Image
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile

from photod.errors import UnreadablePhoto
from photod.media.colour import to_srgb
from photod.media.describe import Found
from photod.media.exif import Exif
from photod.media.jpeg_previews import stand_ins
from photod.media.limits import CUT_SHORT, PREVIEW_SIDE, check_pixels
from photod.media.pixels import Pixels, displayed_size, render, shrink, turn, turn_image
from photod.media.segments import APP0, APP1, APP13, END, MAGIC, OTHER_VIEW, PREVIEW, Segments

_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_CLIP = re.compile(rb"ftyp(?:mp4[12]|iso[m2-6]|qt  |avc1|3gp)")
_DEPTH_MAP = re.compile(rb'GDepth:|Semantic="Depth"')
_USUAL_HEADER_BYTES = 2**17
_MISSING_DATA_GREY = 128


def read(data: bytes, side: int) -> tuple[Found, Pixels]:
    segments = Segments(data)
    pictures = segments.pictures()
    check_pixels(*segments.frame().size)
    if any(picture.kind == OTHER_VIEW and picture.start < len(data) < picture.end for picture in pictures):
        raise UnreadablePhoto(CUT_SHORT)
    found = _find(segments)
    pixels = _from_preview(segments, found, side) if side <= PREVIEW_SIDE else None
    if pixels is None:
        pixels = decode(segments, side)
    return found, turn(pixels, found.exif.orientation)


def read_header(file: IO[bytes]) -> Found:
    """Without what lies behind the picture data: further views, a gain map, a clip."""
    with suppress(UnreadablePhoto):
        return _find(Segments(file.read(_USUAL_HEADER_BYTES)))
    file.seek(0)
    return _find(Segments(file.read()))


def _find(segments: Segments) -> Found:
    data, frame, exif, pictures = segments.data, segments.frame(), exif_of(segments), segments.pictures()
    views = [view for view in pictures[1:] if view.kind == OTHER_VIEW and data.startswith(MAGIC, view.start)]
    xmp = segments.first(APP1, _XMP)
    maps = [each for each in pictures[1:] if each.kind not in (PREVIEW, OTHER_VIEW)]
    return Found(
        "JPEG",
        displayed_size(frame.size, exif.orientation),
        exif,
        xmp=xmp,
        iptc=b"".join(segments.payloads(APP13, b"Photoshop 3.0\0")),
        camera_layout=_has_camera_layout(segments, exif),
        bit_depth=frame.bit_depth,
        pages=1 + len(views),
        has_video=not data.endswith(END) and _CLIP.search(data, segments.scan_start) is not None,
        has_layers=any(data.startswith(MAGIC, each.start) for each in maps) or _DEPTH_MAP.search(xmp) is not None,
        quality=segments.quality(),
    )


def read_whole(data: bytes) -> Image.Image:
    segments = Segments(data)
    check_pixels(*segments.frame().size)
    decode(segments, 1)  # the same verdict on damage as in `read`
    image = JpegImageFile(io.BytesIO(data + END))
    image.load()
    return turn_image(image, exif_of(segments).orientation)


def exif_of(segments: Segments) -> Exif:
    return Exif.from_block(segments.first(APP1, b"Exif\0"))


def decode(segments: Segments, side: int, profile: bytes = b"") -> Pixels:
    """sRGB pixels, not yet turned, from the smallest DCT scale that reaches `side`."""
    frame = segments.frame()
    scale = _scale_for(max(frame.size), side)
    size = -(-frame.size[0] // scale), -(-frame.size[1] // scale)
    if frame.channels != 4:
        with suppress(ValueError):
            pixels = _decode_strictly(_cheapest_form(segments, scale), size)
            return to_srgb(shrink(pixels, side), segments.profile() or profile)
    return _decode_leniently(segments, scale, side)


def _cheapest_form(segments: Segments, scale: int) -> bytes:
    if not segments.frame().progressive:
        return segments.with_standard_scan_header()
    return segments.without_luminance_detail() if scale == 8 else segments.data


def _decode_strictly(data: bytes, size: tuple[int, int]) -> Pixels:
    """Raises ValueError at the first irregularity, however harmless."""
    return simplejpeg.decode_jpeg(data, min_width=size[0], min_height=size[1], strict=True)


def _decode_leniently(segments: Segments, scale: int, side: int) -> Pixels:
    """For CMYK, odd sampling and files that draw a warning. Pillow reads past warnings but not past the end."""
    data, frame = segments.data, segments.frame()
    if data.find(END, segments.scan_start) < 0:
        # Some phones omit the end marker. Such a file is whole if adding one leaves nothing to warn of.
        data += END
        try:
            _decode_strictly(segments.with_standard_scan_header() + END, (1, 1))
        except ValueError as error:
            raise UnreadablePhoto(CUT_SHORT) from error
        if frame.progressive:  # it may have been cut between two scans
            raise UnreadablePhoto(CUT_SHORT)
    image = JpegImageFile(io.BytesIO(data))
    image.draft(None, (max(1, frame.size[0] // scale), max(1, frame.size[1] // scale)))
    image.load()
    last_row = np.asarray(image.crop((0, image.height - 1, image.width, image.height)))
    if frame.channels != 4 and (last_row == _MISSING_DATA_GREY).all():  # cut short, then given an end marker
        raise UnreadablePhoto(CUT_SHORT)
    return render(image, side)


def _from_preview(segments: Segments, found: Found, side: int) -> Pixels | None:
    """An embedded preview, in the shape of the picture and no larger than decoding that would give."""
    width, height = segments.frame().size
    for preview in stand_ins(segments, found, _enough(side)):
        with suppress(UnreadablePhoto, OSError, SyntaxError):
            pixels = decode(preview, side, segments.profile())
            reduction = max(_scale_for(max(width, height), side), max(width, height) / max(pixels.shape))
            size = ceil(round(width / reduction, 3)), ceil(round(height / reduction, 3))
            return np.asarray(cv2.resize(pixels, size), np.uint8)
    return None


def _enough(side: int) -> int:
    """A preview can do with a little less, which spares the many 8 MP photos a larger decode and a resize."""
    return side * 7 // 8 if side <= PREVIEW_SIDE else side


def _scale_for(longest: int, side: int) -> int:
    """Only the powers of two: libjpeg-turbo's other scales lack SIMD and cost more than the next larger one."""
    return next((scale for scale in (8, 4, 2) if -(-longest // scale) >= _enough(side)), 1)


def _has_camera_layout(segments: Segments, exif: Exif) -> bool:
    """Cameras that follow the EXIF standard put it first. Libraries that save a picture again put JFIF first."""
    marker, start, end = segments.spans[0]
    from_iphone = segments.data.endswith(b"AMPF", start, end)
    return marker != APP0 or from_iphone or Base.ExifVersion not in exif.capture

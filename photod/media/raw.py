"""RAW files: LibRaw for the picture, and each maker's container for the EXIF."""

import io
import os
import struct
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, BinaryIO

# LibRaw reads this as it loads, and would start a thread for each core in every worker.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import rawpy
from PIL import Image
from PIL.ExifTags import Base

from photod.errors import UnreadablePhoto
from photod.media import jpeg, tiff
from photod.media.boxes import top_level_boxes
from photod.media.describe import Found, xmp_within
from photod.media.exif import Directory, Exif
from photod.media.limits import CUT_SHORT, check_pixels
from photod.media.pixels import Pixels, displayed_size, shrink, turn
from photod.media.segments import Segments
from photod.media.values import decoded, tidy

_ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}  # from LibRaw's `flip`
_USUAL_BIT_DEPTH = 12
_HEADER_BYTES = 2**20
_CIFF_MODEL, _CIFF_TIME = 0x080A, 0x180E
_CIFF_INNER_HEAPS = (0x300A, 0x2807)  # the picture's properties, and within them the camera's


def is_known(file: BinaryIO) -> bool:
    file.seek(0)
    with suppress(rawpy.LibRawError), rawpy.RawPy() as raw:
        raw.open_buffer(file)
        return True
    return False


def read(file: BinaryIO, side: int) -> tuple[Found, Pixels]:
    with _open(file) as raw:
        sizes = raw.sizes
        orientation = _ORIENTATIONS.get(sizes.flip, 1)
        preview = _preview(raw)
        found = _find(file, preview, sizes)
        if preview and _stands_in(preview, sizes, side):
            with suppress(UnreadablePhoto, OSError, SyntaxError):
                return found, turn(jpeg.decode(preview, side), orientation)
        try:
            half_size = max(sizes.width, sizes.height) // 2 >= side
            return found, shrink(_develop(raw, half_size), side)
        except rawpy.LibRawFileUnsupportedError:
            if preview is None:
                raise
            return found, turn(jpeg.decode(preview, side), orientation)  # a compression that LibRaw lacks


def read_header(file: BinaryIO) -> Found:
    with _open(file) as raw:
        return _find(file, _preview(raw), raw.sizes)


def read_whole(file: BinaryIO) -> Image.Image:
    with _open(file) as raw:
        return Image.fromarray(_develop(raw, half_size=False))


def _square_pixel_size(sizes: Any) -> tuple[int, int]:
    """Some early sensors have oblong pixels, which LibRaw stretches."""
    return round(sizes.width * max(1, sizes.pixel_aspect)), round(sizes.height / min(1, sizes.pixel_aspect))


def _develop(raw: Any, half_size: bool) -> Pixels:
    pixels = raw.postprocess(half_size=half_size, use_camera_wb=True)
    return pixels if pixels.shape[2] == 3 else pixels[..., :1].repeat(3, axis=2)  # a monochrome sensor


def _open(file: BinaryIO) -> Any:
    _check_whole(file)
    file.seek(0)
    raw = rawpy.RawPy()
    try:
        raw.open_buffer(file)
    except rawpy.LibRawError as error:
        raise UnreadablePhoto("a RAW file that is damaged, or from a camera that LibRaw does not know") from error
    check_pixels(raw.sizes.raw_width, raw.sizes.raw_height)
    return raw


def _check_whole(file: BinaryIO) -> None:
    """The preview comes early in the file, so it decodes even when the sensor's data is cut short."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    head = file.read(108)
    if head[4:8] == b"ftyp":
        top_level_boxes(file)
    elif head.startswith(b"FUJIFILM"):
        if len(head) < 108 or sum(struct.unpack_from(">II", head, 100)) > size:
            raise UnreadablePhoto(CUT_SHORT)
    elif head[:4] in (*tiff.MAGICS, b"IIRO") and tiff.is_cut_short(file):
        raise UnreadablePhoto(CUT_SHORT)


def _preview(raw: Any) -> Segments | None:
    with suppress(rawpy.LibRawError, UnreadablePhoto):
        thumbnail = raw.extract_thumb()
        if thumbnail.format == rawpy.ThumbFormat.JPEG:
            segments = Segments(thumbnail.data)
            check_pixels(*segments.frame().size)
            return segments
    return None


def _stands_in(preview: Segments, sizes: Any, side: int) -> bool:
    """Whether the preview is large enough and shows the camera's frame, not an editor's crop."""
    width, height = preview.frame().size
    frames = [_square_pixel_size(sizes), (sizes.crop_width, sizes.crop_height)]
    same_shape = any(abs(width * down - height * across) < 0.03 * height * across for across, down in frames)
    return same_shape and max(width, height) >= min(side, 0.97 * max(sizes.width, sizes.height))


def _find(file: BinaryIO, preview: Segments | None, sizes: Any) -> Found:
    file.seek(0)
    head = file.read(_HEADER_BYTES)
    exif = container_exif(file, head)
    if preview and exif.taken_at is None and (in_preview := jpeg.exif_of(preview)).taken_at:
        exif = in_preview
    depths = [part.integer(Base.BitsPerSample) or 0 for part in (exif.main, *tiff.children(exif.main))]
    found = Found(
        "RAW",
        displayed_size(_square_pixel_size(sizes), _ORIENTATIONS.get(sizes.flip)),
        exif,
        shown_orientation=_ORIENTATIONS.get(sizes.flip),
        xmp=exif.main.data(Base.XMLPacket) or xmp_within(head),
        iptc=exif.main.data(Base.IPTCNAA),
        bit_depth=max(_USUAL_BIT_DEPTH, *depths),
    )
    return _with_ciff_fields(found, file) if head[6:14] == b"HEAPCCDR" else found


def container_exif(file: BinaryIO, head: bytes) -> Exif:
    if head[4:8] == b"ftyp":  # CR3 keeps each directory in a box of its own
        starts = [head.find(box) for box in (b"CMT1", b"CMT2", b"CMT4")]
        return Exif(*(Directory(io.BytesIO(head[start + 4 :]) if start > 0 else None) for start in starts))
    if head.startswith(b"\0MRM"):
        return Exif.from_block(head[head.find(b"\0TTW") + 8 :])
    return Exif.from_file(file)


def _with_ciff_fields(found: Found, file: BinaryIO) -> Found:
    """Canon's CRW is older than EXIF in RAW files. LibRaw gives its date only after unpacking the whole picture."""
    file.seek(0)
    data = file.read()
    records = _ciff_records(memoryview(data)[int.from_bytes(data[2:6], "little") :])
    make, _, model = bytes(records.get(_CIFF_MODEL, b"")).partition(b"\0")
    seconds = int.from_bytes(records.get(_CIFF_TIME, b"")[:4], "little")  # on the camera's own clock
    taken_at = datetime.fromtimestamp(seconds, UTC).isoformat()[:19] if seconds else None
    return replace(found, camera=tidy(decoded(model.partition(b"\0")[0] or make)), taken_at=taken_at)


def _ciff_records(heap: memoryview, depth: int = 2) -> dict[int, memoryview]:
    """By tag. A heap ends with the offset of its table, which gives each record's tag, length and offset."""
    table = heap[int.from_bytes(heap[-4:], "little") :]
    entries = table[2 : 2 + 10 * min(int.from_bytes(table[:2], "little"), (len(table) - 2) // 10)]
    records = {tag: heap[start : start + length] for tag, length, start in struct.iter_unpack("<HII", entries)}
    for tag in _CIFF_INNER_HEAPS if depth else ():
        records |= _ciff_records(records[tag], depth - 1) if tag in records else {}
    return records

"""A file to its hash, metadata and pixels."""

import errno
import hashlib
import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from photod.errors import UnreadablePhoto
from photod.media import jpeg, raster, tiff
from photod.media.describe import Found, describe
from photod.media.digest import open_regular
from photod.media.limits import CUT_SHORT, MAX_PIXELS, NOT_AN_IMAGE, TOO_MANY_PIXELS, check_bytes
from photod.media.metadata import VIDEO_FORMATS, Metadata
from photod.media.names import is_raw_name
from photod.media.pixels import Pixels
from photod.media.quiet import silenced_stderr
from photod.media.sniff import HEAD_BYTES, holds_sensor_data, may_hold_sensor_data, sniff

Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit takes a 200 MP phone photo for a bomb
warnings.filterwarnings("ignore", module=r"PIL\.")  # of odd tags, which real files are full of

_LARGEST_HELD_IN_MEMORY = 16 * 2**20  # for a larger file, the page faults cost more than reading it twice
_WORDS_FOR_CUT_SHORT = ("truncated", "end of file", "not enough")


@dataclass(frozen=True)
class Photo:
    sha256: str
    metadata: Metadata
    pixels: Pixels  # (height, width, 3), sRGB, as displayed


def read_photo(path: Path, side: int = 448) -> Photo:
    """Hash, describe and decode a file. Every failure is an UnreadablePhoto.

    The long side of the pixels is between `side` and 10/7 of it, or the picture's own if that is smaller.
    For a side of up to 640, a JPEG may come an eighth short. A video's pixels are those of one frame.
    """
    with _opened(path) as (file, kind):
        found, pixels = _decode(file, kind, side)
        file.seek(0)
        if isinstance(file, io.BytesIO):
            digest = hashlib.sha256(file.getvalue())  # unlike a buffer of it, this is not a copy
        else:
            digest = hashlib.file_digest(file, "sha256")  # type: ignore[call-overload]
        return Photo(digest.hexdigest(), describe(found), pixels)


def read_metadata(path: Path) -> Metadata:
    """The date, place, camera and words that `read_photo` gives, from the headers alone.

    Nothing is decoded, so damage goes unnoticed, and fields such as `pages` and `has_alpha` may be left at defaults.
    """
    with _opened(path, streamed=True) as (file, kind):
        if kind == "JPEG":
            return describe(jpeg.read_header(file))
        if kind in VIDEO_FORMATS:
            from photod.media.video import frames

            return describe(frames.read_header(file, kind))
        with silenced_stderr(kind in ("RAW", "TIFF")):
            if kind == "RAW":
                from photod.media import raw

                return describe(raw.read_header(file))
            return describe(raster.read_header(file, kind))


def read_image(path: Path) -> Image.Image:
    """The whole picture as displayed, with its alpha, profile and depth where Pillow can hold them."""
    with _opened(path) as (file, kind):
        if kind == "JPEG":
            image = jpeg.read_whole(file.read())
        elif kind in VIDEO_FORMATS:
            from photod.media.video import frames

            image = Image.fromarray(frames.read(file, kind, None)[1])
        elif kind == "RAW":
            from photod.media import raw

            with silenced_stderr():
                image = raw.read_whole(file)
        else:
            with silenced_stderr(kind == "TIFF"):
                image = raster.read_whole(file, kind)
        plain = image.copy()  # free of the file, and of tags that would have it turned again
    plain.info = {key: image.info[key] for key in ("icc_profile", "transparency", "dpi") if key in image.info}
    return plain


def _decode(file: BinaryIO, kind: str, side: int) -> tuple[Found, Pixels]:
    if kind == "JPEG":
        return jpeg.read(file.read(), side)
    if kind in VIDEO_FORMATS:
        from photod.media.video import frames

        return frames.read(file, kind, side)
    with silenced_stderr(kind in ("RAW", "TIFF")):
        if kind == "RAW":
            from photod.media import raw

            return raw.read(file, side)
        return raster.read(file, kind, side)


@contextmanager
def _opened(path: Path, streamed: bool = False) -> Iterator[tuple[BinaryIO, str]]:
    """The file's content and format. Whatever a decoder raises inside becomes an UnreadablePhoto."""
    with open_regular(path) as source:
        size = os.fstat(source.fileno()).st_size
        is_video = sniff(os.pread(source.fileno(), HEAD_BYTES, 0)) in VIDEO_FORMATS
        if not is_video:
            check_bytes(size)
        streamed = streamed or is_video or size > _LARGEST_HELD_IN_MEMORY
        file: BinaryIO = io.BufferedReader(source) if streamed else io.BytesIO(source.readall())
        kind = "image"
        try:
            kind = _format(file, path.name)
            file.seek(0)
            yield file, kind
        except UnreadablePhoto:
            raise
        except Exception as error:  # decoders raise every type there is
            raise UnreadablePhoto(_cause(error, kind, _is_cut_short(file, kind))) from error


def _format(file: BinaryIO, name: str) -> str:
    kind = sniff(file.read(HEAD_BYTES))
    if kind == "TIFF" and holds_sensor_data(file):
        return "RAW"
    # The oldest RAW formats have no signature, so only LibRaw can tell.
    if (kind in ("TIFF", None) and is_raw_name(name)) or (kind == "TIFF" and may_hold_sensor_data(file)):
        from photod.media import raw

        with silenced_stderr():
            kind = "RAW" if raw.is_known(file) else kind
    if kind is None:
        raise UnreadablePhoto(NOT_AN_IMAGE)
    return kind


def _is_cut_short(file: BinaryIO, kind: str) -> bool:
    """For the containers whose decoders fail without saying why."""
    with suppress(Exception):
        if kind == "WEBP":
            file.seek(4)
            return int.from_bytes(file.read(4), "little") + 8 > file.seek(0, os.SEEK_END)
        return kind == "TIFF" and tiff.is_cut_short(file)
    return False


def _cause(error: Exception, kind: str, cut_short: bool) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return TOO_MANY_PIXELS
    if isinstance(error, MemoryError):
        return "too large for the memory that is free"
    if isinstance(error, OSError) and error.errno == errno.EIO:
        return "input/output error"
    if cut_short or any(words in str(error).lower() for words in _WORDS_FOR_CUT_SHORT):
        return CUT_SHORT
    return f"the {kind} data is damaged, or of a kind that cannot be decoded"

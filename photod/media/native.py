"""A file's picture as it is stored: at its own size and depth, in its own colours, with its encoder's rounding."""

import hashlib
import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile

from photod.errors import UnreadablePhoto
from photod.media.colour import changes_colours, to_srgb
from photod.media.digest import open_regular
from photod.media.exif import Exif
from photod.media.metadata import Metadata
from photod.media.pixels import BACKDROP, Pixels, render, turn
from photod.media.read import read_image
from photod.media.segments import END, Segments

MOST_JPEG_PIXELS = 64_000_000  # a larger JPEG is decoded at half size, so that two fit in a worker's memory
_TIFF_JPEG = (6, 7)  # values of the Compression tag
_CODING_MARKERS = {*range(0xC0, 0xE0), 0xEE}  # frame, tables and scan; Adobe's segment names the colour space
_CLOCKWISE = {0: 1, 90: 6, 180: 3, 270: 8}  # as EXIF orientations


@dataclass(frozen=True)
class NativePicture:
    """Arrays are laid out as the picture is displayed."""

    metadata: Metadata
    pixels: Pixels  # (height, width, 3), not converted from the profile
    profile: bytes | None = None  # None for sRGB
    alpha: NDArray[np.uint8] | None = None
    deep: NDArray[np.uint16] | None = None  # (height, width, 1 or 3), where the file has more than 8 bits
    # (8, 8): what each cosine term of brightness was rounded to. Zeros if lossless; None where the file does not say.
    steps: NDArray[np.float32] | None = None
    blocks_from_end: tuple[bool, bool] = (False, False)  # whether JPEG's blocks start at the bottom, at the right
    is_whole: bool = True  # False if the arrays lack some of the file's size or depth

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def first_block(self) -> tuple[int, int]:
        """The left and top of the first whole block of a JPEG."""
        return self.size[0] % 8 * self.blocks_from_end[1], self.size[1] % 8 * self.blocks_from_end[0]

    @property
    def is_lossless(self) -> bool:
        return self.steps is not None and not self.steps.any()

    def oriented(self, orientation: int | None) -> Self:
        """Apply an EXIF orientation to the arrays and to the grid of blocks."""
        if (orientation or 1) == 1:
            return self
        origin = np.zeros((2, 2), np.uint8)
        origin[int(self.blocks_from_end[0]), int(self.blocks_from_end[1])] = 1
        row, column = np.argwhere(turn(origin, orientation))[0]
        return replace(
            self,
            pixels=turn(self.pixels, orientation),
            alpha=None if self.alpha is None else turn(self.alpha, orientation),
            deep=None if self.deep is None else np.atleast_3d(turn(self.deep, orientation)),
            steps=self.steps.T if self.steps is not None and (orientation or 1) > 4 else self.steps,
            blocks_from_end=(bool(row), bool(column)),
        )

    def turned(self, degrees: int) -> Self:
        return self.oriented(_CLOCKWISE[degrees])

    def in_srgb(self) -> Self:
        return replace(self, pixels=to_srgb(self.pixels, self.profile), profile=None) if self.profile else self

    def on_backdrop(self) -> Self:
        """Replace what transparency hides, in which two files of one picture may differ."""
        if self.alpha is None:
            return self
        image = Image.new("RGB", self.size, BACKDROP)
        image.paste(Image.fromarray(self.pixels), mask=Image.fromarray(self.alpha))
        return replace(self, pixels=np.asarray(image))


@dataclass(frozen=True)
class PictureFile:
    """A catalogued file, read but not yet decoded."""

    path: Path
    metadata: Metadata
    data: bytes

    @classmethod
    def read(cls, path: Path, sha256: str, metadata: Metadata) -> Self:
        with open_regular(path) as file:
            data = file.readall()
        if hashlib.sha256(data).hexdigest() != sha256:
            raise UnreadablePhoto("it has changed since it was catalogued")
        return cls(path, metadata, data)

    def has_coding_of(self, other: Self) -> bool:
        """Whether two JPEGs store the very same picture data, which spares decoding them."""
        if not self.metadata.format == other.metadata.format == "JPEG":
            return False
        same_way_up = (self.metadata.orientation or 1) == (other.metadata.orientation or 1)
        return same_way_up and _jpeg_coding(self.data) == _jpeg_coding(other.data)

    def decode(self) -> NativePicture:
        if self.metadata.format == "JPEG":
            return self._decode_jpeg().oriented(self.metadata.orientation)
        picture = _from_image(read_image(self.path), self.metadata)
        if self._is_lossless():
            picture = replace(picture, steps=np.zeros((8, 8), np.float32))
        if self.metadata.bit_depth > 8:
            deep = self._deep_samples(picture)
            picture = replace(picture, deep=deep, is_whole=deep is not None)
        return picture

    def _decode_jpeg(self) -> NativePicture:
        image = JpegImageFile(io.BytesIO(self.data + END))
        is_whole = image.width * image.height <= MOST_JPEG_PIXELS
        if not is_whole:
            image.draft(None, (image.width // 2, image.height // 2))
        picture = _from_image(image, self.metadata)
        if not is_whole or image.mode == "CMYK":
            return replace(picture, is_whole=is_whole)
        luminance_table = image.quantization[image.layer[0][3]]
        return replace(picture, steps=np.array(luminance_table, np.float32).reshape(8, 8))

    def _is_lossless(self) -> bool:
        match self.metadata.format:
            case "WEBP":
                return _webp_coding(self.data) == b"VP8L"
            case "TIFF":
                return Exif.from_file(io.BytesIO(self.data)).main.integer(Base.Compression) not in _TIFF_JPEG
        return self.metadata.format in ("PNG", "BMP", "GIF")

    def _deep_samples(self, picture: NativePicture) -> NDArray[np.uint16] | None:
        """Decode again at 16 bits, which Pillow cannot. None unless the result is the picture that Pillow saw."""
        if self.metadata.format == "HEIF":
            import pillow_heif

            samples = np.asarray(pillow_heif.open_heif(io.BytesIO(self.data), convert_hdr_to_8bit=False))
        else:
            decoded = cv2.imdecode(np.frombuffer(self.data, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
            if decoded is None:
                return None
            samples = decoded[..., ::-1] if decoded.ndim == 3 else decoded
        samples = np.atleast_3d(samples)
        if samples.dtype != np.uint16 or samples.shape[:2] != picture.pixels.shape[:2]:
            return None
        samples = np.ascontiguousarray(samples[..., : 3 if samples.shape[2] > 2 else 1])
        agrees = np.abs(samples[::7, ::7] / 257 - picture.pixels[::7, ::7]).mean() < 2
        return samples if agrees else None


def _from_image(image: Image.Image, metadata: Metadata) -> NativePicture:
    profile = image.info.get("icc_profile")
    alpha = np.asarray(image.convert("RGBA").getchannel("A")) if metadata.has_alpha else None
    if image.mode not in ("RGB", "RGBA", "P"):  # its numbers mean nothing in RGB without its profile
        return NativePicture(metadata, render(image, max(image.size)), alpha=alpha)
    pixels = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    return NativePicture(metadata, pixels, profile if profile and changes_colours(profile) else None, alpha)


def _jpeg_coding(data: bytes) -> list[object]:
    segments = Segments(data)
    headers = [(marker, data[start:end]) for marker, start, end in segments.spans if marker in _CODING_MARKERS]
    scans = data[segments.spans[-1][2] :]
    return [headers, segments.profile(), scans.rpartition(END)[0] or scans]


def _webp_coding(data: bytes) -> bytes:
    """The name of the chunk that holds the picture."""
    at = 12
    while (name := data[at : at + 4]) not in (b"VP8 ", b"VP8L", b""):
        length = int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8 + length + length % 2
    return name

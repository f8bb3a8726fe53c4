"""A scan at its full size and depth, and the file for each print that is cut from it."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from photod.errors import UnreadablePhoto
from photod.media.digest import open_regular
from photod.media.metadata import Metadata
from photod.media.quiet import silenced_stderr
from photod.media.read import read_image
from photod.prints.outline import Outline

CHANGED = "it has changed since its prints were found; run this again"
_QUALITY = 95
_KEPT_MODES = ("L", "RGB", "CMYK", "I;16", "I;16B")
_XMP_TAG = 700
_PHOTOMETRIC = {2: "minisblack", 3: "rgb", 4: "separated"}


@dataclass(frozen=True)
class Scan:
    pixels: NDArray[Any]  # as displayed, in the file's own colours
    is_bgr: bool
    suffix: str  # for its prints
    profile: bytes | None
    dpi: tuple[float, float] | None
    compressed: bool

    def print_file(self, outline: Outline, rotation: int, xmp: bytes) -> bytes:
        """One print, straight and upright, with the scan's colour profile and resolution."""
        pixels = outline.cut(self.pixels, rotation)
        if self.is_bgr:
            cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB, dst=pixels)
        file = io.BytesIO()
        if self.suffix == ".tif":
            self._write_tiff(file, pixels, xmp)
            return file.getvalue()
        is_cmyk = pixels.shape[2:] == (4,)
        image = Image.frombytes("CMYK", pixels.shape[1::-1], pixels.data) if is_cmyk else Image.fromarray(pixels)
        options: dict[str, Any] = {"icc_profile": self.profile} | ({"dpi": self.dpi} if self.dpi else {})
        if self.suffix == ".png":
            text = PngImagePlugin.PngInfo()
            text.add_itxt("XML:com.adobe.xmp", xmp.decode())
            image.save(file, "PNG", pnginfo=text, compress_level=1, **options)
        else:
            image.save(file, "JPEG", quality=_QUALITY, xmp=xmp, **options)
        return file.getvalue()

    def _write_tiff(self, file: io.BytesIO, pixels: NDArray[Any], xmp: bytes) -> None:
        import tifffile  # Pillow cannot hold deep colour

        packing: dict[str, Any] = {"compression": "zlib", "compressionargs": {"level": 1}, "predictor": True}
        tifffile.imwrite(
            file,
            pixels,
            photometric=_PHOTOMETRIC[pixels.shape[2] if pixels.ndim == 3 else 2],
            resolution=self.dpi,
            iccprofile=self.profile,
            extratags=[(_XMP_TAG, "B", len(xmp), xmp, True)],
            metadata=None,
            software=False,
            **(packing if self.compressed else {}),
        )


def read_scan(path: Path, sha256: str, metadata: Metadata) -> Scan:
    """Decode a file that must still have this hash."""
    with open_regular(path) as file:
        data = file.readall()
    if hashlib.sha256(data).hexdigest() != sha256:
        raise UnreadablePhoto(CHANGED)
    deep = metadata.bit_depth > 8 and metadata.format in ("PNG", "TIFF")
    header = Image.open(io.BytesIO(data)) if metadata.format in ("JPEG", "PNG", "TIFF") else None
    info, pixels = header.info if header else {}, None
    if header and header.mode in ("RGB", "RGBA") and (deep or metadata.format == "JPEG"):
        # OpenCV keeps deep colour, and gives a large JPEG without a second copy.
        with silenced_stderr(metadata.format != "JPEG"):
            pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR)
        if deep and (pixels is None or pixels.shape[:2] != (metadata.height, metadata.width)):
            raise UnreadablePhoto("this kind of 16-bit file cannot be decoded at its full depth")
    is_bgr = pixels is not None and pixels.shape[:2] == (metadata.height, metadata.width)
    if pixels is None or not is_bgr:
        image = read_image(path)
        info = {**image.info, **info}
        if image.mode not in _KEPT_MODES:
            image = image.convert("L" if image.mode in ("1", "LA") else "RGB")
        pixels = np.asarray(image, np.uint16 if image.mode.startswith("I;16") else np.uint8)
    lossless = metadata.format in ("PNG", "BMP", "GIF") or (metadata.format == "WEBP" and b"VP8L" in data)
    suffix = ".tif" if deep or metadata.format == "TIFF" else ".png" if lossless else ".jpg"
    across, down = (float(each) for each in info.get("dpi", (0, 0)))
    dpi = (across, down) if min(across, down) > 1 else None
    return Scan(pixels, is_bgr, suffix, info.get("icc_profile"), dpi, info.get("compression") != "raw")

"""A file to its hash, metadata and pixels."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from photod.errors import UnreadablePhoto
from photod.media.digest import open_regular
from photod.media.metadata import Metadata


@dataclass(frozen=True)
class Photo:
    sha256: str
    metadata: Metadata
    pixels: NDArray[np.uint8]


def read_photo(path: Path, side: int = 448) -> Photo:
    with open_regular(path) as file:
        data = file.readall()
    try:
        image = Image.open(io.BytesIO(data))
        exif = image.getexif()
        width, height = image.size[::-1] if exif.get(0x112, 1) > 4 else image.size
        taken = exif.get_ifd(0x8769).get(0x9003)
        taken = taken and taken.replace(":", "-", 2).replace(" ", "T")
        metadata = Metadata(str(image.format), width, height, taken, camera=exif.get(0x110))
        image.draft("RGB", (image.width * side // max(image.size), image.height * side // max(image.size)))
        if max(image.size) > side * 10 // 7:
            image.thumbnail((side, side))
        pixels = np.array(ImageOps.exif_transpose(image).convert("RGB"))
    except Exception as error:
        raise UnreadablePhoto("not an image") from error
    return Photo(hashlib.sha256(data).hexdigest(), metadata, pixels)


def read_image(path: Path) -> Image.Image:
    return ImageOps.exif_transpose(Image.open(path))

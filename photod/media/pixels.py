"""A decoded picture of any mode to small, upright sRGB pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photod.media.colour import to_srgb, transform_from

cv2.setNumThreads(1)  # there is a worker for each core already

Pixels = NDArray[np.uint8]

# Transparent areas show this. It is far from black and white, and tinted so that grey artwork shows too.
BACKDROP = (150, 126, 138)

_TRANSPOSITIONS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # OpenCV's flip codes, to follow the transposition of 5 to 8
_QUARTER_TURNS = ((1, 6, 3, 8), (2, 7, 4, 5))  # EXIF orientations, clockwise: plain, then mirrored


def turned_orientation(orientation: int | None, degrees: int) -> int:
    """Follow an EXIF orientation by a clockwise turn."""
    cycle = next(cycle for cycle in _QUARTER_TURNS if (orientation or 1) in cycle)
    return cycle[(cycle.index(orientation or 1) + degrees // 90) % 4]


def displayed_size(size: tuple[int, int], orientation: int | None) -> tuple[int, int]:
    return (size[1], size[0]) if (orientation or 1) > 4 else size


def turn_image(image: Image.Image, orientation: int | None) -> Image.Image:
    return image.transpose(_TRANSPOSITIONS[orientation]) if orientation in _TRANSPOSITIONS else image


def turn[Sample: (np.uint8, np.uint16)](pixels: NDArray[Sample], orientation: int | None) -> NDArray[Sample]:
    turned = cv2.transpose(pixels) if (orientation or 1) > 4 else pixels
    return np.asarray(cv2.flip(turned, _FLIPS[orientation]) if orientation in _FLIPS else turned, pixels.dtype)


def shrink(pixels: Pixels, side: int) -> Pixels:
    """Down to `side`, unless the picture is so near it (448 to 640) that resizing would only cost time."""
    height, width = pixels.shape[:2]
    longest = max(height, width)
    if longest <= side * 10 // 7:
        return pixels
    factor = longest // side
    exact = height % factor == width % factor == 0 and longest // factor <= side * 10 // 7
    scale = 1 / factor if exact else side / longest  # whole factors take OpenCV's fast path
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def has_alpha(image: Image.Image) -> bool:
    """Whether some pixel is not opaque."""
    if not image.has_transparency_data:
        return False
    with_alpha = image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    return with_alpha.getchannel("A").getextrema() != (255, 255)


def render(image: Image.Image, side: int, transparent: bool = False) -> Pixels:
    """sRGB pixels near `side`, not yet turned. Large pictures are reduced first, so they are not copied whole."""
    profile = image.info.get("icc_profile")
    profile = profile if isinstance(profile, bytes) else None
    if image.mode[0] in "IF":
        image = _eight_bit_grey(image)
    if transparent:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
    elif image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("L" if image.mode in ("1", "LA") else "RGB")
    if (factor := max(image.size) // (2 * side)) > 1:
        image = image.reduce(factor)
    if transparent:
        image = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image)
    elif image.mode != "RGB" and profile and (transform := transform_from(profile, image.mode)):
        image, profile = transform.apply(image), None
    return to_srgb(shrink(np.array(image if image.mode == "RGB" else image.convert("RGB")), side), profile)


def _eight_bit_grey(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255 instead of scaling."""
    values = np.asarray(image)
    if image.mode.startswith("I;16"):
        return Image.fromarray(cv2.convertScaleAbs(values.astype(np.uint16, copy=False), alpha=1 / 257))
    values = np.nan_to_num(values, posinf=0, neginf=0).clip(0)
    brightest = float(values.max())
    white = next((level for level in (1, 255, 65535) if brightest <= level), brightest)
    return Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / white))

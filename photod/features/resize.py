"""Any picture as the small square that a back end looks at."""

import cv2

from photod.features.description import Pixels


def squared(pixels: Pixels, side: int) -> Pixels:
    """Stretch to a square, without aliasing.

    OpenCV averages areas several times faster at a factor of exactly two, so go there by interpolation first.
    """
    source = cv2.resize(pixels, (2 * side, 2 * side)) if max(pixels.shape[:2]) <= 4 * side else pixels
    return cv2.resize(source, (side, side), interpolation=cv2.INTER_AREA)  # type: ignore[return-value]

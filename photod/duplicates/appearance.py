"""How well a shot came out, and whether a file that was saved again still shows the same picture."""

import cv2
import numpy as np

from photod.catalog.pictures import Appearance
from photod.features.colour_layout import colour_layout_of
from photod.features.description import Pixels

_SIDE = 256
_MINIATURE = 8


def appearance_of(pixels: Pixels) -> Appearance:
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (_SIDE, _SIDE))
    coarse = cv2.resize(grey, (_SIDE // 4, _SIDE // 4), interpolation=cv2.INTER_AREA)
    # As a ratio, so that more contrast or a brighter exposure does not pass for focus.
    fine_detail, coarse_detail = (cv2.meanStdDev(cv2.Laplacian(size, cv2.CV_16S))[1].item() for size in (grey, coarse))
    clipped = 1 - cv2.countNonZero(cv2.inRange(grey, np.array(12), np.array(247))) / grey.size
    miniature = cv2.resize(coarse, (_MINIATURE, _MINIATURE), interpolation=cv2.INTER_AREA)
    return Appearance(
        round(fine_detail / (coarse_detail + 1), 4), round(clipped, 4), miniature.tobytes(), colour_layout_of(pixels)
    )


def turn_between(before: Appearance, after: Appearance) -> int | None:
    """The clockwise turn that takes one to the other, or None where they do not look the same."""
    if before.miniature == after.miniature:
        return 0
    old, new = (
        np.frombuffer(appearance.miniature, np.uint8).reshape(_MINIATURE, _MINIATURE).astype(float)
        for appearance in (before, after)
    )
    old, new = ((square - square.mean()) / (square.std() + 1e-6) for square in (old, new))
    likeness, quarters = max((np.mean(np.rot90(old, -quarters) * new), -quarters) for quarters in range(4))
    return -90 * quarters if likeness > 0.9 else None

"""How well a shot came out, and whether a file that was saved again still shows the same picture."""

import cv2
import numpy as np

from photod.catalog.pictures import Look
from photod.features.description import Pixels
from photod.features.gist import gist_of

_SIDE = 256
_GLANCE = 8


def look_at(pixels: Pixels) -> Look:
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (_SIDE, _SIDE))
    coarse = cv2.resize(grey, (_SIDE // 4, _SIDE // 4), interpolation=cv2.INTER_AREA)
    # As a ratio, so that more contrast or a brighter exposure does not pass for focus.
    fine_detail, coarse_detail = (cv2.meanStdDev(cv2.Laplacian(size, cv2.CV_16S))[1].item() for size in (grey, coarse))
    clipped = 1 - cv2.countNonZero(cv2.inRange(grey, np.array(12), np.array(247))) / grey.size
    glance = cv2.resize(coarse, (_GLANCE, _GLANCE), interpolation=cv2.INTER_AREA)
    return Look(round(fine_detail / (coarse_detail + 1), 4), round(clipped, 4), glance.tobytes(), gist_of(pixels))


def turn_between(before: Look, after: Look) -> int | None:
    """The clockwise turn that takes one to the other, or None where they do not look the same."""
    if before.glance == after.glance:
        return 0
    old, new = (
        np.frombuffer(look.glance, np.uint8).reshape(_GLANCE, _GLANCE).astype(float) for look in (before, after)
    )
    old, new = ((square - square.mean()) / (square.std() + 1e-6) for square in (old, new))
    likeness, quarters = max((np.mean(np.rot90(old, -quarters) * new), -quarters) for quarters in range(4))
    return -90 * quarters if likeness > 0.9 else None

"""How well a photo came out, and whether a file that was saved again still shows the same picture."""

import cv2
import numpy as np

from photod.catalog.pictures import Appearance
from photod.features.colour_layout import colour_layout_of
from photod.features.description import GRID, Floats, Pixels

EXPOSED = 12, 247  # grey levels; beyond them no detail is left
LARGEST_PREVIEW = 640  # sharpness is measured at half of it, which the smallest preview, a HEIC's thumbnail, has
AMPLE_SIDE = 4000  # pixels; a smaller file lacks detail that its preview cannot show
LOST_DETAIL = 0.05  # the power of the side by which that counts: a little more than a resampler can sharpen
NOISE = 1.0  # the coarse detail, in grey levels, of a plain wall
SAME_PICTURE = 0.9  # the correlation of miniatures that a change of tone or a small trim keeps
_SIDE = 256
_MINIATURE = 8


def appearance_of(pixels: Pixels, subject: Floats | None = None, side: int = AMPLE_SIDE) -> Appearance:
    """Measure a preview. `subject` has (GRID, GRID) weights, as displayed, and `side` is the file's longer one."""
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    square = cv2.resize(grey, (_SIDE, _SIDE))
    clipped = 1 - cv2.countNonZero(cv2.inRange(square, np.array(EXPOSED[0]), np.array(EXPOSED[1]))) / square.size
    coarse = cv2.resize(square, (_SIDE // 4, _SIDE // 4), interpolation=cv2.INTER_AREA)
    miniature = cv2.resize(coarse, (_MINIATURE, _MINIATURE), interpolation=cv2.INTER_AREA)
    sharpness = _sharpness(grey, subject) * min(side / AMPLE_SIDE, 1) ** LOST_DETAIL
    return Appearance(round(sharpness, 4), round(clipped, 4), miniature.tobytes(), colour_layout_of(pixels))


def _sharpness(grey: Pixels, subject: Floats | None) -> float:
    """Return the subject's fine detail over its coarse detail, so that contrast does not pass for focus."""
    # Enlarging keeps the detail as it is, so previews of every size then pass through one and the same filter.
    width, height = (max(round(side * LARGEST_PREVIEW / max(grey.shape)), 1) for side in grey.shape[::-1])
    fine = cv2.pyrDown(cv2.resize(grey, (width, height), interpolation=cv2.INTER_CUBIC))
    coarse = cv2.pyrDown(cv2.pyrDown(fine))
    details = (cv2.Laplacian(level, cv2.CV_32F) for level in (fine, coarse))
    fine_detail, coarse_detail = (
        np.sqrt(np.average(cv2.resize(detail * detail, (GRID, GRID), interpolation=cv2.INTER_AREA), weights=subject))
        for detail in details
    )
    return float(fine_detail / (coarse_detail + NOISE))


def turn_between(before: Appearance, after: Appearance) -> int | None:
    """Return the clockwise turn that takes one to the other, or None where they do not look the same."""
    if before.miniature == after.miniature:
        return 0
    old, new = (
        np.frombuffer(appearance.miniature, np.uint8).reshape(_MINIATURE, _MINIATURE).astype(float)
        for appearance in (before, after)
    )
    old, new = ((square - square.mean()) / (square.std() + 1e-6) for square in (old, new))
    likeness, quarters = max((np.mean(np.rot90(old, -quarters) * new), -quarters) for quarters in range(4))
    return -90 * quarters if likeness > SAME_PICTURE else None

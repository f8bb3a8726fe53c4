"""Measurements of pixels, summed up by block."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.features.description import GRID

Array = NDArray[Any]


def by_block(planes: Array, blocks: int = GRID) -> Array:
    """Means: (planes, side, side) to (planes, blocks, blocks)."""
    side = planes.shape[-1]
    column = planes.astype(np.float32, copy=False).reshape(-1, side)
    return cv2.resize(column, (blocks, len(column) * blocks // side), interpolation=cv2.INTER_AREA).reshape(
        -1, blocks, blocks
    )


def moments(planes: Array, blocks: int = GRID) -> Array:
    """Each plane's mean by block, then each one's standard deviation."""
    means = by_block(planes, blocks)
    return np.concatenate([means, np.sqrt(np.maximum(by_block(planes**2, blocks) - means**2, 0))])


def histogram(codes: Array, bins: int) -> Array:
    """Square roots of shares, which makes Euclidean distances between histograms Hellinger's. Code -1 is skipped."""
    return np.sqrt(np.bincount(codes.ravel() + 1, minlength=bins + 1)[1:] / codes.size)


def coherence(codes: Array, bins: int, least: int) -> Array:
    """A histogram with each bin split in two: pixels in connected areas of at least this size, and the others."""
    from skimage.measure import label

    areas = label(codes, background=-1, connectivity=2)
    large = np.bincount(areas.ravel())[areas] >= least
    return histogram(np.where(codes < 0, -1, 2 * codes + large), 2 * bins)

"""STELLA's colour and composition features (Jaimes 5.2.1), from a tiny reduction of the picture, in 56 bytes.

The colours are a histogram of 166 bins (18 hues by 3 saturations by 3 values, and 4 greys), of which the fullest are
kept: their numbers, then the square roots of their shares. The composition is the mean of each region's shape, place
and texture, weighted by area, and the number of regions.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from photod.features.description import Floats, Pixels

HUES, GREYS = 18, 4
BINS = 9 * HUES + GREYS
KEPT = 24
SHAPES = ("regions", "largest", "extent", "elongation", "orientation", "off_centre", "texture", "contrast")
SIZE = 2 * KEPT + len(SHAPES)

_SIDE = 16
_SAME_REGION = 14  # the sum of the differences in Y, Cr and Cb between neighbours
_LEVELS = np.arange(256)
_HUE_PART = 9 * ((_LEVELS + 5) // 10 % HUES)  # OpenCV's hues run to 180, and red is centred on 0
_SATURATION_PART = 3 * np.digitize(_LEVELS, (100, 170))
_VALUE_PART = np.digitize(_LEVELS, (110, 185))
_GREY_BIN = 9 * HUES + np.digitize(_LEVELS, (55, 130, 205))
_PARTS = np.stack([_HUE_PART, _SATURATION_PART, _VALUE_PART], axis=-1).astype(np.uint8)[None]
_Y, _X = (np.indices((_SIDE, _SIDE)).reshape(2, -1) + 0.5) / _SIDE - 0.5
_MOMENTS = np.stack([np.ones(_SIDE**2), _X, _Y, _X * _X, _Y * _Y, _X * _Y]).astype(np.float32)
_CELL_SPREAD = 1 / (12 * _SIDE**2)


def colour_layout_of(pixels: Pixels) -> bytes:
    small = cv2.resize(pixels, (2 * _SIDE, 2 * _SIDE), interpolation=cv2.INTER_LINEAR)
    return _colours(small) + _composition(small)


def _colours(small: MatLike) -> bytes:
    hsv = cv2.cvtColor(small, cv2.COLOR_RGB2HSV)
    parts, saturation, value = cv2.LUT(hsv, _PARTS), hsv[..., 1], hsv[..., 2]
    bins = np.where(
        (saturation < 36) | (value < 45),
        _GREY_BIN.take(value.astype(np.intp)),
        parts[..., 0] + parts[..., 1] + parts[..., 2],
    )
    counts = np.bincount(bins.ravel(), minlength=BINS)
    fullest = np.argsort(-counts, kind="stable")[:KEPT]
    return np.concatenate([fullest, np.sqrt(counts[fullest] * (255**2 / bins.size))]).astype(np.uint8).tobytes()


def _composition(small: MatLike) -> bytes:
    cells = cv2.cvtColor(cv2.resize(small, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YCrCb)
    across, down = (
        cv2.transform(cv2.absdiff(a, b), np.ones((1, 3)))
        for a, b in ((cells[:, 1:], cells[:, :-1]), (cells[1:], cells[:-1]))
    )
    # Cells lie at the even places of a lattice, and a link between two of them is set where they are alike.
    lattice = np.zeros((2 * _SIDE - 1, 2 * _SIDE - 1), np.uint8)
    lattice[::2, ::2], lattice[::2, 1::2], lattice[1::2, ::2] = 1, across < _SAME_REGION, down < _SAME_REGION
    count, labels = cv2.connectedComponents(lattice, connectivity=4)
    labels = labels[::2, ::2].ravel().astype(np.intp)
    sizes = np.bincount(labels)
    (regions,) = np.nonzero(sizes >= min(3, int(sizes.max())))
    sums = _MOMENTS @ (labels[:, None] == regions).astype(np.float32)
    weights, (x, y, xx, yy, xy) = sums[0] / sums[0].sum(), sums[1:] / sums[0]
    wide, tall, slant = xx - x * x + _CELL_SPREAD, yy - y * y + _CELL_SPREAD, xy - x * y
    extent = sums[0] / _SIDE**2 / (12 * np.sqrt(wide * tall))
    lean = (wide - tall) / (wide + tall)
    means = (
        np.array([extent, np.hypot(lean, 2 * slant / (wide + tall)), (1 + lean) / 2, 1.5 * np.hypot(x, y)]) @ weights
    )
    texture, contrast = (cv2.mean(across)[0] + cv2.mean(down)[0]) / 100, cv2.meanStdDev(cells)[1][0, 0] / 100
    shapes = [(count - 1) / _SIDE**2, sizes.max() / _SIDE**2, *means.tolist(), texture, contrast]
    return bytes(min(255, int(255 * value)) for value in shapes)


def colour_likeness(colour_layout: bytes, others: Sequence[bytes]) -> Floats:
    """The overlap of the histograms, from 0 to 1. A neighbouring bin counts for part."""
    own, table = _table([colour_layout])[0], _table(others)
    shares = _nearness()[:, own[:KEPT]] @ (own[KEPT : 2 * KEPT] / 255) ** 2
    roots = np.sqrt(shares / max(shares.sum(), 1e-9)).astype(np.float32)
    return np.einsum("nk,nk->n", roots[table[:, :KEPT]], table[:, KEPT : 2 * KEPT].astype(np.float32)) / 255


def shapes_from(colour_layouts: Sequence[bytes], rotations: Sequence[int]) -> Floats:
    """(n, SHAPES), each from 0 to 1, as they are once the pictures are turned."""
    shapes = _table(colour_layouts)[:, 2 * KEPT :] / 255
    sideways, orientation = np.array(rotations) % 180 != 0, SHAPES.index("orientation")
    shapes[sideways, orientation] = 1 - shapes[sideways, orientation]
    return shapes.astype(np.float32)


def _table(colour_layouts: Sequence[bytes]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(colour_layouts), np.uint8).reshape(-1, SIZE)


def _nearness() -> NDArray[np.float64]:
    """(BINS, BINS): how each bin's share is spread over the bins that are near it in the HSV cone."""
    hue, saturation, value = np.indices((HUES, 3, 3)).reshape(3, -1)
    angle, height = 2 * np.pi * hue / HUES, (value + 1) * 0.29
    radius = (saturation + 1) * 0.27 * height
    greys = [(0, 0, level) for level in (0.1, 0.36, 0.66, 0.9)]
    points = np.vstack([np.column_stack([radius * np.cos(angle), radius * np.sin(angle), height]), greys])
    weights = np.exp(-np.square(points[:, None] - points).sum(axis=-1) / 0.08**2)
    return weights / weights.sum(axis=0)

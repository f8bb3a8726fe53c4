"""What a back end makes of a picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # (height, width, 3), RGB
Floats = NDArray[np.float32]

GRID = 12  # cells along each side of the picture, whatever its shape
REGIONS = ("sky", "vegetation", "people", "text")


def turned(pixels: Pixels, degrees: int) -> Pixels:
    """Turn clockwise by a multiple of 90 degrees."""
    return np.ascontiguousarray(np.rot90(pixels, -(degrees // 90)))


@dataclass(frozen=True)
class Description:
    embedding: Floats  # (dimensions,), of unit length: what the picture shows
    grid: Floats  # (GRID, GRID, channels): what each cell shows
    traits: Floats  # whatever else tags need to know of the whole picture, such as its light

"""Where a print lies on its sheet, and its pixels cut out straight."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Coordinates = NDArray[np.float64]

# Pixels along a sheet, about 500 dpi on A4. A print has less detail than that, so the cheaper interpolation will do.
OVERSAMPLED = 6000


@dataclass(frozen=True)
class Outline:
    """A rectangle on the sheet as displayed. Lengths are shares of the sheet's long side, so any size will do."""

    x: float  # of the centre
    y: float
    width: float
    height: float
    skew: float  # clockwise degrees, from -45 to 45

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def axes(self) -> Coordinates:
        """(2, 2): the unit vectors along its width and down its height."""
        cos, sin = np.cos(np.radians(self.skew)), np.sin(np.radians(self.skew))
        return np.array([[cos, sin], [-sin, cos]])

    def corners(self, long_side: float = 1) -> Coordinates:
        """(4, 2), clockwise from the top left, on a sheet of that many pixels."""
        offsets = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (self.width / 2, self.height / 2)
        return ((self.x, self.y) + offsets @ self.axes) * long_side

    def size(self, long_side: int) -> tuple[int, int]:
        """Width and height in the pixels of a sheet of that size."""
        return max(1, round(self.width * long_side)), max(1, round(self.height * long_side))

    def cut[Sample: np.generic](self, sheet: NDArray[Sample], rotation: int = 0) -> NDArray[Sample]:
        """The print at the sheet's own scale and depth, straightened and turned clockwise by `rotation`.

        The pixels are resampled once. What lay beyond the edge of the glass repeats the last row that was seen.
        """
        long_side, quarters = max(sheet.shape[:2]), rotation // 90
        width, height = self.size(long_side)[:: -1 if quarters % 2 else 1]
        axes = np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), quarters) @ self.axes
        origin = np.array([self.x, self.y]) * long_side - 0.5 - np.array([width - 1, height - 1]) / 2 @ axes
        matrix = np.column_stack([*axes, origin if self.skew else origin.round()])
        smooth = cv2.INTER_LINEAR if long_side > OVERSAMPLED else cv2.INTER_CUBIC
        flags = (smooth if self.skew else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP
        pixels: Any = sheet
        return np.asarray(cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE))

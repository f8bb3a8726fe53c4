"""One picture made ready for comparison. Each part is computed when first needed, and then kept."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.features.description import Floats, Pixels

SIDE = 400
MINIATURE = 36
SIFT_SCALE = 0.7
Grey = NDArray[np.uint8]


@dataclass(frozen=True)
class Points:
    places: Floats  # (points, 2), x and y
    descriptors: NDArray[Any]
    norm: int  # OpenCV's name for the distance between descriptors


def resized(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    # Area averaging is several times slower, and only needed where interpolation would skip pixels.
    method = cv2.INTER_AREA if pixels.shape[1] > 1.3 * width else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (max(width, 1), max(height, 1)), interpolation=method), np.uint8)


def laid_over(
    pixels: NDArray[np.uint8], matrix: NDArray[np.floating], size: tuple[int, int], method: int = cv2.INTER_LINEAR
) -> NDArray[np.uint8]:
    """A picture redrawn in a frame of this size. `matrix` takes the frame's pixels to the picture's."""
    flags = method | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def grey_of(pixels: Pixels) -> Grey:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


class PreparedPicture:
    def __init__(self, preview: Pixels) -> None:
        self.preview = preview
        scale = SIDE / max(preview.shape[:2])
        # A sliver is stretched: nothing can be filtered or matched in a few rows.
        self.size = max(round(preview.shape[1] * scale), 48), max(round(preview.shape[0] * scale), 48)
        self.pixels = resized(preview, *self.size)
        self.grey = grey_of(self.pixels)

    @cached_property
    def miniature(self) -> Pixels:
        """Squashed square, so that it can be turned and laid on another."""
        whole_cells = cv2.resize(self.pixels, (10 * MINIATURE, 10 * MINIATURE), interpolation=cv2.INTER_LINEAR)
        return resized(np.asarray(whole_cells, np.uint8), MINIATURE, MINIATURE)

    @cached_property
    def mirrored(self) -> PreparedPicture:
        return PreparedPicture(np.ascontiguousarray(self.preview[:, ::-1]))

    @cached_property
    def levelled(self) -> Grey:
        """Grey with its histogram flattened, so that a dark and a bright exposure give the same points."""
        return np.asarray(cv2.createCLAHE(clipLimit=3, tileGridSize=(1, 1)).apply(self.grey), np.uint8)

    @cached_property
    def quick_points(self) -> Points:
        detector = cv2.ORB.create(300, scaleFactor=1.3, nlevels=3, edgeThreshold=16, patchSize=25, fastThreshold=14)
        return _points(self.levelled, detector, cv2.NORM_HAMMING)

    @cached_property
    def thorough_points(self) -> Points:
        # SIFT begins by doubling the picture, which is most of its cost.
        size = round(self.size[0] * SIFT_SCALE), round(self.size[1] * SIFT_SCALE)
        points = _points(resized(self.levelled, *size), cv2.SIFT.create(900, contrastThreshold=0.015), cv2.NORM_L2)
        places = (points.places + 0.5) * (np.array(self.size, np.float32) / np.array(size, np.float32)) - 0.5
        # Square roots of the histograms (RootSIFT) tell true matches from false ones better.
        histograms = points.descriptors.astype(np.float32)
        return Points(
            places.astype(np.float32), np.sqrt(histograms / (histograms.sum(axis=1, keepdims=True) + 1)), points.norm
        )


def _points(grey: Grey, detector: cv2.Feature2D, norm: int) -> Points:
    found, descriptors = detector.detectAndCompute(grey, None)
    if not found:
        return Points(np.empty((0, 2), np.float32), np.empty((0, 1), np.uint8), norm)
    return Points(np.asarray(cv2.KeyPoint.convert(found), np.float32), descriptors, norm)

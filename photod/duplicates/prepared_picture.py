"""One picture made ready for comparison. Each part is computed when first needed, and then kept."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.features.description import Floats, Pixels

SIDE = 400  # most previews are a little larger
SMALL_SIDE = 160  # for stage two: coarse enough to forgive blur and noise, and a standing figure still has 300 pixels
MINIATURE = 36
THINNEST = 48  # nothing can be filtered or matched in fewer rows, so a sliver is stretched
MOST_POINTS = 300  # a retake keeps dozens of these in common; more only cost time
Grey = NDArray[np.uint8]


@dataclass(frozen=True)
class Points:
    places: Floats  # (points, 2), x and y
    descriptors: NDArray[np.uint8]


def resized(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    # Area averaging is several times slower, and only needed where interpolation would skip pixels.
    method = cv2.INTER_AREA if pixels.shape[1] > 1.3 * width else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (max(width, 1), max(height, 1)), interpolation=method), np.uint8)


def laid_over[T: (np.uint8, np.float32)](
    pixels: NDArray[T], matrix: NDArray[np.floating], size: tuple[int, int], method: int = cv2.INTER_LINEAR
) -> NDArray[T]:
    """A picture redrawn in a frame of this size. `matrix` takes the frame's pixels to the picture's."""
    flags = method | cv2.WARP_INVERSE_MAP
    laid = cv2.warpPerspective(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(laid, pixels.dtype)


def size_of(pixels: NDArray[np.generic]) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def grey_of(pixels: Pixels) -> Grey:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


class PreparedPicture:
    def __init__(self, preview: Pixels) -> None:
        self.preview = preview
        scale = SIDE / max(preview.shape[:2])
        self.size = max(round(preview.shape[1] * scale), THINNEST), max(round(preview.shape[0] * scale), THINNEST)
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
    def small(self) -> Pixels:
        width, height = (round(side * SMALL_SIDE / SIDE) for side in self.size)
        # Areas are averaged fastest by a whole factor.
        return resized(resized(self.pixels, 2 * width, 2 * height), width, height)

    @cached_property
    def fineness(self) -> float:
        """How much of its contrast lies in the finest detail."""
        fine = cv2.meanStdDev(cv2.Laplacian(self.grey, cv2.CV_16S))[1].item()
        return float((fine + 0.5) / (cv2.meanStdDev(self.grey)[1].item() + 1))

    @cached_property
    def points(self) -> Points:
        # With its histogram flattened, a dark exposure gives the same points as a bright one.
        levelled = cv2.createCLAHE(clipLimit=3, tileGridSize=(1, 1)).apply(self.grey)
        detector = cv2.ORB.create(
            MOST_POINTS, scaleFactor=1.3, nlevels=3, edgeThreshold=16, patchSize=25, fastThreshold=14
        )
        found, descriptors = detector.detectAndCompute(levelled, None)
        if not found:
            return Points(np.empty((0, 2), np.float32), np.empty((0, 1), np.uint8))
        return Points(np.asarray(cv2.KeyPoint.convert(found), np.float32), np.asarray(descriptors, np.uint8))

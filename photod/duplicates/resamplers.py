"""The ways in which programs resize a picture. Each maps an area of an array onto a new array of a given size."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

LANCZOS_REACH = 3  # pixels of the coarser picture; no other resampler reads as far
_GAMMA = 2.2
_LIGHT = (np.arange(256, dtype=np.float32) / 255) ** _GAMMA

type Box = tuple[float, float, float, float]  # left, top, right, bottom
type Resampler = Callable[[NDArray[Any], Box, tuple[int, int]], NDArray[Any]]


def averaged(pixels: NDArray[Any], box: Box, size: tuple[int, int]) -> NDArray[Any]:
    """Resize by the exact area that each new pixel covers."""
    if box == (0, 0, pixels.shape[1], pixels.shape[0]):
        return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)

    def weights(start: float, end: float, new_length: int, length: int) -> NDArray[np.float32]:
        edges = np.linspace(start, end, new_length + 1)[:, None]
        covered = np.diff((edges - np.arange(length)).clip(0, 1), axis=0)
        return (covered / covered.sum(axis=1, keepdims=True)).astype(np.float32)

    rows, columns = weights(box[1], box[3], size[1], len(pixels)), weights(box[0], box[2], size[0], pixels.shape[1])
    return rows @ pixels @ columns.T


def averaged_light(pixels: NDArray[Any], box: Box, size: tuple[int, int]) -> NDArray[Any]:
    """Average the light and not the stored levels, as GIMP and RAW developers do. Fine highlights stay brighter."""
    light = _LIGHT[pixels] if pixels.dtype == np.uint8 else (pixels.clip(0) / 255) ** _GAMMA
    levels = 255 * averaged(light, box, size).clip(0) ** (1 / _GAMMA)
    return levels.round().astype(np.uint8) if pixels.dtype == np.uint8 else levels


def _filtered(method: Image.Resampling, pixels: NDArray[Any], box: Box, size: tuple[int, int]) -> NDArray[Any]:
    return np.asarray(Image.fromarray(pixels).resize(size, method, box))


def _interpolated(method: int, pixels: NDArray[Any], box: Box, size: tuple[int, int]) -> NDArray[Any]:
    """Resize without averaging over the pixels that are skipped, as phones, browsers and OpenCV do."""
    across, down = (box[2] - box[0]) / size[0], (box[3] - box[1]) / size[1]
    # OpenCV's nearest neighbour is the pixel under the corner, not the one under the centre.
    centre = 0.002 if method == cv2.INTER_NEAREST else 0.5
    matrix = np.array([[across, 0, box[0] + across * centre - 0.5], [0, down, box[1] + down * centre - 0.5]])
    return cv2.warpAffine(pixels, matrix, size, flags=method | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE)


RESAMPLERS: list[Resampler] = [
    *(partial(_filtered, Image.Resampling[name]) for name in ("LANCZOS", "BICUBIC", "BILINEAR", "BOX", "NEAREST")),
    *(partial(_interpolated, method) for method in (cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST)),
    averaged,
    averaged_light,
]

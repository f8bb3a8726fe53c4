"""Stage two: where two aligned pictures differ (Jaimes 2003, 5.3.5.2).

Edges and colour are compared in small windows, after the second picture is brought to the first one's exposure.
Each place counts by its saliency: how unlike the rest of its own picture it is.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.align import Alignment, frame_to_frame
from photod.duplicates.prepared_picture import PreparedPicture, laid_over, resized
from photod.features.description import Floats

Mask = NDArray[np.bool_]

SHRINK = 4  # a quarter of the view: coarse enough to forgive a little parallax, blur and noise
WINDOW = (7, 7)
QUIET = 12.0  # the variance below which a window is taken as plain
COLOUR_CHANGE = 22.0  # distance in YCrCb


@dataclass(frozen=True)
class Changes:
    """Maps in the first picture's frame."""

    colours: tuple[Floats, Floats]  # both pictures in YCrCb, the second aligned and at the first one's exposure
    overlap: Mask
    difference: Floats  # 0 for the same, 1 for unrelated
    areas: Mask
    saliency: Floats
    correlation: float  # of edges, over the whole overlap
    exposure: float  # the change in mean lightness, 0 to 1
    blur: float  # the log of the ratio of fine detail

    @property
    def share(self) -> float:
        """The salient share of the overlap that changed."""
        return float(self.saliency[self.areas].sum() / (self.saliency[self.overlap].sum() + 1e-6))


def find_changes(a: PreparedPicture, b: PreparedPicture, alignment: Alignment) -> Changes:
    size = a.size[0] // SHRINK, a.size[1] // SHRINK
    to_second = alignment.matrix @ frame_to_frame(size, a.size, 0)
    overlap = cv2.warpPerspective(np.full_like(b.grey, 255), to_second, size, flags=cv2.WARP_INVERSE_MAP) > 0
    if overlap.sum() < WINDOW[0] * WINDOW[1]:
        overlap = np.ones_like(overlap)
    first, second = (_colours(pixels, size) for pixels in (a.pixels, laid_over(b.pixels, alignment.matrix, a.size)))
    exposure = abs(float((first[..., 0] - second[..., 0])[overlap].mean())) / 255
    second = _exposed_like(second, first, overlap)

    light, other = first[..., 0].copy(), second[..., 0].copy()
    mean, other_mean = cv2.blur(light, WINDOW), cv2.blur(other, WINDOW)
    variance = cv2.blur(light * light, WINDOW) - mean * mean
    other_variance = cv2.blur(other * other, WINDOW) - other_mean * other_mean
    covariance = cv2.blur(light * other, WINDOW) - mean * other_mean
    edges = 1 - (2 * covariance + 2 * QUIET) / (variance + other_variance + 2 * QUIET)
    tint = cv2.blur(first - second, (3, 3))
    colour = np.sqrt((tint * tint) @ np.array([0.35, 1.5, 1.5], np.float32)) / COLOUR_CHANGE
    difference = np.clip(0.5 * edges + 0.5 * colour, 0, 1) * overlap
    areas = cv2.morphologyEx((difference > 0.5).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0

    relief, other_relief = (light - mean)[overlap], (other - other_mean)[overlap]
    correlation = float(relief @ other_relief / (np.linalg.norm(relief) * np.linalg.norm(other_relief) + 1e-6))
    saliency = _saliency(np.maximum(variance, other_variance), first, second)
    return Changes((first, second), overlap, difference, areas, saliency, correlation, exposure, _blur(a, b))


def _colours(pixels: NDArray[np.uint8], size: tuple[int, int]) -> Floats:
    whole_cells = pixels[: size[1] * SHRINK, : size[0] * SHRINK]
    return cv2.cvtColor(resized(whole_cells, *size), cv2.COLOR_RGB2YCrCb).astype(np.float32)


def _exposed_like(picture: Floats, model: Floats, overlap: Mask) -> Floats:
    """Fit a tone curve and a tint, then again without the places that do not follow them: those are the changes."""
    source, target = picture[overlap][::5], model[overlap][::5]
    steady = np.ones(len(source), bool)
    for _ in range(2):
        steps = np.linspace(0, steady.sum() - 1, 12).astype(int)
        curve = np.sort(source[steady, 0])[steps], np.sort(target[steady, 0])[steps]
        error = np.abs(np.interp(source[:, 0], *curve) - target[:, 0])
        steady = error <= 2.5 * np.median(error) + 1
    exposed = picture + np.median((target - source)[steady], axis=0)
    exposed[..., 0] = np.interp(picture[..., 0], *curve)
    return exposed


def _saliency(variance: Floats, first: Floats, second: Floats) -> Floats:
    """Detail and unusual colour, more so towards the middle, where people put what they are photographing."""
    detail = np.sqrt(np.maximum(variance, 0))
    unusual = np.maximum(
        *(np.abs(lab - np.array(cv2.mean(lab)[:3], np.float32)) @ np.ones(3, np.float32) for lab in (first, second))
    )
    rows, columns = (np.hanning(length + 2)[1:-1].astype(np.float32) ** 0.5 for length in variance.shape)
    return (0.3 + detail / (detail.mean() + 1) + unusual / (unusual.mean() + 1)) * (0.3 + np.outer(rows, columns))


def _blur(a: PreparedPicture, b: PreparedPicture) -> float:
    def fineness(view: PreparedPicture) -> float:
        fine = cv2.meanStdDev(cv2.Laplacian(view.grey, cv2.CV_16S))[1][0, 0]
        return float((fine + 0.5) / (cv2.meanStdDev(view.grey)[1][0, 0] + 1))

    return abs(float(np.log(fineness(a) / fineness(b))))

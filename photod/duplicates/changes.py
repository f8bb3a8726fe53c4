"""Stage two: where two aligned pictures differ (Jaimes 2003, 5.3.5.2).

The two are brought to one exposure. Optical flow then takes up parallax and small movements,
and edges and colour are compared in small windows. What still differs is a change area.
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.align import Alignment, Matrix, frame_to_frame
from photod.duplicates.prepared_picture import Grey, PreparedPicture, grey_of, laid_over, size_of
from photod.features.description import Floats, Pixels

Mask = NDArray[np.bool_]

WINDOW = (7, 7)  # about a head, in a small picture of people at a few paces
QUIET = 12.0  # the variance of noise, below which a window is taken as plain
DETAILED = 40.0  # the variance at which a window's word counts by half
COLOUR_CHANGE = 22.0  # the distance in YCrCb between plainly different colours
COLOUR_WEIGHTS = np.array([[0.35, 1.5, 1.5]], np.float32)  # lightness varies with a shadow; hue does not
SAME_EDGES = 0.25  # windows whose edges differ by less show the same thing
CHANGED = 0.5  # halfway from the same to unrelated
ROUND_TRIP = 1.0  # pixels by which a true flow, followed there and back, misses its start
LEAST_OVERLAP = 200  # pixels; with fewer there is nothing to fit an exposure to
OVEREXPOSED = 0.15  # of the range from black to white: about a stop
BURNT, MUCH_BURNT = 250, 0.1  # a level with no detail left, and a share of them that would pass for a change area
_LEVELS = np.arange(256)
_UNCHANGED = np.dstack([_LEVELS] * 3).astype(np.uint8)
_KNOTS = np.linspace(0.02, 0.98, 9)  # the quantiles that a tone curve passes through


@dataclass(frozen=True)
class Changes:
    """Maps at the first picture's small size."""

    pictures: tuple[Pixels, Pixels]  # aligned, and at one exposure
    tone_curves: tuple[NDArray[np.uint8], NDArray[np.uint8]]  # each (1, 256, 3): they give the two that exposure
    overlap: Mask
    flow: Floats  # (height, width, 2): where each pixel lies in the second of `pictures`
    moved: Floats  # the difference before the flow: 0 for the same, 1 for unrelated
    difference: Floats  # what the flow leaves of it
    steady: float  # the share of the detail that is where the alignment puts it
    followed: float  # the share of the detail that the flow follows there and back
    exposure: float  # the change in mean lightness, 0 to 1

    @property
    def areas(self) -> Mask:
        """The places that changed or moved, without specks."""
        return cv2.morphologyEx((self.moved > CHANGED).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)) > 0

    @property
    def share(self) -> float:
        """The share of the overlap that lies in `areas`."""
        return float(self.areas.sum() / self.overlap.sum())


def find_changes(a: PreparedPicture, b: PreparedPicture, alignment: Alignment) -> Changes:
    first, size = a.small, size_of(a.small)
    matrix = frame_to_frame(b.size, size_of(b.small), 0) @ alignment.matrix @ frame_to_frame(size, a.size, 0)
    overlap = overlap_of(size_of(b.small), matrix, size)
    if overlap.sum() < LEAST_OVERLAP:
        overlap = np.ones_like(overlap)
    laid = laid_over(b.small, matrix, size)
    lightness = [np.mean(cv2.mean(each, overlap.view(np.uint8))[:3]) for each in (first, laid)]
    brightening = float(lightness[1] - lightness[0]) / 255
    # What is burnt out cannot be brought back, so the first picture is burnt out alike.
    if brightening > OVEREXPOSED and (laid[overlap] > BURNT).mean() > MUCH_BURNT:
        curves = _tone_curves(first, laid, overlap), _UNCHANGED
    else:
        curves = _UNCHANGED, _tone_curves(laid, first, overlap)
    first = np.asarray(cv2.LUT(first, curves[0]), np.uint8)
    second = np.where(overlap[..., None], cv2.LUT(laid, curves[1]), first).astype(np.uint8)

    moved, edges, variance = _differences(first, second)
    difference, forth, back = unexplained(first, second)
    detail = overlap * variance / (variance + DETAILED)
    round_trip = forth + along(back, forth)
    returned = cv2.magnitude(round_trip[..., 0], round_trip[..., 1]) < ROUND_TRIP
    steady, followed = (float(detail[where].sum() / (detail.sum() + 1)) for where in (edges < SAME_EDGES, returned))
    return Changes(
        (first, second),
        curves,
        overlap,
        forth,
        moved * overlap,
        difference * overlap,
        steady,
        followed,
        abs(brightening),
    )


def overlap_of(source: tuple[int, int], matrix: Matrix, size: tuple[int, int]) -> Mask:
    """Return the part of a frame of this size that `matrix` takes into a picture of the size `source`."""
    return cv2.warpPerspective(np.ones(source[::-1], np.uint8), matrix, size, flags=cv2.WARP_INVERSE_MAP) > 0


def unexplained(first: Pixels, second: Pixels) -> tuple[Floats, Floats, Floats]:
    """Return what either picture has that no movement of the other explains, and the flows there and back."""
    one, other = grey_of(first), grey_of(second)
    forth, back = flow_between(one, other), flow_between(other, one)
    lacking = _differences(first, along(second, forth))[0], _differences(second, along(first, back))[0]
    return np.maximum(*lacking), forth, back


def flow_between(first: Grey, second: Grey) -> Floats:
    """Return the dense flow by inverse search (Kroeger and others, 2016)."""
    tracker = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    tracker.setFinestScale(1)
    tracker.setPatchSize(6)
    tracker.setPatchStride(3)
    tracker.setGradientDescentIterations(8)
    return np.asarray(tracker.calc(first, second, None), np.float32)  # type: ignore[call-overload]


def along[T: (np.uint8, np.float32)](values: NDArray[T], flow: Floats) -> NDArray[T]:
    """Return the values that lie at the ends of the flow."""
    places = _places(*flow.shape[:2]) + flow
    return np.asarray(cv2.remap(values, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), values.dtype)


@lru_cache(8)
def _places(height: int, width: int) -> Floats:
    return np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))


def _differences(first: Pixels, second: Pixels) -> tuple[Floats, Floats, Floats]:
    """Return, for the window round each pixel, the whole difference, that of the edges, and the greater variance."""
    one, other = (cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb).astype(np.float32) for each in (first, second))
    light, other_light = (cv2.extractChannel(each, 0) for each in (one, other))
    variance, other_variance, apart = (
        cv2.blur(shades * shades, WINDOW) - cv2.blur(shades, WINDOW) ** 2
        for shades in (light, other_light, light - other_light)
    )
    edges = apart / (variance + other_variance + 2 * QUIET)
    tint = cv2.blur(one - other, (3, 3))
    colour = np.sqrt(cv2.transform(tint * tint, COLOUR_WEIGHTS)) / COLOUR_CHANGE
    return np.minimum((edges + colour) / 2, 1), edges, np.maximum(variance, other_variance).clip(0)


def _tone_curves(picture: Pixels, model: Pixels, overlap: Mask) -> NDArray[np.uint8]:
    """Match each channel's histogram, then again without the places that do not follow: those are the changes."""
    rough = _matching_curves(picture, model, overlap)
    error = cv2.blur(grey_of(np.asarray(cv2.absdiff(cv2.LUT(picture, rough), model), np.uint8)), (5, 5))
    return _matching_curves(picture, model, overlap & (error <= 2 * np.median(error[overlap][::7]) + 1))


def _matching_curves(picture: Pixels, model: Pixels, where: Mask) -> NDArray[np.uint8]:
    def knots(pixels: Pixels, channel: int) -> list[int]:
        counts = np.cumsum(cv2.calcHist([pixels], [channel], where.view(np.uint8), [256], [0, 256]))
        return [-1, *np.searchsorted(counts, _KNOTS * counts[-1]), 256]

    curves = [np.interp(_LEVELS, knots(picture, channel), knots(model, channel)) for channel in range(3)]
    return np.dstack(curves).round().clip(0, 255).astype(np.uint8)

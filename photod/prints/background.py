"""What the prints lie on: the scanner's lid, an album's page, or both.

A background is told from a sky or a wall by its shape: it is wrapped round things with straight, square sides.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.media.pixels import Pixels

Mask = NDArray[np.uint8]  # 0 or 1

PLAIN = 7  # the most levels by which neighbouring pixels of a lid or a page differ, once smoothed
LEAST_SHARE = 0.01  # of the frame: the gaps between prints that fill the glass
MOST_SHADING = 30  # levels between a page's usual colour and its stains or the shade at its binding
SHORTEST_STRAIGHT = 0.06  # of the long side
# The length and the share of a boundary that must be square. The rest is captions, photo corners and white skies.
LEAST_SQUARE = (0.25, 0.4)
CLEAR_SQUARE = (0.35, 0.55)  # for the quick test
LEAST_SQUARE_ON_BARE_LID = (0.18, 0.15)  # where one white sky may be most of the boundary
BARE = 0.65  # of the frame
SURE_SQUARE_SHARE = 0.85  # for a second background, such as the lid round a page
NARROWEST_PAGE = 21  # pixels; a print's border is narrower
_QUICK_SIDE, _TINY_SIDE = 360, 280  # a picture is halved to below the first, and at least once unless below the second
_RIM = np.array([0.015, 0.06, 0.11])  # how far in it is sampled: past the edge of the glass, and a page's margin
_RIM_SAMPLES = 160
_SAME_ON_RIM = 12  # levels
_LIGHT = 175  # level of a white lid or a cream page


@dataclass(frozen=True)
class Background:
    mask: Mask
    colour: NDArray[np.uint8]  # (3,)
    tolerance: int  # levels within which a pixel has that colour
    square_length: float  # of the straight sides that it is wrapped round, in long sides of the frame
    square_share: float  # of its boundary


def distance_from(pixels: Pixels, colour: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Each pixel's largest difference from a colour, in any channel."""
    return _largest_channel(cv2.absdiff(pixels, np.tile(colour, (1, pixels.shape[1], 1)).repeat(len(pixels), axis=0)))


def has_background(pixels: Pixels) -> bool:
    """A quick test, which few ordinary photos pass."""
    if not _has_plain_rim(pixels):
        return False
    most = _QUICK_SIDE if max(pixels.shape) > _QUICK_SIDE else _TINY_SIDE
    while max(pixels.shape) > most:
        pixels = np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5), np.uint8)
    return any(_is_square(each, CLEAR_SQUARE) and not _is_frame(each.mask) for each in _backgrounds(pixels, 3))


def _is_square(background: Background, least: tuple[float, float]) -> bool:
    length, share = LEAST_SQUARE_ON_BARE_LID if background.mask.mean() > BARE else least
    return background.square_length > length and background.square_share > share


def _is_frame(mask: Mask) -> bool:
    """Whether it is only a narrow margin round one picture."""
    height, width = mask.shape
    return bool(mask.mean() < 0.22 and mask[height // 6 : -height // 6, width // 6 : -width // 6].mean() < 0.01)


def _has_plain_rim(pixels: Pixels) -> bool:
    """Whether one plain colour comes near all four sides of the frame, or a light one fills most of three."""
    rows, columns = ([round(length * share) for share in (*_RIM, *(1 - _RIM))] for length in pixels.shape[:2])
    strips = [pixels[rows], pixels[:, columns].swapaxes(0, 1)]
    rim = np.concatenate([cv2.resize(each, (_RIM_SAMPLES, len(rows))) for each in strips])
    plain = _largest_channel(cv2.morphologyEx(rim, cv2.MORPH_GRADIENT, np.ones((1, 3), np.uint8))) <= PLAIN
    colours = rim[plain][:: max(1, plain.sum() // 12)]
    if not len(colours):
        return False
    differences = cv2.absdiff(
        rim.reshape(1, -1, 3).repeat(len(colours), axis=0), colours[:, None].repeat(plain.size, axis=1)
    )
    alike = (_largest_channel(differences) <= _SAME_ON_RIM) & plain.ravel()
    # For each colour, its share of each side, from the side with the least to that with the most.
    least, second, third, most = np.sort(alike.reshape(len(colours), 4, len(_RIM), -1).mean(axis=3).max(axis=2)).T
    is_light = colours.min(axis=1) > _LIGHT
    all_round = (least > 2 / _RIM_SAMPLES) & (is_light | (third > 0.3))  # a light gap between prints is enough
    return bool((all_round | (is_light & (second > 0.15) & (most > 0.6))).any())


def find_background(pixels: Pixels) -> Background | None:
    """The main background, with the mask of any other added to its own."""
    found = list(_backgrounds(pixels, 5))
    if not found:
        return None
    main = max(found, key=lambda each: each.square_length * each.square_share**2 * each.mask.mean())
    mask, brush = main.mask.copy(), np.ones((NARROWEST_PAGE, NARROWEST_PAGE), np.uint8)
    for other in found:
        if other is not main and (other.square_share > SURE_SQUARE_SHARE or _is_lid(other)):
            wide = cv2.morphologyEx(other.mask, cv2.MORPH_OPEN, brush)
            if wide.sum() > 0.5 * other.mask.sum():
                mask |= other.mask & np.asarray(cv2.dilate(wide, brush), np.uint8)
    return replace(main, mask=mask)


def _is_lid(background: Background) -> bool:
    """Whether it is large and fills a side of the frame, as the lid does beside a small page."""
    mask, inset = background.mask, round(_RIM[0] * max(background.mask.shape))
    sides = mask[inset], mask[-inset], mask[:, inset], mask[:, -inset]
    return bool(mask.mean() > 0.3 and max(side.mean() for side in sides) > 0.9)


def _backgrounds(pixels: Pixels, most: int) -> Iterator[Background]:
    """One for each plain colour that surrounds square corners, the largest first."""
    smooth = np.asarray(cv2.medianBlur(pixels, 3 if max(pixels.shape) < 400 else 5), np.uint8)
    variation = _largest_channel(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    plain = (variation <= PLAIN).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(plain, connectivity=4)
    areas, tried = stats[:, cv2.CC_STAT_AREA], np.zeros_like(plain)
    for label in 1 + np.argsort(-areas[1:])[:most]:
        if areas[label] < LEAST_SHARE * plain.size:
            return
        region = (labels == label).view(np.uint8) & ~tried
        if cv2.countNonZero(region) < 0.2 * areas[label]:
            continue
        sample = smooth.reshape(-1, 3)[np.flatnonzero(region)[::23]]
        colour = np.median(sample, axis=0).astype(np.uint8)
        spread = np.sort(np.abs(sample.astype(int) - colour).max(axis=1))[len(sample) * 2 // 3]
        tolerance = int(min(4 + 2 * spread, MOST_SHADING * 2 / 3))
        distance = distance_from(smooth, colour)
        mask = (distance <= tolerance) | (region & (distance <= min(3 * tolerance, MOST_SHADING)))
        mask = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)), np.uint8)
        tried |= mask
        if _is_square(background := Background(mask, colour, tolerance, *_square_boundary(mask)), LEAST_SQUARE):
            yield background


def _largest_channel(pixels: cv2.typing.MatLike) -> NDArray[np.uint8]:
    red, green, blue = cv2.split(pixels)
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def _square_boundary(mask: Mask) -> tuple[float, float]:
    """The length, and the share, of the boundary inside a mask's hull that is straight and square to another part."""
    long_side = max(mask.shape)
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    large = [each for each in contours if len(each) > 3 and cv2.contourArea(each) > LEAST_SHARE / 2 * mask.size]
    if not large:
        return 0, 0
    hull = cv2.fillConvexPoly(np.zeros_like(mask), cv2.convexHull(np.concatenate(large)), 1)
    leeway = long_side / 200
    within = cv2.erode(hull, np.ones((3, 3), np.uint8), iterations=int(leeway) + 2, borderValue=0)
    polygons = [cv2.approxPolyDP(each, leeway, True)[:, 0] for each in large]
    starts, ends = np.concatenate(polygons), np.concatenate([np.roll(each, -1, axis=0) for each in polygons])
    x, y = ((starts + ends) // 2).T
    steps = (ends - starts)[within[y, x] > 0] / long_side
    lengths = np.hypot(*steps.T)
    straight = lengths > SHORTEST_STRAIGHT
    directions = steps[straight] / lengths[straight, None]
    square = np.abs(directions @ directions.T) < 0.05
    length = float(np.minimum(2 * square @ lengths[straight], lengths[straight]).sum())
    return length, length / max(float(lengths.sum()), 1e-6)

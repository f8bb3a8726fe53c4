"""Rectangles on a plain ground that are not prints on a sheet: frames, collages, screenshots, things in a room."""

from collections.abc import Sequence

import cv2
import numpy as np

from photod.media.pixels import Pixels
from photod.prints.background import Background, Mask, distance_from
from photod.prints.outline import Coordinates, Outline
from photod.prints.rectangles import Rectangle

LEAST_PICTURE = 0.06  # of a print that differs from its usual colour; typed text on a back is less
LEAST_EDGE = 0.86  # of the prints' outlines
LEAST_FREE = 0.35  # of them, with background outside; the rest touches other prints
LEAST_FREE_ALONE = 0.83
LONG_PRINT = 2.2  # a panorama; only a clear outline is believed beyond it
MOST_CLUTTER = 0.55  # of what lies round the prints: captions, a binding, the desk beside an album
MOST_CLUTTER_ROUND_ONE = 0.2
TIDY = 0.1  # the most round prints that all touch each other
MOST_COVERED_BY_ONE = 0.68  # of the frame; beyond it the margin is the print's own border
SOLID = 0.96  # of their hull, for rectangles that are only the parts of one picture
SCREEN_CLUTTER = 0.05  # text and icons
FILLED = 0.78  # of the frame, by a collage
ALIGNED = 0.1  # degrees; a hand seldom lays a print this straight, and a program always does
SAME_LENGTH = 0.003  # of the long side


def shows_a_picture(straight: Pixels) -> bool:
    """False for a label, the back of a print or a panel of one colour."""
    height, width = straight.shape[:2]
    middle = np.ascontiguousarray(straight[height // 10 : -height // 10, width // 10 : -width // 10])
    smooth = np.asarray(cv2.medianBlur(middle, 5), np.uint8)
    usual = np.median(smooth[::3, ::3].reshape(-1, 3), axis=0).astype(np.uint8)
    return bool((distance_from(smooth, usual) > 10).mean() > LEAST_PICTURE)


def is_lookalike(
    pixels: Pixels, background: Background, rectangles: Sequence[Rectangle], outlines: Sequence[Outline]
) -> bool:
    covered = np.zeros(pixels.shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(covered, outline.corners(max(pixels.shape)).astype(np.int32), 1)
    around = cv2.dilate(covered, np.ones((9, 9), np.uint8)) == 0
    clutter = (around & (background.mask == 0)).sum() / max(around.sum(), 0.1 * around.size)
    alone = len(outlines) == 1
    if clutter > (MOST_CLUTTER_ROUND_ONE if alone else MOST_CLUTTER) or not _are_clear(rectangles, clutter):
        return True
    corners = np.concatenate([outline.corners(max(pixels.shape)) for outline in outlines])
    hull = min(cv2.contourArea(cv2.convexHull(corners.astype(np.float32))) / covered.size, 1)
    if covered.mean() > max(MOST_COVERED_BY_ONE, SOLID * hull):
        return True
    aligned = np.mean([abs(outline.skew) <= ALIGNED for outline in outlines])
    drawn = _is_drawn(pixels, background.mask & around)
    if drawn and aligned >= 0.25 and clutter > SCREEN_CLUTTER:
        return True
    if aligned <= 0.5:
        return False
    boxes = np.array([outline.corners()[[0, 2]] for outline in outlines])
    margins = boxes[:, 0].min(axis=0), np.array(pixels.shape[1::-1]) / max(pixels.shape) - boxes[:, 1].max(axis=0)
    centred = np.abs(margins[0] - margins[1]) < 2 * SAME_LENGTH
    framed = margins[0].min() > SAME_LENGTH
    if centred.all() and (alone or (covered.mean() > FILLED and (framed or _evenly_spaced(boxes)))):
        return True
    return drawn and bool(centred.any() or clutter > SCREEN_CLUTTER / 4)


def _are_clear(rectangles: Sequence[Rectangle], clutter: float) -> bool:
    """Whether they have the sharp, free outlines of paper, which a door or a window seldom has."""
    if max(each.free_share for each in rectangles) < LEAST_FREE_ALONE and (len(rectangles) == 1 or clutter > TIDY):
        return False
    areas = [each.area for each in rectangles]
    edges, free = np.average([(each.edge_share, each.free_share) for each in rectangles], axis=0, weights=areas)
    return bool(edges > LEAST_EDGE and free > LEAST_FREE)


def is_stray(rectangle: Rectangle, others: Sequence[Rectangle]) -> bool:
    """Whether a rectangle is a chance meeting of a page's edges, its binding or a caption's lines."""
    if rectangle.elongation > LONG_PRINT and rectangle.free_share < 0.9:
        return True
    return rectangle.edge_share < max(each.edge_share for each in others) - 0.25 and rectangle.free_share < 0.6


def _evenly_spaced(boxes: Coordinates) -> bool:
    """Whether the gaps between neighbours among (boxes, 2 corners, 2) are all the same."""
    gaps = (boxes[:, None, 0] - boxes[:, 1]).max(axis=2)
    gaps = np.maximum(gaps, gaps.T)[np.triu_indices(len(boxes), 1)]
    return bool(np.ptp(gaps[gaps < gaps.min() + 0.07]) < 2 * SAME_LENGTH)


def _is_drawn(pixels: Pixels, background: Mask) -> bool:
    """Whether the background is free of the grain that paper and sensors have."""
    variation = cv2.morphologyEx(
        cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)
    )
    inner = cv2.erode(background, np.ones((7, 7), np.uint8)) > 0
    return bool((variation[inner] == 0).sum() >= 0.5 * inner.sum())

"""The set of rectangles that explains a sheet best."""

import cv2
import numpy as np

from photod.prints.outline import Coordinates
from photod.prints.rectangles import Rectangle

MOST_OVERLAP = 0.15  # of the smaller of two prints
CARELESS_SKEW = 1.2  # degrees; prints that lie more askew were not lined up with each other
CLEAN_SIDE = 0.8  # of it, an edge with background outside
AIRY = 0.27  # the share of background inside a rectangle from which it may be a page or a mount
LARGEST_ON_A_PAGE = 0.5  # of its area; the picture of an instant print takes more
LONGEST_MENDED = 1.8  # the shape of a print that is put together from two parts: up to 9 by 16
_SAME_CORNER = 3  # pixels
_CELLS = 96  # along the sheet, for measuring overlaps


def best_set(candidates: list[Rectangle], long_side: int) -> list[Rectangle]:
    """Rectangles that hardly overlap and have a high total score."""
    shared = _shared_areas(candidates, long_side)
    airy = np.array([each.background > AIRY for each in candidates], bool)
    clean = np.array([each.free.min() > CLEAN_SIDE for each in candidates], bool) & ~airy
    is_page = airy & ((shared.T > 0.95) & (shared < LARGEST_ON_A_PAGE) & clean).any(axis=1)
    if not (rectangles := [each for each, page in zip(candidates, is_page, strict=True) if not page]):
        return []
    clash = (np.maximum(shared, shared.T) > MOST_OVERLAP)[~is_page][:, ~is_page]
    chosen = _best_without_clash(rectangles, clash)
    for whole, rectangle in enumerate(rectangles):
        parts = [n for n in chosen if clash[whole, n]]
        if len(parts) == 2 and _was_broken(rectangle, *(rectangles[n] for n in parts)):
            chosen = [whole, *(n for n in chosen if n not in parts)]
    return [rectangles[n] for n in chosen]


def _best_without_clash(rectangles: list[Rectangle], clash: np.ndarray) -> list[int]:
    """Greedily, by score and by cleanness, and then with any newcomer that is worth more than it displaces."""
    scores = np.array([each.score for each in rectangles])
    orders = np.argsort(-scores), np.argsort(-scores / np.sqrt([each.area for each in rectangles]))

    def completed(chosen: list[int], order: np.ndarray) -> list[int]:
        chosen, open_ = list(chosen), ~clash[chosen].any(axis=0)
        while open_.any():
            chosen.append(order[open_[order].argmax()])
            open_ &= ~clash[chosen[-1]]
        return chosen

    chosen = max((completed([], order) for order in orders), key=lambda each: scores[each].sum())
    improved = True
    while improved:
        improved = False
        for newcomer in range(len(rectangles)):
            for order in orders:
                trial = completed([newcomer, *(n for n in chosen if not clash[newcomer, n])], order)
                if scores[trial].sum() > scores[chosen].sum() + 1e-3:
                    chosen, improved = trial, True
    return chosen


def _was_broken(whole: Rectangle, first: Rectangle, second: Rectangle) -> bool:
    """Whether two rectangles are one print, which has a band or a sky of the lid's colour."""
    distances = np.linalg.norm(whole.corners[:, None] - np.concatenate([first.corners, second.corners]), axis=2)
    if distances.min(axis=1).max() > _SAME_CORNER or whole.edges.min() < 0.7 or whole.elongation > LONGEST_MENDED:
        return False
    if first.area + second.area >= whole.area:  # no gap between them
        return max(first.background, second.background) > AIRY
    # Two prints so askew would not be flush.
    return bool(whole.skew > CARELESS_SKEW and min(first.free.min(), second.free.min()) < CLEAN_SIDE)


def _shared_areas(rectangles: list[Rectangle], long_side: int) -> Coordinates:
    """(rectangles, rectangles): the share of the first that the second covers."""
    cells = np.zeros((len(rectangles), _CELLS, _CELLS), np.float32)
    for drawn, each in zip(cells, rectangles, strict=True):
        cv2.fillConvexPoly(drawn, ((each.corners * _CELLS / long_side - 0.5) * 16).astype(np.int32), 1, shift=4)
    flat = cells.reshape(len(rectangles), _CELLS**2)
    return (flat @ flat.T / flat.sum(axis=1, keepdims=True).clip(1)).astype(float)

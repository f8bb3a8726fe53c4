"""A picture of a comparison: the two photos with their common frame and matching points, and what changed."""

import cv2
import numpy as np
from PIL import Image

from photod.duplicates.align import Alignment, corners, project
from photod.duplicates.changes import find_changes
from photod.duplicates.prepared_picture import PreparedPicture, laid_over
from photod.features.description import Pixels

GAP = 8
MOST_POINTS = 60
FRAME, POINT, CHANGE = (255, 220, 0), (0, 255, 120), (255, 40, 40)


def draw_comparison(
    pictures: tuple[PreparedPicture, PreparedPicture], alignment: Alignment | None, swapped: bool
) -> Image.Image:
    """The pictures side by side, in reverse if `swapped`, then one laid on the other with the change areas in red."""
    panels = [picture.pixels.copy() for picture in pictures]
    if alignment:
        outlines = project(np.linalg.inv(alignment.matrix), corners(pictures[1].size)), alignment.outline
        shown = alignment.matches[:: 1 + len(alignment.matches) // MOST_POINTS]
        for side, (panel, outline) in enumerate(zip(panels, outlines, strict=True)):
            cv2.polylines(panel, [outline.round().astype(np.int32)], True, FRAME, 2, cv2.LINE_AA)
            for x, y in shown[:, side].round().astype(int).tolist():
                cv2.circle(panel, (x, y), 3, POINT, 1, cv2.LINE_AA)
    if swapped:
        panels.reverse()
    if alignment:
        panels.append(_overlay(*pictures, alignment))
    height = max(len(panel) for panel in panels)
    padded = [np.pad(panel, ((0, height - len(panel)), (0, GAP), (0, 0)), constant_values=255) for panel in panels]
    return Image.fromarray(np.hstack(padded)[:, :-GAP])


def _overlay(a: PreparedPicture, b: PreparedPicture, alignment: Alignment) -> Pixels:
    changes = find_changes(a, b, alignment)
    overlap, areas = (
        cv2.resize(mask.astype(np.uint8), a.size, interpolation=cv2.INTER_NEAREST) > 0
        for mask in (changes.overlap, changes.areas)
    )
    laid = laid_over(b.pixels, alignment.matrix, a.size)
    picture = np.where(overlap[..., None], a.pixels / 2 + laid / 2, a.pixels / 3)
    picture[areas] = 0.55 * picture[areas] + 0.45 * np.array(CHANGE)
    return picture.astype(np.uint8)

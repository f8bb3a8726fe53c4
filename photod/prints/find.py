"""Whether a picture is a sheet, and where its prints are."""

import cv2
import numpy as np

from photod.media.metadata import Metadata
from photod.media.pixels import Pixels
from photod.prints.background import find_background, has_background
from photod.prints.borders import without_border
from photod.prints.choosing import best_set
from photod.prints.fitting import fit_outline
from photod.prints.lines import find_lines
from photod.prints.lookalikes import is_lookalike, is_stray, shows_a_picture
from photod.prints.outline import Outline
from photod.prints.rectangles import find_rectangles
from photod.prints.seams import divided

SIDE = 640  # the long side at which prints are looked for: about 2 pixels to a millimetre of A4


def may_be_scan(metadata: Metadata) -> bool:
    """False for what a camera made, so that its files cost nothing."""
    from_camera = (metadata.camera and metadata.camera_oriented) or metadata.exposure_time or metadata.format == "RAW"
    scanned = not from_camera or metadata.scanned_at is not None
    return scanned and metadata.duration is None and not metadata.has_alpha


def may_be_sheet(pixels: Pixels) -> bool:
    """A quick test, which few ordinary photos pass."""
    if min(pixels.shape[:2]) < max(pixels.shape[:2]) / 4 or min(pixels.shape[:2]) < 64:
        return False
    return has_background(pixels)


def find_prints(sheet: Pixels) -> list[Outline]:
    """The prints in reading order. Empty if the picture is not a sheet."""
    scale = SIDE / max(sheet.shape[:2])
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    pixels = np.asarray(cv2.resize(sheet, None, fx=scale, fy=scale, interpolation=method), np.uint8)
    background = find_background(pixels)
    if background is None:
        return []
    rectangles = best_set(find_rectangles(find_lines(pixels, background), background.mask), SIDE)
    fitted = {
        each: fit_outline(pixels, each.corners, each.edges) for each in rectangles if not is_stray(each, rectangles)
    }
    kept = {each: outline for each, outline in fitted.items() if shows_a_picture(outline.cut(pixels))}
    if not kept or is_lookalike(pixels, background, list(kept), list(kept.values())):
        return []
    prints = divided(pixels, list(kept.values()))
    return _in_reading_order([without_border(pixels, outline) for outline in prints])


def _in_reading_order(outlines: list[Outline]) -> list[Outline]:
    rows: list[list[Outline]] = []
    for outline in sorted(outlines, key=lambda each: each.y):
        if rows and outline.y < rows[-1][0].y + rows[-1][0].height / 2:
            rows[-1].append(outline)
        else:
            rows.append([outline])
    return [outline for row in rows for outline in sorted(row, key=lambda each: each.x)]

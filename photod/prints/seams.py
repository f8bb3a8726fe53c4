"""Telling prints that lie edge to edge in a neat row from one long print."""

from dataclasses import replace

import cv2
import numpy as np

from photod.media.pixels import Pixels
from photod.prints.borders import border_colour, has_colour
from photod.prints.choosing import CARELESS_SKEW
from photod.prints.lines import SHORTEST_SIDE
from photod.prints.lookalikes import shows_a_picture
from photod.prints.outline import Outline

MOST_ELONGATED_PART = 1.65  # prints run from square to 9 by 14; the halves above and below a horizon are longer
LEEWAY = 0.03  # of the row's length, by which a seam may miss the place that makes equal parts
LEAST_SEAM = 0.65  # of its length that shows a step
LEAST_UNLIKELY_SEAM = 0.95  # where the whole has a print's shape, or is small for two
LEAST_ROW = 0.36  # of the sheet's long side: two prints of 6 by 9 on A4
PRINTS_SHAPE = (1.38, 1.6)  # 13 by 18 to 10 by 15, which two such prints side by side do not have
LEAST_UNLIKENESS = 18  # levels between its two sides, which are alike beside a pole
LEAST_VARIETY = 8  # levels along each side of it; a sky or a sea beside a horizon has less
_TILTS = (0, -0.006, 0.006, -0.012, 0.012)


def divided(pixels: Pixels, outlines: list[Outline]) -> list[Outline]:
    """Each outline's prints. One that has the size of a single print on the same sheet is a single print too."""
    parts = {outline: _divide(pixels, outline) for outline in outlines}
    singles = [sorted((each.width, each.height)) for each in outlines if len(parts[each]) == 1]
    for outline in outlines:
        if any(np.allclose(sorted((outline.width, outline.height)), size, rtol=0.05) for size in singles):
            parts[outline] = [outline]
    return [part for each in parts.values() for part in each]


def _divide(pixels: Pixels, outline: Outline) -> list[Outline]:
    """The equal prints that an outline holds, which is usually just itself."""
    short, long = sorted((outline.width, outline.height))
    if abs(outline.skew) > CARELESS_SKEW and long < MOST_ELONGATED_PART * short:
        return [outline]
    straight = outline.cut(pixels)
    unlikely = PRINTS_SHAPE[0] < long / short < PRINTS_SHAPE[1] or long < LEAST_ROW
    least = LEAST_UNLIKELY_SEAM if unlikely else LEAST_SEAM
    for axis, (length, breadth) in enumerate([(outline.width, outline.height), (outline.height, outline.width)]):
        row = np.ascontiguousarray(straight.swapaxes(0, 1)) if axis else straight
        for count in (2, 3, 4):
            short, long = sorted((length / count, breadth))
            if short < SHORTEST_SIDE or long > MOST_ELONGATED_PART * short:
                continue
            seams = [seam for n in range(1, count) if (seam := _seam_near(row, n / count, least))]
            if len(seams) == count - 1:
                starts, ends = [0, *(end for _, end in seams)], [*(start for start, _ in seams), 1]
                parts = [_part(outline, axis, start, end) for start, end in zip(starts, ends, strict=True)]
                if all(shows_a_picture(part.cut(pixels)) for part in parts):
                    return [each for part in parts for each in _divide(pixels, part)]
    return [outline]


def _part(outline: Outline, axis: int, start: float, end: float) -> Outline:
    size = [outline.width, outline.height]
    x, y = (outline.x, outline.y) + outline.axes[axis] * size[axis] * ((start + end) / 2 - 0.5)
    size[axis] *= end - start
    return replace(outline, x=float(x), y=float(y), width=float(size[0]), height=float(size[1]))


def _seam_near(row: Pixels, place: float, least: float) -> tuple[float, float] | None:
    """Where an upright seam starts and ends, as shares of the row's width."""
    height, width = row.shape[:2]
    half = int(LEEWAY * width) + 10
    left = round(place * width) - half
    best, found, border = least, None, border_colour(row)
    for tilt in _TILTS:
        shear = np.array([[1, tilt, left - tilt * height / 2], [0, 1, 0]])
        strip = cv2.warpAffine(row, shear, (2 * half, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        levels = cv2.blur(strip, (1, 5)).astype(np.int16)
        if border is not None:  # then the seam is two borders, side by side
            band = np.flatnonzero(has_colour(levels, border).mean(axis=0) > 0.95)
            if 3 <= len(band) < 2 * half:
                middle = float(left + (band[0] + band[-1] + 1) / 2) / width
                return middle, middle
            continue
        steps = np.abs(levels[:, 2:] - levels[:, :-2]).max(axis=2)
        sharpest = np.maximum(np.maximum(steps[:, 4:-6], steps[:, 6:-4]), steps[:, 5:-5])
        stands_out = (sharpest > 4 + 1.5 * np.maximum(steps[:, :-10], steps[:, 10:])).mean(axis=0)
        unlike = np.median(np.abs(levels[:, 2:-10] - levels[:, 10:-2]).max(axis=2), axis=0) > LEAST_UNLIKENESS
        varied = levels.std(axis=0).max(axis=1) > LEAST_VARIETY
        unlike &= varied[2:-10] & varied[10:-2]
        if (share := (stands_out * unlike).max()) > best:
            column = int((stands_out * unlike).argmax())
            column += 5 + int(steps[:, column + 4 : column + 7].mean(axis=0).argmax())
            best, found = share, ((left + column - 0.5) / width, (left + column + 1.5) / width)
    return found

"""Taking a blank white border off a print, so that it looks the same under any lid."""

import numpy as np
from numpy.typing import NDArray

from photod.media.pixels import Pixels
from photod.prints.fitting import fit_outline
from photod.prints.outline import Outline

TOLERANCE = 14  # levels within which a pixel has the border's colour
DARKEST = 150  # level of yellowed paper
WIDEST = 0.14  # of the print's short side
WIDEST_ALONE = 0.05  # where only one or two sides have a border, which might be a strip of sky
_RAGGED = 5  # pixels at the outside that a shadow or a deckled edge may take


def border_colour(straight: Pixels) -> NDArray[np.float64] | None:
    """None unless a light border runs all the way round."""
    rim = np.concatenate([straight[2], straight[-3], straight[:, 2], straight[:, -3]])
    colour = np.median(rim, axis=0)
    return colour if colour.min() > DARKEST and has_colour(rim, colour).mean() > 0.8 else None


def has_colour(pixels: NDArray[np.integer], colour: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.abs(pixels - colour).max(axis=-1) < TOLERANCE


def without_border(pixels: Pixels, outline: Outline) -> Outline:
    """The picture inside the border. A border with a date or a name on it stays."""
    straight = outline.cut(pixels)
    short_side = min(straight.shape[:2])
    depth = int(WIDEST * short_side) + 3
    # Top, right, bottom and left, each from the outside in, and without the corners.
    sides = [np.rot90(straight, turns)[:depth, depth:-depth] for turns in range(4)]
    shares = [_paper_shares(side) for side in sides]
    widths = [0 if each is None else _width(each) for each in shares]
    measured = [width for width in widths if width]
    if not measured or (len(measured) < 3 and min(measured) > WIDEST_ALONE * short_side):
        return outline
    if any(
        width and each is not None and each[: width - 2].min(initial=1) < 0.9
        for each, width in zip(shares, widths, strict=True)
    ):
        return outline
    # Where the border runs into a white sky, it is as wide as on the other sides.
    usual = min(measured) if len(measured) > 1 else 0
    for side, (each, width) in enumerate(zip(shares, widths, strict=True)):
        if each is not None and width and width > 2 * min(measured) and not _is_ruled(each, width):
            widths[side] = None  # surf or snow, and not the wide foot of an instant print
    top, right, bottom, left = (usual if width is None else width for width in widths)
    inward = np.array([[left, top], [-right, top], [-right, -bottom], [left, -bottom]]) @ outline.axes
    corners = outline.corners(max(pixels.shape)) - 0.5 + inward
    return fit_outline(pixels, corners, np.array([bool(width) for width in widths], float))


def _paper_shares(side: Pixels) -> NDArray[np.float64] | None:
    """How much of each row is blank paper, counting the ragged outside as blank. None where there is no border."""
    colours = np.median(side[:_RAGGED], axis=1)
    even = has_colour(side[:_RAGGED], colours[:, None]).mean(axis=1) > 0.9
    light = np.where(even & (np.ptp(colours, axis=1) < 50), colours.min(axis=1), 0)
    if light.max() <= DARKEST:
        return None
    shares = has_colour(side, colours[light.argmax()]).mean(axis=1)
    shares[: light.argmax()] = 1
    return shares


def _is_ruled(shares: NDArray[np.float64], width: int) -> bool:
    return bool(shares[width - 2] > 0.95 and shares[width : width + 2].min() < 0.1)


def _width(shares: NDArray[np.float64]) -> int | None:
    """Up to the first row that is mostly picture. None if there is none, or the paper fades into it."""
    end = int((shares < 0.5).argmax())
    is_sharp = shares[max(end - 3, 0)] > 0.75 and shares[end : end + 2].min() < 0.3
    return end if end and is_sharp else None

"""Whether two pictures come from one exposure, and what was done to it.

An edit moves every point as one plane, to a fraction of a pixel, and keeps the finest detail in step. One of its
frames also lies inside the other, whereas a second shot or scan gains on one side what it loses on the opposite one.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from photod.duplicates.align import Alignment, Matrix, align_whole, corners, project
from photod.duplicates.changes import Mask
from photod.duplicates.fingerprint import layout_likeness
from photod.duplicates.pair import PreparedPair
from photod.duplicates.prepared_picture import Grey, PreparedPicture, laid_over
from photod.features.description import Floats

SLACK = 0.7  # pixels by which frames may disagree and still coincide
CELL = 16  # pixels along the side of the squares that are tracked and compared
FEWEST_CELLS = 8  # with fewer, an affine map fits anything
ONE_EXPOSURE = 0.7  # the agreement in finest detail that an edit keeps
SAME_LAYOUT = 0.95  # the correlation of thumbnails from which whole frames are worth laying on each other
MOST_SKEW = 0.05  # more means that the camera moved
LEAST_SHARE_INSIDE = 0.8  # one frame of an edit lies inside the other, but for a rough alignment's error
RIM = 0.7 * CELL  # a cell whose centre is nearer the edge may stick out
TRACKING_ERROR = 0.5  # pixels; two exposures seldom agree so well all over
LEAST_AREA_RATIO = 0.1  # a map that shrinks more has collapsed
# A print never lies quite the same way twice, and its scans are cut to nearly the same frame.
RESCAN_TILT, RESCAN_SHARE = 0.1, 0.85  # degrees, and the share of each frame in the other

# The mean square of a cell's finest detail, and its correlation between the two pictures.
DETAILED, BUSY = 1, 6  # above compression's ripple; and too strong to have been smoothed away
IN_STEP, OUT_OF_STEP = 0.75, 0.6  # compression keeps the first; another object leaves less than the second
UNCLIPPED = (8, 240)  # shades beyond which toning burns detail out
BULKY = 0.62  # of 5 x 5 cells: a line of lettering fills at most three of the five rows

# These only choose the name of an edit.
PLAIN_FRAME = 6  # the range of shades that compression leaves in a plain border
STRAIGHTENED = 0.3  # degrees; less is the alignment's own error
COLOURLESS = 2  # the mean spread between channels that compression leaves in grey
TONED = 3  # the shift of levels that a local retouch does not reach


@dataclass(frozen=True)
class Overlay:
    """Two pictures that lie on each other as planes."""

    alignment: Alignment
    agreement: float  # the share of detailed cells whose finest detail is in step
    intruded: bool  # something bulkier than a caption or a retouch is in only one of them
    is_edit: bool


def find_overlay(pair: PreparedPair, rough: Alignment | None) -> Overlay | None:
    """Starts from the points' alignment, and failing that from the whole frames if their layouts agree."""
    overlay = _as_overlay(pair, rough) if rough else None
    if overlay is None:
        layouts = layout_likeness(pair.a.fingerprint, [pair.b.fingerprint])[0, int(pair.mirrored)]
        if layouts.max() > SAME_LAYOUT:
            return _as_overlay(pair, align_whole(pair.first, pair.second, 90 * int(layouts.argmax())))
    return overlay


def _as_overlay(pair: PreparedPair, rough: Alignment) -> Overlay | None:
    if rough.skew > MOST_SKEW or max(rough.shares) < LEAST_SHARE_INSIDE:
        return None
    # Work in the picture that shows things smaller: the other can be blurred to match it, not the reverse.
    backwards, excess = rough.scale < 1, max(rough.scale, 1 / rough.scale)
    base, moved = (pair.second, pair.first) if backwards else (pair.first, pair.second)
    start = np.linalg.inv(rough.matrix) if backwards else rough.matrix
    source = np.asarray(cv2.GaussianBlur(moved.grey, (0, 0), 0.5 * np.sqrt(excess**2 - 1) + 0.01), np.uint8)
    landing, margin = project(start, _cell_centres(base.size)), RIM * excess
    inside = ((landing > margin) & (landing < np.array(moved.size) - margin)).all(axis=1)

    matrix = _refined(base, source, start, inside, tolerance=TRACKING_ERROR * excess)
    if matrix is None:
        return None
    agreement, intruded = _in_step(base.grey, laid_over(source, matrix, base.size, cv2.INTER_CUBIC), inside)
    if agreement < ONE_EXPOSURE:
        return None
    exact = replace(rough, matrix=np.linalg.inv(matrix) if backwards else matrix)
    from_a_camera = pair.a.metadata.camera_oriented or pair.b.metadata.camera_oriented
    rescanned = exact.tilt > RESCAN_TILT and min(exact.shares) > RESCAN_SHARE and not from_a_camera
    return Overlay(exact, agreement, intruded, is_edit=any(_nesting(exact)) and not intruded and not rescanned)


def _refined(base: PreparedPicture, source: Grey, start: Matrix, inside: Mask, tolerance: float) -> Matrix | None:
    """An affine map from the base to the source, true to a fraction of a pixel, from tracking each detailed cell."""
    detail = _detail(base.grey)
    places = _cell_centres(base.size)[inside & (_cells(detail * detail) > DETAILED)]
    if len(places) < FEWEST_CELLS:
        return None
    pictures = _evened(detail), _evened(_detail(laid_over(source, start, base.size, cv2.INTER_CUBIC)))
    tracked = cv2.calcOpticalFlowPyrLK(*pictures, places, places.copy(), winSize=(15, 15), maxLevel=1)[0]
    targets = project(start, np.asarray(tracked, np.float32))
    affine, _ = cv2.estimateAffine2D(places, targets, ransacReprojThreshold=tolerance)
    return None if affine is None or np.linalg.det(affine[:, :2]) < LEAST_AREA_RATIO else np.vstack([affine, [0, 0, 1]])


def _in_step(first: Grey, second: Grey, inside: Mask) -> tuple[float, bool]:
    """The share of cells whose detail agrees, and whether those that disagree form a bulky patch."""
    one, other = _detail(first), _detail(second)
    power = np.array([_cells(one * one), _cells(other * other)])
    correlation = _cells(one * other) / np.sqrt((power + 0.1).prod(axis=0))
    # Brightening burns detail out of the highlights, so only cells that have some in both pictures can testify.
    telling = inside & (power.min(axis=0) > DETAILED)
    if telling.sum() < FEWEST_CELLS:
        return 0, False
    shades = np.array([_cells(grey.astype(np.float32)) for grey in (first, second)])
    unclipped = ((shades > UNCLIPPED[0]) & (shades < UNCLIPPED[1])).all(axis=0)
    foreign = inside & unclipped & (power.max(axis=0) > BUSY) & (correlation < OUT_OF_STEP)
    patch = cv2.blur(foreign.reshape(len(first) // CELL, -1).astype(np.float32), (5, 5), borderType=cv2.BORDER_CONSTANT)
    return float((correlation[telling] > IN_STEP).mean()), bool(patch.max() > BULKY)


def name_edit(pair: PreparedPair, overlay: Overlay) -> str:
    if pair.mirrored:
        return "mirrored"
    a, b = pair.first, pair.second
    first_within, second_within = _nesting(overlay.alignment)
    if first_within != second_within:
        outer, matrix, inner = (
            (b, overlay.alignment.matrix, a) if first_within else (a, np.linalg.inv(overlay.alignment.matrix), b)
        )
        margin = np.ones(outer.grey.shape, np.uint8)
        cv2.fillConvexPoly(margin, project(matrix, corners(inner.size)).round().astype(np.int32), 0)
        shades = outer.grey[cv2.erode(margin, np.ones((5, 5), np.uint8)) > 0]
        if len(shades) > 2 * max(outer.size) and np.ptp(np.quantile(shades, [0.1, 0.9])) < PLAIN_FRAME:
            return "framed"
        return "straightened" if overlay.alignment.tilt > STRAIGHTENED else "cropped"
    spread = sorted(float(np.ptp(prepared.miniature, axis=2).mean()) for prepared in (a, b))
    if spread[0] < COLOURLESS < spread[1] / 2:
        return "black and white"
    levels = [np.quantile(prepared.miniature.reshape(-1, 3), [0.2, 0.5, 0.8], axis=0) for prepared in (a, b)]
    return "toned" if np.abs(levels[0] - levels[1]).mean() > TONED else "retouched"


def _nesting(alignment: Alignment) -> tuple[bool, bool]:
    """Whether the first frame lies within the second, and the reverse."""

    def within(outline: Floats, size: tuple[int, int]) -> bool:
        return bool(((outline > -0.5 - SLACK) & (outline < np.array(size) - 0.5 + SLACK)).all())

    first, second = alignment.sizes
    return within(alignment.outline, second), within(project(np.linalg.inv(alignment.matrix), corners(second)), first)


def _detail(grey: Grey) -> Floats:
    shades = grey.astype(np.float32)
    return np.asarray(cv2.GaussianBlur(shades, (5, 5), 0.9) - cv2.blur(shades, (7, 7)), np.float32)


def _evened(detail: Floats) -> Grey:
    """Detail at one strength everywhere, since tracking assumes that a point keeps its shade."""
    strength = cv2.blur(np.abs(detail), (15, 15)) + 0.5
    return np.clip(128 + 30 * detail / strength, 0, 255).astype(np.uint8)


def _cells(values: Floats) -> Floats:
    rows, columns = values.shape[0] // CELL, values.shape[1] // CELL
    means = cv2.resize(values[: rows * CELL, : columns * CELL], (columns, rows), interpolation=cv2.INTER_AREA)
    return np.asarray(means, np.float32).ravel()


def _cell_centres(size: tuple[int, int]) -> Floats:
    rows, columns = np.mgrid[: size[1] // CELL, : size[0] // CELL]
    return (np.stack([columns.ravel(), rows.ravel()], axis=1) * CELL + (CELL - 1) / 2).astype(np.float32)

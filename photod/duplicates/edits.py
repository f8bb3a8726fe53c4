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
CELL = 16
FEWEST_CELLS = 8
ONE_EXPOSURE = 0.7  # the agreement in finest detail that an edit keeps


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
        if layouts.max() > 0.95:
            return _as_overlay(pair, align_whole(pair.first, pair.second, 90 * int(layouts.argmax())))
    return overlay


def _as_overlay(pair: PreparedPair, rough: Alignment) -> Overlay | None:
    if rough.skew > 0.05 or max(rough.shares) < 0.8:
        return None
    # Work in the view that shows things smaller: the other can be blurred to match it, not the reverse.
    backwards, excess = rough.scale < 1, max(rough.scale, 1 / rough.scale)
    base, moved = (pair.second, pair.first) if backwards else (pair.first, pair.second)
    start = np.linalg.inv(rough.matrix) if backwards else rough.matrix
    source = np.asarray(cv2.GaussianBlur(moved.grey, (0, 0), 0.5 * np.sqrt(excess**2 - 1) + 0.01), np.uint8)
    landing, margin = project(start, _cell_centres(base.size)), 0.7 * CELL * excess
    inside = ((landing > margin) & (landing < np.array(moved.size) - margin)).all(axis=1)

    matrix = _refined(base, source, start, inside, tolerance=0.5 * excess)
    if matrix is None:
        return None
    agreement, intruded = _in_step(base.grey, laid_over(source, matrix, base.size, cv2.INTER_CUBIC), inside)
    if agreement < ONE_EXPOSURE:
        return None
    exact = replace(rough, matrix=np.linalg.inv(matrix) if backwards else matrix)
    # A print never lies quite the same way twice, and its scans are cut to nearly the same frame.
    from_a_camera = pair.a.metadata.camera_oriented or pair.b.metadata.camera_oriented
    rescanned = exact.tilt > 0.1 and min(exact.shares) > 0.85 and not from_a_camera
    return Overlay(exact, agreement, intruded, is_edit=any(_nesting(exact)) and not intruded and not rescanned)


def _refined(base: PreparedPicture, source: Grey, start: Matrix, inside: Mask, tolerance: float) -> Matrix | None:
    """An affine map from the base to the source, true to a fraction of a pixel, from tracking each detailed cell."""
    detail = _detail(base.grey)
    places = _cell_centres(base.size)[inside & (_cells(detail * detail) > 1)]
    if len(places) < FEWEST_CELLS:
        return None
    pictures = _evened(detail), _evened(_detail(laid_over(source, start, base.size, cv2.INTER_CUBIC)))
    tracked = cv2.calcOpticalFlowPyrLK(*pictures, places, places.copy(), winSize=(15, 15), maxLevel=1)[0]
    targets = project(start, np.asarray(tracked, np.float32))
    affine, _ = cv2.estimateAffine2D(places, targets, ransacReprojThreshold=tolerance)
    return None if affine is None or np.linalg.det(affine[:, :2]) < 0.1 else np.vstack([affine, [0, 0, 1]])


def _in_step(first: Grey, second: Grey, inside: Mask) -> tuple[float, bool]:
    """The share of cells whose detail agrees, and whether those that disagree form a bulky patch."""
    one, other = _detail(first), _detail(second)
    power = np.array([_cells(one * one), _cells(other * other)])
    correlation = _cells(one * other) / np.sqrt((power + 0.1).prod(axis=0))
    # Brightening burns detail out of the highlights, so only cells that have some in both pictures can testify.
    telling = inside & (power.min(axis=0) > 1)
    if telling.sum() < FEWEST_CELLS:
        return 0, False
    shades = np.array([_cells(grey.astype(np.float32)) for grey in (first, second)])
    foreign = inside & ((shades > 8) & (shades < 240)).all(axis=0) & (power.max(axis=0) > 6) & (correlation < 0.6)
    patch = cv2.blur(foreign.reshape(len(first) // CELL, -1).astype(np.float32), (5, 5), borderType=cv2.BORDER_CONSTANT)
    # A line of lettering fills at most three of the five rows.
    return float((correlation[telling] > 0.75).mean()), bool(patch.max() > 0.62)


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
        if len(shades) > 2 * max(outer.size) and np.ptp(np.quantile(shades, [0.1, 0.9])) < 6:
            return "framed"
        return "straightened" if overlay.alignment.tilt > 0.3 else "cropped"
    spread = sorted(float(np.ptp(view.miniature, axis=2).mean()) for view in (a, b))
    if spread[0] < 2 < spread[1] / 2:
        return "black and white"
    levels = [np.quantile(view.miniature.reshape(-1, 3), [0.2, 0.5, 0.8], axis=0) for view in (a, b)]
    return "toned" if np.abs(levels[0] - levels[1]).mean() > 3 else "retouched"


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

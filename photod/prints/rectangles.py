"""The rectangles that four lines make, each with a score for how much it is like a print."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from photod.prints.background import Mask
from photod.prints.lines import SHORTEST_SIDE, Lines
from photod.prints.outline import Coordinates

OUT_OF_SQUARE = np.sin(np.radians(1.6))  # what the lines of one print are allowed; perspective gives more
MOST_ELONGATED = 4.2  # a photo booth's strip
MOST_TRIED = 60_000  # bounds the time that a brick wall or a table takes
MOST_CANDIDATES = 300
_SAME_PLACE = 4  # pixels
MOST_BACKGROUND = 0.9  # inside a print; one with more is blank

# What one pixel of a side counts for. An edge against the background counts 1. One against another picture counts
# next to nothing, or a horizon would halve its print.
AGAINST_PICTURE = 0.05
AROUND_NOTHING = 0.4  # background far inside it too: a white sky, or the edge of a page
UNSEEN = -0.25  # background on both sides: a white sky, or no print at all
THROUGH_PICTURE = -2.0
INSIDE_OUT = -1.0  # the background is inside and a picture outside
WORST_SIDE = -0.55
LEAST_SEEN = 0.6  # of an outline, on an edge
FAINT = 0.5  # a side with less than this share on an edge
COST_OF_A_PRINT = 0.1  # in long sides of the sheet


@dataclass(frozen=True, eq=False)
class Rectangle:
    corners: Coordinates  # (4, 2), in pixels; side n runs from corner n to the next
    score: float
    edges: Coordinates  # (4,): the share of each side that lies on an edge
    free: Coordinates  # (4,): the share that lies on an edge with background outside it
    in_frame: Coordinates  # (4,): the share that is on the glass
    background: float  # the share of its inside that looks like the background

    @property
    def edge_share(self) -> float:
        return float(self.edges.sum() / self.in_frame.sum())

    @property
    def free_share(self) -> float:
        return float(self.free.sum() / self.in_frame.sum())

    @property
    def elongation(self) -> float:
        sides = np.linalg.norm(np.diff(self.corners[:3], axis=0), axis=1)
        return float(sides.max() / sides.min())

    @property
    def skew(self) -> float:
        """Degrees off the frame's axes, either way."""
        return abs((np.degrees(np.arctan2(*(self.corners[1] - self.corners[0]))) + 45) % 90 - 45)

    @cached_property
    def area(self) -> float:
        return cv2.contourArea(self.corners.astype(np.float32))


def _points_inside(corners: Coordinates, across: int) -> Coordinates:
    """(rectangles, across, across, 2): an even grid over each of (rectangles, 4, 2)."""
    steps = ((np.arange(across, dtype=np.float32) + 0.5) / across)[:, None]
    first, second, _, last = corners.astype(np.float32).transpose(1, 0, 2)[:, :, None, None]
    return first + steps * (second - first) + steps[:, None] * (last - first)


def find_rectangles(lines: Lines, background: Mask) -> list[Rectangle]:
    """Rectangles that could be prints, best first, without near repeats."""
    long_side, sums = max(background.shape), _running_sums(lines)
    normals, offsets = lines.normals, (lines.normals * lines.origins).sum(axis=1)
    cosines = lines.directions @ lines.directions.T
    square = np.abs(cosines) < OUT_OF_SQUARE
    # crossing[i, j]: how far along line i it meets line j
    crossing = (offsets - lines.origins @ normals.T) / np.where(square, lines.directions @ normals.T, 1)
    samples = crossing.round().clip(0, lines.on_edge.shape[1]).astype(int)
    points = lines.origins[:, None] + crossing[..., None] * lines.directions[:, None]

    quads = np.empty((0, 4), int)
    for more in _quadruples(square, crossing, samples, sums, long_side):
        quads = np.concatenate([quads, more])
        if len(quads) > MOST_TRIED:
            break
    before, after = np.roll(quads, 1, axis=1), np.roll(quads, -1, axis=1)
    corners = points[quads, before]
    centres = corners.mean(axis=1, keepdims=True)
    outer = (((centres - lines.origins[quads]) * normals[quads]).sum(axis=2) < 0).astype(int)
    lengths = np.abs(crossing[quads, after] - crossing[quads, before])
    start, end = np.sort([samples[quads, before], samples[quads, after]], axis=0)
    worth, edges, free, in_frame = (sums[:, outer, quads, end] - sums[:, outer, quads, start]) / lengths
    scores = (worth * lengths).sum(axis=1) - COST_OF_A_PRINT * long_side
    seen = (edges * lengths).sum(axis=1) / (in_frame * lengths).sum(axis=1).clip(1)
    plausible = (
        (scores > 0)
        & (worth.min(axis=1) > WORST_SIDE)
        & (lengths.max(axis=1) < MOST_ELONGATED * lengths.min(axis=1))
        & (seen > LEAST_SEEN)
        & (np.minimum(edges, np.roll(edges, 1, axis=1)).max(axis=1) > 0.6)  # at least one corner is seen
    )
    order = np.flatnonzero(plausible)
    x, y = _points_inside(corners[order], 8).astype(int).reshape(-1, 64, 2).T
    inside = np.zeros(len(quads))
    inside[order] = background[y.clip(0, background.shape[0] - 1), x.clip(0, background.shape[1] - 1)].mean(axis=0)
    scores *= (1 - inside**2 / 2) * seen**2
    areas = lengths[order, 0] * lengths[order, 1] / background.size
    order = order[inside[order] < np.where(areas > 0.7, 0.25, MOST_BACKGROUND)]  # or it is the glass's edge
    # The cleanest come first, so that the many unions of a dozen prints do not crowd out the prints.
    order = order[np.argsort(-scores[order] / lengths[order].sum(axis=1) ** 0.8, kind="stable")]
    extents = np.concatenate([corners.min(axis=1), corners.max(axis=1), lengths.min(axis=1, keepdims=True)], axis=1)
    extents = np.ascontiguousarray(extents[order].T, np.float32)
    found: list[Rectangle] = []
    while len(order) and len(found) < MOST_CANDIDATES:
        best = order[0]
        found.append(Rectangle(corners[best], scores[best], edges[best], free[best], in_frame[best], inside[best]))
        apart = np.abs(extents - extents[:, :1]).max(axis=0) > _SAME_PLACE
        order, extents = order[apart], extents.compress(apart, axis=1)
    return found


def _running_sums(lines: Lines) -> Coordinates:
    """(4, 2, lines, samples + 1): worth, edge, free edge and frame along each line, with either side as the outer."""
    outside, inside = lines.background, lines.background[::-1]
    worth = np.where(
        lines.on_edge,
        np.where(
            outside,
            np.where(lines.only_background[::-1], AROUND_NOTHING, 1),
            np.where(inside, INSIDE_OUT, AGAINST_PICTURE),
        ),
        np.where(outside, UNSEEN, THROUGH_PICTURE),
    )
    measures = np.stack(
        np.broadcast_arrays(worth * lines.in_frame, lines.on_edge, lines.on_edge & outside, lines.in_frame)
    )
    return np.pad(measures.cumsum(axis=3, dtype=np.float32), [(0, 0), (0, 0), (0, 0), (1, 0)])


def _quadruples(
    square: np.ndarray, crossing: Coordinates, samples: np.ndarray, sums: Coordinates, long_side: int
) -> Iterator[np.ndarray]:
    """(rectangles, 4) lines in order round each, the lowest number first. At most one side of each is faint."""
    measures = np.stack([sums[0, 0], sums[0, 1], sums[1, 0], sums[3, 0]], axis=-1)

    def faults(line: np.ndarray | int, start: np.ndarray | int, end: np.ndarray | int) -> np.ndarray:
        """0 for a side that is seen or off the glass, 1 for a faint one, 2 for one that cannot be."""
        length = crossing[line, end] - crossing[line, start]
        sums = (measures[line, samples[line, end]] - measures[line, samples[line, start]]) * np.sign(length)[..., None]
        worth = np.maximum(sums[..., 0], sums[..., 1])
        possible = (np.abs(length) >= SHORTEST_SIDE * long_side) & (worth > WORST_SIDE * np.abs(length))
        return np.where(possible, sums[..., 2] < FAINT * sums[..., 3], 2).astype(np.int8)

    for top in range(len(square)):
        sides = top + np.flatnonzero(square[top, top:])
        if len(sides) < 2:
            continue
        bottoms = top + 1 + np.flatnonzero(square[sides, top + 1 :].any(axis=0))
        of_sides = np.where(square[sides[:, None], bottoms], faults(sides[:, None], top, bottoms), np.int8(2))
        left, right = np.nonzero(sides[:, None] < sides)
        of_three = faults(top, sides[left], sides[right])[:, None] + of_sides[left] + of_sides[right]
        pair, bottom = np.nonzero(of_three < 2)
        quads = np.column_stack([np.full(len(pair), top), sides[right[pair]], bottoms[bottom], sides[left[pair]]])
        yield quads[of_three[pair, bottom] + faults(quads[:, 2], quads[:, 1], quads[:, 3]) < 2]

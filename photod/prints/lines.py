"""The straight lines that may be a print's sides, and what is seen along each."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.media.pixels import Pixels
from photod.prints.background import Background, Mask, distance_from
from photod.prints.outline import Coordinates

SHORTEST_PIECE = 0.02  # these four are shares of the sheet's long side
SHORTEST_LINE = 0.05
LONGEST_GAP = 0.12  # in a line, where a print happens to have the lid's colour
SHORTEST_SIDE = 0.075  # a 35 mm frame is 0.08 of A4
MOST_LINES = 130  # a dozen prints with borders have 96
FAINTEST_EDGE = 2.0  # levels
_IN_LINE = 1.1  # pixels by which a piece may stray from its line
_REACH = 5  # pixels that are looked at on either side of a line, which is past a shadow
_WIDEST_BORDER = 15  # pixels


@dataclass(frozen=True)
class Lines:
    """Endless lines, sampled at each pixel. Side 0 of a line is the one that its normal points away from."""

    origins: Coordinates  # (lines, 2), where the samples start
    directions: Coordinates  # (lines, 2), of unit length
    in_frame: NDArray[np.bool_]  # (lines, samples)
    on_edge: NDArray[np.bool_]  # (lines, samples)
    background: NDArray[np.bool_]  # (2, lines, samples): there is lid or page on that side
    only_background: NDArray[np.bool_]  # (2, lines, samples): and still is beyond the width of a border

    @property
    def normals(self) -> Coordinates:
        return normals_of(self.directions)


def normals_of(directions: Coordinates) -> Coordinates:
    return directions[..., ::-1] * (-1, 1)


def lengths_of(segments: Coordinates) -> Coordinates:
    return np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)


def find_lines(pixels: Pixels, background: Background) -> Lines:
    distance = distance_from(pixels, background.colour)
    like_background = background.mask | (distance <= background.tolerance)
    # The logarithm brings out a white border on a white lid, and a night scene on a dark one.
    stretched = cv2.LUT(distance, (255 * np.log1p(np.arange(256) / 6) / np.log1p(255 / 6)).astype(np.uint8))
    detector = cv2.createLineSegmentDetector()
    found = [detector.detect(image)[0] for image in (stretched, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))]
    pieces = np.concatenate([np.empty((0, 2, 2)), *(each.reshape(-1, 2, 2) for each in found if each is not None)])
    seen = _joined(pieces, max(distance.shape))[:MOST_LINES]
    segments = np.concatenate([seen, _bounding_sides(like_background), _ends_at_frame(seen, distance.shape)])
    return _sampled(_distinct(segments), pixels, np.asarray(like_background, np.uint8))


def _joined(pieces: Coordinates, long_side: int) -> Coordinates:
    """Joins the pieces that continue each other. Longest first."""
    pieces = pieces[lengths_of(pieces) >= SHORTEST_PIECE * long_side]
    pieces = pieces[np.argsort(-lengths_of(pieces))]
    lengths, unused, joined = lengths_of(pieces), np.ones(len(pieces), bool), []
    starts, ends = (pieces[:, end] @ np.array([1, 1j]) for end in (0, 1))  # as complex numbers, which turn quickly
    for first in range(len(pieces)):
        if not unused[first]:
            continue
        segment, members, unused[first] = pieces[first], [first], False
        while True:
            origin, step = complex(*segment[0]), complex(*(segment[1] - segment[0]))
            a, b = ((points - origin) * (abs(step) / step) for points in (starts, ends))
            gap = np.maximum(np.minimum(a.real, b.real) - abs(step), -np.maximum(a.real, b.real))
            in_line = np.maximum(np.abs(a.imag), np.abs(b.imag)) < _IN_LINE
            if not len(more := np.flatnonzero(unused & in_line & (gap < LONGEST_GAP * long_side))):
                break
            unused[more] = False
            members += more.tolist()
            segment = _fitted(pieces[members], lengths[members])
        if (length := lengths[members].sum()) >= SHORTEST_LINE * long_side:
            joined.append((length, segment))
    return np.array([segment for _, segment in sorted(joined, key=lambda each: -each[0])]).reshape(-1, 2, 2)


def _distinct(segments: Coordinates) -> Coordinates:
    """Without those that lie on an earlier one's line."""
    normals = normals_of(segments[:, 1] - segments[:, 0]) / lengths_of(segments)[:, None]
    across = np.abs(np.einsum("bek,ak->abe", segments, normals) - (segments[:, 0] * normals).sum(axis=1)[:, None, None])
    return segments[~np.triu(across.max(axis=2) < 0.8, 1).any(axis=0)]


def _fitted(pieces: Coordinates, lengths: Coordinates) -> Coordinates:
    ends, weights = pieces.reshape(-1, 2), lengths.repeat(2)
    centre = weights @ ends / weights.sum()
    direction = np.linalg.eigh((ends - centre).T * weights @ (ends - centre))[1][:, 1]
    along = (ends - centre) @ direction
    return centre + np.outer([along.min(), along.max()], direction)


def _bounding_sides(like_background: cv2.typing.MatLike) -> Coordinates:
    """The sides of the box round each thing, which stand in for a deckled side and for one that cannot be seen."""
    things = cv2.morphologyEx(1 - like_background, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    contours, _ = cv2.findContours(things, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [box for box in map(cv2.minAreaRect, contours) if min(box[1]) >= SHORTEST_SIDE * max(things.shape)]
    corners = np.array([cv2.boxPoints(box) for box in boxes], float).reshape(-1, 4, 2)
    return np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 2)


def _ends_at_frame(segments: Coordinates, shape: tuple[int, ...]) -> Coordinates:
    """Square ends for the lines that run off the glass, which stand in for the side that lay beyond it."""
    segments = segments[lengths_of(segments) >= 2 * SHORTEST_SIDE * max(shape)]
    normals = normals_of(segments[:, 1] - segments[:, 0]).repeat(2, axis=0)
    ends, size = segments.reshape(-1, 2), np.array(shape[::-1])
    at_frame = ((ends < 4) | (ends > size - 5)).any(axis=1)
    ends = np.where(ends < 4, -0.5, np.where(ends > size - 5, size - 0.5, ends))
    return np.stack([ends - normals / 2, ends + normals / 2], axis=1)[at_frame]


def sample_strips(
    image: NDArray[np.generic], origins: Coordinates, directions: Coordinates, length: int, offsets: Coordinates
) -> NDArray[np.float32]:
    """(offsets, lines, length, channels): an image along lines, each moved sideways by every offset."""
    starts = origins + offsets[:, None, None] * normals_of(directions)
    steps = np.arange(length, dtype=np.float32)
    x, y = (
        (starts[..., axis, None].astype(np.float32) + directions[:, axis, None].astype(np.float32) * steps)
        for axis in (0, 1)
    )
    strips = cv2.remap(
        image.astype(np.float32),
        x.reshape(-1, length),
        y.reshape(-1, length),
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(strips, np.float32).reshape(len(offsets), len(origins), length, -1)


def _sampled(segments: Coordinates, pixels: Pixels, like_background: Mask) -> Lines:
    size = np.array(pixels.shape[1::-1])
    length = int(np.hypot(*size))
    directions = (segments[:, 1] - segments[:, 0]) / lengths_of(segments)[:, None]
    to_middle = ((size / 2 - segments[:, 0]) * directions).sum(axis=1)
    origins = segments[:, 0] + (to_middle - length / 2)[:, None] * directions
    x, y = (origins[:, axis, None] + directions[:, axis, None] * np.arange(length) for axis in (0, 1))
    in_frame = (x > 1.5) & (x < size[0] - 2.5) & (y > 1.5) & (y < size[1] - 2.5)
    if not len(segments):
        return Lines(origins, directions, in_frame, in_frame, *np.zeros((2, 2, 0, length), bool))

    # At an edge, the step across the line persists along it and outweighs the texture there.
    strips = sample_strips(pixels, origins, directions, length, np.array([-1.5, 0, 1.5]))
    rows = strips.reshape(-1, length, 3)
    smooth = cv2.blur(rows, (7, 1)).reshape(strips.shape)
    texture = cv2.blur(np.abs(cv2.Sobel(rows, -1, 1, 0, ksize=1)), (7, 1)).reshape(strips.shape)
    on_edge = np.zeros_like(in_frame)
    for a, b in ((0, 1), (1, 2), (0, 2)):
        steps = np.abs(smooth[a] - smooth[b]) > FAINTEST_EDGE + 1.5 * np.minimum(texture[a], texture[b])
        on_edge |= steps[..., 0] | steps[..., 1] | steps[..., 2]

    offsets = np.array([-_REACH, -3, -1.5, 1.5, 3, _REACH, -_WIDEST_BORDER, _WIDEST_BORDER], float)
    beside = sample_strips(like_background, origins, directions, length, offsets)[..., 0] > 0.6
    background = np.stack([beside[:3].any(axis=0), beside[3:6].any(axis=0)])
    on_edge |= (beside[1] & ~background[1]) | (beside[4] & ~background[0])
    return Lines(origins, directions, in_frame, on_edge & in_frame, background, background & beside[6:])

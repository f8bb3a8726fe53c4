"""Stage one: where each point of the first picture lies in the second (Jaimes 2003, 5.3.5.1).

Interest points give a similarity or a homography. With too few points, the motion of the stored grids' cells stands
in. What neither explains, such as parallax, is left to the optical flow of stage two.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import atan2, degrees, log, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.prepared_picture import Points, PreparedPicture
from photod.features.description import Floats

Matrix = NDArray[np.floating]
Size = tuple[int, int]

FEWEST_POINTS = 10  # fewer agree on a homography by chance
REPROJECTION = 3.0  # pixels; forgives a hand-held camera's parallax
CLEAR_MATCH = 0.82  # Lowe's ratio of the best distance to the second best, a little looser for binary descriptors
HOMOGRAPHY_GAIN = 1.15, 3  # its four extra unknowns must win this factor, and this many points more, over a similarity
HOMOGRAPHY_TRIES = 300  # finds a plane that holds a third of the matches nearly always
MOST_AREA_RATIO = 30  # beyond it a fit has run wild
NO_MATCHES = np.empty((0, 2, 2), np.float32)
_COVER_SIDE = 100  # shares of a frame are counted to a hundredth of its side


class AlignedBy(StrEnum):
    """What an alignment was fitted to."""

    FRAMES = "frames"
    POINTS = "points"
    CELLS = "cells"


@dataclass(frozen=True)
class Alignment:
    by: AlignedBy
    matrix: Matrix  # 3x3, from the first picture's pixels to the second's
    sizes: tuple[Size, Size]
    matches: Floats  # (points, 2, 2): each agreeing point's place in the two pictures

    @cached_property
    def outline(self) -> Floats:
        """The corners of the first picture, in the second's pixels."""
        return project(self.matrix, corners(self.sizes[0]))

    @cached_property
    def shares(self) -> tuple[float, float]:
        """How much of each picture the other shows too."""
        inverse = project(np.linalg.inv(self.matrix), corners(self.sizes[1]))
        return _covered(inverse, self.sizes[0]), _covered(self.outline, self.sizes[1])

    @property
    def scale(self) -> float:
        """How many of the second picture's pixels one of the first's becomes."""
        return sqrt(cv2.contourArea(self.outline) / (self.sizes[0][0] * self.sizes[0][1]))

    @property
    def zoom(self) -> float:
        """How much larger things are in the second picture, as a share of its frame."""
        return sqrt(cv2.contourArea(self.outline) / (self.sizes[1][0] * self.sizes[1][1]))

    @property
    def angle(self) -> float:
        """Clockwise degrees."""
        across = self.outline[1] - self.outline[0] + self.outline[2] - self.outline[3]
        return degrees(atan2(across[1], across[0]))

    @property
    def turn(self) -> int:
        return round(self.angle / 90) % 4 * 90

    @property
    def tilt(self) -> float:
        return abs((self.angle + 45) % 90 - 45)

    @property
    def reshaping(self) -> float:
        """The log of the ratio of the frames' proportions: large between a portrait and a landscape frame."""
        first, second = (log(width / height) for width, height in self.sizes)
        return abs(second + first if self.turn % 180 else second - first)

    @property
    def skew(self) -> float:
        """How far the frame is from keeping its shape, as a share of its size: the mark of another viewpoint."""
        before, after = (quad[:, 0] + 1j * quad[:, 1] for quad in (corners(self.sizes[0]), self.outline))
        before, after = before - before.mean(), after - after.mean()
        fitted = before * np.vdot(before, after) / np.vdot(before, before)
        return float(np.linalg.norm(after - fitted) / np.linalg.norm(after))


def corners(size: Size) -> Floats:
    return np.array([(0, 0), (size[0], 0), size, (0, size[1])], np.float32) - 0.5


def project(matrix: Matrix, places: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(places[None], matrix)[0], np.float32)


def frame_to_frame(first: Size, second: Size, turn: int) -> Matrix:
    """The map that lays one whole frame on another after a clockwise turn."""
    target = np.roll(corners(second), -(turn // 90), axis=0)
    return np.vstack([cv2.getAffineTransform(corners(first)[:3], target[:3]), [0, 0, 1]])


def align_whole(a: PreparedPicture, b: PreparedPicture, turn: int) -> Alignment:
    return Alignment(AlignedBy.FRAMES, frame_to_frame(a.size, b.size, turn), (a.size, b.size), NO_MATCHES)


def align_points(a: PreparedPicture, b: PreparedPicture) -> Alignment | None:
    return _fit_plane(_match(a.points, b.points), (a.size, b.size))


def align_cells(a: PreparedPicture, b: PreparedPicture, motion: Matrix, rotations: tuple[int, int]) -> Alignment:
    """Express the motion between two grids in pixels. `rotations` are the turns at which the grids were computed."""
    # A frame of one pixel runs from -0.5 to 0.5, as a grid does.
    first, second = (frame_to_frame(each.size, (1, 1), turn) for each, turn in zip((a, b), rotations, strict=True))
    matrix, sizes = np.linalg.inv(second) @ motion @ first, (a.size, b.size)
    return Alignment(
        AlignedBy.CELLS, matrix if _plausible(matrix, sizes) else np.linalg.inv(second) @ first, sizes, NO_MATCHES
    )


def _match(first: Points, second: Points) -> Floats:
    """Points whose best match is clearly better than their second best, one to each point of the second picture."""
    if min(len(first.places), len(second.places)) < FEWEST_POINTS:
        return NO_MATCHES
    distances, nearest = cv2.batchDistance(
        first.descriptors, second.descriptors, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    clear = np.flatnonzero(distances[:, 0] < CLEAR_MATCH * distances[:, 1])
    clear = clear[np.argsort(distances[clear, 0], kind="stable")]
    clear = clear[np.sort(np.unique(nearest[clear, 0], return_index=True)[1])]
    return np.stack([first.places[clear], second.places[nearest[clear, 0].astype(np.intp)]], axis=1)


def _fit_plane(matches: Floats, sizes: tuple[Size, Size]) -> Alignment | None:
    """A similarity if it does nearly as well as a homography, which runs wild beyond the points that it has seen.

    OpenCV's RANSAC starts from a fixed seed on every call, so the result is repeatable.
    """
    if len(matches) < FEWEST_POINTS:
        return None
    source, target = matches[:, 0].copy(), matches[:, 1].copy()
    fits = []
    similarity, agree = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=REPROJECTION)
    if similarity is not None:
        fits.append((HOMOGRAPHY_GAIN[0] * agree.sum() + HOMOGRAPHY_GAIN[1], np.vstack([similarity, [0, 0, 1]]), agree))
    # A few points agree on a similarity wherever a homography can be found, and searching in vain is slow.
    if fits and agree.sum() >= FEWEST_POINTS / 2 and fits[0][0] < len(matches):
        homography, agree = cv2.findHomography(source, target, cv2.RANSAC, REPROJECTION, maxIters=HOMOGRAPHY_TRIES)
        if homography is not None:
            fits.append((int(agree.sum()), homography, agree))
    for _, matrix, agree in sorted(fits, key=lambda fit: -fit[0]):
        if agree.sum() >= FEWEST_POINTS and _plausible(matrix, sizes):
            return Alignment(AlignedBy.POINTS, matrix, sizes, matches[agree.ravel().astype(bool)])
    return None


def _plausible(matrix: Matrix, sizes: tuple[Size, Size]) -> bool:
    """Each frame must stay a convex shape of a sane size, face up, in the other picture."""
    if abs(np.linalg.det(matrix)) < 1e-6:
        return False
    for mapping, size in zip((matrix, np.linalg.inv(matrix)), sizes, strict=True):
        outline = project(mapping, corners(size))
        area = cv2.contourArea(outline, oriented=True) / (size[0] * size[1])
        if not (1 / MOST_AREA_RATIO < area < MOST_AREA_RATIO and cv2.isContourConvex(outline)):
            return False
    return True


def _covered(outline: Floats, size: Size) -> float:
    # Clipping polygons is unreliable when their edges coincide, as those of copies do, so count pixels instead.
    mask = np.zeros((_COVER_SIDE, _COVER_SIDE), np.uint8)
    scaled = (outline + 0.5) * _COVER_SIDE / np.array(size) - 0.5
    cv2.fillConvexPoly(mask, np.round(scaled * 16).astype(np.int32), 1, shift=4)
    return cv2.countNonZero(mask) / mask.size

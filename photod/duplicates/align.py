"""Stage one: where each point of the first picture lies in the second (Jaimes 2003, 5.3.5.1).

Interest points give a homography. Where the camera moved through a scene with depth, the fundamental matrix accepts
the matches that no homography explains. With too few points, blocks are matched for a translation and a zoom.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import atan2, degrees, log, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.prepared_picture import Points, PreparedPicture, resized
from photod.features.description import Floats

Matrix = NDArray[np.floating]
Size = tuple[int, int]

FEWEST_POINTS = 10
REPROJECTION = 3.0  # pixels
NO_MATCHES = np.empty((0, 2, 2), np.float32)
BLOCK_SIDE = 64
BLOCK_ZOOMS = (1.0, 0.9, 1.11, 0.8, 1.25, 0.7, 1.43)


@dataclass(frozen=True)
class Alignment:
    method: str  # frames, homography, parallax or blocks
    matrix: Matrix  # 3x3, from the first view's pixels to the second's
    sizes: tuple[Size, Size]
    matches: Floats  # (points, 2, 2): each agreeing point's place in the two views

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
        """How many of the second view's pixels one of the first's becomes."""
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
    return Alignment("frames", frame_to_frame(a.size, b.size, turn), (a.size, b.size), NO_MATCHES)


def align_quickly(a: PreparedPicture, b: PreparedPicture) -> Alignment | None:
    return _fit_plane(_match(a.quick_points, b.quick_points), (a.size, b.size))


def align_thoroughly(a: PreparedPicture, b: PreparedPicture) -> Alignment | None:
    matches = _match(a.thorough_points, b.thorough_points)
    plane = _fit_plane(matches, (a.size, b.size))
    if plane is None or len(plane.matches) > 0.7 * len(matches) or len(matches) < 2 * FEWEST_POINTS:
        return plane
    _, agree = cv2.findFundamentalMat(matches[:, 0], matches[:, 1], cv2.FM_RANSAC, 1.0, 0.99, 500)
    if agree is None:
        return plane
    # A line is easy to hit by chance, so a match must also land near where the plane puts it.
    near = np.linalg.norm(project(plane.matrix, matches[:, 0]) - matches[:, 1], axis=1) < 0.12 * max(b.size)
    in_depth = matches[agree.ravel().astype(bool) & near]
    if len(in_depth) < 1.3 * len(plane.matches):
        return plane
    return replace(plane, method="parallax", matches=in_depth)


def align_blocks(a: PreparedPicture, b: PreparedPicture, turn: int) -> Alignment:
    """The zoom and translation at which the middle of the first picture correlates best with the second."""
    first, second = np.rot90(a.levelled, -(turn // 90)), b.levelled
    scale = BLOCK_SIDE / max(second.shape)
    target = _relief(resized(second, round(second.shape[1] * scale), round(second.shape[0] * scale)))
    margin = BLOCK_SIDE // 2
    padded = np.pad(target, margin)
    best, matrix = -np.inf, np.eye(3)
    for zoom in BLOCK_ZOOMS:
        size = round(first.shape[1] * scale * zoom), round(first.shape[0] * scale * zoom)
        block = _relief(resized(np.ascontiguousarray(first), *size))
        if block.shape[0] > padded.shape[0] or block.shape[1] > padded.shape[1]:
            continue
        scores = cv2.matchTemplate(padded, block, cv2.TM_CCORR)
        _, peak, _, (x, y) = cv2.minMaxLoc(scores)
        peak /= float(np.linalg.norm(block)) + 1e-6
        if peak > best:
            x, y = (x, y) if peak > 0 else (margin, margin)
            shift = np.array([[1, 0, x - margin], [0, 1, y - margin], [0, 0, 1]])
            enlarge = frame_to_frame((target.shape[1], target.shape[0]), b.size, 0)
            best, matrix = peak, enlarge @ shift @ frame_to_frame(a.size, size, turn)
    return Alignment("blocks", matrix, (a.size, b.size), NO_MATCHES)


def _relief(grey: NDArray[np.uint8]) -> Floats:
    shades = grey.astype(np.float32)
    return np.asarray(cv2.GaussianBlur(shades, (0, 0), 0.8) - cv2.GaussianBlur(shades, (0, 0), 5), np.float32)


def _match(first: Points, second: Points) -> Floats:
    """Points whose best match is clearly better than their second best, one to each point of the second picture."""
    if min(len(first.places), len(second.places)) < FEWEST_POINTS:
        return NO_MATCHES
    kind = cv2.CV_32S if first.norm == cv2.NORM_HAMMING else cv2.CV_32F
    distances, nearest = cv2.batchDistance(first.descriptors, second.descriptors, kind, normType=first.norm, K=2)
    clear = np.flatnonzero(distances[:, 0] < 0.82 * distances[:, 1])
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
        fits.append((1.15 * agree.sum() + 3, np.vstack([similarity, [0, 0, 1]]), agree))
    # A few points agree on a similarity wherever a homography can be found, and searching in vain is slow.
    if fits and agree.sum() >= FEWEST_POINTS / 2 and fits[0][0] < len(matches):
        homography, agree = cv2.findHomography(source, target, cv2.RANSAC, REPROJECTION, maxIters=600)
        if homography is not None:
            fits.append((int(agree.sum()), homography, agree))
    for _, matrix, agree in sorted(fits, key=lambda fit: -fit[0]):
        if agree.sum() >= FEWEST_POINTS and _plausible(matrix, sizes):
            return Alignment("homography", matrix, sizes, matches[agree.ravel().astype(bool)])
    return None


def _plausible(matrix: Matrix, sizes: tuple[Size, Size]) -> bool:
    """Each frame must stay a convex shape of a sane size, face up, in the other's view."""
    if abs(np.linalg.det(matrix)) < 1e-6:
        return False
    for mapping, size in zip((matrix, np.linalg.inv(matrix)), sizes, strict=True):
        outline = project(mapping, corners(size))
        area = cv2.contourArea(outline, oriented=True) / (size[0] * size[1])
        if not (1 / 30 < area < 30 and cv2.isContourConvex(outline)):
            return False
    return True


def _covered(outline: Floats, size: Size) -> float:
    # Clipping polygons is unreliable when their edges coincide, as those of copies do, so count pixels instead.
    mask = np.zeros((size[1], size[0]), np.uint8)
    cv2.fillConvexPoly(mask, np.round(outline * 16).astype(np.int32), 1, shift=4)
    return cv2.countNonZero(mask) / mask.size

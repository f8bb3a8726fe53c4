"""Pages, screenshots, logos and blank frames, where looking alike means nothing and every mark counts."""

import cv2
import numpy as np

from photod.duplicates.align import Alignment, frame_to_frame
from photod.duplicates.copies import reread
from photod.duplicates.shot import Shot
from photod.duplicates.view import Grey, View, grey_of, resized

READING_SIDE = 2000
INK = 24  # grey levels from the ground
MANY_MARKS = 20
DRAWN_FORMATS = {"PNG", "WEBP", "GIF"}


def is_blank(view: View) -> bool:
    """A lens cap, a pocket or the back of a print: nothing in it could show that another is the same scene."""
    shades = cv2.blur(view.pixels, (3, 3)).reshape(-1, 3)
    return bool(
        np.ptp(view.miniature, axis=(0, 1)).max() < 32 and max(np.ptp(shades[:, each]) for each in range(3)) < 48
    )


def is_document(shot: Shot, view: View) -> bool:
    commonest = np.bincount(view.grey[::2, ::2].ravel()).max() / view.grey[::2, ::2].size
    if commonest > 0.25 and shot.metadata.camera is None and shot.metadata.format in DRAWN_FORMATS:
        return True
    plain = cv2.morphologyEx(view.grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < 10
    if plain.mean() < 0.45:
        return False
    ground = cv2.medianBlur(view.grey, 15)
    even = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)) < 14
    if even.mean() > 0.97 and np.median(ground) > 170:
        return True  # paper with a few strokes on it
    return bool(even.mean() > 0.6 and _marks(view.grey, np.asarray(ground, np.uint8), even) >= MANY_MARKS)


def has_writing(view: View) -> bool:
    """More than a stamp or a date, which the backs of different prints have in common."""
    ink = cv2.absdiff(view.grey, cv2.medianBlur(view.grey, 15)) > 2 * INK
    return bool(ink.mean() > 0.008)


def same_marks(a: Shot, b: Shot, alignment: Alignment, mirrored: bool) -> bool:
    """Whether every stroke in the overlap of two documents has its like in the other, at reading size."""
    pictures = reread(a, READING_SIDE), reread(b, READING_SIDE)
    if pictures[0] is None or pictures[1] is None:
        return False
    first, second = grey_of(pictures[0]), grey_of(pictures[1][:, ::-1].copy() if mirrored else pictures[1])
    # Both are brought to the resolution of the coarser.
    zoom = np.sqrt(cv2.contourArea(alignment.outline) / np.prod(alignment.sizes[0]))
    scale = min(first.shape[1] / alignment.sizes[0][0], zoom * second.shape[1] / alignment.sizes[1][0])
    size, other_size = (
        (round(width * by), round(height * by))
        for (width, height), by in zip(alignment.sizes, (scale, scale / zoom), strict=True)
    )
    first, second = resized(first, *size), resized(second, *other_size)
    matrix = (
        frame_to_frame(alignment.sizes[1], other_size, 0)
        @ alignment.matrix
        @ frame_to_frame(size, alignment.sizes[0], 0)
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    overlap = cv2.warpPerspective(np.full_like(second, 255), matrix, size, flags=flags) == 255
    overlap = cv2.erode(overlap.astype(np.uint8), np.ones((15, 15), np.uint8)) > 0
    second = np.asarray(
        cv2.warpPerspective(second, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.uint8
    )
    if not overlap.any():
        return False
    one, other = _strokes(first, overlap), _strokes(second, overlap)
    other = _flattened_onto(other, one)
    near = np.ones((3, 3), np.uint8)
    stray = np.maximum.reduce([
        cv2.subtract(one, cv2.dilate(other, near)), cv2.subtract(other, cv2.dilate(one, near)),
        cv2.subtract(cv2.erode(other, near), one), cv2.subtract(cv2.erode(one, near), other),
    ])  # fmt: skip
    return bool(cv2.blur(stray, (2, 2))[overlap].max() < 32)


def _marks(grey: Grey, ground: Grey, even: np.ndarray) -> int:
    """Separate runs of ink on an even ground that are long and low, as words and lines are, lying either way."""
    ink = (cv2.absdiff(grey, ground) > INK) & even
    joined = cv2.morphologyEx(ink.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))
    boxes = cv2.connectedComponentsWithStats(joined)[2][1:]
    short, long = np.sort(boxes[:, 2:4], axis=1).T
    words = (short >= 2) & (short <= 16) & (long >= 5) & (boxes[:, 4] >= 0.45 * short * long)
    return int(words.sum()) if boxes[words, 4].sum() > 0.4 * boxes[:, 4].sum() else 0


def _strokes(grey: Grey, overlap: np.ndarray) -> Grey:
    """The picture without its lighting, around mid-grey, with its strongest ink at a fixed depth."""
    relief = cv2.GaussianBlur(grey, (0, 0), 0.7).astype(np.float32) - cv2.blur(grey, (41, 41))
    depth = max(float(np.quantile(np.abs(relief[overlap][::3]), 0.999)), 2 * INK)
    return np.clip(128 + 110 * relief / depth, 0, 255).astype(np.uint8)


def _flattened_onto(moved: Grey, base: Grey) -> Grey:
    """Undo the bow of a page, with a flow too smooth to turn one character into another."""
    if min(base.shape) < 128:
        return moved
    height, width = base.shape
    small = [resized(each, width // 2, height // 2) for each in (base, moved)]
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(small[0], small[1], None)  # type: ignore[call-overload]
    weight = np.abs(cv2.Laplacian(small[0], cv2.CV_32F))[..., None] ** 2 + 1e-2
    flow = cv2.blur(flow * weight, (51, 51)) / cv2.blur(weight, (51, 51))[..., None]
    places = 2 * cv2.resize(flow, (width, height)) + np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(
        np.float32
    )
    return np.asarray(cv2.remap(moved, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8)  # type: ignore[call-overload]

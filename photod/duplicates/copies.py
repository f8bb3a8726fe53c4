"""The strict check behind the verdict `copy`: nothing but resampling and compression may tell two files apart."""

from math import sqrt

import cv2
import numpy as np

from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.pair import PreparedPair
from photod.duplicates.residuals import BLOCK, excesses, of_one_size
from photod.errors import UnreadablePhoto
from photod.features.description import Pixels, turned
from photod.media.metadata import Metadata
from photod.media.read import read_image, read_photo

MOST_PIXELS = 16_000_000
LEAST_SIDE = 1024  # below this a reader may take the preview that a camera embedded
ALPHA_SIDE = 512
FINDINGS = {
    None: "at full size, only resampling and compression tell them apart",
    "time": "they were taken moments apart",
    "unread": "a file has changed or cannot be read, so nothing is promised",
    "pages": "both have further pages or frames, which are not compared",
    "tiny": "they differ, and are too small to tell why",
    "transparency": "they are not transparent in the same places",
    "tone": "brightness, contrast or colour differ",
    "sharpness": "one is sharper",
    "noise": "each has its own sensor noise",
    "detail": "a detail differs",
    "small print": "the print is too small to vouch for",
    "area": "an area differs",
}


def whole_frame_turn(pair: PreparedPair) -> int | None:
    """The turn at which two pictures have one shape and, seen small, look the same."""
    first, second = pair.first.miniature, pair.second.miniature
    errors = {
        turn: cv2.norm(turned(first, turn), second, cv2.NORM_L1) / second.size
        for turn in (0, 90, 180, 270)
        if _same_shape(pair.a.metadata, pair.b.metadata, turn)
    }
    turn = min(errors, key=lambda turn: errors[turn], default=None)
    return turn if turn is not None and errors[turn] < 5 else None


def find_fault(pair: PreparedPair, turn: int, in_print: bool) -> str | None:
    """Why the two are not copies, as a key of FINDINGS. Both files are decoded again, at the smaller one's size."""
    a, b = pair.a, pair.b
    # The times say that the shutter fired twice. Only untouched pixels overrule them.
    if pair.two_exposures and not np.array_equal(turned(pair.first.preview, turn), pair.second.preview):
        return "time"
    if min(a.metadata.pages, b.metadata.pages) > 1:
        return "pages"
    pictures = _at_one_size(a, b, turn)
    if pictures is None:
        return "unread"
    if (a.metadata.has_alpha or b.metadata.has_alpha) and not _same_alpha(a, b, turn):
        return "transparency"
    if np.array_equal(*pictures):
        return None
    if pair.two_exposures:
        return "time"
    if min(pictures[0].shape[:2]) < 4 * BLOCK:
        return "tiny"
    found = excesses(*pictures, a.metadata, b.metadata, turn)
    fault = next((fault for fault, excess in found.items() if excess > 1), None)
    # In print under ten pixels high, resampling errs as much as another digit would.
    if fault is None and in_print and found["detail"] > 0.6 and not of_one_size(a.metadata, b.metadata):
        return "small print"
    return fault


def name_copy(a: Metadata, b: Metadata, turn: int) -> str:
    ways = {"turned": turn != 0, "resized": not of_one_size(a, b), "converted": a.format != b.format}
    return " and ".join(way for way, applies in ways.items() if applies) or "saved again"


def reread(shot: ComparedPicture, side: int) -> Pixels | None:
    """The picture at no less than this size, if the file still holds it."""
    try:
        photo = read_photo(shot.path, side)
    except UnreadablePhoto:
        return None
    return photo.pixels if photo.sha256 == shot.sha256 else None


def _at_one_size(a: ComparedPicture, b: ComparedPicture, turn: int) -> tuple[Pixels, Pixels] | None:
    """Both pictures at the smaller one's size, the first turned to match."""
    smaller = min(a.metadata, b.metadata, key=lambda metadata: metadata.width * metadata.height)
    side = max(smaller.width, smaller.height) * min(1, sqrt(MOST_PIXELS / (smaller.width * smaller.height)))
    # Twice the side where the file has it: a decoder's own shrinking shifts the picture by part of a pixel.
    sides = (side if of_one_size(shot.metadata, smaller) else max(2 * side, LEAST_SIDE) for shot in (a, b))
    first, second = map(reread, (a, b), map(round, sides), strict=False)
    if first is None or second is None:
        return None
    first = turned(first, turn)
    height, width = min(first.shape[:2], second.shape[:2], key=lambda shape: shape[0] * shape[1])
    if first.shape != second.shape:
        first, second = (
            np.asarray(cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
            for each in (first, second)
        )
    return first, second


def _same_alpha(a: ComparedPicture, b: ComparedPicture, turn: int) -> bool:
    """The pixels come laid on a backdrop, against which a shape of the backdrop's own colour would vanish."""
    try:
        first, second = (
            np.asarray(read_image(shot.path).convert("RGBA").getchannel("A").resize((ALPHA_SIDE, ALPHA_SIDE)))
            for shot in (a, b)
        )
    except UnreadablePhoto:
        return False
    first, second = (cv2.blur(alpha, (9, 9)) for alpha in (turned(first, turn), second))
    return cv2.norm(first, second, cv2.NORM_INF) < 40


def _same_shape(a: Metadata, b: Metadata, turn: int) -> bool:
    first, second = (a.height, a.width) if turn % 180 else (a.width, a.height), (b.width, b.height)
    (width, height), (large_width, large_height) = sorted([first, second], key=lambda size: size[0] * size[1])
    if (width == large_width) != (height == large_height) and min(width, height) > 100:
        return False  # a resize changes both sides; this lost a row or a column
    # Whoever resized it may have rounded either side either way.
    return abs(width * large_height - height * large_width) <= max(large_width, large_height) * 1.5

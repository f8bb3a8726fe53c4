"""A few bytes per picture, by which likely duplicates are found without opening a file.

Two binary codes go into the index: one for what the picture shows, and one for its layout of light and dark, which
is the same however the picture is turned, mirrored, toned or framed. A small grey thumbnail follows them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.features.description import Floats, Pixels
from photod.features.signature import Signature

CODE_BYTES = (32, 32)
CODE_RADII = (76, 64)  # bits: an embedding similarity of about 0.6, and a layout that an edit keeps
THUMBNAIL = 12  # pixels along each side: coarse enough to survive a slight crop
FREQUENCIES = 8  # the thumbnail's higher cosine terms are mostly noise
STRAIGHT_EDGE = 0.4  # the share of a row in which the picture begins, where a frame ends
FRAME_RIPPLE = 10  # grey levels by which compression makes a plain frame vary


def fingerprint(pixels: Pixels, signature: Signature) -> bytes:
    thumbnail = _thumbnail(pixels)
    embedding = np.asarray(signature.embedding, np.float32)
    content_code = np.packbits(_hyperplanes(len(embedding)) @ embedding > 0)
    return content_code.tobytes() + _layout_code(thumbnail).tobytes() + thumbnail.tobytes()


def index_codes(fingerprint: bytes) -> tuple[bytes, ...]:
    return fingerprint[: CODE_BYTES[0]], fingerprint[CODE_BYTES[0] : sum(CODE_BYTES)]


def layout_likeness(first: bytes, others: Sequence[bytes]) -> Floats:
    """Correlations of the first thumbnail with the others': (others, 2, 4), by its mirroring and clockwise turns."""
    stored = np.frombuffer(b"".join([first, *others]), np.uint8).reshape(len(others) + 1, -1)
    thumbnails = stored[:, sum(CODE_BYTES) :].astype(np.float32)
    thumbnails -= thumbnails.mean(axis=1, keepdims=True)
    thumbnails /= np.linalg.norm(thumbnails, axis=1, keepdims=True) + 1e-6
    likeness = thumbnails[1:] @ thumbnails[0][_symmetries()].T
    blank = np.ptp(thumbnails, axis=1) == 0
    likeness[blank[1:] & blank[0]] = 1
    return likeness.reshape(-1, 2, 4)


def _thumbnail(pixels: Pixels) -> NDArray[np.uint8]:
    side = 16 * THUMBNAIL
    grey = cv2.cvtColor(cv2.resize(pixels, (side, side), interpolation=cv2.INTER_LINEAR), cv2.COLOR_RGB2GRAY)
    inner = grey[_inside_frame(grey), _inside_frame(grey.T)]
    if inner.shape != grey.shape:
        grey = cv2.resize(inner, (side, side), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(grey, (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_AREA), np.uint8)


def _inside_frame(grey: NDArray[np.generic]) -> slice:
    """The rows between two plain bands of one shade, or all of them."""
    rows = grey.astype(np.int16)
    shade = rows[0, 0]
    if np.abs(rows[[0, -1]] - shade).max() > FRAME_RIPPLE:
        return slice(None)
    unlike = (np.abs(rows - shade) > 2 * FRAME_RIPPLE).mean(axis=1)
    busy = np.flatnonzero(unlike)
    if len(busy) < len(rows) // 4:
        return slice(None)
    # A frame ends along a straight line. A subject on a plain ground does not, and where it starts depends on noise.
    straight = max(unlike[busy[:3]].max(), unlike[busy[-3:]].max()) > STRAIGHT_EDGE
    return slice(busy[0], busy[-1] + 1) if straight else slice(None)


def _layout_code(thumbnail: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Mirroring negates the odd cosine terms and a turn also transposes them, so these sums of products are fixed."""
    terms = cv2.dct(thumbnail.astype(np.float32))
    u, v, s, t = _term_pairs()
    return np.packbits(terms[u, v] * terms[s, t] + terms[v, u] * terms[t, s] > 0)


@cache
def _term_pairs() -> NDArray[np.intp]:
    """The lowest pairs of cosine terms that are odd along the same axes, each without its transposed twin."""
    terms = [(u, v) for u in range(FREQUENCIES + 1) for v in range(FREQUENCIES + 1) if u or v]
    pairs = {
        min(tuple(sorted([(u, v), (s, t)])), tuple(sorted([(v, u), (t, s)])))
        for (u, v), (s, t) in combinations(terms, 2)
        if (u - s) % 2 == 0 and (v - t) % 2 == 0
    }
    rows = sorted(((*first, *second) for first, second in pairs), key=lambda row: (sum(row), row))
    return np.array(rows[: 8 * CODE_BYTES[1]]).T


@cache
def _hyperplanes(dimensions: int) -> Floats:
    # RandomState's stream is frozen across NumPy versions, and stored codes must stay comparable.
    return np.random.RandomState(0).choice([-1, 1], (8 * CODE_BYTES[0], dimensions)).astype(np.float32)


@cache
def _symmetries() -> NDArray[np.intp]:
    cells = np.arange(THUMBNAIL**2).reshape(THUMBNAIL, THUMBNAIL)
    return np.array([np.rot90(side, -turns).ravel() for side in (cells, np.fliplr(cells)) for turns in range(4)])

"""How the difference between two pictures of one size compares with what resampling and compression leave.

Compression errs a little everywhere, and more beside edges. A changed digit, a retouch or a caption errs a lot in one
place; a change of tone errs in one direction; and a second exposure has its own sensor noise, which in the lowest
frequencies is stronger than JPEG's rounding.
"""

from math import hypot, sqrt
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.prepared_picture import Grey, grey_of, resized
from photod.features.description import Floats, Pixels
from photod.media.metadata import Metadata

LOSSY_WITHOUT_TABLES = {"WEBP", "HEIF", "AVIF"}
BLOCK = 8


def excesses(first: Pixels, second: Pixels, a: Metadata, b: Metadata, turn: int) -> dict[str, float]:
    """Each kind of difference, as a multiple of the most that a copy may show."""
    same_size = of_one_size(a, b)
    if not same_size:
        first, second = first[1:-1, 1:-1], second[1:-1, 1:-1]  # resamplers differ in what they assume beyond the edge
    greys = grey_of(first), grey_of(second)
    blocks = [np.asarray(cv2.cvtColor(_block_means(each), cv2.COLOR_RGB2YCrCb), np.float32) for each in (first, second)]
    smooth = [np.asarray(cv2.GaussianBlur(grey, (5, 5), 1), np.uint8) for grey in greys]
    contrast = np.asarray(_contrast(smooth[0], smooth[1], 5), np.uint8)
    busy = _block_means(contrast)
    # Ringing that is cut off at white or black no longer averages out, so print on paper seems to change in tone.
    unbiased = (busy < 15) | (_block_means(np.asarray(cv2.inRange(greys[0], (4,), (251,)), np.uint8)) == 255)
    step = max(_step(a, b), _step(b, a))
    return {
        "tone": _tone(blocks[0][unbiased], blocks[1][unbiased], step) if unbiased.sum() > 5 else 0,
        "sharpness": _sharpness(*greys, step, same_size),
        "noise": _noise(*greys, a, b, turn) if same_size else 0,
        "detail": _fine_spot(smooth[0], smooth[1], contrast, step, same_size),
        "area": _faint_spot(blocks[0], blocks[1], busy, step, same_size),
    }


def of_one_size(a: Metadata, b: Metadata) -> bool:
    return sorted((a.width, a.height)) == sorted((b.width, b.height))


def _step(metadata: Metadata, other: Metadata) -> float:
    """The step to which a file's encoder rounded the lowest frequencies, by the scaling of JPEG's standard table."""
    quality = metadata.quality
    if quality is None and metadata.format in LOSSY_WITHOUT_TABLES:
        # Unknown. A conversion is given room, but two of one format may well be a phone's burst.
        quality = 94 if metadata.format == other.format and of_one_size(metadata, other) else 60
    if quality is None:
        return 0
    return max(1, 12 * (50 / max(quality, 5) if quality < 50 else 2 - quality / 50))


def _block_means(pixels: Pixels) -> Floats:
    rows, columns = pixels.shape[0] // BLOCK, pixels.shape[1] // BLOCK
    return resized(pixels[: rows * BLOCK, : columns * BLOCK], columns, rows).astype(np.float32)


def _tone(first: Floats, second: Floats, step: float) -> float:
    """The largest mean difference among the darker, middle and lighter parts of each channel."""
    worst = 0.0
    for channel, allowed in enumerate((1.0 + step / 25, 1.3 + step / 10, 1.3 + step / 10)):
        one, other = first[..., channel].ravel(), second[..., channel].ravel()
        stride = 1 + len(one) // 20_000
        one, other = one[::stride], other[::stride]
        for part in np.array_split((one - other)[np.argsort(one + other)], 5):
            part = part.clip(np.median(part) - 3, np.median(part) + 3)  # a local change is not one of tone
            worst = max(worst, abs(float(part.mean())) / (allowed + 2 * float(part.std()) / sqrt(len(part))))
    return worst


def _noise(first: Grey, second: Grey, a: Metadata, b: Metadata, turn: int) -> float:
    if a.format != b.format and {a.format, b.format} & LOSSY_WITHOUT_TABLES:
        return 0  # a foreign codec would pass for noise, and one camera writes one format
    terms = _lowest_terms(first, second)
    if len(terms) < 30:
        return 0
    # Quantiles, scaled to a normal distribution's deviation, are deaf to a local change.
    typical, rare = np.quantile(terms, [0.8, 0.9]) / (1.28, 1.64)
    if turn == 0 and a.quality and _encoding(a) == _encoding(b):
        return float(rare) / 0.7  # rounding to the same steps on the same blocks changes next to nothing
    return float(typical) / (1.15 * hypot(_step(a, b), _step(b, a)) / sqrt(12) + 0.35)


def _encoding(metadata: Metadata) -> tuple[object, ...]:
    return metadata.quality, metadata.orientation or 1, metadata.camera_original


def _lowest_terms(first: Grey, second: Grey) -> Floats:
    """The difference in the three lowest cosine terms of each block, leaving out blocks that may be clipped."""
    rows, columns = first.shape[0] // BLOCK, first.shape[1] // BLOCK
    stride = 1 + rows * columns // 10_000

    def blocks(grey: Grey) -> Floats:
        cells = grey[: rows * BLOCK, : columns * BLOCK].reshape(rows, BLOCK, columns, BLOCK)[::stride]
        return cells.swapaxes(1, 2).reshape(-1, BLOCK * BLOCK).astype(np.float32)

    one, other = blocks(first), blocks(second)
    cosines = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
    basis = np.array([np.outer(cosines[u], cosines[v]).ravel() for u, v in ((0, 1), (1, 0), (1, 1))])
    level = one.mean(axis=1)
    span, inside = np.ptp(one, axis=1), (one.min(axis=1) > 0) & (one.max(axis=1) < 255)
    calm = (level > 1) & (level < 252) & (span < np.where(inside, 100, 25))
    return np.abs((one - other)[calm] @ basis.T)


def _contrast(first: NDArray[Any], second: NDArray[Any], reach: int) -> NDArray[Any]:
    """The range of shades around each place, in whichever picture has less: a caption must not excuse itself."""
    kernel = np.ones((reach, reach), np.uint8)
    return cv2.min(
        cv2.morphologyEx(first, cv2.MORPH_GRADIENT, kernel), cv2.morphologyEx(second, cv2.MORPH_GRADIENT, kernel)
    )


def _fine_spot(first: Grey, second: Grey, contrast: Grey, step: float, same_size: bool) -> float:
    floor, slope = 4.5 + 0.9 * step, 0.03 + step / 400 if same_size else 0.27
    allowed = cv2.LUT(contrast, (floor + slope * np.arange(256)).clip(0, 255).astype(np.uint8))
    return float(cv2.divide(cv2.absdiff(first, second), allowed, scale=50).max()) / 50


def _faint_spot(first: Floats, second: Floats, busy: Floats, step: float, same_size: bool) -> float:
    # Colour is stored at half the resolution and rounded harder, and bleeds across edges.
    allowed = 4 + step / 2.2 + 0.25 * _contrast(first, second, 3).astype(np.float32)
    allowed[..., 0] = 2.5 + step / 5 + (0.03 if same_size else 0.12) * busy
    allowed[..., 1:] += 0.04 * busy[..., None]
    return float((np.abs(first - second) / allowed).max())


def _sharpness(first: Grey, second: Grey, step: float, same_size: bool) -> float:
    """Compares the strength of edges a few pixels wide, which outlast compression and any sound resampling."""
    strengths = [
        cv2.norm(cv2.Laplacian(cv2.pyrDown(grey), cv2.CV_16S)) / sqrt(grey.size / 4) for grey in (first, second)
    ]
    allowed = 0.04 + step / 400 if same_size else 0.22
    return abs(float(np.log((strengths[0] + 2 + step / 2) / (strengths[1] + 2 + step / 2)))) / allowed

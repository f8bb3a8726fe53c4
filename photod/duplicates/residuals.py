"""How the difference between two pictures of one size compares with what resampling and compression leave.

Compression errs a little everywhere, and more beside edges. A changed digit, a retouch or a caption errs a lot in one
place; a change of tone errs in one direction; and a second exposure has its own sensor noise, which in the lowest
frequencies is stronger than JPEG's rounding. Each allowance is just above what the copies in
`benchmarks.retakes_kinds` need.
"""

from enum import StrEnum
from math import hypot, sqrt
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.prediction import BLOCK, COSINE_TERMS
from photod.duplicates.prepared_picture import Grey, grey_of
from photod.features.description import Floats, Pixels
from photod.media.native import NativePicture


class Fault(StrEnum):
    """Why two pictures that look the same are not copies."""

    TIME = "they were taken moments apart"
    UNREAD = "a file has changed or cannot be read, so nothing is promised"
    VIDEO = "only one frame of each video is compared"
    PAGES = "both have further pages or frames, which are not compared"
    TINY = "they differ, and are too small to tell why"
    TRANSPARENCY = "they are not transparent in the same places"
    TONE = "brightness, contrast or colour differ"
    SHARPNESS = "one is sharper"
    NOISE = "each has its own sensor noise"
    GRAIN = "grain was added to one"
    DETAIL = "a detail differs"
    SMALL_PRINT = "the print is too small to vouch for"
    AREA = "an area differs"


class Allowance(NamedTuple):
    """How much of a difference a copy may show: some for rounding to 8 bits, and more as compression gets coarser."""

    floor: float
    per_step: float

    def at(self, step: float) -> float:
        return self.floor + self.per_step * step


# An encoder that does not record its rounding is taken for a JPEG encoder at one of these qualities.
QUALITY_OF_CONVERSION = 60  # low, since it can be anything
QUALITY_OF_BURST = 94  # two files of one format and size may well be a phone's burst
STEP_AT_QUALITY_50 = 12  # the mean of the lowest terms in JPEG's standard table

# Mean differences, in grey levels.
BRIGHTNESS = Allowance(1.0, 1 / 25)  # converters that cut off fractions darken by up to a level
EXACT_BRIGHTNESS = Allowance(0.45, 1 / 20)  # JPEG and lossless files keep the mean of gentle shading
COLOUR = Allowance(1.3, 1 / 10)  # colour is rounded harder
LOCAL_CHANGE = 3  # a block that differs by this much more than the median is changed on its own, not in tone
SHADE_BAND = 32  # levels to a band of shades, so that a small bright subject is not lost in a dark frame
FEWEST_BLOCKS = 8  # for a mean to be trusted
CALM = 15  # the range of shades below which a block has no edge to ring or to resample
GENTLE = 2  # and the range above which its rounding averages out
UNCLIPPED = (4, 251)

# Differences in one place, in grey levels. Each grows by a share of the contrast around that place.
FINE_SPOT = Allowance(4.5, 0.9)
FINE_SPOT_SHARE, FINE_SPOT_SHARE_RESIZED = Allowance(0.03, 1 / 400), 0.27  # resamplers differ most at edges
BRIGHT_SPOT = Allowance(2.5, 1 / 5)
BRIGHT_SPOT_SHARE, BRIGHT_SPOT_SHARE_RESIZED = 0.03, 0.12
COLOUR_SPOT = Allowance(4, 1 / 2.2)
COLOUR_SPOT_SHARE, COLOUR_BLEED = 0.04, 0.25  # colour is stored at half the resolution, and bleeds across edges

# The logarithm of a ratio of edge strengths.
SHARPNESS, SHARPNESS_RESIZED = Allowance(0.04, 1 / 400), 0.22  # bilinear against Lanczos gives 0.2
EDGE_FLOOR = Allowance(2, 1 / 2)  # added to both strengths, so that the blocks in an empty picture do not count

# Deviations of the lowest cosine terms.
NOISE = Allowance(0.35, 1.15 / sqrt(12))  # rounding to a step errs by that step over the root of 12
NOISE_ON_SAME_STEPS = 0.7  # rounding to the same steps on the same blocks changes next to nothing
NOISE_RANGE, NOISE_RANGE_CLIPPED = 100, 25  # the range of shades in a block beyond which ringing hides noise
FEWEST_NOISE_BLOCKS = 30
MOST_SAMPLES = 20_000  # blocks; more would not change a mean


def excesses(pixels: Pixels, source: NativePicture, copy: NativePicture) -> dict[Fault, float]:
    """Measure each kind of difference, as a multiple of the most that a copy may show.

    `pixels` are the source's, at the copy's size.
    """
    first, second, resized = pixels, copy.pixels, source.size != copy.size
    if resized:
        first, second = first[1:-1, 1:-1], second[1:-1, 1:-1]  # resamplers differ in what they assume beyond the edge
    greys = grey_of(first), grey_of(second)
    blocks = [np.asarray(cv2.cvtColor(_block_means(each), cv2.COLOR_RGB2YCrCb), np.float32) for each in (first, second)]
    smooth = [np.asarray(cv2.GaussianBlur(grey, (5, 5), 1), np.uint8) for grey in greys]
    contrast = np.asarray(_contrast(smooth[0], smooth[1], 5), np.uint8)
    busy = _block_means(contrast)
    # Ringing that is cut off at white or black no longer averages out, so print on paper seems to change in tone.
    unclipped = np.asarray(cv2.inRange(greys[0], UNCLIPPED[:1], UNCLIPPED[1:]), np.uint8)
    unbiased = (busy < CALM) | (_block_means(unclipped) == 255)
    steps = _step(source, copy), _step(copy, source)
    step = max(steps)

    tone = _tone(blocks[0][unbiased], blocks[1][unbiased], step)
    if source.steps is not None and copy.steps is not None:
        gentle = (busy >= GENTLE) & ((busy < CALM) if resized else unbiased)
        tone = max(tone, _shift_of_shades(blocks[0][gentle, 0], blocks[1][gentle, 0], EXACT_BRIGHTNESS.at(step)))
    return {
        Fault.TONE: tone,
        Fault.SHARPNESS: _sharpness(*greys, step, resized),
        Fault.NOISE: 0 if resized else _noise(*greys, source, copy, hypot(*steps)),
        Fault.DETAIL: _fine_spot(smooth[0], smooth[1], contrast, step, resized),
        Fault.AREA: _faint_spot(blocks[0], blocks[1], busy, step, resized),
    }


def _step(picture: NativePicture, other: NativePicture) -> float:
    """The step to which a file's encoder rounded the lowest frequencies, by the scaling of JPEG's standard table."""
    if picture.is_lossless:
        return 0
    is_twin = picture.metadata.format == other.metadata.format and picture.size == other.size and other.steps is None
    quality = picture.metadata.quality or (QUALITY_OF_BURST if is_twin else QUALITY_OF_CONVERSION)
    return max(1, STEP_AT_QUALITY_50 * (50 / max(quality, 5) if quality < 50 else 2 - quality / 50))


def _block_means(pixels: Pixels) -> Floats:
    rows, columns = pixels.shape[0] // BLOCK, pixels.shape[1] // BLOCK
    strips = pixels[: rows * BLOCK, : columns * BLOCK].reshape(rows, BLOCK, -1).sum(axis=1, dtype=np.uint16)
    sums = strips.reshape(rows, columns * BLOCK, *pixels.shape[2:]).astype(np.float32)
    return np.asarray(cv2.resize(sums, (columns, rows), interpolation=cv2.INTER_AREA) / BLOCK, np.float32)


def _tone(first: Floats, second: Floats, step: float) -> float:
    """The largest mean difference among the fifths of each channel, from darkest to lightest."""
    if len(first) < FEWEST_BLOCKS:
        return 0
    stride = 1 + len(first) // MOST_SAMPLES
    worst = 0.0
    for channel, allowance in enumerate((BRIGHTNESS, COLOUR, COLOUR)):
        one, other = first[::stride, channel], second[::stride, channel]
        fifths = np.array_split((one - other)[np.argsort(one + other)], 5)
        worst = max(worst, *(_bias(fifth, allowance.at(step)) for fifth in fifths))
    return worst


def _shift_of_shades(first: Floats, second: Floats, allowed: float) -> float:
    """The largest mean difference in any band of shades, however little of the picture has them."""
    bands, differences = (first + second) // (2 * SHADE_BAND), first - second
    parts = (differences[bands == band] for band in np.unique(bands))
    return max((_bias(part, allowed) for part in parts if len(part) >= FEWEST_BLOCKS), default=0)


def _bias(differences: Floats, allowed: float) -> float:
    middle = np.median(differences)
    usual = differences.clip(middle - LOCAL_CHANGE, middle + LOCAL_CHANGE)
    return abs(float(usual.mean())) / (allowed + 2 * float(usual.std()) / sqrt(len(usual)))


def _noise(first: Grey, second: Grey, a: NativePicture, b: NativePicture, step: float) -> float:
    if (a.steps is None or b.steps is None) and (
        a.metadata.format != b.metadata.format or a.is_lossless or b.is_lossless
    ):
        return 0  # a foreign codec would pass for noise, and one camera writes one format
    terms = _lowest_terms(first, second)
    if len(terms) < FEWEST_NOISE_BLOCKS:
        return 0
    # Quantiles, scaled to a normal distribution's deviation, are deaf to a local change.
    typical, rare = np.quantile(terms, [0.8, 0.9]) / (1.28, 1.64)
    if a.steps is not None and b.steps is not None and a.steps.all() and _grid(a) == _grid(b):
        return float(rare) / NOISE_ON_SAME_STEPS
    return float(typical) / NOISE.at(step)


def _grid(picture: NativePicture) -> tuple[object, ...]:
    return np.asarray(picture.steps).tobytes(), picture.first_block, picture.metadata.camera_original


def _lowest_terms(first: Grey, second: Grey) -> Floats:
    """The difference in the three lowest cosine terms of each block, leaving out blocks that may be clipped."""
    rows, columns = first.shape[0] // BLOCK, first.shape[1] // BLOCK
    stride = 1 + rows * columns // MOST_SAMPLES

    def blocks(grey: Grey) -> Floats:
        cells = grey[: rows * BLOCK, : columns * BLOCK].reshape(rows, BLOCK, columns, BLOCK)[::stride]
        return cells.swapaxes(1, 2).reshape(-1, BLOCK * BLOCK).astype(np.float32)

    one, other = blocks(first), blocks(second)
    level, inside = one.mean(axis=1), (one.min(axis=1) > 0) & (one.max(axis=1) < 255)
    calm = (level > 1) & (level < 252) & (np.ptp(one, axis=1) < np.where(inside, NOISE_RANGE, NOISE_RANGE_CLIPPED))
    return np.abs((one - other)[calm] @ COSINE_TERMS[[1, BLOCK, BLOCK + 1]].T)


def _contrast(first: NDArray[Any], second: NDArray[Any], reach: int) -> NDArray[Any]:
    """The range of shades around each place, in whichever picture has less: a caption must not excuse itself."""
    kernel = np.ones((reach, reach), np.uint8)
    return cv2.min(
        cv2.morphologyEx(first, cv2.MORPH_GRADIENT, kernel), cv2.morphologyEx(second, cv2.MORPH_GRADIENT, kernel)
    )


def _fine_spot(first: Grey, second: Grey, contrast: Grey, step: float, resized: bool) -> float:
    share = FINE_SPOT_SHARE_RESIZED if resized else FINE_SPOT_SHARE.at(step)
    allowed = cv2.LUT(contrast, (FINE_SPOT.at(step) + share * np.arange(256)).clip(0, 255).astype(np.uint8))
    return float(cv2.divide(cv2.absdiff(first, second), allowed, scale=50).max()) / 50  # in 8 bits, for speed


def _faint_spot(first: Floats, second: Floats, busy: Floats, step: float, resized: bool) -> float:
    allowed = COLOUR_SPOT.at(step) + COLOUR_BLEED * _contrast(first, second, 3).astype(np.float32)
    allowed[..., 0] = BRIGHT_SPOT.at(step) + (BRIGHT_SPOT_SHARE_RESIZED if resized else BRIGHT_SPOT_SHARE) * busy
    allowed[..., 1:] += COLOUR_SPOT_SHARE * busy[..., None]
    return float((np.abs(first - second) / allowed).max())


def _sharpness(first: Grey, second: Grey, step: float, resized: bool) -> float:
    """Compare the strength of edges a few pixels wide, which outlast compression and any sound resampling."""
    one, other = (
        cv2.norm(cv2.Laplacian(cv2.pyrDown(grey), cv2.CV_16S)) / sqrt(grey.size / 4) + EDGE_FLOOR.at(step)
        for grey in (first, second)
    )
    return abs(float(np.log(one / other))) / (SHARPNESS_RESIZED if resized else SHARPNESS.at(step))

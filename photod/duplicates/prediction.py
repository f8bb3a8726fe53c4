"""How well one picture predicts another, measured against the rounding of the other's encoder.

A JPEG stores each cosine term of each 8 x 8 block as a whole number of steps. Its source lies within half a step of
every term, anywhere in that range. A picture that was made from it lies on the steps themselves. Any other picture
falls outside some of them. A lossless file is the same with steps of zero.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import ceil, floor, hypot, sqrt

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from photod.duplicates.resamplers import LANCZOS_REACH, RESAMPLERS, Box, Resampler, averaged
from photod.features.description import Floats
from photod.media.native import NativePicture

BLOCK = 8
PATCH = 48  # pixels along the side of each sampled square
PATCHES_ACROSS = 7  # so about 1,800 blocks are sampled, whatever the picture's size
MARGIN = 2  # pixels round a patch, for a 5 x 5 filter
RARE = 2.5  # deviations that chance exceeds once in a hundred times
SLACK = 1.0  # what rounding both pictures to whole grey levels moves a term by that rarely
EXACT_SLACK = 0.6  # and what rounding one of them does
RESIZING_SLACK = 0.5  # ImageMagick and FFmpeg round again between their passes and colour spaces
READABLE_STEP = 3  # the finest that can be read back from decoded pixels
COARSEST_EARLIER_STEP = 24  # that of the lowest terms at quality 25
CLUSTERED = 0.2  # on the scale of `on_steps`; chance gives under 0.12
FEWEST_USABLE = 0.1  # of the blocks; in a picture of pure colours, all must do
SMOOTH_SHARE = 0.4  # of the blocks, which in a photo leaves out the edges and their ringing
TELLING_STEP = 4  # at finer steps, that rounding blurs whether a term lies on one
FEWEST_TERMS = 300  # with fewer, chance moves a mean by more than 0.04
GREY_CAST = 6  # channels that differ by no more show white or black, not a colour
BUSY_RANGE = 64  # where too few blocks are calm, the calmest must do, up to this range
CALM_RANGE = 24  # grey levels in a block below which all resamplers agree

_COSINES = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
COSINE_TERMS = np.kron(_COSINES, _COSINES)  # (64 terms, 64 pixels)
_FREQUENCY = np.add.outer(np.arange(BLOCK), np.arange(BLOCK)).ravel()
_LOWEST, _FINE = np.flatnonzero(np.isin(_FREQUENCY, (1, 2))), _FREQUENCY >= 4
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # as JPEG weighs red, green and blue


@dataclass(frozen=True)
class PicturePrediction:
    """How a predictor misses its target. Errors are root mean squares, in grey levels."""

    error: float
    unexplained: float  # the part that the target's rounding does not account for; nearly all where that is unknown
    # 1 if the predictor lies on the target's steps, 0 if anywhere between them. None if the steps are too fine.
    on_steps: float | None
    texture: float  # in the smoothest blocks: 1 if the error is texture that only the predictor has, -1 the target
    outliers: float = 0  # of the lowest terms in calm blocks, the share that neither file's rounding accounts for
    resampler: Resampler | None = None  # the one that fitted best, where the sizes differ


def predict(target: NativePicture, source: NativePicture) -> PicturePrediction:
    """Measure the best prediction of `target` that resampling and filtering `source` gives."""
    corners = _patch_corners(target)
    side = min(PATCH, *(length // BLOCK * BLOCK for length in target.size))

    def patches(picture: NativePicture) -> NDArray[np.uint8]:
        return np.array([picture.pixels[top : top + side, left : left + side] for left, top in corners])

    colours = patches(target)
    wanted = colours @ _LUMA
    resized = source.size != target.size
    resampler, trials = _resampled(source, target, corners, wanted) if resized else (None, [patches(source) @ _LUMA])
    # A channel that the decoder cut off changes the brightness, unless all three were cut off alike.
    brightest, darkest = colours.max(axis=3), colours.min(axis=3)
    usable = ~_blocks(((brightest == 255) | (darkest == 0)) & (brightest - darkest > GREY_CAST)).any(axis=1)
    usable |= usable.mean() < FEWEST_USABLE
    blocks, trials = _blocks(wanted)[usable], [_blocks(trial)[usable] for trial in trials]
    measured = [_measure(blocks, trial, target.steps) for trial in trials]
    steps, slack = np.zeros(len(_LOWEST), np.float32) if target.steps is None else target.steps.ravel()[_LOWEST], 0.0
    if resized:
        slack = _rounding_of(source, target)
    return replace(
        min(measured, key=lambda each: each.unexplained),
        outliers=min(_outliers(blocks, trial, steps, slack, resized) for trial in trials),
        on_steps=max((each.on_steps for each in measured if each.on_steps is not None), default=None),
        texture=measured[0].texture,
        resampler=resampler,
    )


def _rounding_of(source: NativePicture, target: NativePicture) -> float:
    """What the source's own rounding rarely moves a term by, which counts if both were made from a third file."""
    if source.steps is None or source.metadata.camera_original:
        return 0
    return RARE * float(source.steps[:2, :2].mean()) / sqrt(12) * min(1, target.size[0] / source.size[0])


def _patch_corners(picture: NativePicture) -> list[tuple[int, int]]:
    """The left and top of patches that are spread over the picture and lie on its grid of blocks."""
    starts = []
    for length, first in zip(picture.size, picture.first_block, strict=True):
        blocks = length // BLOCK
        rim = 1 if blocks > 2 * PATCH // BLOCK else 0  # resamplers differ in what they assume beyond the edge
        count = max(1, min(PATCHES_ACROSS, length // PATCH))
        places = np.linspace(rim, max(blocks - PATCH // BLOCK - rim, 0), count).astype(int)
        starts.append((first + BLOCK * places).tolist())
    return [(left, top) for top in starts[1] for left in starts[0]]


def _resampled(
    source: NativePicture, target: NativePicture, corners: list[tuple[int, int]], wanted: Floats
) -> tuple[Resampler, list[Floats]]:
    """The source's patches by the usual resampler that fits best, and then with the filter that fits best."""
    side = wanted.shape[1] + 2 * MARGIN
    inner = np.s_[:, MARGIN:-MARGIN, MARGIN:-MARGIN]
    sparse = 4 if len({x for x, _ in corners}) % 2 else 5  # a stride that visits every column of patches

    @cache
    def piece(x: int, y: int, across: float, down: float) -> tuple[Floats, Box]:
        return _piece(source, (x - MARGIN) * across, (y - MARGIN) * down, side * across, side * down, side)

    def patches(resampler: Resampler, scale: tuple[float, float], stride: int) -> Floats:
        return np.array([resampler(*piece(*at, *scale), (side, side)) for at in corners[::stride]]).clip(0, 255)

    def misfit(way: tuple[Resampler, tuple[float, float]]) -> float:
        return _measure(_blocks(wanted[::sparse]), _blocks(patches(*way, sparse)[inner]), target.steps).unexplained

    scale = source.size[0] / target.size[0], source.size[1] / target.size[1]
    ways = [(resampler, scale) for resampler in RESAMPLERS]
    # A decoder that shrinks by a whole factor does not stretch the picture to make its sides come out even.
    factor = round(scale[0])
    if factor > 1 and all(abs(old / factor - new) < 1 for old, new in zip(source.size, target.size, strict=True)):
        ways.append((averaged, (factor, factor)))
    best, scale = min(ways, key=misfit)
    plain = patches(best, scale, 1)
    # The fitted filter makes up for sharpening, or a shift by part of a pixel.
    centre = plain[inner].ravel()
    slopes = sliding_window_view(plain, (2 * MARGIN + 1,) * 2, axis=(1, 2)).reshape(wanted.size, -1) - centre[:, None]
    weights = np.linalg.lstsq((slopes.T @ slopes).astype(float), slopes.T @ (wanted.ravel() - centre), rcond=1e-6)[0]
    return best, [plain[inner], (centre + slopes @ weights.astype(np.float32)).reshape(wanted.shape).clip(0, 255)]


def _piece(picture: NativePicture, x: float, y: float, width: float, height: float, side: int) -> tuple[Floats, Box]:
    """The brightness of an area and of all that a resampler reads round it, and where the area lies in that."""
    reach = ceil(LANCZOS_REACH * max(width / side, height / side, 1)) + 1
    left, top, right, bottom = floor(x) - reach, floor(y) - reach, ceil(x + width) + reach, ceil(y + height) + reach
    inside = picture.pixels[max(top, 0) : bottom, max(left, 0) : right] @ _LUMA
    outside = np.array([(-top, bottom - picture.size[1]), (-left, right - picture.size[0])]).clip(0)
    return np.pad(inside, outside, "edge"), (x - left, y - top, x - left + width, y - top + height)


def _blocks[Value: np.generic](patches: NDArray[Value]) -> NDArray[Value]:
    """(patches, side, side) to (blocks, 64)."""
    count = patches.shape[1] // BLOCK
    return patches.reshape(-1, count, BLOCK, count, BLOCK).swapaxes(2, 3).reshape(-1, BLOCK * BLOCK)


def _measure(target: Floats, predicted: Floats, steps: Floats | None) -> PicturePrediction:
    ours, theirs = (target - 128) @ COSINE_TERMS.T, (predicted - 128) @ COSINE_TERMS.T
    difference = ours - theirs
    step = np.zeros(BLOCK * BLOCK, np.float32) if steps is None else steps.ravel()
    beyond = np.abs(difference) - step / 2
    clipped = _are_clipped(target)
    if step.all():
        # Where the decoder cut ringing off at black or white, the terms are no longer those that were stored.
        encoded = ((np.rint(theirs[clipped] / step) * step) @ COSINE_TERMS + 128).clip(0, 255)
        again = np.abs((target[clipped] - encoded) @ COSINE_TERMS.T) - step / 2
        closer = np.square(again.clip(0)).sum(axis=1) < np.square(beyond[clipped].clip(0)).sum(axis=1)
        beyond[np.flatnonzero(clipped)[closer]] = again[closer]
    return PicturePrediction(
        error=float(np.sqrt(np.square(difference).mean())),
        unexplained=float(np.sqrt(np.square((beyond - SLACK).clip(0)).mean())),
        on_steps=_on_steps(ours[~clipped, 1:], difference[~clipped, 1:], step[1:]),
        texture=_texture(ours[:, _FINE], theirs[:, _FINE]),
    )


def _are_clipped(blocks: Floats) -> NDArray[np.bool]:
    return (blocks.min(axis=1) < 0.5) | (blocks.max(axis=1) > 254.5)


def _outliers(target: Floats, predicted: Floats, steps: Floats, slack: float, resized: bool) -> float:
    """The share of the lowest terms in calm blocks that rounding does not account for. Sensor noise shows there."""
    whole = ~_are_clipped(target)
    ours, theirs = (blocks[whole] @ COSINE_TERMS[_LOWEST].T for blocks in (target, predicted))
    ranges, fewest = np.ptp(predicted[whole], axis=1), FEWEST_TERMS // len(_LOWEST)
    if (ranges < BUSY_RANGE).sum() < fewest:
        return 0
    calm = ranges <= max(CALM_RANGE, np.sort(ranges)[fewest - 1])
    allowed = steps / 2 + hypot(SLACK, slack)
    if resized and steps.all():
        # Steps this coarse can be read back exactly, which leaves only the source's rounding to allow for.
        exact = steps >= READABLE_STEP
        ours = np.where(exact, np.rint(ours / steps) * steps, ours)
        allowed = np.where(exact, steps / 2 + hypot(EXACT_SLACK, slack), allowed)
        allowed += [_earlier_step(*each) / 2 for each in zip(ours.T, theirs.T, steps, strict=True)]
    return float((np.abs(ours - theirs)[calm] > allowed + RESIZING_SLACK * resized).mean())


def _earlier_step(terms: Floats, predicted: Floats, step: float) -> float:
    """The coarser step of an earlier JPEG that was saved again as this one, or 0. The terms cluster on it."""
    earlier = np.arange(step + 1, COARSEST_EARLIER_STEP + 1)[:, None]

    def clustering(values: Floats) -> Floats:
        telling = np.abs(values) > earlier / 2
        return (np.cos(2 * np.pi * values / earlier) * telling).sum(axis=1) / telling.sum(axis=1).clip(FEWEST_TERMS)

    excess = clustering(terms) - clustering(np.rint(predicted / step) * step)
    return float(earlier[excess.argmax(), 0]) if excess.max(initial=0) > CLUSTERED else 0


def _on_steps(terms: Floats, difference: Floats, step: Floats) -> float | None:
    """Zero terms are left out, since most terms of any picture are near zero."""
    blocks, places = np.nonzero((step >= TELLING_STEP) & (np.abs(terms) > step / 2))
    if len(places) < FEWEST_TERMS:
        return None
    # The coarsest steps show through the most noise.
    coarsest = np.argsort(-step[places], kind="stable")[: max(len(places) // 3, FEWEST_TERMS)]
    phases = difference[blocks[coarsest], places[coarsest]] / step[places[coarsest]]
    return float((np.cos(2 * np.pi * phases) * (np.abs(phases) < 0.5)).mean())


def _texture(ours: Floats, theirs: Floats) -> float:
    """Compression drops faint texture. Elsewhere it adds as much as it drops, so only smooth blocks can testify."""
    power = np.square(ours).sum(axis=1), np.square(theirs).sum(axis=1)
    either = np.minimum(*power)
    smooth = either <= np.quantile(either, SMOOTH_SHARE)
    return float((power[1] - power[0])[smooth].sum() / (np.square(ours - theirs)[smooth].sum() + 1e-3))

"""How well one picture predicts another, measured against the rounding of the other's encoder.

A JPEG stores each cosine term of each 8 x 8 block as a whole number of steps. Its source lies within half a step of
every term, anywhere in that range. A picture that was made from it lies on the steps themselves. Any other picture
falls outside some of them. A lossless file is the same with steps of zero.
"""

from dataclasses import dataclass, replace
from math import ceil, floor, hypot, sqrt

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from photod.duplicates.resamplers import LANCZOS_REACH, RESAMPLERS, Box, Resampler
from photod.features.description import Floats
from photod.media.native import NativePicture

BLOCK = 8
PATCH = 48  # pixels along the side of each sampled square
PATCHES_ACROSS = 7  # so about 1,800 blocks are sampled, whatever the picture's size
MARGIN = 2  # pixels round a patch, for a 5 x 5 filter
RARE = 2.5  # deviations that chance exceeds once in a hundred times
SLACK = 1.0  # what rounding both pictures to whole grey levels moves a term by that rarely
FEWEST_USABLE = 0.1  # of the blocks; in a picture of pure colours, all must do
SMOOTH_SHARE = 0.4  # of the blocks, which in a photo leaves out the edges and their ringing
TELLING_STEP = 4  # at finer steps, that rounding blurs whether a term lies on one
FEWEST_TERMS = 300  # with fewer, chance moves a mean by more than 0.04
GREY_CAST = 6  # channels that differ by no more show white or black, not a colour
CALM_RANGE = 24  # grey levels in a block below which all resamplers agree

_COSINES = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
COSINE_TERMS = np.kron(_COSINES, _COSINES)  # (64 terms, 64 pixels)
_FREQUENCY = np.add.outer(np.arange(BLOCK), np.arange(BLOCK)).ravel()
_LOWEST, _FINE = np.isin(_FREQUENCY, (1, 2)), _FREQUENCY >= 4
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # as JPEG weighs red, green and blue


@dataclass(frozen=True)
class Prediction:
    """How a predictor misses its target. Errors are root mean squares, in grey levels."""

    error: float
    unexplained: float  # the part that the target's rounding does not account for; nearly all where that is unknown
    strays: float  # of the lowest terms in calm blocks, the share that neither file's rounding accounts for
    # 1 if the predictor lies on the target's steps, 0 if anywhere between them. None if the steps are too fine.
    on_steps: float | None
    texture: float  # in the smoothest blocks: 1 if the error is texture that only the predictor has, -1 the target
    resampler: Resampler | None = None  # the one that fitted best, where the sizes differ


def predict(target: NativePicture, source: NativePicture) -> Prediction:
    """Measure the best prediction of `target` that resampling and filtering `source` gives."""
    corners = _patch_corners(target)
    side = min(PATCH, *(length // BLOCK * BLOCK for length in target.size))

    def patches(picture: NativePicture) -> NDArray[np.uint8]:
        return np.array([picture.pixels[top : top + side, left : left + side] for left, top in corners])

    colours = patches(target)
    wanted = colours @ _LUMA
    if source.size == target.size:
        resampler, trials, stray_slack = None, [patches(source) @ _LUMA], SLACK
    else:
        resampler, trials = _resampled(source, target, corners, wanted)
        stray_slack = _slack_for(source, target)
    # A channel that the decoder cut off changes the brightness, unless all three were cut off alike.
    brightest, darkest = colours.max(axis=3), colours.min(axis=3)
    usable = ~_blocks(((brightest == 255) | (darkest == 0)) & (brightest - darkest > GREY_CAST)).any(axis=1)
    usable |= usable.mean() < FEWEST_USABLE
    measured = [
        _measure(_blocks(wanted)[usable], _blocks(trial)[usable], target.steps, stray_slack) for trial in trials
    ]
    return replace(
        min(measured, key=lambda each: each.unexplained),
        strays=min(each.strays for each in measured),
        on_steps=max((each.on_steps for each in measured if each.on_steps is not None), default=None),
        texture=measured[0].texture,
        resampler=resampler,
    )


def _slack_for(source: NativePicture, target: NativePicture) -> float:
    """Allow for the source's own rounding, since both may have been made from a third file."""
    if source.steps is None or source.metadata.camera_original:
        return SLACK
    deviation = float(source.steps[:2, :2].mean()) / sqrt(12) * min(1, target.size[0] / source.size[0])
    return hypot(SLACK, RARE * deviation)


def _patch_corners(picture: NativePicture) -> list[tuple[int, int]]:
    """The left and top of patches that are spread over the picture and lie on its grid of blocks."""
    starts = []
    for length, from_end in zip(picture.size, reversed(picture.blocks_from_end), strict=True):
        blocks, first = length // BLOCK, length % BLOCK * from_end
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
    across, down = source.size[0] / target.size[0], source.size[1] / target.size[1]
    pieces = [
        _piece(source, (x - MARGIN) * across, (y - MARGIN) * down, side * across, side * down, side) for x, y in corners
    ]
    inner = np.s_[:, MARGIN:-MARGIN, MARGIN:-MARGIN]

    def patches(resampler: Resampler, stride: int) -> Floats:
        return np.array([resampler(piece, box, (side, side)) for piece, box in pieces[::stride]]).clip(0, 255)

    def misfit(resampler: Resampler) -> float:
        return _measure(_blocks(wanted[::4]), _blocks(patches(resampler, 4)[inner]), target.steps, SLACK).unexplained

    best = min(RESAMPLERS, key=misfit)
    plain = patches(best, 1)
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


def _measure(target: Floats, predicted: Floats, steps: Floats | None, stray_slack: float) -> Prediction:
    ours, theirs = (target - 128) @ COSINE_TERMS.T, (predicted - 128) @ COSINE_TERMS.T
    difference = ours - theirs
    step = np.zeros(BLOCK * BLOCK, np.float32) if steps is None else steps.ravel()
    beyond = np.abs(difference) - step / 2
    clipped = (target.min(axis=1) < 0.5) | (target.max(axis=1) > 254.5)
    if step.all():
        # Where the decoder cut ringing off at black or white, the terms are no longer those that were stored.
        encoded = ((np.rint(theirs[clipped] / step) * step) @ COSINE_TERMS + 128).clip(0, 255)
        again = np.abs((target[clipped] - encoded) @ COSINE_TERMS.T) - step / 2
        closer = np.square(again.clip(0)).sum(axis=1) < np.square(beyond[clipped].clip(0)).sum(axis=1)
        beyond[np.flatnonzero(clipped)[closer]] = again[closer]
    calm = beyond[~clipped & (np.ptp(predicted, axis=1) < CALM_RANGE)][:, _LOWEST]
    return Prediction(
        error=float(np.sqrt(np.square(difference).mean())),
        unexplained=float(np.sqrt(np.square((beyond - SLACK).clip(0)).mean())),
        strays=float((calm > stray_slack).mean()) if calm.size >= FEWEST_TERMS else 0,
        on_steps=_on_steps(ours[~clipped, 1:], difference[~clipped, 1:], step[1:]),
        texture=_texture(ours[:, _FINE], theirs[:, _FINE]),
    )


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

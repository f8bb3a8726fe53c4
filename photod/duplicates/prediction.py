"""How well one picture predicts another, measured against the rounding of the other's encoder.

A JPEG stores each cosine term of each 8 x 8 block as a whole number of steps. Its source lies within half a step of
every term, anywhere in that range. A picture that was made from it lies on the steps themselves. Any other picture
falls outside some of them. A lossless file is the same with steps of zero.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, floor, hypot, sqrt

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from photod.features.description import Floats
from photod.media.native import NativePicture

BLOCK = 8
PATCH = 48  # pixels along the side of each sampled square
PATCHES_ACROSS = 7  # so about 1,800 blocks are sampled, whatever the picture's size
MARGIN = 2  # pixels round a patch, for a 5 x 5 filter
SLACK = 1.0  # what rounding both pictures to whole grey levels may move a term by: 2.5 deviations
TELLING_STEP = 4  # at finer steps, that rounding blurs whether a term lies on one
FEWEST_TERMS = 300  # with fewer, chance moves a mean by more than 0.04
GREY_CAST = 6  # channels that differ by no more show white or black, not a colour
CALM_RANGE = 24  # grey levels in a block below which all resamplers agree

_COSINES = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
_BASIS = np.kron(_COSINES, _COSINES)  # (64 terms, 64 pixels)
_FREQUENCY = np.add.outer(np.arange(BLOCK), np.arange(BLOCK)).ravel()
_LOWEST, _FINE = np.isin(_FREQUENCY, (1, 2)), _FREQUENCY >= 4
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # as JPEG weighs red, green and blue

type Box = tuple[float, float, float, float]
type Resampler = Callable[[Floats, Box, int], Floats]


@dataclass(frozen=True)
class Prediction:
    """How a predictor misses its target. Errors are root mean squares, in grey levels."""

    error: float
    unexplained: float  # the part that the target's rounding does not account for; nearly all where that is unknown
    strays: float  # of the lowest terms in calm blocks, the share that neither file's rounding accounts for
    # 1 if the predictor lies on the target's steps, 0 if anywhere between them. None if the steps are too fine.
    on_steps: float | None
    texture: float  # in the smoothest blocks: 1 if the error is texture that only the predictor has, -1 the target


def predict(target: NativePicture, source: NativePicture) -> Prediction:
    """Measure the best prediction of `target` that resampling and filtering `source` gives."""
    corners = _patch_corners(target)
    side = min(PATCH, *(length // BLOCK * BLOCK for length in target.size))

    def patches(picture: NativePicture) -> NDArray[np.uint8]:
        return np.array([picture.pixels[top : top + side, left : left + side] for left, top in corners])

    colours = patches(target)
    wanted = colours @ _LUMA
    if source.size == target.size:
        trials, stray_slack = [patches(source) @ _LUMA], SLACK
    else:
        trials, stray_slack = _resampled(source, target.size, corners, wanted), _slack_for(source, target)
    # A channel that the decoder cut off changes the brightness, unless all three were cut off alike.
    brightest, darkest = colours.max(axis=3), colours.min(axis=3)
    usable = ~_blocks(((brightest == 255) | (darkest == 0)) & (brightest - darkest > GREY_CAST)).any(axis=1)
    usable |= usable.mean() < 0.1
    measured = [
        _measure(_blocks(wanted)[usable], _blocks(trial)[usable], target.steps, stray_slack) for trial in trials
    ]
    return replace(
        min(measured, key=lambda each: each.unexplained),
        strays=min(each.strays for each in measured),
        on_steps=max((each.on_steps for each in measured if each.on_steps is not None), default=None),
        texture=measured[0].texture,
    )


def _slack_for(source: NativePicture, target: NativePicture) -> float:
    """Allow for the source's own rounding, since both may have been made from a third file."""
    if source.steps is None or source.metadata.camera_original:
        return SLACK
    deviation = float(source.steps[:2, :2].mean()) / sqrt(12) * min(1, target.size[0] / source.size[0])
    return hypot(SLACK, 2.5 * deviation)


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
    source: NativePicture, size: tuple[int, int], corners: list[tuple[int, int]], wanted: Floats
) -> list[Floats]:
    """The source's patches by the usual resampler that fits best, and then with the filter that fits best."""
    side = wanted.shape[1] + 2 * MARGIN
    across, down = source.size[0] / size[0], source.size[1] / size[1]
    reach = ceil(3 * max(across, down, 1)) + 1  # Lanczos looks three pixels each way
    pieces = []
    for left, top in corners:
        x, y = (left - MARGIN) * across, (top - MARGIN) * down
        columns = np.arange(floor(x) - reach, ceil(x + side * across) + reach)
        rows = np.arange(floor(y) - reach, ceil(y + side * down) + reach)
        strip = source.pixels[max(rows[0], 0) : rows[-1] + 1, max(columns[0], 0) : columns[-1] + 1]
        beyond = [
            (max(-places[0], 0), max(places[-1] + 1 - length, 0))
            for places, length in zip((rows, columns), source.pixels.shape, strict=False)
        ]
        x, y = x - int(columns[0]), y - int(rows[0])
        pieces.append((np.pad(strip @ _LUMA, beyond, "edge"), (x, y, x + side * across, y + side * down)))

    def patches(resampler: Resampler, stride: int) -> Floats:
        return np.array([resampler(piece, box, side) for piece, box in pieces[::stride]]).clip(0, 255)

    inner = np.s_[:, MARGIN:-MARGIN, MARGIN:-MARGIN]

    plain = patches(min(_RESAMPLERS, key=lambda each: np.square(patches(each, 4)[inner] - wanted[::4]).mean()), 1)
    # The fitted filter makes up for sharpening, or a shift by part of a pixel.
    centre = plain[inner].ravel()
    slopes = sliding_window_view(plain, (2 * MARGIN + 1,) * 2, axis=(1, 2)).reshape(wanted.size, -1) - centre[:, None]
    weights = np.linalg.lstsq((slopes.T @ slopes).astype(float), slopes.T @ (wanted.ravel() - centre), rcond=1e-6)[0]
    return [plain[inner], (centre + slopes @ weights.astype(np.float32)).reshape(wanted.shape).clip(0, 255)]


def _filtered(method: Image.Resampling, piece: Floats, box: Box, side: int) -> Floats:
    return np.asarray(Image.fromarray(piece).resize((side, side), method, box))


def _interpolated(method: int, piece: Floats, box: Box, side: int) -> Floats:
    """Without averaging over the pixels that are skipped, as graphics hardware and OpenCV resize."""
    across, down = (box[2] - box[0]) / side, (box[3] - box[1]) / side
    matrix = np.array([[across, 0, box[0] + across / 2 - 0.5], [0, down, box[1] + down / 2 - 0.5]])
    return np.asarray(cv2.warpAffine(piece, matrix, (side, side), flags=method | cv2.WARP_INVERSE_MAP), np.float32)


def _averaged(piece: Floats, box: Box, side: int) -> Floats:
    """By the exact area that each pixel covers."""

    def weights(start: float, end: float, length: int) -> Floats:
        edges = np.linspace(start, end, side + 1)[:, None]
        covered = np.diff((edges - np.arange(length)).clip(0, 1), axis=0)
        return (covered / covered.sum(axis=1, keepdims=True)).astype(np.float32)

    return weights(box[1], box[3], piece.shape[0]) @ piece @ weights(box[0], box[2], piece.shape[1]).T


_RESAMPLERS: list[Resampler] = [
    *(partial(_filtered, Image.Resampling[name]) for name in ("LANCZOS", "BICUBIC", "BILINEAR", "BOX", "NEAREST")),
    *(partial(_interpolated, method) for method in (cv2.INTER_LINEAR, cv2.INTER_CUBIC)),
    _averaged,
]


def _blocks[Value: np.generic](patches: NDArray[Value]) -> NDArray[Value]:
    """(patches, side, side) to (blocks, 64)."""
    count = patches.shape[1] // BLOCK
    return patches.reshape(-1, count, BLOCK, count, BLOCK).swapaxes(2, 3).reshape(-1, BLOCK * BLOCK)


def _measure(target: Floats, predicted: Floats, steps: Floats | None, stray_slack: float) -> Prediction:
    ours, theirs = (target - 128) @ _BASIS.T, (predicted - 128) @ _BASIS.T
    difference = ours - theirs
    step = np.zeros(BLOCK * BLOCK, np.float32) if steps is None else steps.ravel()
    beyond = np.abs(difference) - step / 2
    clipped = (target.min(axis=1) < 0.5) | (target.max(axis=1) > 254.5)
    if step.all():
        # Where the decoder cut ringing off at black or white, the terms are no longer those that were stored.
        encoded = ((np.rint(theirs[clipped] / step) * step) @ _BASIS + 128).clip(0, 255)
        again = np.abs((target[clipped] - encoded) @ _BASIS.T) - step / 2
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
    smooth = either <= np.quantile(either, 0.4)
    return float((power[1] - power[0])[smooth].sum() / (np.square(ours - theirs)[smooth].sum() + 1e-3))

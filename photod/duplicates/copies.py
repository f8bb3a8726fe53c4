"""The strict check behind the verdict `copy`: nothing but resampling and compression may tell two files apart."""

import os
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path

import cv2
import numpy as np

from photod.catalog.pairs import Better
from photod.duplicates.fidelity import OUTLIERS_OF_ANOTHER_EXPOSURE, Claim, better_by_depth, better_by_detail, weigh
from photod.duplicates.pair import PreparedPair
from photod.duplicates.prediction import BLOCK
from photod.duplicates.prepared_picture import grey_of
from photod.duplicates.resamplers import Resampler, averaged, averaged_light
from photod.duplicates.residuals import Fault, excesses
from photod.errors import UnreadablePhoto
from photod.features.description import Pixels, turned
from photod.media.digest import open_regular
from photod.media.metadata import Metadata
from photod.media.native import NativePicture, PictureFile

MINIATURE_ERROR = 5  # grey levels; a poor copy or a lost colour profile leaves up to 3
HEIF_MINIATURE_ERROR = 7  # its miniature comes from a thumbnail, which Apple shifts by half a pixel
ENDING_BYTES = 4096  # new metadata goes near the start of a file, and leaves its end as it was
RESIZE_ROUNDING = 1.5  # pixels, since whoever resized a picture may have rounded either side either way
SMALLEST_TRIMMED = 100  # pixels; a shorter side may keep its length in a slight resize
SMALLEST_SIDE = 4 * BLOCK  # below this there are too few blocks to measure
SMALL_PRINT = 0.6  # of the allowed detail: in print under ten pixels high, resampling errs as much as another digit
ALPHA_SIDE, ALPHA_BLUR = 512, 9  # pixels: transparency is compared blurred, since resamplers differ along its edges
ALPHA_DIFFERENCE = 40  # of 255: what an edge that moved by one of those pixels leaves
RARE_LEVELS = 0.001  # the share of a 16-bit picture, at each end of its range, that may be hot or dead pixels
DIM_RANGE = 2**15  # a 16-bit picture that spans less is stretched, or 8 bits would hide its differences


@dataclass(frozen=True)
class CopyCheck:
    fault: Fault | None = None  # why the two are not copies
    better: Better | None = None  # where they are

    @property
    def finding(self) -> str:
        return self.fault or "at full size, only resampling and compression tell them apart"


def whole_frame_turn(pair: PreparedPair) -> int | None:
    """Find the turn at which two pictures have one shape and, seen small, look the same."""
    return matching_turn(pair.a.metadata, pair.b.metadata, pair.first.miniature, pair.second.miniature)


def matching_turn(a: Metadata, b: Metadata, first: Pixels, second: Pixels) -> int | None:
    """`first` and `second` are square miniatures. Colour is left out, since a copy may have lost its profile."""
    grey = grey_of(second)
    errors = {
        turn: cv2.norm(grey_of(turned(first, turn)), grey, cv2.NORM_L1) / grey.size
        for turn in (0, 90, 180, 270)
        if _same_shape(a, b, turn)
    }
    turn = min(errors, key=lambda turn: errors[turn], default=None)
    allowed = HEIF_MINIATURE_ERROR if "HEIF" in (a.format, b.format) else MINIATURE_ERROR
    return turn if turn is not None and errors[turn] < allowed else None


def check_pair(pair: PreparedPair, turn: int, in_print: bool) -> CopyCheck:
    """Check two pictures that look the same at this turn, by reading their files again."""
    if pair.a.metadata.duration is not None or pair.b.metadata.duration is not None:
        return CopyCheck(Fault.VIDEO)
    try:
        if pair.two_exposures and not _may_be_equal(pair, turn):
            return CopyCheck(Fault.TIME)
        a, b = (PictureFile.read(each.path, each.sha256, each.metadata) for each in (pair.a, pair.b))
        return check_files(a, b, turn, in_print, pair.two_exposures)
    except UnreadablePhoto:
        return CopyCheck(Fault.UNREAD)


def check_files(a: PictureFile, b: PictureFile, turn: int, in_print: bool, two_exposures: bool) -> CopyCheck:
    """Check whether `a`, turned clockwise, and `b` are copies, and which is the better."""
    if min(a.metadata.pages, b.metadata.pages) > 1:
        return CopyCheck(Fault.PAGES)
    if turn == 0 and a.has_coding_of(b):
        return CopyCheck(better=Better.EQUAL)
    first, second = a.decode().turned(turn), b.decode()
    if not _same_alpha(first, second):
        return CopyCheck(Fault.TRANSPARENCY)
    first, second = first.on_backdrop(), second.on_backdrop()

    if first.profile == second.profile:
        check = _check_pictures(first, second, in_print, two_exposures)
    else:
        check = _check_pictures(first.in_srgb(), second.in_srgb(), in_print, two_exposures)
        if None in (first.profile, second.profile):
            owner = Better.A if first.profile else Better.B
            if check.better == Better.EQUAL:  # the other was converted, and lost the colours beyond sRGB
                check = _favouring(check, owner)
            elif check.fault or check.better not in (Better.A, Better.B):
                # Messengers drop the profile and keep the numbers.
                stripped = _check_pictures(first, second, in_print, two_exposures)
                if not stripped.fault and (check.fault or stripped.better in (owner, Better.EQUAL)):
                    check = _favouring(stripped, owner)

    if (first.alpha is None) != (second.alpha is None):
        return _favouring(check, Better.B if first.alpha is None else Better.A)
    if check.better == Better.EQUAL and not np.array_equal(np.asarray(first.alpha), np.asarray(second.alpha)):
        return CopyCheck(better=Better.UNKNOWN)
    return check


def name_copy(a: Metadata, b: Metadata, turn: int) -> str:
    resized = sorted((a.width, a.height)) != sorted((b.width, b.height))
    ways = {"turned": turn != 0, "resized": resized, "converted": a.format != b.format}
    return " and ".join(way for way, applies in ways.items() if applies) or "saved again"


def _may_be_equal(pair: PreparedPair, turn: int) -> bool:
    """Spare a burst's frames the decoding. A preview may come from a thumbnail, which one of two copies has lost."""

    def ending(path: Path) -> bytes:
        with open_regular(path) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - ENDING_BYTES))
            return file.readall()

    same_previews = np.array_equal(turned(pair.first.preview, turn), pair.second.preview)
    return same_previews or ending(pair.a.path) == ending(pair.b.path)


def _favouring(check: CopyCheck, owner: Better) -> CopyCheck:
    """Allow for something that only one of two copies has: it wins a tie, and cannot lose."""
    if check.better in (Better.EQUAL, owner):
        return CopyCheck(better=owner)
    return CopyCheck(better=Better.NEITHER) if check.better == owner.swapped else check


def _check_pictures(first: NativePicture, second: NativePicture, in_print: bool, two_exposures: bool) -> CopyCheck:
    by_depth = better_by_depth(first, second)
    # The times say that the shutter fired twice. Only untouched pixels overrule them.
    if two_exposures and by_depth != Better.EQUAL:
        return CopyCheck(Fault.TIME)
    if by_depth:
        return CopyCheck(better=by_depth)
    if min(*first.size, *second.size) < SMALLEST_SIDE:
        return CopyCheck(Fault.TINY)
    first, second = _stretched(first, second)
    claim = weigh(first, second)
    better = better_by_detail(claim)
    fault = _fault_of_residuals(claim.opposite if claim.is_enlarged else claim, in_print)
    if fault is None and better not in (Better.A, Better.B):
        fault = _fault_of_outliers(claim) or _fault_of_outliers(claim.opposite)
    if fault:
        return CopyCheck(fault)
    # A RAW file is more than the picture that is developed from it.
    return CopyCheck(better=Better.UNKNOWN if "RAW" in (first.metadata.format, second.metadata.format) else better)


def _fault_of_residuals(claim: Claim, in_print: bool) -> Fault | None:
    """Compare the whole pictures at the copy's size, which is not the larger."""
    source, copy = claim.source, claim.copy

    def fault_after(resampler: Resampler | None) -> Fault | None:
        pixels = resampler(source.pixels, (0, 0, *source.size), copy.size) if resampler else source.pixels
        found = excesses(pixels, source, copy)
        fault = next((fault for fault, excess in found.items() if excess > 1), None)
        return (
            Fault.SMALL_PRINT if not fault and in_print and resampler and found[Fault.DETAIL] > SMALL_PRINT else fault
        )

    if claim.forth.resampler is None:
        return fault_after(None)
    # Averaging is quick, and near enough to any sound resampler. Others have to be matched.
    fault = fault_after(averaged)
    others = dict.fromkeys(each for each in (claim.forth.resampler, averaged_light) if each is not averaged)
    return fault if fault and all(map(fault_after, others)) else None


def _fault_of_outliers(claim: Claim) -> Fault | None:
    if not claim.has_outliers:
        return None
    if claim.copy_bears_its_steps:
        return Fault.GRAIN
    # An unknown encoder's rounding would pass for noise, unless that encoder is a camera's.
    is_exact = claim.source.steps is not None or claim.source.metadata.camera_original
    return Fault.NOISE if claim.is_shrunk and is_exact and claim.forth.outliers > OUTLIERS_OF_ANOTHER_EXPOSURE else None


def _stretched(first: NativePicture, second: NativePicture) -> tuple[NativePicture, NativePicture]:
    """Spread the range that two dim 16-bit pictures use over the 8 bits in which they are compared."""
    if first.deep is None or second.deep is None:
        return first, second
    levels = np.concatenate([deep[::3, ::3].ravel() for deep in (first.deep, second.deep)])
    low, high = np.quantile(levels, [RARE_LEVELS, 1 - RARE_LEVELS])
    if high - low >= DIM_RANGE or not (first.is_lossless and second.is_lossless):
        return first, second
    table = ((np.arange(2**16) - low) * 255 / max(high - low, 1)).clip(0, 255).round().astype(np.uint8)

    def stretch(picture: NativePicture) -> NativePicture:
        return replace(picture, pixels=np.broadcast_to(table[picture.deep], picture.pixels.shape).copy())

    return stretch(first), stretch(second)


def _same_alpha(first: NativePicture, second: NativePicture) -> bool:
    """The pixels are compared on a backdrop, against which a shape of the backdrop's own colour would vanish."""
    if first.alpha is None and second.alpha is None:
        return True
    opaque, size = np.full((1, 1), 255, np.uint8), (ALPHA_SIDE, ALPHA_SIDE)
    one, other = (
        cv2.blur(cv2.resize(opaque if alpha is None else alpha, size, interpolation=cv2.INTER_AREA), (ALPHA_BLUR,) * 2)
        for alpha in (first.alpha, second.alpha)
    )
    return cv2.norm(one, other, cv2.NORM_INF) < ALPHA_DIFFERENCE


def _same_shape(a: Metadata, b: Metadata, turn: int) -> bool:
    first, second = (a.height, a.width) if turn % 180 else (a.width, a.height), (b.width, b.height)
    (width, height), (large_width, large_height) = sorted([first, second], key=prod)
    if (width == large_width) != (height == large_height) and min(width, height) > SMALLEST_TRIMMED:
        return False  # a resize changes both sides; this lost a row or a column
    return abs(width * large_height - height * large_width) <= max(large_width, large_height) * RESIZE_ROUNDING

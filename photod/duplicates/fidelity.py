"""Which of two copies has the better picture: the one that explains the other, and has detail that the other lacks.

Format, size and depth prove nothing, since a poor picture can be saved in any of them. They only ever count against a
verdict.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import cv2
import numpy as np

from photod.catalog.pairs import Better
from photod.duplicates.prediction import PicturePrediction, predict
from photod.media.native import NativePicture

# Errors, in grey levels.
ROUNDING_ERROR = 0.6  # all that decoding, converting colours and rounding to 8 bits can add up to
FAINTEST_DETAIL = 0.12  # less than this is unexplained even between a picture and its own enlargement
FAINTEST_DETAIL_UNWITNESSED = 0.25  # where the smaller file has no steps to show that it is not the source
EXPLAINED_SHARE = 0.2  # of the error: a second file from one source leaves up to 0.15, a stranger's rounding over 0.3
ENLARGEMENT_SHARE = 0.1  # a larger picture must be explained more fully, since it may hold finer detail
REPRODUCED = 0.025  # all that is unexplained where encoding the source again gives the very copy
DETAIL_RATIO = 2  # how much more the better picture must have of its own than the other has
RESIZED_DETAIL_RATIO = 3  # and across sizes, where an unknown resampler adds to both
SMALLER_ERROR_RATIO = 1.25  # an enlargement and its source miss each other about equally

ON_STEPS = 0.15  # a source scores under 0.08; a picture made from the JPEG mostly over 0.5
MUCH_FINER = 0.6  # with steps more alike than this, each of two JPEGs seems to lie on the other's
DROPPED_TEXTURE = 0.3  # a source scores 0.4 to 1; a picture that went through another encoder under 0.1

# Shares of stray terms. A copy that was made in one step, by any program tried, has under 0.015.
OUTLIERS_WHEN_RESIZED = 0.025  # a tripod's next frame has 0.02 to 0.04 with the faintest noise at half size
OUTLIERS_OF_ANOTHER_EXPOSURE = 0.065  # and 0.07 or more with stronger noise, or at three quarters of the size
OUTLIERS_AT_ONE_SIZE = 0.12  # another decoder gives up to 0.07, the faintest grain 0.16


@dataclass(frozen=True)
class Claim:
    """The case for `source` being the better picture, of which `copy` is a lesser version."""

    source: NativePicture
    copy: NativePicture
    forth: PicturePrediction  # of the copy, from the source
    back: PicturePrediction

    @cached_property
    def opposite(self) -> Claim:
        return Claim(self.copy, self.source, self.back, self.forth)

    @property
    def is_shrunk(self) -> bool:
        return prod(self.copy.size) < prod(self.source.size)

    @property
    def is_enlarged(self) -> bool:
        return self.opposite.is_shrunk

    @property
    def copy_bears_its_steps(self) -> bool:
        """Whether the copy still shows the source's JPEG rounding, so must have been made from it."""
        # Lying on the steps of one also brings the other a little nearer to its own.
        return (self.back.on_steps or 0) >= max(ON_STEPS, (self.forth.on_steps or 0) / 2)

    @property
    def has_outliers(self) -> bool:
        """Whether the copy has noise of its own, as another exposure or added grain has."""
        limit = OUTLIERS_WHEN_RESIZED if self.is_shrunk else OUTLIERS_AT_ONE_SIZE
        return self.copy.steps is not None and self.forth.outliers > limit

    @property
    def explains(self) -> bool:
        share = ENLARGEMENT_SHARE if self.is_enlarged else EXPLAINED_SHARE
        allowed = FAINTEST_DETAIL / 2 + share * self.forth.error
        # Where the copy is shrunk and hardly compressed, nearly all the error is the resampler's.
        by_far = self.is_shrunk and self.forth.unexplained < EXPLAINED_SHARE * self.back.unexplained
        return not self.has_outliers and (self.forth.unexplained <= allowed or by_far)

    @property
    def holds(self) -> bool:
        if self._steps_are_alike:
            return self._holds_on_like_steps
        if self.opposite.copy_bears_its_steps:
            return False
        if self.copy_bears_its_steps:
            return self.copy.steps is None or self.explains
        if self.copy.steps is None:
            return self._has_what_an_unknown_encoder_dropped
        if not self.explains:
            return False
        if self.source.size != self.copy.size:
            unwitnessed = self.is_shrunk and self.forth.on_steps is None
            faintest = FAINTEST_DETAIL_UNWITNESSED if unwitnessed else FAINTEST_DETAIL
            return self.back.unexplained > max(faintest, RESIZED_DETAIL_RATIO * self.forth.unexplained)
        if self.source.is_lossless != self.copy.is_lossless:
            return self.source.is_lossless
        return self.back.unexplained > max(FAINTEST_DETAIL, DETAIL_RATIO * self.forth.unexplained)

    @property
    def _steps_are_alike(self) -> bool:
        """Whether two JPEGs round the same blocks so similarly that each seems to lie on the other's steps."""
        ours, theirs = self.source.steps, self.copy.steps
        if ours is None or theirs is None or self.source.size != self.copy.size:
            return False
        is_alike = min(ours.mean(), theirs.mean()) > MUCH_FINER * max(ours.mean(), theirs.mean())
        return bool(is_alike) and self.source.first_block == self.copy.first_block

    @property
    def _holds_on_like_steps(self) -> bool:
        forth, back = self.forth, self.back
        if forth.unexplained > REPRODUCED:  # at best, both were made from a third file
            is_richer = back.unexplained > max(FAINTEST_DETAIL, DETAIL_RATIO * forth.unexplained)
            return is_richer and self.explains and not self.opposite.copy_bears_its_steps
        if back.unexplained > REPRODUCED:
            is_grain = self.opposite.copy_bears_its_steps and self.opposite.has_outliers
            return back.unexplained > DETAIL_RATIO * forth.unexplained and not is_grain
        # Each gives the other. A source with finer steps could not be had back, so the finer file is the later one.
        return bool(np.asarray(self.source.steps).sum() > np.asarray(self.copy.steps).sum())

    @property
    def _has_what_an_unknown_encoder_dropped(self) -> bool:
        """For a copy in HEIF, AVIF or lossy WebP, whose own rounding cannot be told from detail."""
        forth, back = self.forth, self.back
        if self.is_shrunk:
            own = back.unexplained > max(ROUNDING_ERROR, back.error / 2)
            return own and back.error > SMALLER_ERROR_RATIO * forth.error
        if self.is_enlarged or self.source.steps is None:
            return False
        if self.source.is_lossless:
            return forth.error < ROUNDING_ERROR or forth.texture > DROPPED_TEXTURE
        return forth.texture > DROPPED_TEXTURE and back.outliers > OUTLIERS_AT_ONE_SIZE


def weigh(a: NativePicture, b: NativePicture) -> Claim:
    """Make the case for the first picture. Its `opposite` is the case for the second."""
    return Claim(a, b, predict(b, a), predict(a, b))


def better_by_detail(claim: Claim) -> Better:
    """`Better.A` is the claim's source."""
    if claim.holds != claim.opposite.holds:
        winner = claim if claim.holds else claim.opposite
        if _loses_depth(winner):
            return Better.NEITHER
        return Better.A if claim.holds else Better.B
    # The camera's own file is trusted where nothing can be told, but not against noise that it lacks.
    if any(each.source.metadata.camera_original and each.has_outliers for each in (claim, claim.opposite)):
        return Better.NEITHER
    return Better.UNKNOWN


def better_by_depth(a: NativePicture, b: NativePicture) -> Better | None:
    """Decide between pictures of one size that are equal, or equal but for one's greater depth. None for any others."""
    if a.size != b.size:
        return None
    deep_a, deep_b = _has_depth(a), _has_depth(b)
    if a.deep is not None and b.deep is not None and deep_a and deep_b:
        return Better.EQUAL if (a.deep == b.deep).all() else None
    # Programs round or cut off the lower bits as they like.
    if cv2.norm(a.pixels, b.pixels, cv2.NORM_INF) > (deep_a != deep_b):
        return None
    if deep_a != deep_b:
        return Better.A if deep_a else Better.B
    return Better.EQUAL if a.is_whole and b.is_whole else Better.UNKNOWN


def _has_depth(picture: NativePicture) -> bool:
    """Whether a picture may say more than its 8-bit pixels. One that was merely widened to 16 bits does not."""
    if picture.deep is None:
        return picture.metadata.bit_depth > 8
    low = picture.deep & 0xFF
    return bool(low.any()) and not np.array_equal(low, picture.deep >> 8)


def _loses_depth(claim: Claim) -> bool:
    if not _has_depth(claim.copy) or _has_depth(claim.source):
        return False
    # Lossy compression that errs by more than a grey level leaves nothing in the lower bits.
    return claim.copy.is_lossless or (claim.forth.error < ROUNDING_ERROR and not claim.copy_bears_its_steps)

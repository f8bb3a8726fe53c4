"""Pixels to a rotation, a signature and tags."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from photod.classify.calibration import TagEvidence
from photod.classify.model import Model
from photod.classify.orientation import orient, policy_for
from photod.features.backends import Backend
from photod.features.description import Description, Pixels, turned
from photod.features.signature import Signature
from photod.learn.codebook import Array
from photod.media.metadata import Metadata

NOT_A_PHOTO = np.array([50.0, 0, 0, 0])  # scores that leave a page or a blank frame as it is


@dataclass(frozen=True)
class Analysis:
    rotation: int  # clockwise degrees that set the pixels upright
    rotation_confidence: float
    signature: Signature  # of the upright picture, as the tags are
    tags: dict[str, float]


def analyse(
    pixels: Pixels,
    metadata: Metadata | None,
    backend: Backend,
    model: Model,
    rotation: int | None = None,
    *,
    any_way_up: bool = False,
) -> Analysis:
    """`pixels` are as displayed. `metadata` has the camera's tilt and exposure, and `rotation` is the user's.

    `any_way_up` is for a print on a sheet, whose position says nothing.
    """

    @cache
    def describe(quarters: int) -> Description:
        return backend.describe(turned(pixels, 90 * quarters))

    @cache
    def sign(quarters: int) -> Signature:
        return backend.sign(describe(quarters))

    def scores_at(quarters: int) -> Array:
        scores = model.turns(describe(quarters))
        doubted = quarters == 0 and scores[0] < scores[1:].max() + 3
        return NOT_A_PHOTO if doubted and not model.is_photo(sign(0)) else scores

    policy = policy_for(model.backend_name, metadata, any_way_up)
    quarters, confidence = orient(scores_at, policy) if rotation is None else (rotation // 90 % 4, 1.0)
    (tags,) = model.tags([sign(quarters)], TagEvidence.of([metadata]))
    return Analysis(90 * quarters, round(confidence, 3), sign(quarters), tags)

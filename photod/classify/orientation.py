"""Which way is up: one pass's scores, and the cascade that passes again while that could change the answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from photod.features.description import GRID, Description
from photod.learn.codebook import Array, softmax
from photod.learn.cues import Cues
from photod.learn.head import Head
from photod.media.metadata import Metadata


def layout_of(description: Description) -> Array:
    """(blocks, channels): the grid in blocks of two by two cells."""
    rows = description.grid[::2] + description.grid[1::2]
    return (rows[:, ::2] + rows[:, 1::2]).reshape((GRID // 2) ** 2, -1) / 4


def orientation_features(votes: Array, layout: Array) -> Array:
    return np.concatenate([votes, layout.mean(axis=0, dtype=np.float32)])


@dataclass(frozen=True, eq=False)
class Orienter:
    """Class k means that the picture lies k quarter turns clockwise of upright."""

    cues: Cues  # a bag of them
    head: Head  # on `features`

    def features(self, layout: Array) -> Array:
        return orientation_features(self.cues(layout).mean(axis=0), layout)

    def scores(self, layout: Array) -> Array:
        """(4,) log-scores; zeros for an outlier."""
        prediction = self.head.judge(self.features(layout)[None])
        return prediction.scores[:, 0] * ~prediction.outlier


@dataclass(frozen=True)
class Policy:
    upright_odds: float  # before any pass: the log-odds of upright against either sideways turn
    keep: float  # the chance of upright at which to stop
    turn: float  # the chance of another turn at which to stop, having seen the picture that way
    least: float  # the chance that another turn needs when all four have been seen
    inverted_odds: float = 0  # the log-odds of upside down against either sideways turn


# A tilt sensor is fooled by a camera that points at the ground, so even its word can be overruled.
CAMERA = Policy(upright_odds=7, keep=0.3, turn=0.97, least=0.9, inverted_odds=-1)
# A camera without a sensor is often held on its side, but hardly ever upside down.
UNSENSED = Policy(upright_odds=4, keep=0.8, turn=0.99, least=0.8, inverted_odds=-2)
SCANNED = Policy(upright_odds=2.5, keep=0.9, turn=0.99, least=0.6)  # or stripped of its EXIF
# A print on a sheet was laid wherever it fitted, so the likeliest turn is taken.
ANY_WAY_UP = Policy(upright_odds=0.3, keep=0.995, turn=0.995, least=0.3)
# Classic features are wrong so often that they turn only the plainest cases.
WARY = Policy(upright_odds=4, keep=0.5, turn=0.97, least=0.9)
# Passes over one picture err alike, so n of them count as n to this power.
INDEPENDENCE = 0.7


def policy_for(backend_name: str, metadata: Metadata | None, any_way_up: bool = False) -> Policy:
    if any_way_up and backend_name != "classic":
        return ANY_WAY_UP
    is_shot = bool(metadata and metadata.exposure_time and metadata.f_number)  # scanners record neither
    # Sensors are wider than tall, so a camera's photo that is taller has been turned already.
    if metadata and (metadata.camera_oriented or (is_shot and metadata.height > metadata.width)):
        return CAMERA
    return WARY if backend_name == "classic" else UNSENSED if is_shot else SCANNED


def orient(scores_at: Callable[[int], Array], policy: Policy) -> tuple[int, float]:
    """The clockwise quarter turns that set a picture upright, and the chance that this is right.

    `scores_at(k)` turns the picture by k quarters and returns its scores. The answer is always a turn that was
    scored, so its description is already at hand.
    """
    unseen, evidence, quarters = [0, 1, 2, 3], np.zeros(4), 0
    priors = [policy.upright_odds, 0, policy.inverted_odds, 0]
    while True:
        unseen.remove(quarters)
        evidence += scores_at(quarters)[(quarters - np.arange(4)) % 4]
        chances = softmax(evidence * (4 - len(unseen)) ** (INDEPENDENCE - 1) + priors)
        best = int(chances.argmax())
        if chances[0] >= policy.keep:
            return 0, float(chances[0])
        if best not in unseen and chances[best] >= (policy.turn if unseen else policy.least):
            return best, float(chances[best])
        if not unseen:
            return 0, float(chances[0])
        quarters = max(unseen, key=chances.__getitem__)

"""Which way is up: one look's scores, and the cascade that looks again only while that could change the answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from photod.features.description import GRID, Description
from photod.learn.codebook import Array, softmax
from photod.learn.cues import Cues
from photod.learn.head import Head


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
        verdict = self.head.judge(self.features(layout)[None])
        return verdict.scores[:, 0] * ~verdict.outlier


@dataclass(frozen=True)
class Policy:
    upright_odds: float  # before looking: the log-odds of upright against any one other turn
    keep: float  # the chance of upright at which to stop looking
    turn: float  # the chance of another turn at which to stop looking, having seen the picture that way
    least: float  # the chance that another turn needs when all four have been seen


# A tilt sensor is fooled by a camera that points at the ground, so even its word can be overruled.
CAMERA = Policy(upright_odds=6, keep=0.3, turn=0.97, least=0.9)
UNKNOWN = Policy(upright_odds=2.5, keep=0.95, turn=0.99, least=0.5)
# Classic features are wrong so often that they turn only the plainest cases.
WARY = Policy(upright_odds=4, keep=0.5, turn=0.97, least=0.9)
# Looks at one picture err alike, so n of them count as n to this power.
INDEPENDENCE = 0.7


def policy_for(backend_name: str, camera_oriented: bool) -> Policy:
    return CAMERA if camera_oriented else WARY if backend_name == "classic" else UNKNOWN


def orient(look: Callable[[int], Array], policy: Policy) -> tuple[int, float]:
    """The clockwise quarter turns that set a picture upright, and the chance that this is right.

    `look(k)` turns the picture by k quarters and returns its scores. The answer is always a turn that was
    looked at, so its description is already at hand.
    """
    unseen, evidence, quarters = [0, 1, 2, 3], np.zeros(4), 0
    while True:
        unseen.remove(quarters)
        evidence += look(quarters)[(quarters - np.arange(4)) % 4]
        chances = softmax(evidence * (4 - len(unseen)) ** (INDEPENDENCE - 1) + [policy.upright_odds, 0, 0, 0])
        best = int(chances.argmax())
        if chances[0] >= policy.keep:
            return 0, float(chances[0])
        if best not in unseen and chances[best] >= (policy.turn if unseen else policy.least):
            return best, float(chances[best])
        if not unseen:
            return 0, float(chances[0])
        quarters = max(unseen, key=chances.__getitem__)

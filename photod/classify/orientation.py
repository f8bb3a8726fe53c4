"""The orientation cascade: look again, at another turn, only while that could change the answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from photod.learn.codebook import Array, softmax


@dataclass(frozen=True)
class Policy:
    upright_odds: float  # before looking: the log-odds of upright against any one other turn
    keep: float  # the chance of upright at which to stop looking
    turn: float  # the chance of another turn at which to stop looking, having seen the picture that way
    least: float  # the chance that another turn needs when all four have been seen


# Cameras without a tilt sensor write "upright" too, so even their word can be overruled.
CAMERA = Policy(upright_odds=5.5, keep=0.3, turn=0.97, least=0.9)
UNKNOWN = Policy(upright_odds=1.5, keep=0.9, turn=0.98, least=0.5)
# Looks at one picture err alike, so n of them count as n to this power.
INDEPENDENCE = 0.7


def orient(look: Callable[[int], Array], policy: Policy) -> tuple[int, float]:
    """The clockwise quarter turns that set a picture upright, and the chance that this is right.

    `look(k)` turns the picture by k quarters and returns `Model.turns` of it. The answer is always a turn that was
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

"""Choosing a node's features and classifier by cross-validation, and saying what to expect of the outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from photod.classify.taught.rules import Rule
from photod.learn.codebook import Array


@dataclass(frozen=True)
class Learned[Kind: Rule]:
    rule: Kind
    methods: dict[str, str]  # by node: the features and the classifier that were picked
    recall: float | None  # the share of such photos that it expects to find; None with one example


def pick[Choice](losses: Mapping[Choice, Array], margin: float) -> Choice:
    """From each choice's loss on each left-out example. The first choice is the usual best.

    A few examples often favour another by chance, so it must win by `margin` and by two standard errors more.
    """
    usual = next(iter(losses))
    if len(losses[usual]) < 3:
        return usual

    def lead(choice: Choice) -> float:
        gains = losses[usual] - losses[choice]
        return float(gains.mean() - 2 * gains.std(ddof=1) / np.sqrt(len(gains)) - margin * (choice != usual))

    return max(losses, key=lead)


def expected_recall(chances: Array) -> float | None:
    """From the confidence in each example when it was left out. Half a miss is added, since they are few."""
    return round(float(((chances >= 0.5).sum() + 0.5) / (len(chances) + 1)), 2) if len(chances) > 1 else None

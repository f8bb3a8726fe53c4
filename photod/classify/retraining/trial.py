"""Whether an update deserves to replace the model in force."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from photod.learn.codebook import Array

FOLDS = 4
LEAST_GAIN = 2  # held-back samples. One may be luck, or a slip of the user's.
STRENGTHS = (1, 0.4, 0.15)  # an update that forgets too much is tried again more gently


@dataclass(frozen=True, eq=False)
class HeadSamples:
    """Samples for one head."""

    features: Array
    labels: Array
    groups: Array  # samples of one group, such as turns of one photo, never judge each other
    fresh: Array  # those that the model in force has not learned from


@dataclass(frozen=True)
class Trial:
    """Shares are percentages that were right, with the model in force and then with the update."""

    head: str
    held_back: int
    before: float
    after: float
    general_before: float
    general_after: float
    outcome: str  # better, no better, or forgets

    @property
    def accepted(self) -> bool:
        return self.outcome == "better"


@dataclass(frozen=True)
class Learner[Judge]:
    """How one kind of model is updated and questioned. Updates start from `original`, so they never pile up."""

    original: Judge
    update: Callable[[Array, Array, float], Judge]  # from features, labels and a strength
    posteriors: Callable[[Judge, Array], Array]  # (classes, n)
    general: Callable[[Judge], float]  # the percentage right on samples regenerated from the original
    tolerance: float  # points of that which may be lost


def with_shift(features: Array, shift: float = 0) -> Array:
    """A head's features, followed by the log-odds that other evidence adds to its last class."""
    return np.concatenate([features, np.full((*features.shape[:-1], 1), shift, features.dtype)], axis=-1)


def try_update[Judge](
    name: str, learner: Learner[Judge], current: Judge, samples: HeadSamples
) -> tuple[Trial, Judge] | None:
    """None where the model in force gets too few fresh samples wrong for an update to prove itself.

    Each fresh sample is judged by an update made without it. The update that is returned has seen them all.
    """
    features, labels, fresh = samples.features, samples.labels, samples.fresh
    if not fresh.any():
        return None
    before = learner.posteriors(current, features[fresh])
    if (before.argmax(axis=0) != labels[fresh]).sum() < LEAST_GAIN:
        return None
    least = learner.general(learner.original) - learner.tolerance
    for strength in STRENGTHS:
        candidate = learner.update(features, labels, strength)
        if (general := learner.general(candidate)) >= least:
            break

    after, folds = np.zeros((len(before), len(labels))), np.full(len(labels), -1)
    folds[fresh] = np.unique(samples.groups[fresh], return_inverse=True)[1] % FOLDS
    for fold in range(folds.max() + 1):
        seen = ~np.isin(samples.groups, samples.groups[folds == fold])
        judge = learner.update(features[seen], labels[seen], strength) if seen.any() else learner.original
        after[:, folds == fold] = learner.posteriors(judge, features[folds == fold])

    (right_before, right_after), (loss_before, loss_after) = _scores([before, after[:, fresh]], labels[fresh])
    better = right_after >= right_before + LEAST_GAIN and loss_after < loss_before
    outcome = "forgets" if general < least else "better" if better else "no better"
    scores = 100 * right_before / fresh.sum(), 100 * right_after / fresh.sum(), learner.general(current), general
    shares = (round(float(share), 1) for share in scores)
    return Trial(name, int(fresh.sum()), *shares, outcome=outcome), candidate  # type: ignore[arg-type, misc]


def _scores(posteriors: Sequence[Array], labels: Array) -> tuple[Array, Array]:
    """How many are right, and the Brier loss, which a wrong label can raise only so far."""
    chances = np.stack(posteriors)
    truth = np.arange(chances.shape[1])[:, None] == labels
    return (chances.argmax(axis=1) == labels).sum(axis=1), ((chances - truth) ** 2).sum(axis=(1, 2))

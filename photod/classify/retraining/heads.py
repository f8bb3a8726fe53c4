"""The update of one head: its projection is steered a little, and then its codebooks learn.

Codebooks alone see a few dimensions, chosen before these photos were known, and gain little from corrections.
"""

from dataclasses import replace

import numpy as np

from photod.classify.retraining.trial import Learner, with_shift
from photod.learn.codebook import Array, softmax
from photod.learn.fit import update_head
from photod.learn.head import Head, Projection
from photod.learn.records import picked

FREEDOM = 3  # the variance, before any sample, of the change in a photo's score
ANCHOR = 0.2  # the weight of an unlabelled photo, which asks for its scores to stay as they are
WEIGHT = 2  # of a correction in the codebooks, in original samples
SLIPS = 0.02  # the share of corrections that are taken to be mistakes
FLOOR = 0.01  # the chance that a head is wrong, however sure it is
ROUNDS = 40
TOLERANCE = 0.75  # see `Learner`


def head_learner(original: Head, library: Array) -> Learner[Head]:
    """`library` holds the features of a sample of the household's photos. Samples come `with_shift`."""
    points, classes, weights = picked(original.codebooks, 0).regenerate(np.random.default_rng(0))
    weights = weights / weights.sum() + weights / np.bincount(classes, weights)[classes] / len(original.priors)
    moves = _moves(original, points, weights)

    def update(features: Array, labels: Array, strength: float) -> Head:
        steered, trust = _steered(original, features, labels, library, FREEDOM * strength, moves)
        return update_head(steered, features[:, :-1], labels, WEIGHT * strength * trust)

    def general(head: Head) -> float:
        # Regenerated samples have no features to project. Each is displaced as far as some photo of the library is.
        shifts = (head.projection(library) - original.projection(library)).T
        shifts = np.resize(np.concatenate([shifts, -shifts]), points.shape)
        return 100 * np.average(
            head.judge_points((points + shifts).T).scores.argmax(axis=0) == classes, weights=weights
        )

    return Learner(original, update, lambda head, features: softmax(_scores(head, features)).T, general, TOLERANCE)


def _scores(head: Head, shifted: Array) -> Array:
    """(n, classes)"""
    scores = head.judge(shifted[:, :-1]).scores.T
    scores[:, -1] += shifted[:, -1]
    return scores


def _moves(head: Head, points: Array, weights: Array) -> Array:
    """(supervised dimensions, classes): how far a point must move to raise each class's score by one."""
    scores, supervised = head.judge_points(points.T).scores.T, len(head.priors) - 1
    # What counts is the slope where the classes meet.
    near = np.sqrt(weights * (1.001 - softmax(scores).max(axis=1)))[:, None]
    inputs = np.c_[points[:, :supervised], np.ones(len(points))]
    slopes = np.linalg.lstsq(inputs * near, (scores - scores.mean(axis=1, keepdims=True)) * near)[0]
    return np.linalg.pinv(slopes[:supervised].T)


def _steered(
    head: Head, features: Array, labels: Array, library: Array, freedom: float, moves: Array
) -> tuple[Head, Array]:
    """A penalised logistic regression on what the head gets wrong, and how far each label is to be trusted."""
    shifted = np.concatenate([features, with_shift(library)])
    samples = shifted[:, :-1]
    scale = 1 / (((samples**2).mean(axis=0) + 1e-9) * samples.shape[1])
    kernel, scores = freedom * (samples * scale) @ samples.T, _scores(head, shifted)
    targets, count = softmax(scores), len(labels)
    told = np.eye(scores.shape[1])[labels]
    weights = np.repeat([1, ANCHOR], [count, len(library)])[:, None]
    # Böhning's bound on the curvature is the same in every round, so one inverse serves them all.
    inverse, change = np.linalg.inv(kernel + np.diag(2 / weights[:, 0])), np.zeros_like(scores)
    for _ in range(ROUNDS):
        chances = softmax(scores + change)
        agreed = (chances[:count] * told).sum(axis=1, keepdims=True)
        trust = (agreed + FLOOR) / (agreed + FLOOR + SLIPS)
        targets[:count] = trust * told + (1 - trust) * chances[:count]
        amounts = inverse @ (change + 2 * (targets - chances))
        change = kernel @ amounts
    matrix = head.projection.matrix.copy()
    matrix[: len(moves)] += moves @ (freedom * amounts.T @ samples * scale)
    return replace(head, projection=Projection(matrix, head.projection.offset)), trust[:, 0]

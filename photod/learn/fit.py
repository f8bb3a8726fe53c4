"""Training a head, and updating it later without the samples it was trained on."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from photod.learn.codebook import Array, softmax
from photod.learn.discriminant import balanced, fit_projection
from photod.learn.head import Head, Prediction, Projection, Rejection, weigh
from photod.learn.lvq import learn_codebooks, update_codebook
from photod.learn.records import picked, stacked

REACH = 4  # times the squared distance of a cell's furthest well-classified sample
SURPRISE = 3  # errors beyond those expected that a region must show before its caution counts for much


def fit_head(
    features: Array,
    labels: Array,
    *,
    weights: Array | None = None,
    groups: Array | None = None,
    emphasis: Array | None = None,
    freedom: float = 0.005,
    evenness: float = 0,
    extra: int = 7,
    slots: int = 6,
    bags: int = 3,
) -> tuple[Head, Prediction]:
    """A head, and what it makes of each sample when its projection has not seen the sample's group.

    `features` is (n, features); `labels` run from 0, with at least four groups in each class.
    Samples of one group, such as turns of one photo, are never used to judge each other. `emphasis` scales each
    standardised feature, and `freedom` is the inverse of the projection's penalty. `evenness` moves the priors
    from the samples' own (0) to equal ones (1).
    """
    weights = np.ones(len(labels)) if weights is None else weights
    groups = np.arange(len(labels)) if groups is None else groups
    emphasis = np.ones(features.shape[1]) if emphasis is None else emphasis
    projection, points = fit_projection(
        features, labels, weights, groups, extra=extra, freedom=freedom, emphasis=emphasis
    )
    head = fit_points(projection, points, labels, weights, evenness=evenness, slots=slots, bags=bags)
    return head, head.judge_points(points.T)


def fit_points(
    projection: Projection, points: Array, labels: Array, weights: Array, *, evenness: float, slots: int, bags: int
) -> Head:
    """A head on a given projection, from (n, dimensions) points that it has placed."""
    codebooks = learn_codebooks(points, labels, weights, slots=slots, bags=bags, rng=np.random.default_rng(0))
    evidence, distance, nearest, second = weigh(codebooks, points.T)
    weights = balanced(labels, weights, evenness)
    sharpness, priors = _calibrate(evidence, labels, weights)
    posteriors = softmax(evidence * sharpness + priors[:, None], axis=0)

    codewords, right = len(priors) * slots, posteriors.argmax(axis=0) == labels
    reach = np.full(codewords, np.quantile(distance, 0.99))
    np.maximum.at(reach, nearest[right], distance[right])
    errors, expected = (
        np.bincount(nearest * codewords + second, weights * amount, codewords**2)
        for amount in (~right, 1 - posteriors.max(axis=0))
    )
    caution = np.log((errors + SURPRISE) / (expected + SURPRISE))
    rejection = Rejection((REACH * reach).astype(np.float32), caution.astype(np.float32))
    return Head(projection, codebooks, np.array(sharpness, np.float32), priors.astype(np.float32), rejection)


def update_head(head: Head, features: Array, labels: Array, weights: Array, seed: int = 0) -> Head:
    """The head after new samples, which may all be of one class. A weight of 1 counts as one original sample.

    Only the codebooks move. Priors stay, since corrections are no fair sample of the classes.
    """
    points, rng = head.projection(features).T, np.random.default_rng(seed)
    books = [picked(head.codebooks, bag) for bag in range(len(head.codebooks.counts))]
    codebooks = stacked([update_codebook(book, points, labels, weights, rng) for book in books])
    _, distance, nearest, _ = weigh(codebooks, points.T)
    reach = head.rejection.reach.copy()
    np.maximum.at(reach, nearest, 1.5 * distance)  # what has been labelled is no outlier
    return replace(head, codebooks=codebooks, rejection=replace(head.rejection, reach=reach))


def _calibrate(evidence: Array, labels: Array, weights: Array) -> tuple[float, Array]:
    """The factor on the log-densities, and the log-priors, under which the labels are likeliest."""
    evidence = (evidence - evidence.max(axis=0)).astype(np.float64)
    classes = len(evidence)
    # Platt's softened targets keep the factor finite where the classes do not overlap.
    doubt = 1 / (np.bincount(labels)[labels] + 2)
    targets = np.where(np.arange(classes)[:, None] == labels, 1 - doubt, doubt / (classes - 1))
    shares = weights / weights.sum()

    def loss(parameters: Array) -> tuple[float, Array]:
        posteriors = softmax(evidence * parameters[0] + parameters[1:, None], axis=0)
        slope = (posteriors - targets) * shares
        return -(shares * targets * np.log(posteriors)).sum(), np.r_[(slope * evidence).sum(), slope.sum(axis=1)]

    bounds = [(1e-3, None)] + [(None, None)] * classes
    best = minimize(loss, np.r_[0.3, np.zeros(classes)], jac=True, bounds=bounds).x
    return best[0], best[1:]

"""Few dimensions from many: a supervised projection, principal axes and feature clustering."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd

from photod.learn.codebook import Array
from photod.learn.head import Projection
from photod.learn.records import stacked

FOLDS = 4
EXTRA_WIDTH = 0.3  # of an unsupervised dimension, where a class is 1 wide along a supervised one


def balanced(labels: Array, weights: Array, power: float = 1) -> Array:
    """Weights of the same sum under which classes weigh the same (power 1), as before (0), or in between."""
    evened = weights / np.bincount(labels, weights)[labels] ** power
    return evened * weights.sum() / evened.sum()


def linear_scores(features: Array, labels: Array, weights: Array, freedom: float) -> Projection:
    """Logistic regression with classes weighed alike, as one dimension fewer than there are classes."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(alpha=1 / freedom, tol=3e-4, max_iter=150)
        model.fit(features, labels, sample_weight=balanced(labels, weights))
    classes = len(model.classes_)
    contrasts = np.linalg.svd(np.ones((1, classes)))[2][1:] if classes > 2 else np.ones((1, 1))
    return Projection((contrasts @ model.coef_).astype(np.float32), (contrasts @ model.intercept_).astype(np.float32))


def principal_axes(samples: Array, count: int) -> Array:
    """(count, features), with rows of zeros where the samples span fewer dimensions."""
    axes = randomized_svd(samples - samples.mean(axis=0), count, random_state=0)[2]
    return np.pad(axes, ((0, count - len(axes)), (0, 0)))


def cluster_features(features: Array, count: int) -> Array:
    """(count, features): each row averages a cluster of features that behave alike (Vailaya, section 6.1.2)."""
    clusters = KMeans(count, n_init=1, random_state=0).fit_predict(features.T)
    members = np.arange(count)[:, None] == clusters
    return (members / np.maximum(members.sum(axis=1, keepdims=True), 1)).astype(np.float32)


def standardiser(features: Array, emphasis: Array) -> tuple[Array, Array]:
    """The centre and the factor that give each feature a mean of 0 and a deviation of its emphasis."""
    spread = features.std(axis=0)
    return features.mean(axis=0), (emphasis * (spread > 1e-6) / np.maximum(spread, 1e-6)).astype(np.float32)


def cross_validated_scores(
    features: Array, labels: Array, weights: Array, groups: Array, freedom: float
) -> tuple[Projection, Array]:
    """The mean of `linear_scores` over folds, and the samples' (n, dimensions) scores by fits without their group."""
    placed, fits = np.zeros((len(labels), labels.max()), np.float32), []
    for unseen in _folds(labels, groups) == np.arange(FOLDS)[:, None]:
        seen = ~unseen
        fits.append(linear_scores(features[seen], labels[seen], weights[seen], freedom))
        placed[unseen] = fits[-1](features[unseen]).T
    every = stacked(fits)
    return Projection(every.matrix.mean(axis=0), every.offset.mean(axis=0)), placed


def _folds(labels: Array, groups: Array) -> Array:
    """Deal the groups out in order of how much of each class they hold. StratifiedGroupKFold outlasts the fits."""
    group = np.unique(groups, return_inverse=True)[1]
    counts = [np.bincount(group, labels == label) for label in np.argsort(-np.bincount(labels))]
    return np.lexsort(counts).argsort()[group] % FOLDS


def fit_projection(
    features: Array, labels: Array, weights: Array, groups: Array, *, extra: int, freedom: float, emphasis: Array
) -> tuple[Projection, Array]:
    """Supervised dimensions, then `extra` unsupervised ones that leave later corrections room to act.

    Also returns the samples as (n, dimensions) points, each placed by a fit that never saw its group. They scatter
    as new samples will, so densities and confidences learnt from them are not too bold.
    """
    centre, scale = standardiser(features, emphasis)
    standard = (features - centre) * scale
    linear, placed = cross_validated_scores(standard, labels, weights, groups, freedom)
    means = np.stack([placed[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    width = (placed - means[labels]).std() + 1e-6
    # What the supervised dimensions explain is taken out, or the densities would count it twice.
    others = standard - (placed - placed.mean(axis=0)) @ np.linalg.lstsq(placed - placed.mean(axis=0), standard)[0]
    axes = principal_axes(others[:: 1 + len(others) // 4000], extra)
    axes *= EXTRA_WIDTH / ((standard @ axes.T).std(axis=0)[:, None] + 1e-6)
    matrix = np.concatenate([linear.matrix / width, axes]) * scale
    offset = np.pad(linear.offset / width, (0, extra)) - matrix @ centre
    points = np.concatenate([placed / width, standard @ axes.T], axis=1)
    return Projection(matrix.astype(np.float32), offset.astype(np.float32)), points

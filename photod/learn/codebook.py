"""Class densities as Gaussian mixtures centred on a codebook (Vailaya, section 3.4.2)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FAR = 1e9  # the squared distance to a slot that holds no codeword
BREADTH = 5  # of a Gaussian, in variances of a cell: narrower ones make posteriors rise and fall between codewords


def log_sum_exp(values: Array, axis: int) -> Array:
    top = values.max(axis=axis, keepdims=True)
    return np.log(np.exp(np.maximum(values - top, -60)).sum(axis=axis)) + top.squeeze(axis)  # no slow subnormals


def sigmoid(values: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(values / 2)


def softmax(values: Array, axis: int = -1) -> Array:
    odds = np.exp(np.maximum(values - values.max(axis=axis, keepdims=True), -60))
    return odds / odds.sum(axis=axis, keepdims=True)


@dataclass(frozen=True, eq=False)
class Codebook:
    """Codewords for each class. Every class has the same number of slots; a slot with count 0 is empty.

    Leading axes, written `...`, hold several codebooks that are evaluated together. Samples lie along the last
    axis of inputs and results, where NumPy works fastest.
    """

    vectors: Array  # (..., classes, slots, dimensions)
    counts: Array  # (..., classes, slots): the weight of the training samples in each codeword's cell
    variances: Array  # (..., classes, slots, dimensions): their scatter round the codeword

    @cached_property
    def _terms(self) -> tuple[Array, Array, Array, Array]:
        # The Gaussians are round and alike, and scaled to the cells along their widest dimension.
        shares = self.counts / self.counts.sum(axis=(-2, -1), keepdims=True)
        variance = (shares[..., None] * self.variances).sum(axis=(-3, -2)).max(axis=-1)
        precision = 1 / (BREADTH * np.asarray(variance)[..., None, None] + 1e-6)
        flat = self.vectors.reshape(*self.counts.shape[:-2], -1, self.vectors.shape[-1]).astype(float)
        empty = self.counts.reshape(*flat.shape[:-1], 1) == 0
        lengths = (flat**2).sum(axis=-1, keepdims=True) * precision + FAR * empty
        weights = np.log(np.maximum(self.counts, 1e-9) / self.counts.sum(axis=-1, keepdims=True))
        return -2 * flat * precision, precision, lengths, weights[..., None]

    def distances(self, points: Array) -> Array:
        """Squared distances, in widths of the Gaussians: (..., dimensions, n) to (..., classes, slots, n)."""
        cross, precision, lengths, _ = self._terms
        squares = cross @ points + precision * (points**2).sum(axis=-2, keepdims=True) + lengths
        return squares.reshape(*self.counts.shape, points.shape[-1])

    def log_densities(self, distances: Array) -> Array:
        """(..., classes, n), short of a constant that all classes share."""
        return log_sum_exp(self._terms[3] - distances / 2, axis=-2)

    def regenerate(self, rng: np.random.Generator, most: int = 4000) -> tuple[Array, Array, Array]:
        """Points, labels and weights that stand in for the training samples (section 6.2.2). No leading axes."""
        labels, slots = np.nonzero(self.counts)
        counts = self.counts[labels, slots]
        pairs = np.ceil(np.maximum(counts * min(1, most / counts.sum()), 32) / 2).astype(int)
        labels, slots = labels.repeat(pairs), slots.repeat(pairs)
        centres = self.vectors[labels, slots]
        # In mirrored pairs, so that chance does not move a codeword.
        noise = rng.standard_normal(centres.shape) * np.sqrt(self.variances[labels, slots])
        weights = (counts / pairs / 2).repeat(pairs)
        return np.concatenate([centres + noise, centres - noise]), np.tile(labels, 2), np.tile(weights, 2)

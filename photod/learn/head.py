"""A VQ-Bayes classifier: projection, bagged codebooks, calibrated MAP decision, and the option to reject."""

from dataclasses import dataclass

import numpy as np

from photod.learn.codebook import Array, Codebook, softmax


@dataclass(frozen=True, eq=False)
class Projection:
    matrix: Array  # (..., dimensions, features)
    offset: Array  # (..., dimensions)

    def __call__(self, features: Array) -> Array:
        """(n, features) to (..., dimensions, n)."""
        points = self.matrix.reshape(-1, self.matrix.shape[-1]) @ features.T
        return points.reshape(*self.offset.shape, len(features)) + self.offset[..., None]


@dataclass(frozen=True, eq=False)
class Rejection:
    """Thresholds local to the two nearest codewords of the first codebook (Vailaya, section 6.3)."""

    reach: Array  # (..., codewords): a point further than this from its nearest codeword is an outlier
    caution: Array  # (..., codewords²): the log-odds by which each pair's region raises the bar for a decision


@dataclass(frozen=True, eq=False)
class Prediction:
    scores: Array  # (..., classes, n): calibrated log-posteriors, short of a constant
    outlier: Array  # (..., n)
    caution: Array  # (..., n)

    @property
    def posteriors(self) -> Array:
        return softmax(self.scores, axis=-2)

    @property
    def log_odds(self) -> Array:
        """(..., n): of the second class against the first."""
        return self.scores[..., 1, :] - self.scores[..., 0, :]

    @property
    def firmness(self) -> Array:
        """(..., n): the best class's log-odds less the local caution. Reject the least firm samples first."""
        best = np.clip(self.posteriors.max(axis=-2), 1e-6, 1 - 1e-6)
        return np.where(self.outlier, -np.inf, np.log(best / (1 - best)) - self.caution)

    def decisions(self, confidence: float | Array = 0.5) -> Array:
        """(..., n): the MAP class, or -1 for an outlier or a sample too ambiguous to reach this confidence."""
        return np.where(self.firmness >= np.log(confidence / (1 - confidence)), self.scores.argmax(axis=-2), -1)


@dataclass(frozen=True, eq=False)
class Head:
    """Made by `fit.fit_head`. Heads of one shape, joined by `records.stacked`, are evaluated in one go."""

    projection: Projection
    codebooks: Codebook  # its last leading axis is the bag
    sharpness: Array  # (...): calibration of the log-densities
    priors: Array  # (..., classes): logarithms
    rejection: Rejection

    def judge(self, features: Array) -> Prediction:
        """`features` is (n, features)."""
        return self.judge_points(self.projection(features))

    def judge_points(self, points: Array) -> Prediction:
        evidence, distance, nearest, second = weigh(self.codebooks, points)
        reach, caution = self.rejection.reach, self.rejection.caution
        return Prediction(
            scores=evidence * self.sharpness[..., None, None] + self.priors[..., None],
            outlier=distance > np.take_along_axis(reach, nearest, axis=-1),
            caution=np.take_along_axis(caution, nearest * reach.shape[-1] + second, axis=-1),
        )


def weigh(codebooks: Codebook, points: Array) -> tuple[Array, Array, Array, Array]:
    """Log-densities averaged over the bags; the distance to the nearest codeword; that codeword; the next one."""
    distances = codebooks.distances(points[..., None, :, :])
    evidence = codebooks.log_densities(distances).mean(axis=-3)
    first = distances[..., 0, :, :, :].reshape(*points.shape[:-2], -1, points.shape[-1])
    least = first.min(axis=-2, keepdims=True)
    second = np.where(first == least, np.inf, first).argmin(axis=-2)
    return evidence, least[..., 0, :], first.argmin(axis=-2), second

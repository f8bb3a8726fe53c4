"""Weighs the stages' measures: Bayesian logistic regressions whose answers must all be yes.

A retake has the same framing, subject and writing. One sum over all measures would let a perfectly matched backdrop
outweigh another person, so each question has its own sum, and their probabilities are multiplied.
"""

import io
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photod.learn.codebook import sigmoid

Doubles = NDArray[np.float64]

SHRINKAGE = 3.0  # the prior's precision for the weight of a standardised measure
BIAS_SHRINKAGE = 0.05  # next to none


@dataclass(frozen=True)
class RetakeClassifier:
    centre: Doubles  # (measures,)
    scale: Doubles  # (measures,)
    questions: NDArray[np.int64]  # (measures,): the question that each bears on, numbered from 0
    weights: Doubles  # (measures + questions,), ending with each question's bias
    precision: Doubles  # of the weights' posterior: all that later updates need of the pairs behind it
    close_centre: Doubles  # the mean and covariance of the training pairs that were close calls
    close_spread: Doubles

    @classmethod
    def shipped(cls, name: str) -> Self:
        return cls.from_bytes((files("photod.duplicates") / "classifiers" / f"{name}.npz").read_bytes())

    @classmethod
    def fit(cls, measures: ArrayLike, questions: ArrayLike, retake: ArrayLike, weight: ArrayLike = 1.0) -> Self:
        """Fit to (pairs, measures). `retake` is 1, 0 or anything between."""
        rows, asked = np.asarray(measures, np.float64), np.asarray(questions, np.int64)
        shrinkage = np.r_[np.full(len(asked), SHRINKAGE), np.full(asked.max() + 1, BIAS_SHRINKAGE)]
        centre, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-6
        prior = cls(centre, scale, asked, np.zeros(len(shrinkage)), np.diag(shrinkage), centre, np.cov(rows.T))
        fitted = prior.updated(rows, retake, weight)
        chance = fitted.probability(rows)
        doubt = chance * (1 - chance)
        return replace(fitted, close_centre=doubt @ rows / doubt.sum(), close_spread=np.cov(rows.T, aweights=doubt))

    def updated(self, measures: ArrayLike, retake: ArrayLike, weight: ArrayLike = 1.0) -> Self:
        """Return the classifier after further labelled pairs, with the present posterior as the prior."""
        from scipy.optimize import minimize  # slow to import, and only training needs it

        inputs, labels, counts = self._inputs(measures), np.asarray(retake), np.asarray(weight)

        def chance_and_slopes(weights: Doubles) -> tuple[Doubles, Doubles]:
            """Return each pair's probability and the gradient of its logarithm."""
            answers = sigmoid(inputs @ weights)
            return answers.prod(axis=0).clip(1e-12, 1 - 1e-12), np.einsum("qp,qpw->pw", 1 - answers, inputs)

        def cost(weights: Doubles) -> tuple[float, Doubles]:
            chance, slopes = chance_and_slopes(weights)
            pull = self.precision @ (weights - self.weights)
            surprise = -(counts * (labels * np.log(chance) + (1 - labels) * np.log1p(-chance))).sum()
            return surprise + pull @ (weights - self.weights) / 2, (
                counts * (chance - labels) / (1 - chance)
            ) @ slopes + pull

        weights = minimize(cost, self.weights, jac=True, method="L-BFGS-B").x
        chance, slopes = chance_and_slopes(weights)
        information = (slopes.T * (counts * chance / (1 - chance))) @ slopes
        return replace(self, weights=weights, precision=self.precision + information)

    def answers(self, measures: ArrayLike) -> Doubles:
        """Return the probability of a yes, as (questions, pairs)."""
        return sigmoid(self._inputs(measures) @ self.weights)

    def probability(self, measures: ArrayLike) -> Doubles:
        """Return the probability of a retake, for each row of (pairs, measures)."""
        return np.asarray(self.answers(measures).prod(axis=0))

    def close_calls(self, count: int) -> Doubles:
        """Draw measures like those of the training pairs that were hard to tell, the same each time."""
        return np.random.default_rng(0).multivariate_normal(self.close_centre, self.close_spread, count)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **asdict(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**arrays)

    def _inputs(self, measures: ArrayLike) -> Doubles:
        """Return (questions, pairs, weights), with zeros where a weight belongs to another question."""
        rows = (np.asarray(measures, np.float64).reshape(-1, len(self.centre)) - self.centre) / self.scale
        numbers = np.arange(len(self.weights) - len(self.centre))
        belongs = np.r_[self.questions, numbers] == numbers[:, None]
        return np.asarray(np.hstack([rows, np.ones((len(rows), len(numbers)))]) * belongs[:, None])

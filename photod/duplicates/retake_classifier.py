"""The learned decision between a retake and a different photo: Bayesian logistic regression on the stages' measures."""

import io
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photod.learn.codebook import sigmoid

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class RetakeClassifier:
    centre: Doubles  # (measures,)
    scale: Doubles  # (measures,)
    weights: Doubles  # (measures + 1,), the last being the bias
    precision: Doubles  # of the weights' posterior: all that later updates need of the pairs behind it

    @classmethod
    def shipped(cls, backend_name: str) -> Self:
        return cls.from_bytes((files("photod.duplicates") / "decisions" / f"{backend_name}.npz").read_bytes())

    @classmethod
    def fit(cls, measures: ArrayLike, retake: ArrayLike, weight: ArrayLike = 1.0, shrinkage: float = 3.0) -> Self:
        """`measures` is (pairs, measures); `retake` is 1, 0 or anything between."""
        rows = np.asarray(measures, np.float64)
        count = rows.shape[1] + 1
        prior = cls(rows.mean(axis=0), rows.std(axis=0) + 1e-6, np.zeros(count), shrinkage * np.eye(count))
        return prior.updated(rows, retake, weight)

    def updated(self, measures: ArrayLike, retake: ArrayLike, weight: ArrayLike = 1.0) -> Self:
        """The decision after further labelled pairs, by Newton's method with the present posterior as the prior."""
        inputs, weights = self._inputs(measures), self.weights
        for _ in range(100):
            chance = sigmoid(inputs @ weights)
            precision = self.precision + (inputs.T * (np.asarray(weight) * chance * (1 - chance))) @ inputs
            slope = inputs.T @ (np.asarray(weight) * (chance - np.asarray(retake)))
            step = np.linalg.solve(precision, slope + self.precision @ (weights - self.weights))
            # A full step overshoots where the present weights are confidently wrong.
            weights = weights - step / max(1, float(np.linalg.norm(step)))
            if np.abs(step).max() < 1e-8:
                break
        return replace(self, weights=weights, precision=precision)

    def probability(self, measures: ArrayLike) -> Doubles:
        """Of a retake, for each row of (pairs, measures)."""
        return sigmoid(self._inputs(measures) @ self.weights)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **asdict(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**arrays)

    def _inputs(self, measures: ArrayLike) -> Doubles:
        rows = (np.asarray(measures, np.float64).reshape(-1, len(self.centre)) - self.centre) / self.scale
        return np.c_[rows, np.ones(len(rows))]

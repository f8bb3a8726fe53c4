"""From a head's own log-odds to the final ones, given the camera's exposure and SigLIP's second opinion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from photod.features.description import Floats
from photod.features.word_embedding import WIDTH
from photod.learn.codebook import Array
from photod.learn.head import Prediction
from photod.media.metadata import Metadata

# Light values: a sunny day is 15, an overcast one 12, a lit street 3 to 8. Each term runs from 0 to 1 over its range.
BRIGHT, DIM, DARK = (8, 12), (9, 5), (5, 1)
EXPOSURE_TERMS = 3


def exposure_terms(metadata: Metadata | None) -> tuple[float, float, float]:
    """How bright, how dim and how dark the scene was by the camera's settings. All are 0 where it does not say."""
    if not (metadata and metadata.exposure_time and metadata.f_number and metadata.iso):
        return 0, 0, 0
    light = 2 * math.log2(metadata.f_number) - math.log2(metadata.exposure_time) - math.log2(metadata.iso / 100)
    bright, dim, dark = (min(1, max(0, (light - start) / (end - start))) for start, end in (BRIGHT, DIM, DARK))
    return 0 if metadata.flash else bright, dim, dark  # a flash makes any night as bright as it likes


@dataclass(frozen=True, eq=False)
class TagEvidence:
    """What is known of some pictures besides their signatures."""

    exposures: Array  # (n, EXPOSURE_TERMS)
    embeddings: Array  # (n, WIDTH): zeros for a picture that is not indexed yet

    @classmethod
    def of(cls, metadata: Sequence[Metadata | None], embeddings: Sequence[Floats | None] = ()) -> Self:
        table = np.zeros((len(metadata), WIDTH), np.float32)
        for number, embedding in enumerate(embeddings):
            if embedding is not None:
                table[number] = embedding
        return cls(np.array([exposure_terms(each) for each in metadata], float).reshape(-1, EXPOSURE_TERMS), table)

    def __getitem__(self, chosen: Array | slice) -> Self:
        return type(self)(self.exposures[chosen], self.embeddings[chosen])

    @property
    def is_indexed(self) -> Array:
        return self.embeddings.any(axis=1)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Two logistic regressions for a head: before a picture is indexed, and after. Several may be stacked."""

    before: Array  # (..., 2 + EXPOSURE_TERMS): the weights of `terms`
    after: Array  # the same, beside the second opinion
    opinion: Array  # (..., WIDTH): the second opinion's log-odds are the embedding times this
    bar: Array  # (...): the log-odds at which the tag is given before indexing; 0 or less

    @classmethod
    def neutral(cls) -> Self:
        """Leaves a head's log-odds as they are."""
        weights = np.eye(2 + EXPOSURE_TERMS, dtype=np.float32)[0]
        return cls(weights, weights, np.zeros(WIDTH, np.float32), np.zeros((), np.float32))

    def hears_opinion(self, evidence: TagEvidence) -> Array:
        """(..., n)"""
        return self.opinion.any(axis=-1)[..., None] & evidence.is_indexed

    def log_odds(self, own: Array, evidence: TagEvidence) -> tuple[Array, Array]:
        """From the head's (..., n) log-odds: the calibrated ones without the second opinion, and with it if it ran."""
        inputs = terms(own, evidence.exposures)
        before, after = (np.einsum("...nk,...k->...n", inputs, weights) for weights in (self.before, self.after))
        if not evidence.is_indexed.any():
            return before, before
        opinion = self.opinion.astype(float) @ evidence.embeddings.T
        return before, np.where(self.hears_opinion(evidence), after + opinion, before)


@dataclass(frozen=True, eq=False)
class CalibratedPrediction(Prediction):
    bar: Array  # (..., n): where this is below 0, the second class needs no more log-odds than this

    def decisions(self, confidence: float | Array = 0.5) -> Array:
        return np.where((self.bar < 0) & (self.log_odds > self.bar) & ~self.outlier, 1, super().decisions(confidence))


def terms(own: Array, exposures: Array) -> Array:
    """(..., n, 2 + EXPOSURE_TERMS): the head's log-odds, 1, and the exposure."""
    return np.stack(np.broadcast_arrays(own, 1, *exposures.T), axis=-1)

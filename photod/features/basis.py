"""A back end's fixed compression of Descriptions into Signatures. Retraining heads never changes it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from photod.features.description import GRID, REGIONS, Description, Floats
from photod.features.signature import Signature
from photod.learn.records import from_arrays

FOLDER = Path(__file__).with_name("bases")
RANKS = np.array([0, 1, 3, 7, 14, 28, 56, 100])  # a region is summed up by its strongest cell, its second, fourth...


@dataclass(frozen=True, eq=False)
class Basis:
    embedding_centre: Floats
    embedding_scale: Floats
    axes: Floats  # (the back end's channels, CHANNELS): a detector for each region, then principal axes
    origin: Floats  # (CHANNELS,): the average cell along them
    pooled_centre: Floats
    pooled_scale: Floats

    def sign(self, description: Description) -> Signature:
        cells, pooled = pool(description, self.axes)
        return Signature.of(
            (description.embedding - self.embedding_centre) * self.embedding_scale,
            (pooled - self.pooled_centre) * self.pooled_scale,
            cells - self.origin,
        )

    def spans(self) -> dict[str, slice]:
        """Where each region's extents, and the traits, lie among the features of a summary."""
        start, ranks = len(self.embedding_centre), len(RANKS)
        spans = {name: slice(start + k * ranks, start + (k + 1) * ranks) for k, name in enumerate(REGIONS)}
        return spans | {"traits": slice(start + len(REGIONS) * ranks, -len(self.axes))}


def pool(description: Description, axes: Floats) -> tuple[Floats, Floats]:
    """The cells along the axes, and the pooled features before they are standardised."""
    cells = description.grid.reshape(GRID * GRID, -1)
    compressed = cells @ axes
    extents = np.sort(compressed[:, : len(REGIONS)].T)[:, -1 - RANKS]
    return compressed, np.concatenate([extents.ravel(), description.traits, cells.mean(axis=0)])


@cache
def shipped_basis(backend_name: str) -> Basis:
    with np.load(FOLDER / f"{backend_name}.npz") as arrays:
        return from_arrays(Basis, arrays)

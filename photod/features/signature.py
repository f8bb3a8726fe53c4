"""What the catalog keeps of a Description: two blobs, together under 3,600 bytes.

The summary is the embedding's length as two bytes, then the embedding and the pooled features as signed bytes.
The grid is each channel's lowest value and step as float16, then four bits for each cell and channel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photod.features.description import GRID, Floats

CHANNELS = 36
POOLED_STEPS = 24  # to a standard deviation
HEADER = 2


@dataclass(frozen=True)
class Signature:
    """Holds the stored bytes and decodes them on demand, so a fresh signature and a stored one are the same."""

    _summary: bytes
    _grid: bytes

    @classmethod
    def of(cls, embedding: Floats, pooled: Floats, grid: Floats) -> Self:
        """Quantise. `pooled` is in standard deviations and `grid` is (GRID, GRID, CHANNELS)."""
        values = np.concatenate([embedding * (127 / max(float(np.abs(embedding).max()), 1e-12)), pooled * POOLED_STEPS])
        summary = len(embedding).to_bytes(HEADER, "little") + values.round().clip(-127, 127).astype(np.int8).tobytes()
        cells = grid.reshape(-1, CHANNELS)
        low = cells.min(axis=0)
        ranges = np.array([low, np.maximum((cells.max(axis=0) - low) / 15, 1e-3)], "<f2")
        low, step = ranges.astype(np.float32)
        codes = ((cells - low) / step).round().clip(0, 15).astype(np.uint8).ravel()
        return cls(summary, ranges.tobytes() + (codes[::2] << 4 | codes[1::2]).tobytes())

    @classmethod
    def from_bytes(cls, summary: bytes, grid: bytes = b"") -> Self:
        """Tags and search need only the summary, so the grid may be left unread."""
        return cls(summary, grid)

    def summary_bytes(self) -> bytes:
        return self._summary

    def grid_bytes(self) -> bytes:
        return self._grid

    @cached_property
    def embedding(self) -> Floats:
        """Of unit length."""
        return embeddings_from([self._summary])[0]

    @cached_property
    def pooled(self) -> Floats:
        """In standard deviations: how much there is of each region, the picture's traits, and its mean cell."""
        return features_from([self._summary])[0, len(self.embedding) :]

    @cached_property
    def grid(self) -> Floats:
        """(GRID, GRID, CHANNELS): a detector for each of REGIONS, then the principal axes of appearance."""
        ranges = np.frombuffer(self._grid, "<f2", 2 * CHANNELS)
        low, step = ranges.reshape(2, -1).astype(np.float32)
        pairs = np.frombuffer(self._grid, np.uint8, offset=ranges.nbytes)
        return np.stack([pairs >> 4, pairs & 15], axis=1).reshape(GRID, GRID, CHANNELS) * step + low


def embeddings_from(summaries: Sequence[bytes]) -> Floats:
    """(n, dimensions), each of unit length."""
    return _unit(_codes(summaries)[0])


def features_from(summaries: Sequence[bytes]) -> Floats:
    """(n, features): each embedding followed by its pooled features. This is what the tag heads see."""
    embeddings, pooled = _codes(summaries)
    return np.concatenate([_unit(embeddings), pooled / np.float32(POOLED_STEPS)], axis=1)


def _codes(summaries: Sequence[bytes]) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    first = summaries[0] if summaries else bytes(HEADER)
    table = np.frombuffer(b"".join(summaries), np.int8).reshape(len(summaries), len(first))
    split = HEADER + int.from_bytes(first[:HEADER], "little")
    return table[:, HEADER:split], table[:, split:]


def _unit(codes: NDArray[Any]) -> Floats:
    values = codes.astype(np.float32)
    values /= np.sqrt(np.maximum(np.einsum("nd,nd->n", values, values), 1))[:, None]  # whole numbers: an exact sum
    return values

"""All the heads of one back end."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from photod.classify.orientation import Orienter, layout_of
from photod.classify.tags import HEADS, NOT_PHOTOS, TAGS, confidences
from photod.errors import PhotodError
from photod.features.description import GRID, REGIONS, Description, Floats
from photod.features.signature import Signature, features_from
from photod.learn.codebook import Array
from photod.learn.head import Head, Prediction
from photod.learn.records import from_arrays, picked, stacked, to_arrays

FOLDER = Path(__file__).with_name("heads")
FORMAT = 2
BATCH = 256  # signatures at a time, so that the work stays in the processor's cache
PARTS = {"orientation": Orienter, "scenes": Head, "cells": Head}


@dataclass(frozen=True, eq=False)
class Model:
    backend_name: str
    orientation: Orienter
    scenes: Head  # one for each of HEADS, stacked; on `features_from` a summary
    cells: Head  # one for each of REGIONS, stacked; on `cell_features`

    @classmethod
    def shipped(cls, backend_name: str) -> Self:
        return cls.from_bytes((FOLDER / f"{backend_name}.npz").read_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
                if arrays["format"] != FORMAT:
                    raise PhotodError("these heads are from another version of photod; run `photod train` again")
                parts: dict[str, Any] = {part: from_arrays(kind, arrays, f"{part}.") for part, kind in PARTS.items()}
                return cls(str(arrays["backend"]), **parts)
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError) as error:
            raise PhotodError("these are not heads that `photod train` wrote, or the file is damaged") from error

    def to_bytes(self) -> bytes:
        arrays = {name: value for part in PARTS for name, value in to_arrays(getattr(self, part), f"{part}.").items()}
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, format=FORMAT, backend=self.backend_name, **arrays)
        return file.getvalue()

    def head(self, name: str) -> Head:
        """One of HEADS."""
        return picked(self.scenes, HEADS.index(name))

    def with_head(self, name: str, head: Head) -> Self:
        return replace(self, scenes=stacked([head if other == name else self.head(other) for other in HEADS]))

    def tags(self, signatures: Sequence[Signature]) -> list[dict[str, float]]:
        """For each picture, the tags that photod is sure of, with their confidences."""
        found: list[dict[str, float]] = []
        for start in range(0, len(signatures), BATCH):
            rows = confidences(self._judge(signatures[start : start + BATCH])).round(3).T.tolist()
            found += [{tag: value for tag, value in zip(TAGS, row, strict=True) if value} for row in rows]
        return found

    def is_photo(self, signature: Signature) -> bool:
        """False for a page, a screen or a blank frame."""
        return bool(self._judge([signature]).posteriors[-len(NOT_PHOTOS) :, 1].max() < 0.5)

    def turns(self, description: Description) -> Array:
        """(4,): log-scores that the picture lies 0 to 3 quarter turns clockwise of upright; zeros for an outlier."""
        return self.orientation.scores(layout_of(description))

    def regions(self, signature: Signature) -> dict[str, Floats]:
        """For each of REGIONS, the probability that it fills each cell, as (GRID, GRID)."""
        chances = self.cells.judge(cell_features(signature)).posteriors[:, 1]
        return dict(zip(REGIONS, chances.reshape(-1, GRID, GRID).astype(np.float32), strict=True))

    def _judge(self, signatures: Sequence[Signature]) -> Prediction:
        return self._exact_scenes.judge(features_from([each.summary_bytes() for each in signatures]).astype(float))

    @cached_property
    def _exact_scenes(self) -> Head:
        """In double precision, so that the size of a batch cannot change a rounded confidence."""
        return from_arrays(Head, {name: value.astype(float) for name, value in to_arrays(self.scenes).items()})


def cell_features(signature: Signature) -> Floats:
    """(cells, features): each cell's channels, and what the detectors make of its surroundings."""
    padded = np.pad(signature.grid[..., : len(REGIONS)], ((1, 1), (1, 1), (0, 0)), mode="edge")
    around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(0, 1)).mean(axis=(-2, -1))
    return np.concatenate([signature.grid, around], axis=-1).reshape(GRID * GRID, -1)

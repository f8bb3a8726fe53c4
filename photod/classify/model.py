"""All the heads of one back end."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from photod.classify.calibration import CalibratedPrediction, Calibration, TagEvidence
from photod.classify.orientation import Orienter, layout_of
from photod.classify.tags import HEADS, NOT_PHOTOS, TAGS, confidences
from photod.errors import PhotodError
from photod.features.description import GRID, REGIONS, Description, Floats
from photod.features.signature import Signature, features_from
from photod.learn.codebook import Array
from photod.learn.head import Head
from photod.learn.records import from_arrays, picked, stacked, to_arrays

FOLDER = Path(__file__).with_name("heads")
FORMAT = 2
BATCH = 256  # signatures at a time, so that the work stays in the processor's cache
PARTS = {"orientation": Orienter, "scenes": Head, "cells": Head}
OPTIONAL_PARTS = {"calibration": Calibration, "original_scenes": Head}


@dataclass(frozen=True, eq=False)
class Model:
    backend_name: str
    orientation: Orienter
    scenes: Head  # one for each of HEADS, stacked; on `features_from` a summary
    cells: Head  # one for each of REGIONS, stacked; on `cell_features`
    calibration: Calibration = field(default_factory=lambda: stacked([Calibration.neutral()] * len(HEADS)))
    original_scenes: Head | None = None  # those that the calibration was fitted for, once any has been retrained

    @classmethod
    def shipped(cls, backend_name: str) -> Self:
        return cls.from_bytes((FOLDER / f"{backend_name}.npz").read_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
                if arrays["format"] != FORMAT:
                    raise PhotodError("these heads are from another version of photod; run `photod train` again")
                held = {name.partition(".")[0] for name in arrays}
                kinds = PARTS | {part: kind for part, kind in OPTIONAL_PARTS.items() if part in held}
                parts: dict[str, Any] = {part: from_arrays(kind, arrays, f"{part}.") for part, kind in kinds.items()}
                return cls(str(arrays["backend"]), **parts)
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError) as error:
            raise PhotodError("these are not heads that `photod train` wrote, or the file is damaged") from error

    def to_bytes(self) -> bytes:
        parts = {part: record for part in PARTS | OPTIONAL_PARTS if (record := getattr(self, part))}
        arrays = {name: value for part in parts for name, value in to_arrays(parts[part], f"{part}.").items()}
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, format=FORMAT, backend=self.backend_name, **arrays)
        return file.getvalue()

    def head(self, name: str) -> Head:
        """One of HEADS."""
        return picked(self.scenes, HEADS.index(name))

    def with_head(self, name: str, head: Head) -> Self:
        """With a retrained head."""
        scenes = stacked([head if other == name else self.head(other) for other in HEADS])
        return replace(self, scenes=scenes, original_scenes=self.original_scenes or self.scenes)

    def tags(self, signatures: Sequence[Signature], evidence: TagEvidence | None = None) -> list[dict[str, float]]:
        """For each picture, the tags that photod is sure of, with their confidences."""
        found: list[dict[str, float]] = []
        for start in range(0, len(signatures), BATCH):
            features = _features(signatures[start : start + BATCH])
            known = evidence[start : start + BATCH] if evidence else TagEvidence.of([None] * len(features))
            rows = confidences(self.predict(features, known)).round(3).T.tolist()
            found += [{tag: value for tag, value in zip(TAGS, row, strict=True) if value} for row in rows]
        return found

    def predict(self, features: Array, evidence: TagEvidence) -> CalibratedPrediction:
        """The calibrated prediction of all HEADS.

        What retraining has added to a head's log-odds is added to the final ones in full. Where that has changed the
        head's answer, the second opinion cannot change it back.
        """
        current, original = self._exact_scenes
        prediction = current.judge(features)
        unretrained = original.judge(features).log_odds if original else prediction.log_odds
        learned = prediction.log_odds - unretrained
        alone, together = self.calibration.log_odds(unretrained, evidence)
        bar = self.calibration.bar[:, None]
        answer = alone + learned > bar
        defended = (answer != (alone > bar)) & (answer != (together + learned > 0))
        unaided = defended | ~self.calibration.hears_opinion(evidence)
        log_odds = np.where(unaided, alone, together) + learned
        scores = np.stack([np.zeros_like(log_odds), log_odds], axis=-2)
        # A head's own doubts do not bind the second opinion.
        return CalibratedPrediction(scores, prediction.outlier & unaided, prediction.caution * unaided, bar * unaided)

    def is_photo(self, signature: Signature) -> bool:
        """False for a page, a screen or a blank frame."""
        return bool(self._exact_scenes[0].judge(_features([signature])).log_odds[-len(NOT_PHOTOS) :].max() < 0)

    def turns(self, description: Description) -> Array:
        """(4,): log-scores that the picture lies 0 to 3 quarter turns clockwise of upright; zeros for an outlier."""
        return self.orientation.scores(layout_of(description))

    def regions(self, signature: Signature) -> dict[str, Floats]:
        """For each of REGIONS, the probability that it fills each cell, as (GRID, GRID)."""
        chances = self.cells.judge(cell_features(signature)).posteriors[:, 1]
        return dict(zip(REGIONS, chances.reshape(-1, GRID, GRID).astype(np.float32), strict=True))

    @cached_property
    def _exact_scenes(self) -> tuple[Head, Head | None]:
        """The current and the original heads in double precision, so that a batch's size cannot change a confidence."""
        return _exact(self.scenes), self.original_scenes and _exact(self.original_scenes)


def _exact(head: Head) -> Head:
    return from_arrays(Head, {name: value.astype(float) for name, value in to_arrays(head).items()})


def _features(signatures: Sequence[Signature]) -> Array:
    return features_from([each.summary_bytes() for each in signatures]).astype(float)


def cell_features(signature: Signature) -> Floats:
    """(cells, features): each cell's channels, and what the detectors make of its surroundings."""
    padded = np.pad(signature.grid[..., : len(REGIONS)], ((1, 1), (1, 1), (0, 0)), mode="edge")
    around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(0, 1)).mean(axis=(-2, -1))
    return np.concatenate([signature.grid, around], axis=-1).reshape(GRID * GRID, -1)

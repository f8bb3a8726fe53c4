"""Fitting a back end's Basis. Catalogs depend on the shipped ones: a new basis makes stored signatures worthless."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from photod.classify.labels import Labelled
from photod.classify.training_pictures import Treatment, read_labelled, training_pictures
from photod.features.backends import Backend
from photod.features.basis import Basis, pool
from photod.features.description import GRID, REGIONS, Description, Floats
from photod.features.signature import CHANNELS
from photod.learn.codebook import Array
from photod.learn.discriminant import linear_scores, principal_axes

CELLS = 20_000  # of each class, at most
FILLED = 0.35  # of a cell, for it to count as the region
# So few cells show these that cells drawn from unlabelled photos, this many, serve as examples of everything else.
SCARCE = {"people": 6_000, "text": 40_000}
STRONGEST = 3  # cells of each photo that has a label but no mask


@dataclass(frozen=True)
class BasisSample:
    description: Description
    labels: dict[str, int]
    cover: dict[str, Floats]


def examples_of(rows: Iterable[Labelled], backend: Backend) -> list[BasisSample]:
    found = []
    for picture in (each for row in rows for each in training_pictures(row, read_labelled(row).pixels)):
        unvaried = picture.treatment in (Treatment.PLAIN, Treatment.GENERATED) and not picture.quarters
        if unvaried and not picture.labels["page"] and not picture.labels["blank"]:
            description = backend.describe(picture.pixels)
            compact = replace(description, grid=description.grid.astype("f2"))
            found.append(BasisSample(compact, picture.labels, picture.cover))
    return found


def fit_basis(examples: list[BasisSample], *, mixed_units: bool) -> Basis:
    """`mixed_units`: the features are of unlike scales, and must be standardised before they can be compared."""
    cells = np.stack([example.description.grid.reshape(GRID * GRID, -1) for example in examples])
    rng = np.random.default_rng(0)
    sample = cells.reshape(-1, cells.shape[-1])[rng.integers(cells.shape[0] * GRID**2, size=CELLS)].astype(np.float32)
    centre = sample.mean(axis=0)
    scale = _scale(sample) if mixed_units else np.ones_like(centre)
    sample = (sample - centre) * scale

    detectors = np.stack([_detector(name, examples, cells, centre, scale, rng) for name in REGIONS])
    rest = sample - sample @ np.linalg.pinv(detectors) @ detectors
    axes = (np.concatenate([detectors, principal_axes(rest, CHANNELS - len(REGIONS))]) * scale).T.astype(np.float32)
    descriptions = (replace(each.description, grid=each.description.grid.astype(np.float32)) for each in examples)
    pooled = np.stack([pool(description, axes)[1] for description in descriptions])
    embeddings = np.stack([example.description.embedding for example in examples])
    middle = embeddings.mean(axis=0) * mixed_units
    factor = _scale(embeddings) if mixed_units else np.ones_like(middle)
    return Basis(middle, factor, axes, centre @ axes, pooled.mean(axis=0), _scale(pooled))


def known_cells(name: str, labels: dict[str, int], cover: dict[str, Floats]) -> Array:
    """For each cell, 1 if it is of the region, 0 if it is not, and -1 if that is unknown."""
    if name in cover:
        return np.where(np.isnan(cover[name]), -1, cover[name] > FILLED)
    return np.full(GRID * GRID, 0 if labels.get(name) == 0 else -1)


def _detector(
    name: str, examples: list[BasisSample], cells: Array, centre: Array, scale: Array, rng: np.random.Generator
) -> Array:
    """A direction of unit length. Later rounds add the strongest cells of photos with and without the region."""
    known = np.stack([known_cells(name, example.labels, example.cover) for example in examples]).ravel()
    labels = np.array([example.labels.get(name, -1) for example in examples])
    unmasked = np.array([name not in example.cover for example in examples])
    chosen = np.concatenate([rng.permutation(np.flatnonzero(known == label))[:CELLS] for label in (0, 1)])
    if name in SCARCE:
        unlabelled = np.flatnonzero((labels == -1).repeat(GRID * GRID) & (known == -1))
        presumed = rng.permutation(unlabelled)[: SCARCE[name]]
        known[presumed], chosen = 0, np.concatenate([chosen, presumed])
    mined = np.flatnonzero((labels == 0) | (labels == 1) & unmasked)
    picks, targets = chosen, known[chosen]
    for _ in range(3):
        features = (cells.reshape(len(known), -1)[picks] - centre) * scale
        direction = linear_scores(features, targets, np.ones(len(picks)), 0.003).matrix[0]
        strongest = np.stack([np.argsort(cells[photo].astype("f4") @ (direction * scale)) for photo in mined])
        picks = np.concatenate([chosen, (mined[:, None] * GRID**2 + strongest[:, -STRONGEST:]).ravel()])
        targets = np.concatenate([known[chosen], labels[mined].repeat(STRONGEST)])
    return direction / np.linalg.norm(direction)


def _scale(samples: Array) -> Floats:
    spread = samples.std(axis=0)
    return (1 / np.maximum(spread, 0.02 * np.median(spread))).astype(np.float32)

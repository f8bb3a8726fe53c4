"""A tag from boxes: cells make parts, and parts in their usual places make the object."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from photod.classify.taught.boxes import Box
from photod.classify.taught.rules import PLACES, Arrangement, BoxedRule, Detector, cells_of, strengths_of
from photod.classify.taught.selection import Learned, expected_recall, pick
from photod.errors import PhotodError
from photod.features.description import GRID
from photod.features.signature import CHANNELS, Signature
from photod.learn.codebook import Array, sigmoid

# Of the columns of `cells_of`, how many are used.
FEATURES = {"cells": CHANNELS, "cells and their surroundings": 2 * CHANNELS, "cells and their places": 2 * CHANNELS + 2}
CLASSIFIERS = {"linear": 0, "codebook": 12}  # codewords for each class
FOLDS = 5
MOST_EXAMPLES = 60
LIBRARY_CELLS, MOST_CELLS = 1500, 1500  # drawn as background from the library, and of each class from the examples
PENALTY = 5  # on the square of a detector's weights
MARGIN = 0.02  # see `pick`
BOUNDARY, SLOPE = 0.63, 8
LEAST_SPREAD = 1.0  # cells


@dataclass(frozen=True)
class BoxedExample:
    signature: Signature
    boxes: Sequence[Box]  # on the picture as its signature has it
    present: bool = True  # a photo that shows the thing but has no box only helps to place the boundary


@dataclass(frozen=True, eq=False)
class _Part:
    detector: Detector
    method: str
    strengths: Array  # (examples, cells), each by a detector that did not see that example
    absent: float
    present: float


def learn_boxed(examples: Sequence[BoxedExample], library: Sequence[Signature]) -> Learned[BoxedRule]:
    """`library` is a sample of other photos. Most of their cells are presumed not to show the thing."""
    shown = [example for example in examples if example.boxes][-MOST_EXAMPLES:]
    examples = [*shown, *[example for example in examples if not example.boxes][-MOST_EXAMPLES:]]
    refused = np.array([not example.present for example in examples])
    cells = cells_of([*(example.signature for example in examples), *library])
    cells, others = cells[: len(examples)], cells[len(examples) :]
    names = sorted({box.part for example in shown for box in example.boxes})
    covers = np.array([[_cover(example, name) for example in examples] for name in names])
    parts = [_learn_part(cells, cover, others, refused) for cover in covers]

    offsets, spreads = _offsets(covers[:, : len(shown)])
    absent, present = (np.array(each) for each in zip(*((part.absent, part.present) for part in parts), strict=True))
    arrangement = Arrangement(offsets, spreads, absent, present)
    fits = arrangement.fit(np.stack([part.strengths for part in parts]))
    found = fits[~refused]
    boundary = _boundary(found, fits[refused])
    rule = BoxedRule(tuple(part.detector for part in parts), arrangement, np.array(SLOPE), np.array(-SLOPE * boundary))
    methods = {name or "region": part.method for name, part in zip(names, parts, strict=True)}
    return Learned(rule, methods, expected_recall(sigmoid(SLOPE * (found - boundary))))


def _cover(example: BoxedExample, part: str) -> Array:
    """(cells,): how much of each lies in a box of the part, against the best covered cell of that box."""
    cover = np.zeros(GRID * GRID)
    for box in example.boxes:
        if box.part == part:
            low, high = GRID * np.array([[box.left, box.top], [box.right, box.bottom]])
            shares = (np.minimum(PLACES + 0.5, high) - np.maximum(PLACES - 0.5, low)).clip(0).prod(axis=1)
            cover = np.maximum(cover, shares / shares.max())
    return cover


def _learn_part(cells: Array, cover: Array, others: Array, refused: Array) -> _Part:
    marked, rng = cover.any(axis=1), np.random.default_rng(0)
    # An example where this part was not marked may still show it.
    labels = np.select([cover >= 0.6, (cover == 0) & (marked | refused)[:, None]], [1, 0], -1)
    background = rng.permutation(others.reshape(-1, cells.shape[-1]))[:LIBRARY_CELLS]
    folds = np.zeros(len(cells), int)
    folds[marked], folds[~marked] = np.arange(marked.sum()) % FOLDS, np.arange((~marked).sum()) % FOLDS

    def fit(choice: tuple[str, str], seen: Array) -> Detector:
        inside, outside = (rng.permutation(cells[seen][labels[seen] == label])[:MOST_CELLS] for label in (1, 0))
        outside = np.concatenate([outside, background])
        if not len(outside):
            raise PhotodError("the boxes cover whole photos and the catalog has no others, so there is no background")
        return _fit_detector(inside, outside, FEATURES[choice[0]], CLASSIFIERS[choice[1]])

    def left_out(choice: tuple[str, str]) -> tuple[Array, Array]:
        """The strengths in each example, and how many other photos have a stronger place than its box."""
        strengths, losses = np.zeros(cover.shape), np.zeros(len(cover))
        for fold in np.unique(folds):
            unseen = folds == fold
            detector = fit(choice, ~unseen if (marked & ~unseen).any() else np.ones_like(unseen))
            strengths[unseen] = strengths_of(detector(cells[unseen]))
            outside = strengths[unseen][labels[unseen] == 0].max(initial=-np.inf)
            rivals = np.append(strengths_of(detector(others[:60])).max(axis=1), outside)
            peaks = np.where(labels[unseen] == 1, strengths[unseen], -np.inf).max(axis=1)
            losses[unseen] = (rivals >= peaks[:, None]).mean(axis=1)
        return strengths, losses[marked]

    trials = {choice: left_out(choice) for choice in product(FEATURES, CLASSIFIERS)}
    choice = pick({choice: losses for choice, (_, losses) in trials.items()}, MARGIN)
    detector, strengths = fit(choice, np.ones(len(cells), bool)), trials[choice][0]
    present = np.median(np.where(labels == 1, strengths, -np.inf).max(axis=1)[marked])
    # A low quantile, since much of the library may show the thing.
    elsewhere = [*strengths_of(detector(others)).max(axis=1), *strengths[refused].max(axis=1)]
    absent = min(np.quantile(elsewhere, 0.25) if len(elsewhere) >= 8 else 0, present - 1)
    return _Part(detector, f"{choice[1]} on {choice[0]}", strengths, absent, present)


def _fit_detector(inside: Array, outside: Array, columns: int, codewords: int) -> Detector:
    cells, labels = np.concatenate([inside, outside]), np.repeat([1, 0], [len(inside), len(outside)])
    scale = (np.arange(cells.shape[1]) < columns) / (cells.std(axis=0) + 1e-3) / np.sqrt(columns)
    detector = Detector(outside.mean(axis=0), scale.astype(np.float32), cells[:0], np.zeros(0), np.zeros(()))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if codewords:
            books = [
                KMeans(min(codewords, len(each)), n_init=1, max_iter=10, random_state=0).fit(
                    detector.inputs(each[:600])
                )
                for each in (inside, outside[::-1])
            ]
            detector = replace(detector, codewords=np.concatenate([book.cluster_centers_ for book in books]))
        model = LogisticRegression(alpha=PENALTY, class_weight="balanced", solver="newton-cholesky", tol=1e-2)
        model.fit(detector.inputs(cells), labels)
    return replace(detector, weights=model.coef_[0].astype(np.float32), bias=np.array(model.intercept_[0], np.float32))


def _offsets(covers: Array) -> tuple[Array, Array]:
    """Of each part from the first, over the examples that have both. Examples may face either way."""
    mass = covers.sum(axis=-1, keepdims=True)
    centres = covers @ PLACES / np.maximum(mass, 1e-9)
    steps = np.where((mass > 0) & (mass[0] > 0), centres - centres[0], np.nan)
    widest = np.nan_to_num(steps[..., 0])[np.nansum(np.abs(steps[..., 0]), axis=1).argmax()]
    steps[..., 0] *= np.where(widest < 0, -1, 1)
    if np.isnan(steps).all(axis=1).any():
        raise PhotodError("no example has a box for every part, so where the parts lie from each other is unknown")
    offsets = np.nanmean(steps, axis=1)
    # The object comes in all sizes, so parts that are far apart vary more.
    least = np.maximum(LEAST_SPREAD, 0.3 * np.linalg.norm(offsets, axis=1, keepdims=True))
    return offsets, np.hypot(np.nanstd(steps, axis=1), least)


def _boundary(found: Array, refused: Array) -> float:
    """The usual one, or a higher one where that gets more of the user's own photos right."""
    places = BOUNDARY * max(np.median(found), 0.5) + np.linspace(0, 0.4, 21)
    return float(places[np.argmin((found[:, None] < places).sum(axis=0) + (refused[:, None] >= places).sum(axis=0))])

"""Heads from samples."""

from dataclasses import dataclass

import numpy as np

from photod.classify.model import Model, cell_features
from photod.classify.samples import Samples
from photod.classify.tags import CHOICES, HEADS, NOT_PHOTOS
from photod.features.basis import RANKS
from photod.features.description import REGIONS
from photod.features.signature import features_from
from photod.learn.codebook import Array
from photod.learn.fit import fit_head
from photod.learn.head import Head
from photod.learn.records import stacked

FEWEST = 8  # photos in each class, to train a head
CELLS = 12_000


@dataclass(frozen=True, eq=False)
class Task:
    """What one head learns from."""

    features: Array
    labels: Array
    weights: Array
    photos: Array
    emphasis: Array
    freedom: float = 0.005
    evenness: float = 0

    def fit(self) -> Head:
        return fit_head(
            self.features,
            self.labels,
            weights=self.weights,
            groups=self.photos,
            emphasis=self.emphasis,
            freedom=self.freedom,
            evenness=self.evenness,
        )


def orientation_task(samples: Samples) -> Task:
    used = samples[samples.quarters >= 0]
    weights, emphasis = np.ones(len(used.photo)), np.ones(used.layout.shape[1])
    return Task(used.layout, used.quarters, weights, used.photo, emphasis, freedom=0.003, evenness=1)


def scene_task(name: str, samples: Samples) -> Task:
    used = samples[samples.label(name) >= 0]
    features = features_from([signature.summary_bytes() for signature in used.signature])
    weights = np.where(used.kind == "plain", 1, 0.5)
    emphasis = np.ones(features.shape[1])
    if name in REGIONS:
        start = len(used.signature[0].embedding) + REGIONS.index(name) * len(RANKS)
        emphasis[:] = 0.4
        emphasis[start : start + len(RANKS)] = 5
    evenness = 0 if name in NOT_PHOTOS else 1 if name in CHOICES else 0.7
    return Task(features, used.label(name).astype(int), weights, used.photo, emphasis, evenness=evenness)


def cell_task(name: str, samples: Samples) -> Task:
    known = samples.cells[:, REGIONS.index(name)]
    view, cell = np.nonzero(known >= 0)
    labels = known[view, cell].astype(int)
    # As many cells of each class, weighted back to their true shares.
    chance = np.minimum(1, CELLS / 2 / np.bincount(labels)[labels])
    drawn = np.random.default_rng(0).random(len(labels)) < chance
    view, cell, weights = view[drawn], cell[drawn], 1 / chance[drawn]
    features = np.concatenate(
        [cell_features(samples.signature.item(each))[cell[view == each]] for each in np.unique(view)]
    )
    emphasis = np.ones(features.shape[1])
    return Task(features, labels[drawn], weights / weights.mean(), samples.photo[view], emphasis, 0.1, evenness=0.2)


def train(backend_name: str, samples: Samples) -> Model:
    samples = samples[~samples.held_out]
    return Model(
        backend_name,
        orientation_task(samples).fit(),
        stacked([scene_task(name, samples).fit() for name in HEADS]),
        stacked([cell_task(name, samples).fit() for name in REGIONS]),
    )

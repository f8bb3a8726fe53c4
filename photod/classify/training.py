"""Heads from samples."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from photod.classify.model import Model, cell_features
from photod.classify.orientation import Orienter, orientation_features
from photod.classify.samples import Samples
from photod.classify.tags import HEADS, LABELLED
from photod.features.basis import shipped_basis
from photod.features.description import REGIONS
from photod.learn.codebook import Array
from photod.learn.cues import fit_cues
from photod.learn.fit import fit_head
from photod.learn.head import Head
from photod.learn.records import picked, stacked

FEWEST = 8  # photos in each class, to train a head
CELLS = 12_000
CUE_BAGS = 3


@dataclass(frozen=True)
class Recipe:
    evenness: float  # see `fit_head`
    # Labelled counter-examples come from few kinds of photo. A scarce tag is therefore presumed absent from the
    # unlabelled ones, at this weight, unless a first head finds it there with more than this confidence.
    presumed: float = 0
    benefit_of_doubt: float = 1
    whole: float = 1  # emphasis on the whole picture, beside the detector of a region
    traits: float = 1  # emphasis on light and colour


RECIPES = {
    "place": Recipe(1),
    "setting": Recipe(1),
    "sunset": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.97, traits=4),
    "forest": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.99),
    "mountain": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.95),
    "sea": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.9),
    "desert": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.99, traits=2),
    "night": Recipe(0.7, presumed=0.5, traits=6),
    "sky": Recipe(1, whole=0.4),
    "vegetation": Recipe(1, whole=0.25),
    "people": Recipe(1, whole=0.4, presumed=0.1, benefit_of_doubt=0.9),
    "text": Recipe(1, whole=0.6, presumed=0.3),
    "page": Recipe(0),
    "blank": Recipe(0, traits=4),
}


@dataclass(frozen=True, eq=False)
class Task:
    """What one head learns from."""

    features: Array
    labels: Array
    weights: Array
    photos: Array
    emphasis: Array
    freedom: float
    evenness: float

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


def fit_orienter(samples: Samples) -> Orienter | None:
    """None, here and below, if the samples are too few."""
    used, rng = samples[samples.quarters >= 0], np.random.default_rng(0)
    photos, photo = np.unique(used.photo, return_inverse=True)
    if len(photos) < FEWEST:
        return None
    # The head learns from the votes of cues that never saw the photo, so that it trusts them no more than it should.
    fold = photo % CUE_BAGS
    bags = [fit_cues(np.stack(list(used.layout[fold != k])), used.quarters[fold != k], rng) for k in range(CUE_BAGS)]
    pairs = zip(fold, used.layout, strict=True)
    features = np.array([orientation_features(bags[k](layout.astype(np.float32)), layout) for k, layout in pairs])
    emphasis = np.r_[np.full(4, 5), np.full(features.shape[1] - 4, 0.02)]
    head = fit_head(features, used.quarters, groups=used.photo, emphasis=emphasis, evenness=1)
    return Orienter(stacked(bags), head)


def scene_task(name: str, samples: Samples, backend_name: str) -> Task | None:
    labels, plain = samples.label(name).astype(int), samples.kind == "plain"
    # Generated lettering alone cannot teach what real text looks like.
    real = plain if name == "text" else np.ones_like(plain)
    if not _enough(labels[real], samples.photo[real]):
        return None
    recipe, spans, used = RECIPES[name], shipped_basis(backend_name).spans(), samples[labels >= 0]
    features = used.features()
    emphasis = np.full(features.shape[1], recipe.whole, float)
    emphasis[spans["traits"]] *= recipe.traits
    if name in REGIONS:
        emphasis[spans[name]] = 5
    weights = np.where(used.kind == "plain", 1, 0.5)
    task = Task(features, labels[labels >= 0], weights, used.photo, emphasis, 0.005, recipe.evenness)

    others = samples[(labels < 0) & plain & (samples.quarters <= 0)]
    if not recipe.presumed or not len(others.photo):
        return task
    others = others[task.fit().judge(others.features()).posteriors[1] <= recipe.benefit_of_doubt]
    return replace(
        task,
        features=np.concatenate([features, others.features().reshape(-1, features.shape[1])]),
        labels=np.pad(task.labels, (0, len(others.photo))),
        weights=np.pad(weights, (0, len(others.photo)), constant_values=recipe.presumed),
        photos=np.concatenate([used.photo, others.photo]),
    )


def cell_task(name: str, samples: Samples) -> Task | None:
    known = samples.cells[:, REGIONS.index(name)]
    view, cell = np.nonzero(known >= 0)
    labels = known[view, cell].astype(int)
    # As many cells of each class, weighted back to their true shares.
    chance = np.minimum(1, CELLS / 2 / np.bincount(labels)[labels])
    drawn = np.random.default_rng(0).random(len(labels)) < chance
    view, cell, labels, weights = view[drawn], cell[drawn], labels[drawn], 1 / chance[drawn]
    if not _enough(labels, samples.photo[view]):
        return None
    features = np.concatenate([cell_features(samples.signature.item(k))[cell[view == k]] for k in np.unique(view)])
    emphasis = np.ones(features.shape[1])
    return Task(features, labels, weights / weights.mean(), samples.photo[view], emphasis, 0.1, evenness=0.2)


def train(backend_name: str, samples: Samples) -> tuple[Model, list[str], list[str]]:
    """A model; the heads trained for it; and those with too few samples, which it takes from the shipped model."""
    samples = samples[~samples.held_out]
    orienter = fit_orienter(samples)
    scenes = {name: _fit(scene_task(name, samples, backend_name)) for name in HEADS}
    cells = {name: _fit(cell_task(name, samples)) for name in REGIONS}
    made = {"orientation": orienter, **{name: scenes[name] for name in LABELLED}}
    shipped = cache(lambda: Model.shipped(backend_name))
    model = Model(
        backend_name,
        orienter or shipped().orientation,
        stacked([head or shipped().head(name) for name, head in scenes.items()]),
        stacked([head or picked(shipped().cells, k) for k, head in enumerate(cells.values())]),
    )
    return model, [name for name in made if made[name]], [name for name in made if not made[name]]


def _fit(task: Task | None) -> Head | None:
    return task.fit() if task else None


def _enough(labels: Array, photos: Array) -> bool:
    return all(len(np.unique(photos[labels == label])) >= FEWEST for label in (0, 1))

"""Heads from samples."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from photod.classify.calibration import Calibration, terms
from photod.classify.model import Model, cell_features
from photod.classify.orientation import Orienter, orientation_features
from photod.classify.samples import Samples
from photod.classify.tags import CHOICES, HEADS, LABELLED, ORIENTATION
from photod.classify.teacher import fit_opinion
from photod.classify.training_pictures import Treatment
from photod.features.basis import shipped_basis
from photod.features.description import REGIONS, Floats
from photod.learn.codebook import Array, sigmoid
from photod.learn.cues import fit_cues
from photod.learn.fit import fit_head
from photod.learn.head import Head, Prediction
from photod.learn.records import picked, stacked

FEWEST = 8  # photos in each class, to train a head
CELLS = 12_000
CUE_BAGS = 3
TEACHER_SURE = 0.9  # the chance at which the teacher's answer fills an empty label
TAUGHT_WEIGHT = 0.3  # of such a label in calibration, where it would otherwise confirm the teacher's own boundary
ALBUM_WEIGHT = 5  # of an album's photo in calibration: a household's are like those, not like a data set's
# Until the second opinion has spoken, a tag is given from this chance on: the heads alone miss more than they invent.
FIRST_CHANCE = 0.3


@dataclass(frozen=True)
class Recipe:
    evenness: float  # see `fit_head`
    # Labelled counter-examples come from few kinds of photo. A scarce tag is therefore presumed absent from the
    # unlabelled ones, at this weight, unless a first head finds it there with more than this confidence.
    presumed: float = 0
    benefit_of_doubt: float = 1
    whole: float = 1  # emphasis on the whole picture, beside the detector of a region
    traits: float = 1  # emphasis on light and colour
    is_about_light: bool = False  # so the camera's exposure is evidence, and an aged print is no example


RECIPES = {
    "place": Recipe(1),
    "setting": Recipe(1),
    "sunset": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.97, traits=4, is_about_light=True),
    "forest": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.99),
    "mountain": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.95),
    "sea": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.9),
    "desert": Recipe(0.8, presumed=0.3, benefit_of_doubt=0.99, traits=2),
    "night": Recipe(0.7, presumed=0.5, traits=6, is_about_light=True),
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
    groups: Array
    emphasis: Array
    freedom: float
    evenness: float

    def fit(self) -> tuple[Head, Prediction]:
        return fit_head(
            self.features,
            self.labels,
            weights=self.weights,
            groups=self.groups,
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
    head, _ = fit_head(features, used.quarters, groups=used.photo, emphasis=emphasis, evenness=1)
    return Orienter(stacked(bags), head)


def fit_scene_head(
    name: str, samples: Samples, backend_name: str, prompt: Floats | None = None
) -> tuple[Head, Calibration] | None:
    """With a `prompt`, the teacher fills empty labels and gives the second opinion."""
    recipe, labels = RECIPES[name], samples.label(name).astype(int)
    # Generated lettering alone cannot teach what real text looks like.
    real = samples.is_plain if name == "text" else np.ones(len(labels), bool)
    if not _enough(labels[real], samples.photo[real]):
        return None
    if not _enough(labels[real], samples.group[real]):
        samples = replace(samples, group=samples.photo)  # too few albums to leave any out
    weights, originals = np.where(samples.is_plain, 1, 0.5), samples[samples.is_original]
    exposures = originals.evidence().exposures * recipe.is_about_light
    opinion = None if prompt is None else fit_opinion(name, originals, prompt)
    if opinion:
        labels = _taught(name, samples, labels, terms(opinion[1], exposures))
    elif recipe.presumed and (unknown := (labels < 0) & samples.is_original).any():
        first, _ = _scene_task(name, samples, labels, weights, backend_name).fit()
        unknown[unknown] = first.judge(samples[unknown].features()).posteriors[1] <= recipe.benefit_of_doubt
        labels[unknown], weights[unknown] = 0, recipe.presumed
    if recipe.is_about_light:
        labels[(samples.treatment == Treatment.AGED) & (labels == 1)] = -1
    head, unseen = _scene_task(name, samples, labels, weights, backend_name).fit()
    if not opinion and not exposures.any():
        return head, Calibration.neutral()

    # Calibrated on the photos as they came, with no evening of the classes.
    known = labels[samples.is_original] >= 0
    inputs = terms(unseen.log_odds[samples.is_original[labels >= 0]], exposures[known])
    truth = labels[samples.is_original][known]
    in_album = np.bincount(originals.group)[originals.group] > 1
    trust = (np.where(originals.label(name) >= 0, 1, TAUGHT_WEIGHT) * np.where(in_album, ALBUM_WEIGHT, 1))[known]
    before = _logistic(inputs, truth, trust)
    if not opinion:
        return head, replace(Calibration.neutral(), before=before, after=before)
    after = _logistic(np.c_[inputs, opinion[1][known]], truth, trust)
    bar = np.array(0 if name in CHOICES else logit(FIRST_CHANCE), np.float32)
    return head, Calibration(before, after[:-1], after[-1] * opinion[0], bar)


def _scene_task(name: str, samples: Samples, labels: Array, weights: Array, backend_name: str) -> Task:
    recipe, spans, known = RECIPES[name], shipped_basis(backend_name).spans(), labels >= 0
    features = samples[known].features()
    emphasis = np.full(features.shape[1], recipe.whole, float)
    emphasis[spans["traits"]] *= recipe.traits
    if name in REGIONS:
        emphasis[spans[name]] = 5
    return Task(features, labels[known], weights[known], samples.group[known], emphasis, 0.005, recipe.evenness)


def _taught(name: str, samples: Samples, labels: Array, inputs: Array) -> Array:
    """The labels, with the empty ones filled where the teacher is sure. `inputs` are its terms for each original."""
    own = labels[samples.is_original]
    chances = sigmoid(inputs @ _logistic(inputs[own >= 0], own[own >= 0]))
    sure = np.select([own >= 0, chances >= TEACHER_SURE, chances <= 1 - TEACHER_SURE], [own, 1, 0], -1)
    # A crop may cut a region away, so only a kind of scene carries over to a photo's variations.
    varied = (samples.quarters == 0) & (name not in REGIONS)
    by_photo = sure[np.searchsorted(samples.photo[samples.is_original], samples.photo)]
    return np.where((labels < 0) & (samples.is_original | varied), by_photo, labels)


def _logistic(inputs: Array, labels: Array, weights: Array | None = None) -> Floats:
    """The coefficients of `terms` and of any further inputs. A penalty keeps them finite where classes lie apart."""
    constant = np.ptp(inputs, axis=0) == 0
    model = LogisticRegression(max_iter=300, solver="newton-cholesky").fit(inputs[:, ~constant], labels, weights)
    found = np.zeros(inputs.shape[1], np.float32)
    found[~constant], found[1] = model.coef_[0], model.intercept_[0]
    return found


def cell_task(name: str, samples: Samples) -> Task | None:
    known = samples.cells[:, REGIONS.index(name)]
    sample, cell = np.nonzero(known >= 0)
    labels = known[sample, cell].astype(int)
    # As many cells of each class, weighted back to their true shares.
    chance = np.minimum(1, CELLS / 2 / np.bincount(labels)[labels])
    drawn = np.random.default_rng(0).random(len(labels)) < chance
    sample, cell, labels, weights = sample[drawn], cell[drawn], labels[drawn], 1 / chance[drawn]
    if not _enough(labels, samples.photo[sample]):
        return None
    features = np.concatenate([cell_features(samples.signature.item(k))[cell[sample == k]] for k in np.unique(sample)])
    emphasis = np.ones(features.shape[1])
    return Task(features, labels, weights / weights.mean(), samples.photo[sample], emphasis, 0.1, evenness=0.2)


def train(
    backend_name: str, samples: Samples, prompts: Mapping[str, Floats], only: Collection[str] | None = None
) -> tuple[Model, list[str], list[str]]:
    """A model; the heads trained for it; and the others, which it takes from the shipped model.

    `prompts` are the teacher's, if there is one. `only` names the heads to train, and leaves the cell detectors out.
    """
    samples, wanted = samples[~samples.held_out], (ORIENTATION, *HEADS) if only is None else only
    orienter = fit_orienter(samples) if ORIENTATION in wanted else None
    scenes = {name: fit_scene_head(name, samples, backend_name, prompts.get(name)) for name in HEADS if name in wanted}
    cells = [task.fit()[0] if only is None and (task := cell_task(name, samples)) else None for name in REGIONS]
    shipped = cache(lambda: Model.shipped(backend_name))
    pairs = [
        scenes.get(name) or (shipped().head(name), picked(shipped().calibration, k)) for k, name in enumerate(HEADS)
    ]
    model = Model(
        backend_name,
        orienter or shipped().orientation,
        stacked([head for head, _ in pairs]),
        stacked([head or picked(shipped().cells, k) for k, head in enumerate(cells)]),
        stacked([calibration for _, calibration in pairs]),
    )
    made = {ORIENTATION: orienter, **{name: scenes.get(name) for name in LABELLED}}
    return model, [name for name in made if made[name]], [name for name in made if not made[name]]


def _enough(labels: Array, photos: Array) -> bool:
    return all(len(np.unique(photos[labels == label])) >= FEWEST for label in (0, 1))

"""Carrying out `retrain`: gather the samples, try an update of each head, and keep what does better."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from photod.catalog import model_versions, retag_jobs
from photod.catalog.database import Catalog
from photod.classify.model import Model
from photod.classify.retraining.trial import HeadSamples, Learner, Trial, try_update
from photod.classify.tags import LABELLED, ORIENTATION
from photod.config import Config
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.errors import PhotodError
from photod.features.signature import features_from
from photod.learn.codebook import Array
from photod.pipeline.models import adopt_models, origin_of, original_setup
from photod.pipeline.samples import RETAKES, Sample, gather_samples
from photod.pipeline.tasks import Setup

LIBRARY = 300  # unlabelled photos whose tags an update tries not to disturb
CLOSE_CALLS = 4000  # enough to measure forgetting to a fraction of a point
RETAKE_TOLERANCE = 2
_LAST_TRIED = "samples last tried"


@dataclass(frozen=True)
class Retrained:
    trials: list[Trial]
    version: int | None  # the one that was put in force


def retrain(catalog: Catalog, config: Config) -> Retrained | None:
    """None where there is nothing new to learn from. Call `retag` afterwards."""
    original, (current, name) = original_setup(catalog, config), adopt_models(catalog, config)
    origin, samples = origin_of(original), gather_samples(catalog, original)
    keys = {head: [sample.key for sample in own] for head, own in samples.items()}
    digest = hashlib.sha256(json.dumps([origin, keys]).encode()).hexdigest()
    if not keys or digest == catalog.setting(_LAST_TRIED):
        return None

    learned = active.learned if (active := model_versions.active(catalog, origin)) else {}
    library = features_from([summary for summary, _ in retag_jobs.sample(catalog, LIBRARY)])
    first, judges, trials = _judges(original), _judges(current), []
    for head, own in samples.items():
        arrays = _as_arrays(own, set(learned.get(head, ())))
        if tried := try_update(head, _learner(head, first[head], arrays, library), judges[head], arrays):
            trials.append(tried[0])
            judges[head] = tried[1] if tried[0].accepted else judges[head]

    gains = {trial.head: keys[trial.head] for trial in trials if trial.accepted}
    with catalog.transaction():
        if model_versions.in_force(catalog) != name:
            raise PhotodError("another photod changed the models meanwhile; run `photod retrain` again")
        catalog.remember(_LAST_TRIED, digest)
        if not trials:
            return Retrained([], None)
        models = _assembled(current, judges) if gains else None
        version = model_versions.add(
            catalog, origin, list(map(asdict, trials)), learned | gains if gains else {}, models
        )
    return Retrained(trials, version if gains else None)


def roll_back(catalog: Catalog, config: Config) -> tuple[int, int | None]:
    """The version that was withdrawn, and the one in force now: None for the original models."""
    origin = origin_of(original_setup(catalog, config))
    if (withdrawn := model_versions.roll_back(catalog, origin)) is None:
        raise PhotodError("there is nothing to roll back: no retrained version is in force")
    active = model_versions.active(catalog, origin)
    return withdrawn, active.id if active else None


def retake_learner(original: RetakeClassifier) -> Learner[RetakeClassifier]:
    pairs = original.close_calls(CLOSE_CALLS)  # they stand in for the training pairs
    truth = original.probability(pairs)

    def posteriors(classifier: RetakeClassifier, measures: Array) -> Array:
        chances = classifier.probability(measures)
        return np.stack([1 - chances, chances])

    def general(classifier: RetakeClassifier) -> float:
        return 100 * float(np.where(classifier.probability(pairs) >= 0.5, truth, 1 - truth).mean())

    return Learner(original, original.updated, posteriors, general, RETAKE_TOLERANCE)


def _as_arrays(samples: list[Sample], learned: set[str]) -> HeadSamples:
    rows = ((sample.features, sample.label, sample.group, sample.key not in learned) for sample in samples)
    return HeadSamples(*map(np.array, zip(*rows, strict=True)))


def _judges(setup: Setup) -> dict[str, Any]:
    """All that can be retrained, by name."""
    model = Model.from_bytes(setup.heads)
    others = {ORIENTATION: model.orientation.head, RETAKES: RetakeClassifier.from_bytes(setup.retake_classifier)}
    return {head: model.head(head) for head in LABELLED} | others


def _assembled(setup: Setup, judges: dict[str, Any]) -> tuple[bytes, bytes]:
    model = Model.from_bytes(setup.heads)
    model = replace(model, orientation=replace(model.orientation, head=judges[ORIENTATION]))
    for head in LABELLED:
        model = model.with_head(head, judges[head])
    return model.to_bytes(), judges[RETAKES].to_bytes()


def _learner(head: str, original: Any, arrays: HeadSamples, library: Array) -> Learner[Any]:
    if head == RETAKES:
        return retake_learner(original)
    from photod.classify.retraining.heads import head_learner  # loads scikit-learn

    if head == ORIENTATION or not len(library):  # no other photos have these features
        library = arrays.features[:: 1 + len(arrays.labels) // LIBRARY, :-1]
    return head_learner(original, library)

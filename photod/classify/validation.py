"""How well heads do on photos that they were not trained on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from photod.classify.model import Model
from photod.classify.orientation import Orienter, Policy, orient, policy_for
from photod.classify.samples import Samples
from photod.classify.tags import CHOICES, CONFIDENCE, HEADS, LABELLED
from photod.classify.training import fit_orienter, scene_task
from photod.learn.codebook import Array
from photod.learn.head import Head


@dataclass(frozen=True)
class Score:
    """Percentages. For a tag, each class that is present weighs the same. What is neither was left undecided."""

    head: str
    left_out: str
    photos: int
    right: float
    wrong: float


def scores_by_source(backend_name: str, samples: Samples, source: str) -> Iterator[Score]:
    """Train without one source and judge on it. Heads that cannot be trained without it are passed over."""
    samples = samples[~samples.held_out]
    rest, own = samples[samples.source != source], samples[(samples.source == source) & (samples.kind == "plain")]
    if (own.quarters >= 0).any() and (orienter := fit_orienter(rest)):
        yield from _orientation_scores(backend_name, orienter, own, source)
    for name in LABELLED:
        if (own.label(name) >= 0).any() and (task := scene_task(name, rest, backend_name)):
            yield _tag_score(name, task.fit(), own, source)


def held_out_scores(model: Model, samples: Samples) -> Iterator[Score]:
    own = samples[samples.held_out]
    if (own.quarters >= 0).any():
        yield from _orientation_scores(model.backend_name, model.orientation, own, "(test split)")
    for name in LABELLED:
        if (own.label(name) >= 0).any():
            yield _tag_score(name, model.head(name), own, "(test split)")


def cascade(scores: Array, policy: Policy) -> tuple[Array, Array]:
    """From (photos, 4 views, 4) scores, for each photo and way it may lie: the turn chosen and the looks taken."""
    results = []
    for views in scores:
        for lying in range(4):
            looks: list[int] = []

            def look(quarters: int, views: Array = views, lying: int = lying, looks: list[int] = looks) -> Array:
                looks.append(quarters)
                return views[(lying + quarters) % 4]

            results.append((orient(look, policy)[0], len(looks)))
    chosen, taken = np.array(results).T.reshape(2, -1, 4)
    return chosen, taken


def turn_scores(orienter: Orienter, samples: Samples) -> Array:
    """(photos, 4 views, 4) for the photos that are known to be upright."""
    views = samples[(samples.quarters >= 0) & (samples.kind == "plain")]
    return np.array([orienter.scores(layout) for layout in views.layout]).reshape(-1, 4, 4)


def _orientation_scores(backend_name: str, orienter: Orienter, samples: Samples, left_out: str) -> Iterator[Score]:
    chosen, _ = cascade(turn_scores(orienter, samples), policy_for(backend_name, camera_oriented=False))
    right = (chosen + np.arange(4)) % 4 == 0
    wrong = ~right & (chosen != 0)
    for name, lying in (("orientation, upright", slice(1)), ("orientation, turned", slice(1, 4))):
        yield Score(name, left_out, len(chosen), _percent(right[:, lying].mean()), _percent(wrong[:, lying].mean()))


def _tag_score(name: str, head: Head, samples: Samples, left_out: str) -> Score:
    known = samples[samples.label(name) >= 0]
    labels, decided = known.label(name), head.judge(known.features()).decisions(CONFIDENCE[HEADS.index(name), 0])
    decided = decided if name in CHOICES else decided.clip(0)
    right, wrong = (
        np.mean([(decided[labels == label] == label ^ flip).mean() for label in np.unique(labels)]) for flip in (0, 1)
    )
    return Score(name, left_out, len(labels), _percent(right), _percent(wrong))


def _percent(share: float) -> float:
    return round(100 * float(share), 1)

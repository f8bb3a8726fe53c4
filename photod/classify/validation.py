"""How well heads do on photos that they were not trained on."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from photod.classify.calibration import TagEvidence
from photod.classify.model import Model
from photod.classify.orientation import Orienter, Policy, orient, policy_for
from photod.classify.samples import Samples
from photod.classify.tags import CHOICES, CONFIDENCE, HEADS, LABELLED, ORIENTATION
from photod.classify.training import train
from photod.features.description import Floats
from photod.learn.codebook import Array


@dataclass(frozen=True)
class Score:
    """Percentages. For a tag, each class that is present weighs the same. What is neither was left undecided."""

    head: str
    left_out: str
    photos: int
    right: float
    wrong: float


def scores_by_source(
    backend_name: str, samples: Samples, prompts: Mapping[str, Floats], source: str
) -> Iterator[Score]:
    """Train without one source and judge on it. Heads that cannot be trained without it are passed over."""
    own = samples[(samples.source == source) & samples.is_plain & ~samples.held_out]
    model, trained, _ = train(backend_name, samples[samples.source != source], prompts, _labelled_heads(own))
    return _scores(model, trained, own, source)


def held_out_scores(model: Model, samples: Samples) -> Iterator[Score]:
    own = samples[samples.held_out]
    return _scores(model, _labelled_heads(own), own, "(test split)")


def _labelled_heads(samples: Samples) -> list[str]:
    labels = {ORIENTATION: samples.quarters} | {name: samples.label(name) for name in LABELLED}
    return [name for name in labels if (labels[name] >= 0).any()]


def _scores(model: Model, heads: Collection[str], samples: Samples, left_out: str) -> Iterator[Score]:
    for name in heads:
        if name == ORIENTATION:
            yield from _orientation_scores(model, samples, left_out)
        else:
            yield _tag_score(name, model, samples, left_out)


def cascade(scores: Array, policy: Policy) -> tuple[Array, Array]:
    """From (photos, 4 turns, 4) scores, for each photo and way it may lie: the turn chosen and the passes taken."""
    results = []
    for turns in scores:
        for lying in range(4):
            passes: list[int] = []

            def scores_at(quarters: int, turns: Array = turns, lying: int = lying, passes: list[int] = passes) -> Array:
                passes.append(quarters)
                return turns[(lying + quarters) % 4]

            results.append((orient(scores_at, policy)[0], len(passes)))
    chosen, taken = np.array(results).T.reshape(2, -1, 4)
    return chosen, taken


def turn_scores(orienter: Orienter, samples: Samples) -> Array:
    """(photos, 4 turns, 4) for the photos that are known to be upright."""
    turns = samples[(samples.quarters >= 0) & samples.is_plain]
    return np.array([orienter.scores(layout) for layout in turns.layout]).reshape(-1, 4, 4)


def _orientation_scores(model: Model, samples: Samples, left_out: str) -> Iterator[Score]:
    chosen, _ = cascade(turn_scores(model.orientation, samples), policy_for(model.backend_name, None))
    right = (chosen + np.arange(4)) % 4 == 0
    wrong = ~right & (chosen != 0)
    for name, lying in (("orientation, upright", slice(1)), ("orientation, turned", slice(1, 4))):
        yield Score(name, left_out, len(chosen), _percent(right[:, lying].mean()), _percent(wrong[:, lying].mean()))


def _tag_score(name: str, model: Model, samples: Samples, left_out: str) -> Score:
    """As after a scan, without the second opinion."""
    known = samples[samples.label(name) >= 0]
    prediction = model.predict(known.features(), TagEvidence.of(list(known.metadata)))
    labels, decided = known.label(name), prediction.decisions(CONFIDENCE)[HEADS.index(name)]
    decided = decided if name in CHOICES else decided.clip(0)
    right, wrong = (
        np.mean([(decided[labels == label] == label ^ flip).mean() for label in np.unique(labels)]) for flip in (0, 1)
    )
    return Score(name, left_out, len(labels), _percent(right), _percent(wrong))


def _percent(share: float) -> float:
    return round(100 * float(share), 1)

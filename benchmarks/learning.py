"""What retraining gains from corrections, and what wrong ones cost.

python -m benchmarks.learning SCENES [--cache FILE] [--features classic]

SCENES is a labelled folder, as `photod train` takes. Photos of its test split are not used.
"""

import argparse
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photod.classify.labels import read_labels
from photod.classify.retraining.heads import head_learner
from photod.classify.retraining.trial import HeadSamples, try_update, with_shift
from photod.classify.samples import Samples, samples_of
from photod.classify.tags import LABELLED
from photod.classify.training import fit_scene_head
from photod.classify.training_pictures import Treatment
from photod.features.backends import open_backend
from photod.learn.head import Head
from photod.pipeline.retraining import LIBRARY

ROUNDS, EACH_ROUND, WRONG = 5, 20, 0.1
SPLITS = 4
WEAK = 5  # percent wrong on the source before any correction
FEWEST = 190  # labelled photos in a source, so that some are left to judge on


def arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the photos' features for the next run")
    parser.add_argument("--features", default="network")
    return parser.parse_args()


def upright_samples(options: argparse.Namespace) -> Samples:
    if options.cache and options.cache.exists():
        return pickle.loads(options.cache.read_bytes())
    rows = [row for row in read_labels(options.scenes) if not row.held_out]
    samples = samples_of(rows, open_backend(options.features, None))
    samples = samples[(samples.quarters <= 0) & np.isin(samples.treatment, [Treatment.PLAIN, Treatment.GENERATED])]
    if options.cache:
        options.cache.write_bytes(pickle.dumps(samples))
    return samples


@dataclass(frozen=True)
class Case:
    """One head, trained without one source and without a quarter of the others."""

    name: str
    head: Head
    training: Samples
    library: Samples  # all of the source
    pool: Samples  # the half of it that the user corrects
    rest: Samples
    others: Samples

    def errors(self, head: Head) -> list[float]:
        """Percent wrong on the rest of the source, and on the other sources."""
        judged = (
            head.judge(each.features()).scores.argmax(axis=0) != each.label(self.name)
            for each in (self.rest, self.others)
        )
        return [100 * wrong.mean() for wrong in judged]


def case_of(samples: Samples, name: str, source: str, split: int, features: str) -> Case | None:
    plain = samples[samples.is_plain]
    known, library = plain[plain.label(name) >= 0], plain[plain.source == source]
    own, others = known[known.source == source], known[(known.source != source) & (known.photo % SPLITS == split)]
    training = samples[(samples.source != source) & (samples.photo % SPLITS != split)]
    if len(own.photo) < FEWEST or not len(others.photo) or not (fitted := fit_scene_head(name, training, features)):
        return None
    order, half = np.random.default_rng(split).permutation(len(own.photo)), max(len(own.photo) // 2, 100)
    library = library[np.random.default_rng(split).permutation(len(library.photo))[:LIBRARY]]
    return Case(name, fitted[0], training, library, own[order[:half]], own[order[half:]], others)


def corrected(case: Case, wrong_share: float) -> tuple[Head, np.ndarray]:
    """Each round, the user fixes mistakes in the pool, and confirms other photos once there are none left."""
    features, truth = case.pool.features(), case.pool.label(case.name).astype(int)
    learner, head = head_learner(case.head, case.library.features()), case.head
    told, given, learned = truth.copy(), np.zeros(len(truth), bool), np.zeros(len(truth), bool)
    for _ in range(ROUNDS):
        mistaken = head.judge(features).scores.argmax(axis=0) != truth
        order, slips = np.argsort(2.0 * given - mistaken, kind="stable"), round(wrong_share * EACH_ROUND)
        chosen = order[: EACH_ROUND - slips]
        spoilt = np.setdiff1d(np.flatnonzero(~given & ~mistaken), chosen)[:slips]  # right tags, made wrong
        given[chosen] = given[spoilt] = True
        told[spoilt] = 1 - truth[spoilt]
        said = HeadSamples(with_shift(features[given]), told[given], np.flatnonzero(given), ~learned[given])
        if (tried := try_update(case.name, learner, head, said)) and tried[0].accepted:
            head, learned = tried[1], given.copy()
    return head, case.pool.photo[given]


def measure(case: Case, samples: Samples, features: str) -> list[list[float]]:
    head, photos = corrected(case, 0)
    every = np.isin(samples.photo, np.concatenate([case.training.photo, photos]))
    full, _ = fit_scene_head(case.name, samples[every], features)
    return [case.errors(each) for each in (case.head, head, corrected(case, WRONG)[0], full)]


def main() -> None:
    options = arguments(__doc__)
    samples, weak, strong = upright_samples(options), [], []
    print(
        f"{'% wrong: source / others':24}", *(f"{title:>12}" for title in ("before", "corrected", "10% wrong", "full"))
    )

    def show(title: str, errors: np.ndarray) -> None:
        print(f"{title:24}", *(f"{own:6.1f} /{others:4.1f}" for own, others in errors), flush=True)

    for name in LABELLED:
        for source in np.unique(samples.source):
            own = samples.label(name)[(samples.source == source) & samples.is_plain]
            if not ((own == 0).any() and (own == 1).any()):
                continue
            cases = [
                case for split in range(SPLITS) if (case := case_of(samples, name, source, split, options.features))
            ]
            if cases:
                errors = np.mean([measure(case, samples, options.features) for case in cases], axis=0)
                (weak if errors[0, 0] >= WEAK else strong).append(errors)
                show(f"{name} in {source}", errors)
    for title, group in (("weak tags", weak), ("the others", strong)):
        if group:
            show(title, np.mean(group, axis=0))


if __name__ == "__main__":
    main()

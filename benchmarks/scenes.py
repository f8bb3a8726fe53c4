"""The shipped heads on a labelled folder's test split: python benchmarks/scenes.py FOLDER network

Prints VQ-Bayes beside an SVM and a linear classifier, error against reject rate, calibration, and what the heads cost.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from photod.classify.labels import read_labels
from photod.classify.model import Model
from photod.classify.orientation import CAMERA, policy_for
from photod.classify.samples import samples_of
from photod.classify.tags import CHOICES, head_of
from photod.classify.validation import cascade, turn_scores
from photod.config import FEATURE_SETS
from photod.features.backends import open_backend
from photod.learn.discriminant import cluster_features
from photod.learn.fit import fit_head
from photod.media.read import read_photo

REJECT_RATES = (0, 0.02, 0.05, 0.1, 0.2)
MOST = 6000  # training samples for the other classifiers; an SVM's cost grows with their square


def compare(name, prediction, train, test):
    (seen, seen_labels), (unseen, labels) = train, test
    wrong = prediction.scores.argmax(axis=0) != labels
    accuracy = {"VQ-Bayes": 1 - wrong.mean()}
    some = np.random.default_rng(0).permutation(len(seen))[:MOST]
    for title, classifier in {"SVM": SVC(C=3), "linear": LogisticRegression(alpha=200, max_iter=300)}.items():
        fitted = make_pipeline(StandardScaler(), classifier).fit(seen[some], seen_labels[some])
        accuracy[title] = fitted.score(unseen, labels)
    scaler = StandardScaler().fit(seen[some])
    clusters = cluster_features(scaler.transform(seen[some[:1000]]), 150).T
    clustered, _ = fit_head(scaler.transform(seen[some]) @ clusters, seen_labels[some], freedom=0.05)
    decided = clustered.judge(scaler.transform(unseen) @ clusters).scores.argmax(axis=0)
    accuracy["VQ-Bayes on 150 feature clusters"] = (decided == labels).mean()
    print(f"{name} ({len(labels)}):", ", ".join(f"{title} {value:.1%}" for title, value in accuracy.items()))
    for title, each in {"local": prediction, "global": replace(prediction, caution=0)}.items():
        ranked = wrong[np.argsort(each.firmness)]
        errors = (f"{ranked[int(rate * len(ranked)) :].mean():.2%} at {rate:.0%}" for rate in REJECT_RATES)
        print(f"  error by reject rate, {title} thresholds:", ", ".join(errors))


def moments(samples):
    """For classifiers that take one vector: the mean block, and how blocks change downwards and across."""
    ramp = np.linspace(-1, 1, 6)
    weights = np.array([np.ones(36), ramp.repeat(6), np.tile(ramp, 6)], np.float32)
    return np.array([(weights @ layout).ravel() for layout in samples.layout]), samples.quarters


def accuracy(model, samples):
    samples = samples[samples.is_plain]
    turns = samples[samples.quarters >= 0]
    test = turns[turns.held_out]
    features = np.array([model.orientation.features(layout) for layout in test.layout])
    compare(
        "orientation, one pass", model.orientation.head.judge(features), moments(turns[~turns.held_out]), moments(test)
    )
    scores = turn_scores(model.orientation, test)
    for title, policy in {"no EXIF": policy_for(model.backend_name, None), "camera": CAMERA}.items():
        chosen, passes = cascade(scores, policy)
        right = (chosen + np.arange(4)) % 4 == 0
        print(
            f"  cascade, {title}: upright turned {1 - right[:, 0].mean():.2%} in {passes[:, 0].mean():.3f} passes, "
            f"turned set right {right[:, 1:].mean():.1%} in {passes[:, 1:].mean():.2f}"
        )
    for name in CHOICES:
        known = samples[samples.label(name) >= 0]
        train, test = (
            (part.features(), part.label(name).astype(int)) for part in (known[~known.held_out], known[known.held_out])
        )
        compare(name, model.head(name).judge(test[0]), train, test)


def calibration(model, samples):
    test, given = samples[samples.held_out & (samples.quarters <= 0)], []
    for number, tags in enumerate(model.tags(test.signature)):
        for tag, confidence in tags.items():
            head, label = head_of(tag)
            if test.label(head)[number] >= 0:
                given.append((confidence, test.label(head)[number] == label))
    confidence, right = np.array(given).T
    for low, high in ((0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01)):
        inside = (confidence >= low) & (confidence < high)
        print(f"{inside.sum()} tags given at {low} to {min(high, 1)}: {right[inside].mean():.1%} right")


def cost(model, backend, rows):
    times = []
    for row in rows[:100]:
        pixels, start = read_photo(row.photo).pixels, time.process_time()
        description, extracted = backend.describe(pixels), time.process_time()
        model.turns(description)
        model.tags([signature := backend.sign(description)])
        times.append((extracted - start, time.process_time() - extracted))
    features, heads = np.median(times, axis=0) * 1000
    start = time.process_time()
    model.tags([signature] * 100_000)
    print(f"features {features:.1f} ms, heads {heads:.2f} ms, 100,000 tagged again {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("features", choices=FEATURE_SETS)
    arguments = parser.parse_args()
    threadpool_limits(1)
    rows, backend = read_labels(arguments.folder), open_backend(arguments.features, None)
    model, samples = Model.shipped(backend.name), samples_of(rows, backend)
    accuracy(model, samples)
    calibration(model, samples)
    cost(model, backend, rows)

"""Measures the retake classifiers on labelled pairs, leaving whole albums out, and fits those that ship.

    python -m benchmarks.retakes FOLDER[:WEIGHT]... [--features classic] [--write]

Each FOLDER holds photos/ and pairs.csv, whose columns are a, b, label (retake, different or unsure) and group. A group
is an album, and is left out of every folder at once. Where there is also a column `set`, groups are single scenes, a
fifth of which are left out at a time; the generated sets are reported apart.
WEIGHT is what a folder's pairs count for in training, by default 1.
"""

import argparse
import csv
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import simplejpeg

from photod.classify.model import Model
from photod.duplicates import retake_classifier
from photod.duplicates.candidates import shortlist
from photod.duplicates.circumstances import far_apart
from photod.duplicates.compare import Judge
from photod.duplicates.fingerprint import CODE_RADII, index_codes
from photod.duplicates.measures import MEASURES, STAGES, STORED_MEASURES
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.duplicates.retakes import PROMISING
from photod.duplicates.similar_groups import CERTAIN
from photod.duplicates.uncatalogued import read_for_comparison
from photod.duplicates.verdict import RETAKE_FROM
from photod.features.backends import open_backend
from photod.media.previews import QUALITY
from photod.media.read import read_photo

LABELS = {"retake": 1, "different": 0, "unsure": 0.5}
LABEL_WEIGHTS = {"retake": 1.2, "different": 1, "unsure": 0.15}  # a probable retake costs a glance, as it starts kept
COMPOSITE_WEIGHT = 0.5  # pasted people are easier than real ones
UNTIMED_WEIGHT = 0.25  # of a pair with times goes to the same pair without, so the pixels must also tell them apart
SCENE_FOLDS = 5
GENERATED = "composite", "figures", "slides"
NAMES = list(MEASURES)
TIME = [NAMES.index(name) for name in STAGES["time"]]


@dataclass(frozen=True)
class LabelledPairs:
    measures: np.ndarray
    reached: np.ndarray  # shortlisted, and not ruled out by time or place
    screened: np.ndarray  # the screen is asked
    unchanged: np.ndarray
    label: np.ndarray
    weight: np.ndarray
    source: np.ndarray
    group: np.ndarray
    fold: np.ndarray

    def without_times(self):
        measures = self.measures.copy()
        measures[:, TIME] = 0
        return measures


def open_judge(features):
    """Return a judge with the shipped classifiers, and a function that reads a picture for it."""
    cv2.setNumThreads(1)
    backend, model, previews = open_backend(features, None), Model.shipped(features), {}

    def read(path):
        picture = read_for_comparison(path, backend, model)
        pixels = np.ascontiguousarray(read_photo(path).pixels)
        previews[picture.sha256] = simplejpeg.encode_jpeg(pixels, QUALITY, colorsubsampling="420")
        return picture

    classifier = RetakeClassifier.shipped(features)
    return Judge(backend, model, classifier, lambda picture: simplejpeg.decode_jpeg(previews[picture.sha256])), read


def read_rows(argument):
    name, _, weight = argument.partition(":")
    folder = Path(name)
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            composite = row.get("set") in GENERATED
            yield row | {
                "a": folder / "photos" / row["a"],
                "b": folder / "photos" / row["b"],
                "source": row["set"] if row.get("set") in GENERATED else folder.name,
                "weight": float(weight or 1) * LABEL_WEIGHTS[row["label"]] * (COMPOSITE_WEIGHT if composite else 1),
            }


def measure(rows, read, judge):
    table = []
    for row in rows:
        a, b, group = read(row["a"]), read(row["b"]), row["group"]
        findings = judge.investigate(a, b)
        reached = bool(shortlist(a, [b], {b.sha256})) and not far_apart(a, b)
        fold = f"scenes {zlib.crc32(group.encode()) % SCENE_FOLDS}" if "set" in row else group
        labels = LABELS[row["label"]], row["weight"], row["source"], group, fold
        table.append((findings.measures, reached, a.rotation == b.rotation, findings.unchanged, *labels))
    return LabelledPairs(*map(np.array, zip(*table, strict=True)))


def fit(pairs, names, among=True):
    among, columns = among & pairs.reached, [NAMES.index(name) for name in names]
    measures = np.vstack([pairs.measures[among], pairs.without_times()[among]])[:, columns]
    weight = np.outer([1 - UNTIMED_WEIGHT, UNTIMED_WEIGHT], pairs.weight[among]).ravel()
    return RetakeClassifier.fit(measures, [MEASURES[name] for name in names], np.tile(pairs.label[among], 2), weight)


def held_out(pairs, names, timed=True):
    """Return each pair's probability by a classifier that has not seen its group."""
    measures = (pairs.measures if timed else pairs.without_times())[:, [NAMES.index(name) for name in names]]
    chance = np.zeros(len(measures))
    for fold in np.unique(pairs.fold):
        judged = pairs.fold == fold
        chance[judged] = fit(pairs, names, ~judged).probability(measures[judged])
    return chance * pairs.reached


def scores(pairs, timed=True):
    """Return the held-out scores with the screen and the rules, as the judge applies them."""
    passed = pairs.reached & ~(pairs.screened & (held_out(pairs, STORED_MEASURES, timed) < PROMISING))
    return passed * np.maximum(held_out(pairs, NAMES, timed), pairs.unchanged)


def counts(pairs, said, among):
    """Return how many are rightly called retakes, wrongly called so, and missed."""
    retake, different = among & (pairs.label == 1), among & (pairs.label == 0)
    return (said & retake).sum(), (said & different).sum(), (~said & retake).sum()


def print_row(title, pairs, said):
    cells = []
    for source in dict.fromkeys(pairs.source):
        right, wrong, missed = counts(pairs, said, pairs.source == source)
        cells.append(f"{right / max(right + wrong, 1):.2f} / {right / max(right + missed, 1):.2f}")
    print(f"| {title} |", " | ".join(cells), "|")


def report(pairs):
    print("| precision / recall |", " | ".join(dict.fromkeys(pairs.source)), "|")
    names = []
    for stage, added in STAGES.items():
        names += added
        print_row(f"+ {stage}", pairs, held_out(pairs, names) >= RETAKE_FROM)
    final = scores(pairs)
    print_row("+ screen and rules", pairs, final >= RETAKE_FROM)
    print_row("without times", pairs, scores(pairs, timed=False) >= RETAKE_FROM)
    print_row("certain only", pairs, final >= CERTAIN)
    print("\n| source | album | right | wrong | missed |")
    alone = pairs.fold == pairs.group
    for source, group in dict.fromkeys(zip(pairs.source[alone], pairs.group[alone], strict=True)):
        found = counts(pairs, final >= RETAKE_FROM, (pairs.source == source) & (pairs.group == group))
        print(f"| {source} | {group} |", " | ".join(map(str, found)), "|")


def write(pairs, features):
    folder = Path(retake_classifier.__file__).with_name("classifiers")
    for name, measures in {features: MEASURES, f"{features}-screen": STORED_MEASURES}.items():
        (folder / f"{name}.npz").write_bytes(fit(pairs, measures).to_bytes())


def indexed(a, b):
    """Tell whether either code of the one lies within the index's radius of the other's."""
    codes = zip(index_codes(a.fingerprint), index_codes(b.fingerprint), CODE_RADII, strict=True)
    return any((int.from_bytes(one) ^ int.from_bytes(other)).bit_count() <= radius for one, other, radius in codes)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--features", default="network")
    parser.add_argument("--write", action="store_true", help="replace the shipped classifiers")
    arguments = parser.parse_args()
    judge, read = open_judge(arguments.features)
    pairs = measure([row for folder in arguments.folders for row in read_rows(folder)], cache(read), judge)
    report(pairs)
    if arguments.write:
        write(pairs, arguments.features)


if __name__ == "__main__":
    main()

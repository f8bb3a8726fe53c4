"""Measures the retake decision on labelled pairs, leaving whole groups out, and fits the one that ships.

    python -m benchmarks.retakes FOLDER [--features classic] [--write]

FOLDER holds photos/ and pairs.csv, whose columns are a, b, label (retake, different or unsure), set and group.
Pairs of the set `composite` are made by pasting people, and are reported apart.
"""

import argparse
import csv
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import simplejpeg

from photod.classify.model import Model
from photod.duplicates import retake_classifier
from photod.duplicates.candidates import shortlist
from photod.duplicates.compare import DOUBTFUL, Judge
from photod.duplicates.fingerprint import CODE_RADII, index_codes
from photod.duplicates.measures import MEASURES, STAGES
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.duplicates.uncatalogued import read_for_comparison
from photod.features.backends import open_backend
from photod.media.previews import QUALITY
from photod.media.read import read_photo

FOLDS = 10
REPEATS = 10
LABELS = {"retake": 1, "different": 0, "unsure": 0.5}


@dataclass(frozen=True)
class Pairs:
    at_first_sight: np.ndarray  # the measures after the quick alignment
    measures: np.ndarray
    settled: np.ndarray  # 1 or 0 where a rule gives the verdict whatever the decision says, else NaN
    label: np.ndarray
    composite: np.ndarray
    group: np.ndarray
    source: np.ndarray

    @property
    def real(self):
        return ~self.composite & (self.label != 0.5)


def preview(shot):
    """As the cache gives it back."""
    data = simplejpeg.encode_jpeg(np.ascontiguousarray(read_photo(shot.path).pixels), QUALITY, colorsubsampling="420")
    return simplejpeg.decode_jpeg(data)


def open_judge(features, decision):
    cv2.setNumThreads(1)
    backend, model = open_backend(features, None), Model.shipped(features)
    return Judge(backend, model, decision, preview), lambda path: read_for_comparison(path, backend, model)


def always_retake():
    count = len(MEASURES)
    return RetakeClassifier(np.zeros(count), np.ones(count), np.r_[np.zeros(count), 9], np.eye(count + 1))


def measure(rows, shots, judge):
    measures, settled = [], []
    for row in rows:
        a, b = shots[row["a"]], shots[row["b"]]
        verdict = judge.compare(a, b)
        measures.append(judge.measure(a, b))
        settled.append(0 if not shortlist(a, [b], {b.sha256}) else np.nan if verdict.measures else bool(verdict.kind))
    return Pairs(
        *np.array(measures).swapaxes(0, 1),
        np.array(settled, float),
        np.array([LABELS[row["label"]] for row in rows]),
        np.array([row["set"] == "composite" for row in rows]),
        *(np.unique([row[column] for row in rows], return_inverse=True)[1] for column in ("group", "set")),
    )


def fit(pairs, names=MEASURES, among=slice(None)):
    # A missed retake costs a little more than a wrong one, which a person sees and waves away.
    weight = np.select([pairs.label == 1, pairs.label == 0], [1.25, 0.85], 0.15)
    measures = pairs.measures[:, [MEASURES.index(name) for name in names]]
    return RetakeClassifier.fit(measures[among], pairs.label[among], weight[among])


def held_out(pairs, names, seed):
    """Each pair's score, by a decision that has not seen its group. As in the judge, only doubt earns a second look."""
    fold = np.random.default_rng(seed).permutation(pairs.group.max() + 1)[pairs.group] % FOLDS
    columns, chance = [MEASURES.index(name) for name in names], np.zeros(len(fold))
    for left_out in np.unique(fold):
        decision, judged = fit(pairs, names, fold != left_out), fold == left_out
        first, second = (
            decision.probability(each[judged][:, columns]) for each in (pairs.at_first_sight, pairs.measures)
        )
        chance[judged] = np.where((DOUBTFUL[0] < first) & (first < DOUBTFUL[1]), second, first)
    return chance


def figures(pairs, names, with_rules):
    """Precision, recall, F1, and the shares of composite retakes and of other composites that are right."""
    runs = []
    for seed in range(REPEATS):
        said = held_out(pairs, names, seed) >= 0.5
        if with_rules:
            said = np.where(np.isnan(pairs.settled), said, pairs.settled == 1)
        retake = pairs.label == 1
        precision, recall = retake[pairs.real & said].mean(), said[pairs.real & retake].mean()
        composites = said[pairs.composite & retake].mean(), 1 - said[pairs.composite & ~retake].mean()
        runs.append((precision, recall, 2 * precision * recall / (precision + recall), *composites))
    return np.mean(runs, axis=0)


def print_stages(pairs):
    print("| evidence | precision | recall | F1 | same person | another person |\n|---|---|---|---|---|---|")
    names = ()
    for stage, added in STAGES.items():
        names += added
        print(f"| + {stage} |", " | ".join(f"{value:.3f}" for value in figures(pairs, names, False)), "|")
    print("| + shortlist and rules |", " | ".join(f"{value:.3f}" for value in figures(pairs, names, True)), "|")
    print(f"F1 with whole sets left out: {figures(replace(pairs, group=pairs.source), names, True)[2]:.3f}")


def indexed(a, b):
    """Whether either code of the one lies within the index's radius of the other's."""
    codes = zip(index_codes(a.fingerprint), index_codes(b.fingerprint), CODE_RADII, strict=True)
    return any((int.from_bytes(one) ^ int.from_bytes(other)).bit_count() <= radius for one, other, radius in codes)


def print_candidates(rows, shots):
    retakes = [(shots[row["a"]], shots[row["b"]]) for row in rows if row["label"] == "retake"]
    in_sequence = sum(not shortlist(a, [b], {b.sha256}) for a, b in retakes)
    alone = sum(not (indexed(a, b) and shortlist(a, [b], set())) for a, b in retakes)
    print(f"Candidates lose {in_sequence} of {len(retakes)} retakes in sequence, and {alone} by the index alone.")
    scenes = list({row["group"]: shots[row["a"]] for row in rows}.values())
    strangers = [(a, b) for number, a in enumerate(scenes) for b in scenes[:number]]
    passed = sum(bool(shortlist(a, [b], {b.sha256})) for a, b in strangers)
    print(f"{passed} of {len(strangers)} pairs from different groups would be shortlisted if in sequence.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--features", default="network")
    parser.add_argument("--write", action="store_true", help="replace the shipped decision")
    arguments = parser.parse_args()
    with (arguments.folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    judge, read = open_judge(arguments.features, always_retake())
    shots = {name: read(arguments.folder / "photos" / name) for name in {row[side] for row in rows for side in "ab"}}
    pairs = measure(rows, shots, judge)
    print_stages(pairs)
    print_candidates(rows, shots)
    if arguments.write:
        (Path(retake_classifier.__file__).with_name("decisions") / f"{arguments.features}.npz").write_bytes(
            fit(pairs).to_bytes()
        )


if __name__ == "__main__":
    main()

"""Tags and orientation on real albums that were left out of all fitting: python -m benchmarks.scenes_albums FOLDER

FOLDER is a labelled folder with an `album` column. The heads are trained again for each share left out.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold
from threadpoolctl import threadpool_limits

from photod.classify.calibration import TagEvidence
from photod.classify.labels import read_labels
from photod.classify.orientation import CAMERA, SCANNED, UNSENSED
from photod.classify.samples import Samples, samples_of
from photod.classify.tags import NOT_PHOTOS, ORIENTATION, SCENES
from photod.classify.teacher import PROMPTS, prompt_directions
from photod.classify.training import train
from photod.classify.validation import cascade, turn_scores
from photod.features.backends import open_backend
from photod.features.siglip import PictureTower, TextTower
from photod.features.weights import siglip_files

TAG_FOLDS, TURN_FOLDS = 4, 2  # orientation takes longer to train
BANDS = ((0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1))
TOPLESS = ("food on a plate", "the ground seen from above", "a close-up of an object", "a close-up of plants")
OTHER_SUBJECTS = ("people", "a landscape", "a building", "a street", "a room", "an animal", "a vehicle", "a sign")


@dataclass(frozen=True)
class LeftOut:
    """What heads that never saw their album make of some photos."""

    photos: Samples
    scanned: list[dict[str, float]]  # the tags after `scan`
    indexed: list[dict[str, float]]  # and after `index`


def album_folds(samples, in_albums, count=TAG_FOLDS):
    """For each fold, which samples are left out."""
    groups = samples.group[in_albums & samples.is_original]
    return [np.isin(samples.group, groups[own]) for _, own in GroupKFold(count).split(groups, groups=groups)]


def tags_left_out(samples, folds, prompts):
    order, scanned, indexed = [], [], []
    for fold in folds:
        model, _, _ = train("network", samples[~fold], prompts, (*PROMPTS, *NOT_PHOTOS))
        own = samples[fold & samples.is_original]
        order += np.flatnonzero(fold & samples.is_original).tolist()
        scanned += model.tags(own.signature, TagEvidence.of(list(own.metadata)))
        indexed += model.tags(own.signature, own.evidence())
    return LeftOut(samples[np.array(order)], scanned, indexed)


def report_tags(title, photos, tags):
    confidences = np.array([[each.get(tag, 0) for each in tags] for tag in SCENES])
    labels = np.array([photos.label(tag) for tag in SCENES])
    given, true = (confidences > 0) & (labels >= 0), labels == 1
    right, counted = (given & true).sum(axis=1), given.sum(axis=1) + true.sum(axis=1)
    print(title, f"F1 {2 * right.sum() / counted.sum():.3f}")
    for k, tag in enumerate(SCENES):
        f1 = 2 * right[k] / max(counted[k], 1)
        print(f"  {tag}: F1 {f1:.2f}, {right[k]} right of {given[k].sum()} given and {true[k].sum()} true")
    for low, high in BANDS:
        inside = given & (confidences > low) & (confidences <= high)
        print(f"  confidence {low} to {high}: {(inside & true).sum()} right of {inside.sum()}")


def turns_left_out(samples, folds):
    """The photos, and their (photos, 4 turns, 4) scores."""
    order, scores = [], []
    for fold in folds:
        model, _, _ = train("network", samples[~fold], {}, [ORIENTATION])
        order += np.flatnonzero(fold & samples.is_plain & (samples.quarters == 0)).tolist()
        scores.append(turn_scores(model.orientation, samples[fold]))
    return samples[np.array(order)], np.concatenate(scores)


def report_turns(title, scores):
    print(f"{title} ({len(scores)})")
    for name, policy in {"tilt sensor": CAMERA, "camera without one": UNSENSED, "no EXIF": SCANNED}.items():
        chosen, passes = cascade(scores, policy)
        right = (chosen + np.arange(4)) % 4 == 0
        print(
            f"  {name}: {(~right[:, 0]).sum()} upright turned in {passes[:, 0].mean():.3f} passes; set right from "
            f"sideways {right[:, 1::2].mean():.1%}, from upside down {right[:, 2].mean():.1%}"
        )


def is_topless(photos, embed):
    """Food, floors and close-ups, by SigLIP's choice among a few subjects."""
    subjects = np.array([embed(words) for words in (*TOPLESS, *OTHER_SUBJECTS)])
    return (np.stack(list(photos.embedding)) @ subjects.T).argmax(axis=1) < len(TOPLESS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    threadpool_limits(1)
    rows, files = read_labels(parser.parse_args().folder), siglip_files(None)
    samples = samples_of(rows, open_backend("network", None), PictureTower(files).embed)
    in_albums = np.isin(samples.photo, [row.number for row in rows if row.album])
    embed = TextTower(files).embed
    found = tags_left_out(samples, album_folds(samples, in_albums), prompt_directions(embed))
    report_tags("after scan", found.photos, found.scanned)
    report_tags("after index", found.photos, found.indexed)
    photos, scores = turns_left_out(samples, album_folds(samples, in_albums, TURN_FOLDS))
    report_turns("all photos", scores)
    report_turns("food, floors and close-ups", scores[is_topless(photos, embed)])


if __name__ == "__main__":
    main()

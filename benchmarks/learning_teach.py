"""How well five examples teach a tag: in libraries of several make-ups, with settling, and with boxes.

python -m benchmarks.learning_teach SCENES [--cache FILE] [--features classic]

The labels need a `category` column for whole photos, and masks of people for boxes.
"""

import csv

import numpy as np
from PIL import Image
from scipy import ndimage

from benchmarks.learning import arguments, upright_samples
from photod.catalog.taught import expected_precision
from photod.classify.labels import MASKED, read_labels
from photod.classify.taught.boxed import BoxedExample, learn_boxed
from photod.classify.taught.boxes import Box
from photod.classify.taught.whole import feature_sets, learn_whole
from photod.features.basis import shipped_basis
from photod.pipeline.retagging import NEAR_MISS
from photod.pipeline.teaching import BACKGROUND

EXAMPLES, SETTLED, REPEATS = 5, 10, 3
LIBRARIES = [(20, 9), (100, 30), (900, 20), (5000, 100), (5000, 12)]  # photos, and how many of them show the thing
SAME = {"ocean": "coast"}
VAGUE = {"", "coast", "opencountry", "street", "inside_city"}  # these overlap other categories, so they are not taught


def rates(given, truth):
    """F1, precision and recall."""
    hits = (given & truth).sum()
    return 2 * hits / (given.sum() + truth.sum()), hits / max(given.sum(), 1), hits / truth.sum()


def promised(chances):
    """The precision that `teach` would say it expects, from the confidences of a whole library."""
    tagged, near = chances[chances >= 0.5], ((chances >= NEAR_MISS) & (chances < 0.5)).sum()
    return expected_precision(len(tagged), tagged.sum(), near, len(chances), 0) if len(tagged) else np.nan


def whole_trial(signatures, features, categories, category, make_up, basis, rng):
    size, showing = make_up
    members = rng.permutation(np.flatnonzero(categories == category))[:showing]
    library = np.r_[members[EXAMPLES:], rng.permutation(np.flatnonzero(categories != category))[: size - len(members)]]
    examples, truth, judged = members[:EXAMPLES], categories == category, categories != ""
    learned = learn_whole(features[examples], features[:0], [features[library]], feature_sets(basis))
    chances, own = learned.rule.chances(signatures), library[judged[library]]
    arrivals = np.setdiff1d(np.flatnonzero(judged), np.r_[examples, library])
    f1, precision, recall = rates(chances[own] >= 0.5, truth[own])

    asked = own[np.argsort(np.abs(chances[own] - 0.5))[: min(SETTLED, len(own) // 4)]]
    shown, refused = features[np.r_[examples, asked[truth[asked]]]], features[asked[~truth[asked]]]
    settled = learn_whole(shown, refused, [features[np.setdiff1d(library, asked)]], feature_sets(basis)).rule.chances(
        signatures
    )
    settled[asked] = truth[asked]
    tagged = chances[own][chances[own] >= 0.5]
    return (
        f1,
        rates(settled[own] >= 0.5, truth[own])[0],
        rates(chances[arrivals] >= 0.5, truth[arrivals])[0] if size < len(features) // 2 else np.nan,
        precision if len(tagged) else np.nan,
        promised(chances[own]),
        recall,
        learned.recall or 0,
    )


def boxes_in(mask_path, region):
    with Image.open(mask_path) as image:
        inside = np.asarray(image) == MASKED.index(region) + 1
    height, width = inside.shape
    spans = ndimage.find_objects(ndimage.label(inside)[0])
    boxes = [Box("", x.start / width, y.start / height, x.stop / width, y.stop / height) for y, x in spans]
    return [box for box in boxes if (box.right - box.left) * (box.bottom - box.top) > 0.01]


def boxed_trial(photos, features, rows, region, share, basis, rng):
    labels = photos.label(region)
    masked = [k for k in rng.permutation(np.flatnonzero(labels == 1)) if region in rows[photos.photo[k]].mask_covers]
    drawn = [(k, boxes) for k in masked[: 4 * EXAMPLES] if (boxes := boxes_in(rows[photos.photo[k]].mask, region))]
    examples, without = [k for k, _ in drawn[:EXAMPLES]], np.flatnonzero(labels == 0)
    others = rng.permutation(np.setdiff1d(np.flatnonzero(labels == 1), examples))
    library = rng.permutation(np.r_[others[: int(len(without) * share / (1 - share))], without])
    signatures = list(photos.signature[library])
    boxed = learn_boxed(
        [BoxedExample(photos.signature[k], boxes) for k, boxes in drawn[:EXAMPLES]], signatures[:BACKGROUND]
    )
    whole = learn_whole(features[examples], features[:0], [features[library]], feature_sets(basis))
    return [rates(each.rule.chances(signatures) >= 0.5, labels[library] == 1)[0] for each in (whole, boxed)]


def main() -> None:
    options, rng = arguments(__doc__), np.random.default_rng(1)
    samples, basis = upright_samples(options), shipped_basis(options.features)
    photos = samples[samples.is_plain]
    features, signatures = photos.features(), list(photos.signature)
    with (options.scenes / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        categories = np.array([SAME.get(row["category"], row["category"]) for row in csv.DictReader(file)])[
            photos.photo
        ]
    print("photos showing     F1 settled arrivals precision expected   recall expected")
    for make_up in LIBRARIES:
        trials = [
            whole_trial(signatures, features, categories, category, make_up, basis, rng)
            for category in sorted(set(categories) - VAGUE) * REPEATS
        ]
        print(
            "{:6} {:7} {:6.2f} {:7.2f} {:8.2f} {:9.2f} {:8.2f} {:8.2f} {:8.2f}".format(
                *make_up, *np.ma.masked_invalid(trials).mean(axis=0)
            )
        )

    rows = read_labels(options.scenes)
    for region, share in (("people", 0.5), ("people", 0.1), ("vegetation", 0.5)):
        whole, boxed = np.mean(
            [boxed_trial(photos, features, rows, region, share, basis, rng) for _ in range(8)], axis=0
        )
        print(f"{region} in {share:.0%} of the library: F1 {whole:.2f} from whole photos, {boxed:.2f} from boxes")


if __name__ == "__main__":
    main()

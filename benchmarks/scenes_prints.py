"""The shipped orientation on a folder's test split, aged into old prints: python -m benchmarks.scenes_prints FOLDER"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from photod.classify.labels import read_labels
from photod.classify.model import Model
from photod.classify.orientation import SCANNED
from photod.classify.training_pictures import read_labelled
from photod.classify.validation import cascade
from photod.classify.variation import Tone, aged
from photod.features.backends import open_backend
from photod.features.description import turned

STYLES = [(tone, border) for tone in Tone for border in (False, True)]


def old_prints(rows):
    """Each upright test photo in one of the styles."""
    for number, row in enumerate(row for row in rows if row.held_out and row.upright):
        style = STYLES[number % len(STYLES)]
        yield style, aged(read_labelled(row).pixels, *style, np.random.default_rng(row.number))


def report(title, scores):
    chosen, _ = cascade(np.array(scores), SCANNED)
    right = (chosen + np.arange(4)) % 4 == 0
    print(f"{title}: {(~right[:, 0]).sum()} of {len(right)} upright turned, {right[:, 1:].mean():.1%} set right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    threadpool_limits(1)
    backend, model, scores = open_backend("network", None), Model.shipped("network"), defaultdict(list)
    for (tone, border), pixels in old_prints(read_labels(parser.parse_args().folder)):
        turns = [model.turns(backend.describe(turned(pixels, degrees))) for degrees in (0, 90, 180, 270)]
        for title in ("all", tone, "with a border" if border else "without a border"):
            scores[title].append(turns)
    for title, own in scores.items():
        report(title, own)


if __name__ == "__main__":
    main()

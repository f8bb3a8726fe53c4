"""The verdicts on generated copies, edits, tripod frames, scans and look-alikes, from the index to the judge.

python -m benchmarks.retakes_kinds PHOTOS [--each 30] [--seed 1] [--features classic]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from benchmarks.retakes import indexed, open_judge
from benchmarks.retakes_made import FAMILIES
from photod.duplicates.candidates import shortlist
from photod.media.read import read_image


def made_pair(recipe, source, rng, folder):
    made = recipe(Image.fromarray(np.asarray(read_image(source).convert("RGB"))), rng)
    paths = folder / "first.jpg", folder / "second.jpg"
    for path, data in zip(paths, made if isinstance(made, tuple) else (source.read_bytes(), made), strict=True):
        path.write_bytes(data)
    return paths


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--each", type=int, default=30, help="pairs to a recipe")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--features", default="network")
    arguments = parser.parse_args()
    judge, read = open_judge(arguments.features)
    sources = sorted(arguments.photos.iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        for wanted, recipes in FAMILIES.items():
            total = Counter()
            for name, recipe in recipes.items():
                rng, outcomes = Random(f"{arguments.seed} {name}"), Counter()
                for source in rng.sample(sources, arguments.each):
                    a, b = map(read, made_pair(recipe, source, rng, Path(scratch)))
                    found = indexed(a, b) and shortlist(a, [b], set())
                    outcomes[(judge.compare(a, b).kind or "not duplicates") if found else "not a candidate"] += 1
                print(f"  {name}: {dict(outcomes.most_common())}", flush=True)
                total += outcomes
            print(f"made as {wanted or 'look-alikes'}: {dict(total.most_common())}")


if __name__ == "__main__":
    main()

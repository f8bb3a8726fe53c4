"""Rebuild a back end's shipped basis from a labelled folder: python benchmarks/scenes_basis.py FOLDER network

A new basis makes every stored signature worthless, and the heads too: run `photod train` after it.
"""

import argparse
from pathlib import Path

import numpy as np

from photod.classify.compression import examples_of, fit_basis
from photod.classify.labels import read_labels
from photod.config import FEATURE_SETS
from photod.features.backends import open_backend
from photod.features.basis import FOLDER
from photod.learn.records import to_arrays

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("features", choices=FEATURE_SETS)
    arguments = parser.parse_args()
    rows = [row for row in read_labels(arguments.folder) if not row.held_out]
    examples = examples_of(rows, open_backend(arguments.features, None))
    basis = fit_basis(examples, mixed_units=arguments.features == "classic")
    np.savez(FOLDER / f"{arguments.features}.npz", **to_arrays(basis))

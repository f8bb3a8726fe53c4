"""How well event boundaries are found in albums with and without timestamps, beside a plain threshold.

python -m benchmarks.events SCENES

Each album goes through a real catalog. The baselines get the threshold that is best on albums of the training photos,
where photod's weights were also chosen; the figures are from albums of the test photos.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.albums import album, described_scenes
from photod.catalog import files, pictures
from photod.catalog.database import open_catalog
from photod.catalog.files import FileStat
from photod.features.signature import embeddings_from
from photod.organize.indexing import organize

ALBUMS = 60


def found_by_photod(shots, timed, features):
    """For each photo but the first, whether its event is not that of the one before."""
    with tempfile.TemporaryDirectory() as home, open_catalog(Path(home, "catalog.db"), create=True) as catalog:
        with catalog.transaction():
            catalog.remember("features", features)
            for number, shot in enumerate(shots):
                lat, lon = (timed and shot.place) or (None, None)
                taken_at = shot.when.isoformat() if timed else None
                metadata = replace(shot.described.metadata, taken_at=taken_at, lat=lat, lon=lon, xmp_date=None)
                picture_id = pictures.save(catalog, replace(shot.described, metadata=metadata))
                files.put(catalog, None, f"{home}/album/{number:04}.jpg", picture_id, FileStat(1, 1, 1, 1, number))
        organize(catalog)
        return np.diff(catalog.column("select event_id from photo_events order by path")) != 0


def steps(shots, timed):
    """The pause between neighbours, or else how unlike they are."""
    if timed:
        return np.diff([shot.when.timestamp() for shot in shots])
    embeddings = embeddings_from([shot.described.summary for shot in shots])
    return -(embeddings[1:] * embeddings[:-1]).sum(axis=1)


def f1(albums, boundaries, slack=0):
    """A boundary may be `slack` photos out. Each true one is matched at most once."""
    hits = total = 0
    for shots, found in zip(albums, boundaries, strict=True):
        true, left = np.flatnonzero(np.diff([shot.event for shot in shots])), set(np.flatnonzero(found))
        total += len(true) + len(left)
        for place in true:
            if near := [other for other in left if abs(other - place) <= slack]:
                left.remove(min(near))
                hits += 1
    return 2 * hits / total


def best_threshold(albums, timed):
    values = [steps(shots, timed) for shots in albums]
    candidates = np.quantile(np.concatenate(values), np.linspace(0.6, 0.98, 80))
    return max(candidates, key=lambda threshold: f1(albums, [value > threshold for value in values]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("--features", default="network", choices=("network", "classic"))
    parser.add_argument("--cache", type=Path, help="a file that keeps the photos' features between runs")
    arguments = parser.parse_args()
    scenes = described_scenes(arguments.scenes, arguments.features, arguments.cache)
    print("albums  timestamps  method    F1     F1 within one photo")
    for mixed in (False, True):
        training, test = ([album(scenes, split, seed, mixed) for seed in range(ALBUMS)] for split in ("train", "test"))
        for timed in (True, False):
            threshold = best_threshold(training, timed)
            methods = {
                "photod": [found_by_photod(shots, timed, arguments.features) for shots in test],
                "time gap" if timed else "likeness": [steps(shots, timed) > threshold for shots in test],
            }
            for name, found in methods.items():
                kind = f"{'mixed' if mixed else 'plain':<8}{'with' if timed else 'without':<12}"
                print(f"{kind}{name:<10}{f1(test, found):.3f}  {f1(test, found, slack=1):.3f}")


if __name__ == "__main__":
    main()

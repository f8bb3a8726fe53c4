"""How long `teach` and `retrain` take on a large catalog, beside reading its features once.

python -m benchmarks.learning_speed PHOTOS CATALOG [--count 100000]

PHOTOS is a folder of a few hundred photos, from whose features the catalog is filled.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.library import filled_catalog
from photod.catalog import retag_jobs, user_tags
from photod.catalog.database import open_catalog
from photod.classify.corrections import corrected
from photod.classify.tags import SCENES
from photod.features.signature import features_from

CORRECTIONS = 25  # for each scene tag


def timed(catalog: Path, *words: object) -> tuple[float, float]:
    """Wall and processor seconds."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "photod", *map(str, words), "--catalog", str(catalog)]
    subprocess.run(command, check=True, stdout=sys.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--count", type=int, default=100_000)
    options = parser.parse_args()
    path = filled_catalog(options.photos.resolve(), options.catalog.resolve(), options.count)
    with open_catalog(path) as catalog:
        start = time.process_time()
        for batch in retag_jobs.batches(catalog, 0, 4096):
            features_from([summary for summary, _ in batch.features])
        reading = time.process_time() - start
        examples = catalog.column("select path from photo_tags where tag = 'indoor' order by path limit 5")
        with catalog.transaction():
            for tag in SCENES:  # a user who finds the heads too ready to give these
                sql = "select picture_id from tags where tag = ? order by confidence, picture_id limit ?"
                for picture_id in catalog.column(sql, [tag, CORRECTIONS]):
                    user_tags.say(catalog, picture_id, corrected(user_tags.said(catalog, picture_id), [], [tag]))
    runs = {
        "teach, whole photos": ["teach", "rooms", *examples],
        "teach, boxes": [
            "teach",
            "things",
            *(word for each in examples for word in ("--box", each, "30%,30%,40%,40%")),
        ],
        "retrain": ["retrain"],
        "retrain, nothing new": ["retrain"],
        "status": ["status"],
    }
    for title, words in runs.items():
        wall, processor = timed(path, *words)
        print(
            f"{title:22} {wall:5.2f} s, {processor:5.2f} s of processor, {processor / reading:4.1f} readings",
            flush=True,
        )


if __name__ == "__main__":
    main()

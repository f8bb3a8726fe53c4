"""Times finding and judging the pairs of a scanned catalog, against the network's pass over the same photos.

    python -m benchmarks.retakes_speed CATALOG

The catalog is only read. Its previews must be in the cache, as they are after a scan.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from photod.catalog.database import open_catalog
from photod.config import Config
from photod.duplicates.neighbours import Neighbours
from photod.pipeline.models import current_setup
from photod.pipeline.worker import Worker


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("catalog", type=Path)
    with open_catalog(parser.parse_args().catalog) as catalog:
        worker, neighbours = Worker(current_setup(catalog, Config())), Neighbours(catalog)
        rows = catalog.rows("select picture_id, serial from fingerprints order by serial")
        found, finding = timed(lambda: [(a[1], b[1]) for row in rows for a, b in neighbours.candidates(*row)])
        sample = [picture for _, picture in neighbours.load([serial for _, serial in rows[::10]]).values()]
    judge, previews = worker.judge, [worker.previews.pixels(each.sha256, each.path) for each in sample]
    verdicts, judging = timed(lambda: [judge.compare(*two) for two in found])
    _, describing = timed(lambda: [worker.backend.describe(pixels) for pixels in previews])
    print(f"{len(rows)} photos, {len(found)} pairs, {sum(bool(each.evidence) for each in verdicts)} of them by pixels")
    print(dict(Counter(str(each.kind) for each in verdicts if each.kind)))
    for stage, seconds in {"finding": finding, "judging": judging}.items():
        each = seconds / len(rows)
        print(f"{stage}: {1000 * each:.1f} ms a photo, {each * len(sample) / describing:.2f} of a network pass")


if __name__ == "__main__":
    main()

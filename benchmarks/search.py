"""How long searches take on a large catalog, start-up included, and as a ratio to a bare `photod status`.

python -m benchmarks.search PHOTOS CATALOG [COUNT]

The catalog is filled from the photos if it does not exist. Each figure is the least of five runs.
"""

import argparse
import resource
from pathlib import Path

from benchmarks.library import filled_catalog
from benchmarks.processes import photod, seconds
from photod.catalog.database import open_catalog

OWN_TABLES = ("timeline", "words", "picture_words", "name_parts", "places", "events", "sidecar_facts")


def timed(command):
    """Seconds on the clock and on the processor."""
    runs = []
    for _ in range(5):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        runs.append((seconds(command), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before))
    return [min(times) for times in zip(*runs, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("count", type=int, nargs="?", default=100_000)
    arguments = parser.parse_args()
    path = filled_catalog(arguments.photos.resolve(), arguments.catalog.resolve(), arguments.count)
    with open_catalog(path) as catalog:
        example, count = catalog.rows("select min(path), count(*) from photos")[0]
        sizes = catalog.rows("select name, pgsize from dbstat where aggregate = true")
        size = sum(size for name, size in sizes if name.startswith(OWN_TABLES))
        size += catalog.value("select sum(length(colour_layout)) from pictures")
    print(f"{count:,} photos; search and events take {size / count:.0f} bytes of the catalog for each")
    print(f"word embeddings take {dict(sizes)['word_embeddings'] / count:.0f} more")
    _, baseline = timed(photod("status", catalog=path))
    print(f"{'':<46}clock, s  processor, s  times status")
    for words in (
        ("search", "dog"),
        ("search", "a child flying a kite on the beach"),
        ("search", "dog", "paris", "--not", "cat"),
        ("search", "people playing tennis"),
        ("search", "outdoor"),
        ("search", "--exact", "sunset"),
        ("search", "--exact", "outing"),
        ("search", "--exact", "blue", "sky", "--not", "people"),
        ("search", "sea", "--date", "1946", "--near", "48.85,2.35"),
        ("search", "--like", example),
        ("search", "--like", example, "--by", "colour"),
        ("search", "--like", example, "--by", "composition"),
        ("events",),
    ):
        clock, processor = timed(photod(*words, catalog=path))
        label = " ".join(words).replace(example, "PHOTO")
        print(f"{label:<46}{clock:8.2f}{processor:14.2f}{processor / baseline:14.1f}")


if __name__ == "__main__":
    main()

"""How long searches take on a large catalog, start-up included, and as a ratio to a bare `photod status`.

python -m benchmarks.search PHOTOS CATALOG [COUNT] [--times N]

The catalog is filled from the photos if it does not exist. Each figure is the least of five runs. `--times 10`
makes a new catalog that much larger by repeating all that a search by words reads, which is far quicker than filling.
"""

import argparse
import resource
from pathlib import Path

import numpy as np

from benchmarks.library import filled_catalog
from benchmarks.processes import photod, seconds
from photod import Library
from photod.catalog import pending, word_embeddings
from photod.catalog.database import open_catalog
from photod.config import Config
from photod.features.word_embedding import WIDTH, embeddings_to_bytes, word_embeddings_from

OWN_TABLES = ("timeline", "words", "picture_words", "name_parts", "places", "events", "sidecar_facts")


def timed(command):
    """Seconds on the clock and on the processor."""
    runs = []
    for _ in range(5):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        runs.append((seconds(command), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before))
    return [min(times) for times in zip(*runs, strict=True)]


def index_from_seeds(path):
    """Give each picture the word embedding of one of the real photos, perturbed."""
    with Library.open(path, config=Config()) as library:
        catalog, rng = library.catalog, np.random.default_rng(0)
        if not (owed := pending.waiting(catalog, word_embeddings.ANALYSER)):
            return
        with Library.open(path.with_name("seeds.db"), config=Config()) as seeds:
            seeds.index()
            real = word_embeddings_from(stored for _, stored in word_embeddings.runs(seeds.catalog))
        with catalog.transaction():
            for picture_id in owed:
                embedding = real[picture_id % len(real)] + rng.normal(0, 0.003, WIDTH)
                word_embeddings.save(catalog, picture_id, [embeddings_to_bytes(embedding)])
            catalog.run("delete from pending")
            catalog.run("update events set stale = 0")


def repeat_rows(path, times):
    with open_catalog(path) as catalog, catalog.transaction():
        count = catalog.value("select max(id) from pictures")
        changed = {name: f"{name} + ?1" for name in ("id", "picture_id", "lead_id")}
        changed |= {name: f"{name} || ?1" for name in ("sha256", "path")}
        for table in ("pictures", "files", "timeline", "tags", "picture_words", "word_embeddings"):
            names = catalog.column("select name from pragma_table_info(?)", [table])
            values, key = ", ".join(changed.get(name, name) for name in names), names[0]
            sql = f"insert into {table} ({', '.join(names)}) select {values} from {table} where {key} <= ?2"
            catalog.run_many(sql, ((count * turn, count) for turn in range(1, times)))
        for index in ("words", "name_parts"):
            catalog.run(f"insert into {index} ({index}) values ('rebuild')")
        catalog.run("delete from pending")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("count", type=int, nargs="?", default=100_000)
    parser.add_argument("--times", type=int, default=1)
    arguments = parser.parse_args()
    is_new = not arguments.catalog.exists()
    path = filled_catalog(arguments.photos.resolve(), arguments.catalog.resolve(), arguments.count)
    index_from_seeds(path)
    if is_new and arguments.times > 1:
        repeat_rows(path, arguments.times)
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
        ("search", "sea", "--date", "1971", "--near", "48.85,2.35"),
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

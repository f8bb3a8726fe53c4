"""Large catalogs for benchmarks, filled from the stored features of real photos, perturbed.

python -m benchmarks.library PHOTOS CATALOG COUNT
"""

import argparse
import hashlib
import os
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from photod import Library
from photod.catalog import files, pairs, pending, pictures, word_embeddings
from photod.catalog.database import open_catalog
from photod.catalog.files import FileStat
from photod.catalog.pairs import Pair
from photod.catalog.pictures import PictureRecord
from photod.config import Config
from photod.duplicates.fingerprint import CODE_BYTES
from photod.features.signature import HEADER
from photod.features.word_embedding import WIDTH, embeddings_to_bytes, word_embeddings_from
from photod.pipeline.catch_up import follow_up
from photod.pipeline.ingest import Pipeline

OUTING = 50  # photos to a folder and a day
FILE_SIZE = 3_000_000
LARGEST_FILLED = 100_000  # a larger catalog repeats the rows of one this size
REPEATED_TABLES = (
    *("pictures", "files", "summaries", "grids", "fingerprints", "tags", "word_embeddings"),
    *("pairs", "groups", "members", "events", "timeline", "picture_words"),
)


def described_photos(photos: Path, catalog_path: Path) -> list[PictureRecord]:
    """Scans the folder into a catalog of its own, unless that has been done."""
    with open_catalog(catalog_path, create=True) as catalog:
        with Pipeline(catalog, Config(catalog=catalog_path)) as pipeline:
            pipeline.survey([photos])
            pipeline.run()
        fingerprints = dict(catalog.run("select picture_id, fingerprint from fingerprints").fetchall())
        return [
            PictureRecord(
                picture.sha256,
                picture.metadata,
                picture.appearance,
                picture.rotation,
                1.0,
                *pictures.stored_features(catalog, id_),
                fingerprints[id_],
                {tag: confidence for tag, confidence, _ in pictures.tags_of(catalog, id_)},
            )
            for id_, picture in pictures.load(catalog, fingerprints).items()
        ]


def filled_catalog(photos: Path, path: Path, count: int, on_disk: bool = False) -> Path:
    """A catalog of `count` photos under `library` beside it, one in ten of them a copy or retake of the one before.

    With `on_disk`, each has a sparse file of zeros that a rescan takes as unchanged. An existing catalog is reused.
    """
    if path.exists():
        return path
    if count > LARGEST_FILLED:
        _repeat_rows(filled_catalog(photos, path, LARGEST_FILLED), count // LARGEST_FILLED)
        return path
    seeds, rng = described_photos(photos, path.with_name("seeds.db")), np.random.default_rng(0)
    with open_catalog(path, create=True) as catalog:
        catalog.remember("features", "network")
        catalog.run("pragma cache_size = -500000")
        for start in range(0, count, 10_000):
            with catalog.transaction():
                for number in range(start, min(start + 10_000, count)):
                    repeat = number % 10 == 9
                    analysed = _perturbed(seeds[(number - repeat) % len(seeds)], number, rng)
                    picture_id = pictures.save(catalog, analysed)
                    file = f"{path.parent}/library/{analysed.metadata.taken_at[:4]}/outing {number // OUTING}"
                    file += f"/IMG_{number % 10_000:04d}.JPG"
                    file_stat = (
                        _sparse_file(Path(file)) if on_disk else FileStat(FILE_SIZE + number, number, number, 1, number)
                    )
                    files.put(catalog, None, file, picture_id, file_stat)
                    if repeat:
                        pairs.save(
                            catalog, Pair(picture_id - 1, picture_id, "retake" if number % 20 == 9 else "copy", 0.9)
                        )
                catalog.run("delete from pending where stage = 'match'")
        follow_up(catalog, Config(catalog=path))
    _index_from_seeds(path)
    return path


def _index_from_seeds(path: Path) -> None:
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


def _repeat_rows(path: Path, times: int) -> None:
    """Each row again under other ids, which is far quicker than filling."""
    with open_catalog(path) as catalog, catalog.transaction():
        catalog.run("pragma cache_size = -500000")
        triggers = catalog.rows("select name, sql from sqlite_master where type = 'trigger'")
        for name, _ in triggers:
            catalog.run(f"drop trigger {name}")
        ids = ("id", "picture_id", "lead_id", "serial", "a", "b", "file_id", "keeper_id", "event_id", "cover_id")
        changed = {name: f"{name} + :step" for name in (*ids, "founder_id", "inode", "size", "series")}
        changed |= {name: f"{name} + 2000 * :step" for name in ("clock", "moment")}
        changed |= {"sha256": "sha256 || :step", "path": "replace(path, '/library/', '/library' || :step || '/')"}
        for table in REPEATED_TABLES:
            # A group's id is twice its keeper's.
            own = changed | {"id" if table == "groups" else "group_id": None}
            names = catalog.column("select name from pragma_table_info(?)", [table])
            values = ", ".join(own.get(name, name) or f"{name} + 2 * :step" for name in names)
            last = catalog.value(f"select max({names[0]}) from {table}") or 0
            sql = f"insert into {table} ({', '.join(names)}) select {values} from {table} where {names[0]} <= {last}"
            catalog.run_many(sql, ({"step": LARGEST_FILLED * turn} for turn in range(1, times)))
        for index in ("words", "name_parts"):
            catalog.run(f"insert into {index} ({index}) values ('rebuild')")
        for _, sql in triggers:
            catalog.run(sql)


def _perturbed(seed: PictureRecord, number: int, rng: np.random.Generator) -> PictureRecord:
    values = np.frombuffer(seed.summary, np.int8, offset=HEADER)
    summary = (values + rng.integers(-12, 13, len(values))).clip(-127, 127).astype(np.int8)
    fingerprint = np.frombuffer(seed.fingerprint, np.uint8).copy()
    codes = fingerprint[: sum(CODE_BYTES)]
    codes ^= np.packbits(rng.random(8 * len(codes)) < 0.25)
    when = datetime(1945, 1, 1, 9) + timedelta(days=number // OUTING, seconds=90 * (number % OUTING))
    return replace(
        seed,
        sha256=hashlib.sha256(str(number).encode()).hexdigest(),
        metadata=replace(seed.metadata, taken_at=when.isoformat(), camera="Benchmark camera", lat=48.85, lon=2.35),
        summary=seed.summary[:HEADER] + summary.tobytes(),
        fingerprint=fingerprint.tobytes(),
    )


def _sparse_file(path: Path) -> FileStat:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, FILE_SIZE)
    return FileStat.of(path.stat())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--on-disk", action="store_true")
    arguments = parser.parse_args()
    filled_catalog(arguments.photos.resolve(), arguments.catalog.resolve(), arguments.count, arguments.on_disk)

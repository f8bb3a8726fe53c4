"""Drops photos in bursts while killing the daemon, then holds the catalog against one clean scan.

    python -m benchmarks.soak PHOTOS [--files 5000] [--kills 50]

The kills fall in the first half. One daemon takes the whole second half, which shows whether its memory is flat.
"""

import argparse
import hashlib
import io
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil
from PIL import Image

from benchmarks.processes import family_memory, photod

OUTCOME = {
    "photos": "select path, sha256, width, height, taken_at, rotation, status from photos",
    "tags": "select * from photo_tags",
    # A keeper is named by its hash: of two identical files, the one that came first is kept.
    "groups": """select a.kind, a.path, p.sha256 from duplicate_groups a
        join duplicate_groups b on a.group_id = b.group_id and b.keeper join photos p on p.path = b.path""",
    "problems": "select * from problems",
}


@dataclass(frozen=True)
class Result:
    differences: dict[str, int]  # rows that only one of the two catalogs has
    rows: dict[str, int]
    integrity: str
    files_changed: int
    megabytes: list[float]  # after each tenth of the second half
    idle_share: float  # of a core
    seconds_to_catalog: float
    seconds_to_stop: float

    @property
    def holds(self) -> bool:
        return not any(self.differences.values()) and self.integrity == "ok" and not self.files_changed


def drops(sources: list[Path], rng: random.Random) -> Iterator[bytes]:
    """Each photo, and after one in four the same bytes, a smaller copy or a crop."""
    for source in sources:
        image = Image.open(source).convert("RGB")
        yield (original := _jpeg(image))
        if rng.random() < 0.25 or len(sources) < 20:
            smaller = image.resize((image.width * 3 // 4, image.height * 3 // 4))
            cropped = image.crop((image.width // 10, image.height // 10, image.width, image.height))
            yield rng.choice([original, _jpeg(smaller), _jpeg(cropped)])


def _jpeg(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def query(catalog: Path, sql: str) -> list[tuple]:
    with closing(sqlite3.connect(catalog, timeout=60)) as db:
        return db.execute(sql).fetchall()


def soak(sources: list[Path], home: Path, count: int, kills: int, idle_seconds: float) -> Result:
    rng, folder, catalog = random.Random(0), home / "photos", home / "soaked.db"
    folder.mkdir()
    config = home / "config.toml"
    config.write_text("search_by_words = false")  # indexing changes tags, and `scan` does not index
    contents = list(islice(drops(rng.sample(sources, len(sources)), rng), count))
    waiting = [(folder / f"card {n // 200}/IMG_{n:04d}.jpg", data) for n, data in enumerate(contents)]
    hashes = {path: hashlib.sha256(data).digest() for path, data in waiting}
    rng.shuffle(waiting)
    last = waiting.pop()

    def drop(files: list[tuple[Path, bytes]]) -> None:
        for path, data in files:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)

    def wait_until_done(total: int) -> None:
        owed = "select count(*) from pending where stage in ('match', 'group')"
        while query(catalog, f"select count(*), ({owed}) from photos") != [(total, 0)]:
            if daemon.poll() is not None:
                raise RuntimeError("the daemon stopped by itself")
            time.sleep(0.05)

    def start() -> subprocess.Popen:
        return subprocess.Popen(photod("watch", folder, catalog=catalog, config=config), stderr=subprocess.DEVNULL)

    first, second = waiting[: len(waiting) // 2], waiting[len(waiting) // 2 :]
    for burst in range(kills):
        daemon = start()
        time.sleep(rng.uniform(0, 1))
        drop(first[burst::kills])
        time.sleep(rng.uniform(0, 2.5))
        daemon.kill()
        daemon.wait()
    daemon, megabytes, dropped = start(), [], len(first)
    try:
        time.sleep(2)
        for part in (second[tenth::10] for tenth in range(10) if second[tenth:]):
            drop(part)
            wait_until_done(dropped := dropped + len(part))
            megabytes.append(family_memory(daemon.pid))
        time.sleep(idle_seconds)  # the workers leave
        process = psutil.Process(daemon.pid)
        before = sum(process.cpu_times()[:2])
        time.sleep(idle_seconds)
        idle_share = (sum(process.cpu_times()[:2]) - before) / idle_seconds
        started = time.monotonic()
        drop([last])
        wait_until_done(dropped + 1)
        seconds_to_catalog, started = time.monotonic() - started, time.monotonic()
    finally:
        daemon.terminate()
        daemon.wait()
    seconds_to_stop = time.monotonic() - started

    subprocess.run(photod("scan", folder, catalog=home / "clean.db"), check=True, capture_output=True)
    both = {name: [set(query(db, sql)) for db in (catalog, home / "clean.db")] for name, sql in OUTCOME.items()}
    return Result(
        {name: len(soaked ^ clean) for name, (soaked, clean) in both.items()},
        {name: len(clean) for name, (_, clean) in both.items()},
        query(catalog, "pragma integrity_check")[0][0],
        sum(hashlib.sha256(path.read_bytes()).digest() != digest for path, digest in hashes.items()),
        megabytes,
        idle_share,
        seconds_to_catalog,
        seconds_to_stop,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of at least 4,000 photos")
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--kills", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        result = soak(sorted(arguments.photos.iterdir()), Path(scratch).resolve(), arguments.files, arguments.kills, 40)
    for name, value in vars(result).items():
        print(f"{name}: {value}")
    sys.exit(not result.holds)

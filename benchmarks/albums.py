"""Albums with known events, put together from photos that are labelled with a category.

In a plain album an event has one category. In a mixed album it has up to three, whose photos come in short runs, and
one photo in ten is of anything else. Events draw their categories independently, so neighbours sometimes share one.
The pauses within events overlap those between them.
"""

import csv
import math
import pickle
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

from photod.catalog.pictures import PictureRecord
from photod.classify.analysis import analyse
from photod.classify.model import Model
from photod.duplicates.appearance import appearance_of
from photod.features.backends import open_backend, prepare_backend
from photod.media.read import read_photo

EVENTS = 12
MINUTE, HOUR, DAY = 60, 3600, 86400
KM = 1 / 111  # degrees


class Shot(NamedTuple):
    described: PictureRecord
    event: int
    when: datetime
    place: tuple[float, float] | None


def described_scenes(scenes: Path, features: str, cache: Path | None) -> list[tuple[dict[str, str], PictureRecord]]:
    """`scenes` has photos/ and a labels.csv with `file`, `category` and `split`. Uncategorised photos are sampled."""
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    with (scenes / "labels.csv").open(encoding="utf-8-sig") as file:
        rows = [row for number, row in enumerate(csv.DictReader(file)) if row["category"] or number % 4 == 0]
    prepare_backend(features, None)
    backend, model, found = open_backend(features, None), Model.shipped(features), []
    for row in rows:
        photo = read_photo(scenes / "photos" / row["file"])
        seen = analyse(photo.pixels, None, backend, model)
        summary, look = seen.signature.summary_bytes(), appearance_of(photo.pixels)
        found.append(
            (row, PictureRecord(photo.sha256, photo.metadata, look, seen.rotation, 1, summary, b"", b"", seen.tags))
        )
    if cache:
        cache.write_bytes(pickle.dumps(found))
    return found


def album(scenes: list[tuple[dict[str, str], PictureRecord]], split: str, seed: int, mixed: bool = True) -> list[Shot]:
    """No photo appears twice. Every other album has GPS, on most of its photos."""
    rng, pools = Random(f"{split} {seed}"), defaultdict(list)
    for row, described in scenes:
        if row["split"] == split:
            pools[row["category"]].append(described)
    for pool in pools.values():
        rng.shuffle(pool)
    others, shots = pools.pop(""), []
    when, lat, lon = datetime(2020, 1, 1, 9), 48.0, 11.0
    for event in range(EVENTS):
        stocked = sorted(name for name in pools if len(pools[name]) >= 6)
        themes = rng.sample(stocked, rng.choices((1, 2, 3), (5, 3, 2))[0] if mixed else 1)
        theme = themes[0]
        for number in range(min(max(round(rng.lognormvariate(math.log(11), 0.6)), 3), 40)):
            if not pools[theme] or rng.random() < 0.5:
                if not (left := [name for name in themes if pools[name]]):
                    break
                theme = rng.choice(left)
            if number:
                pause = _between(rng, 20 * MINUTE, 2 * HOUR) if rng.random() < 0.05 else rng.lognormvariate(4.3, 1.4)
                when += timedelta(seconds=round(min(pause, 2 * HOUR)) + 1)
                lat, lon = _moved(rng, lat, lon, rng.random() * 3 * pause / HOUR + 0.02)  # a stroll
            place = (lat, lon) if seed % 2 and rng.random() < 0.85 else None
            shots.append(Shot((others if mixed and rng.random() < 0.1 else pools[theme]).pop(), event, when, place))
        pause = _between(rng, 30 * MINUTE, 6 * HOUR) if rng.random() < 0.5 else _between(rng, 10 * HOUR, 20 * DAY)
        when += timedelta(seconds=round(pause))
        if rng.random() < 0.7:
            lat, lon = _moved(rng, lat, lon, min(_between(rng, 2, 200), 60 * pause / HOUR))
    return shots


def _between(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _moved(rng: Random, lat: float, lon: float, km: float) -> tuple[float, float]:
    bearing = rng.uniform(0, 2 * math.pi)
    return lat + km * KM * math.cos(bearing), lon + km * KM * math.sin(bearing) / math.cos(math.radians(lat))

"""Real catalogs, filled with generated embeddings so that they can be large and many."""

import hashlib
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from photod.catalog import files, pictures
from photod.catalog.database import open_catalog
from photod.catalog.files import FileStat
from photod.catalog.pictures import Appearance, PictureRecord
from photod.features.colour_layout import SIZE
from photod.features.description import GRID
from photod.features.signature import CHANNELS, Signature
from photod.media.metadata import Metadata
from photod.organize.indexing import organize


def shot(number, scene, seconds=None, place=(None, None), camera=None, zone=""):
    common, own = (np.random.default_rng(seed).normal(size=96) for seed in ([0, scene], [1, number]))
    summary = Signature.of(common + own, np.zeros(1), np.zeros((GRID, GRID, CHANNELS))).summary_bytes()
    taken_at = None if seconds is None else (datetime(2020, 1, 1) + timedelta(seconds=seconds)).isoformat() + zone
    metadata = Metadata("JPEG", 4, 3, taken_at, *place, camera)
    sha256 = hashlib.sha256(b"%d" % number).hexdigest()
    return number, PictureRecord(
        sha256, metadata, Appearance(number % 7, 0, bytes(64), bytes(SIZE)), 0, 1, summary, b"", b"", {}
    )


@contextmanager
def new_catalog():
    with tempfile.TemporaryDirectory() as home, open_catalog(Path(home, "catalog.db"), create=True) as catalog:
        yield catalog


def arrive(catalog, shots, path="/nowhere/scan{}.jpg"):
    with catalog.transaction():
        for number, described in shots:
            stamp = FileStat(1, 1, 1, 1, number)
            files.put(catalog, None, path.format(number), pictures.save(catalog, described), stamp)
    organize(catalog)

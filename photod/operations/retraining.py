"""`retrain`: learning from corrections, going back a version, and tagging again with the outcome."""

from collections.abc import Iterator
from contextlib import contextmanager

from photod.catalog.database import Catalog
from photod.config import Config
from photod.pipeline import retraining
from photod.pipeline.catch_up import catching_up
from photod.pipeline.retagging import retag
from photod.pipeline.retraining import Retrained
from photod.pipeline.teaching import refresh_taught
from photod.progress import Progress


def retrain(catalog: Catalog, config: Config, progress: Progress) -> Retrained | None:
    with _retagging(catalog, config, progress):
        refresh_taught(catalog, config)
        return retraining.retrain(catalog, config)


def roll_back(catalog: Catalog, config: Config, progress: Progress) -> tuple[int, int | None]:
    with _retagging(catalog, config, progress):
        return retraining.roll_back(catalog, config)


@contextmanager
def _retagging(catalog: Catalog, config: Config, progress: Progress) -> Iterator[None]:
    with catching_up(catalog, config):
        yield
        retag(catalog, config, progress)

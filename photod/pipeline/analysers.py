"""The analysers: all that is worked out from a file's content, each with a name and a version.

To change what one stores, raise its version. To add one, give it a `Job` and list it in `ANALYSERS`. Either way,
opening a catalog drops the old results and queues every picture. This module stays light, since `status` loads it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from photod.catalog import analyser_versions, pending, word_embeddings
from photod.catalog.database import Catalog
from photod.catalog.pending import Stage
from photod.config import Config
from photod.errors import PhotodError
from photod.media.metadata import Metadata
from photod.pipeline import word_indexing
from photod.progress import Progress

if TYPE_CHECKING:
    from photod.pipeline.tasks import Analyse, Setup


@dataclass(frozen=True)
class Job:
    """How an analyser runs on one catalogued picture. Its functions import what is heavy when they are called."""

    start: Callable[[Setup], Callable[[Analyse], Any]]  # once in each worker; gives the function that analyses
    save: Callable[[Catalog, int, Any], None]  # in the main process, in a transaction, with the picture's id
    wants: Callable[[Metadata], bool] = lambda metadata: True
    prepare: Callable[[Config, Progress], object] = lambda config, progress: None  # fetches its model
    is_on: Callable[[Config], bool] = lambda config: True
    is_slow: bool = False  # left to `index` and to a daemon that has nothing else to do


@dataclass(frozen=True)
class Analyser:
    name: str
    version: str
    runs_in: Stage | Job
    tables: tuple[str, ...] = ()  # those that hold nothing but its results
    on_change: Callable[[Catalog], None] = lambda catalog: None  # sets aside what else was made from them

    @property
    def stage(self) -> str:
        return self.runs_in if isinstance(self.runs_in, Stage) else self.name


# Most urgent first.
ANALYSERS = [
    Analyser("metadata", "2", Stage.DESCRIBE),
    # The weights, the basis and the fingerprint. A test holds their hashes against this version.
    Analyser(
        "features",
        "1",
        Stage.DESCRIBE,
        ("summaries", "grids", "fingerprints", "layouts", "near_misses", "prints"),
        analyser_versions.clear_taught_rules,
    ),
    Analyser("prints", "1", Stage.DESCRIBE, ("prints",)),
    Analyser("pairs", "2", Stage.MATCH, on_change=analyser_versions.reopen_pairs),
    Analyser(
        word_embeddings.ANALYSER,
        "1",
        Job(
            word_indexing.start,
            word_embeddings.save,
            prepare=word_indexing.prepare,
            is_on=word_indexing.is_on,
            is_slow=True,
        ),
        ("word_embeddings",),
        analyser_versions.clear_indexed_rules,
    ),
]


def jobs() -> dict[str, Job]:
    """By the name of the analyser, which is also its stage in the queue."""
    return {analyser.name: analyser.runs_in for analyser in ANALYSERS if isinstance(analyser.runs_in, Job)}


def active_jobs(catalog: Catalog, config: Config) -> dict[str, Job]:
    """Those that are turned on for this catalog."""
    config = replace(config, features=catalog.setting("features") or config.features)
    return {name: job for name, job in jobs().items() if job.is_on(config)}


def adopt_analysers(catalog: Catalog) -> None:
    """Drop the results of any other version, and queue the backfill, in one transaction."""
    if _changed(catalog):
        with catalog.transaction():
            for analyser in _changed(catalog):
                analyser_versions.replace(catalog, analyser.name, analyser.version, analyser.tables)
                analyser.on_change(catalog)
                pending.add_all(catalog, analyser.stage)


def check_analysers(catalog: Catalog) -> None:
    """Call this in the transaction that stores results, so that those of two versions never meet."""
    if _changed(catalog):
        raise PhotodError(f"another version of photod has taken over the catalog {catalog.path}; start this again")


def _changed(catalog: Catalog) -> list[Analyser]:
    stored = analyser_versions.stored(catalog)
    return [analyser for analyser in ANALYSERS if stored.get(analyser.name) != analyser.version]

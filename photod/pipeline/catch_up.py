"""Doing the work that a command has caused, and no more."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from photod.catalog import files, pending, retag_jobs
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.kinds import FileStatus
from photod.catalog.pending import Stage
from photod.config import Config
from photod.duplicates.groups import regroup
from photod.organize.indexing import organize


@contextmanager
def catching_up(catalog: Catalog, config: Config) -> Iterator[None]:
    """Run a block, and then do the work that it queued. Work that was owed before is left to a scan or the daemon."""
    with pending.only_own_work(catalog):
        newest_job = retag_jobs.newest(catalog)
        yield
        if retag_jobs.newest(catalog) > newest_job:  # as when `undo` puts a taught tag's rule back
            _retag(catalog, config)
        catch_up(catalog, config)


def catch_up(catalog: Catalog, config: Config, paths: Iterable[Path] = ()) -> None:
    """Read those of these files that are new or changed. Within `catching_up`, also do the block's work so far."""
    with pending.only_own_work(catalog):
        changed = [str(path) for path in paths if not _is_as_catalogued(catalog, path)]
        if changed or any(pending.waiting(catalog, stage, 1) for stage in (Stage.DESCRIBE, Stage.MATCH)):
            from photod.pipeline.ingest import Pipeline  # most commands need no workers

            with Pipeline(catalog, config) as pipeline:
                pipeline.notice(changed)
                pipeline.run()
        else:
            regroup(catalog, config)
            organize(catalog)


def follow_up(catalog: Catalog, config: Config) -> None:
    """Work out taught tags, groups, dates and events, from the catalog alone."""
    _retag(catalog, config)
    regroup(catalog, config)
    organize(catalog)


def _retag(catalog: Catalog, config: Config) -> None:
    if retag_jobs.owed(catalog) or pending.waiting(catalog, Stage.RETAG, 1):
        from photod.pipeline.retagging import retag

        retag(catalog, config)


def _is_as_catalogued(catalog: Catalog, path: Path) -> bool:
    file = files.at(catalog, path)
    return file is not None and (file.status, file.file_stat) == (FileStatus.PRESENT, stat_file(path))

"""`status`: the catalog's counts and the work under way. It loads nothing heavy."""

from dataclasses import dataclass
from pathlib import Path

from photod.catalog import card_checks, groups, model_versions, overview, pending, prints
from photod.catalog.card_checks import CardCheck
from photod.catalog.database import Catalog
from photod.catalog.locks import running_daemon
from photod.catalog.model_versions import ModelVersion
from photod.catalog.overview import Backlog
from photod.config import Config
from photod.pipeline.analysers import active_jobs


@dataclass(frozen=True)
class Status:
    catalog: Path
    daemon_pid: int | None
    features: str | None
    counts: dict[str, int]  # of files: photos, missing, trashed, problems
    groups: dict[str, tuple[int, int]]  # by kind: how many, and the bytes to be won
    backlog: Backlog
    unindexed: int  # pictures that a slow analyser has yet to see
    sheets_to_split: int  # those with several prints
    cards: list[CardCheck]  # those that are mounted in the daemon's inboxes
    models: list[ModelVersion]  # newest first


def status(catalog: Catalog, config: Config) -> Status:
    slow = (name for name, job in active_jobs(catalog, config).items() if job.is_slow)
    return Status(
        catalog.path,
        daemon := running_daemon(catalog.path),
        catalog.setting("features"),
        overview.counts(catalog),
        groups.totals(catalog),
        overview.backlog(catalog),
        max((pending.count(catalog, name) for name in slow), default=0),
        prints.count_uncut_sheets(catalog),
        card_checks.mounted(catalog) if daemon is not None else [],
        model_versions.newest_first(catalog),
    )

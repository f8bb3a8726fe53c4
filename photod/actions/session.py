"""One action at a time, each starting from a journal that agrees with the disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from photod.actions import moved_trash, trash_folders
from photod.catalog import journal, trash
from photod.catalog.database import Catalog
from photod.catalog.locks import exclusive
from photod.config import Config
from photod.duplicates.groups import regroup
from photod.pipeline.catch_up import catching_up


class Session:
    def __init__(self, catalog: Catalog, config: Config, description: str) -> None:
        self.catalog, self.config = catalog, config
        self._description = description

    @cached_property
    def action_id(self) -> int:
        """Begun at first use, so that a command which did nothing leaves nothing to undo."""
        return journal.begin(self.catalog, self._description)

    @property
    def begun(self) -> bool:
        return "action_id" in vars(self)

    def conclude(self, description: str | None) -> None:
        """Say what was done in the end, or that nothing was."""
        if self.begun and description:
            journal.describe(self.catalog, self.action_id, description)
        elif self.begun:
            journal.drop(self.catalog, vars(self).pop("action_id"))


@contextmanager
def acting(catalog: Catalog, config: Config, description: str = "") -> Iterator[Session]:
    """Wait for any other action on this catalog, settle what a killed one left, and catch up afterwards."""
    with exclusive(catalog, "acting"):
        journal.make_commits_durable(catalog)
        with catching_up(catalog, config):
            trash_folders.settle(catalog, trash.in_transit(catalog))
            yield Session(catalog, config, description)


def prepare(catalog: Catalog, config: Config) -> None:
    """Bring the trash and the groups up to date, before listing what an action would do."""
    with acting(catalog, config):
        moved_trash.follow(catalog)
    regroup(catalog, config)  # the preferred folders may have changed

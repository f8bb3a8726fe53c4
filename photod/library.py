"""`Library`: the one way in, for the commands, the review screen, the web page and other programs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from photod.config import Config
from photod.operations.arguments import AnyPath, Paths
from photod.operations.base import BaseLibrary
from photod.progress import Progress, silent

if TYPE_CHECKING:
    from photod.actions.importing import Imported
    from photod.actions.undo import Undone
    from photod.catalog.journal import Action
    from photod.filing.plan import ImportPlan
    from photod.service.unit import Unit


class Library(BaseLibrary):
    """A catalog and the photos that it describes.

        with Library.open() as library:
            for photo in library.search("dog", date="2024"):
                print(photo.path)

    The methods here may change the user's files; those of `BaseLibrary` do not. Every failure that is not a bug is a
    `PhotodError` or an `OSError`. A library belongs to the thread that opened it.
    """

    def import_(self, plan: ImportPlan, *, move: bool = False, progress: Progress = silent) -> Imported:
        """File and catalog what `plan_import` found. With `move`, remove each source once its copy is verified."""
        from photod.actions.importing import run_import

        return run_import(self.catalog, self.config, plan, move, progress)

    def undo(self, action: Action | None = None, *, skip: bool = False) -> Undone:
        """Reverse the last action, which must be `action` if that is given. With `skip`, let it stand instead."""
        from photod.actions.undo import undo_last

        return undo_last(self.catalog, self.config, action, skip)

    def history(self, limit: int | None = None) -> list[Action]:
        """The actions that can be undone, newest first."""
        from photod.catalog.journal import newest_first

        return newest_first(self.catalog, limit or -1)

    def watch(self, folders: Paths = (), *, read_config: Callable[[], Config] | None = None) -> None:
        """Run the daemon on the main thread, until SIGTERM or SIGINT. On SIGHUP it calls `read_config`."""
        from photod.service.daemon import watch

        watch(BaseLibrary(self.catalog, self.config), folders, read_config or (lambda: self.config))

    @staticmethod
    def install_service(config: Config, folders: Paths = (), *, config_path: AnyPath | None = None) -> Unit:
        """Write a systemd user unit that runs the daemon. It needs no open library."""
        from photod.service.unit import install

        return install(config, folders, config_path)

"""`Library`: the one way in, for the commands, the review screen, the web page and other programs."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from photod.config import Config
from photod.operations.arguments import AnyPath, Paths, real_path, scope_of
from photod.operations.base import BaseLibrary
from photod.progress import Progress, silent

if TYPE_CHECKING:
    from photod.actions.empty import Emptied, EmptyingPlan
    from photod.actions.export import Exported
    from photod.actions.importing import Imported
    from photod.actions.review.state import Review
    from photod.actions.rotate import Rotated
    from photod.actions.split import Split
    from photod.actions.trash import Restored, Trashed, TrashPlan
    from photod.actions.undo import Undone
    from photod.catalog.journal import Action
    from photod.catalog.trash import TrashEntry
    from photod.filing.plan import ImportPlan
    from photod.operations.rotating import Rotation
    from photod.operations.sheets import SplitPlan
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

    def split(self, plan: SplitPlan, *, progress: Progress = silent) -> Split:
        """Write and catalog the prints that `plan_split` found."""
        from photod.actions.split import split

        return split(self.catalog, self.config, plan, progress)

    def plan_trash(
        self, under: AnyPath | None = None, *, merge: bool = False, progress: Progress = silent
    ) -> TrashPlan:
        """Which copies can go, and why the others cannot. With `merge`, their facts may go to the keepers' sidecars."""
        from photod.actions.trash import plan_trash

        return plan_trash(self.catalog, self.config, real_path(under) if under else None, merge, progress)

    def trash(self, plan: TrashPlan, *, progress: Progress = silent) -> Trashed:
        """Move a plan's copies to the trash. Each is examined once more."""
        from photod.actions.trash import trash_planned

        return trash_planned(self.catalog, self.config, plan, progress)

    def trashed(self, under: AnyPath | None = None) -> list[TrashEntry]:
        """What is in the trash, or has come to it from one folder."""
        from photod.actions.trash import trash_contents

        return trash_contents(self.catalog, self.config, real_path(under) if under else None)

    def restore(self, path: AnyPath) -> Restored:
        """Bring back the file or folder that was at a path. It is not offered for the trash again."""
        from photod.actions.trash import restore

        return restore(self.catalog, self.config, real_path(path))

    def plan_emptying(self, under: AnyPath | None = None, *, progress: Progress = silent) -> EmptyingPlan:
        """Which trashed files can be deleted, what is lost with those that a person picked, and which are spared."""
        from photod.actions.empty import plan_emptying

        return plan_emptying(self.catalog, self.config, real_path(under) if under else None, progress)

    def empty_trash(self, plan: EmptyingPlan, *, progress: Progress = silent) -> Emptied:
        """Delete a plan's files for good. Each is checked once more."""
        from photod.actions.empty import empty_planned

        return empty_planned(self.catalog, self.config, plan, progress)

    def review(self, *, restart: bool = False, **scope: Any) -> AbstractContextManager[Review]:
        """Go through the groups of duplicates in a `with` block. `kind`, `under`, `since` and `until` narrow them."""
        from photod.actions.review.state import reviewing

        return reviewing(self.catalog, self.config, scope_of(**scope), restart)

    def apply_rotations(self, rotations: Sequence[Rotation], *, progress: Progress = silent) -> Rotated:
        """Write some or all of the `proposed_rotations` into the files, as one action."""
        from photod.actions.rotate import apply_rotations

        return apply_rotations(self.catalog, self.config, rotations, progress)

    def export(
        self,
        to: AnyPath,
        photos: Paths | None = None,
        *,
        tags: str | Iterable[str] = (),
        since: str | None = None,
        until: str | None = None,
        progress: Progress = silent,
    ) -> Exported:
        """Write upright copies of photos and folders, or of the whole catalog, with their dates, tags and notes."""
        from photod.actions.export import export

        return export(self.catalog, to, photos, tags, scope_of(since, until), progress)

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

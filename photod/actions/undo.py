"""Reversing the last action: its files first, then its decisions."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from photod.actions import moved_trash, rewrite, trash_folders
from photod.actions.session import acting
from photod.catalog import files, imports, journal, pictures, prints, rewrites, sidecars, trash
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.journal import Action
from photod.catalog.kinds import TrashState
from photod.catalog.rewrites import Rewrite
from photod.catalog.trash import TrashEntry
from photod.config import Config
from photod.errors import PhotodError
from photod.filing.digests import digest
from photod.media.names import is_photo_name, is_sidecar_name
from photod.pipeline.catch_up import catch_up, catching_up


@dataclass
class Undone:
    description: str
    changed: list[Path] = field(default_factory=list)  # rewritten photos, which must be read again
    problems: list[str] = field(default_factory=list)  # with any, the action stays in the journal
    deleted: int = 0  # files that went when the trash was emptied


def undo_last(catalog: Catalog, config: Config, expected: Action | None, skip: bool) -> Undone:
    with catching_up(catalog, config), acting(catalog, config):
        if (action := next(iter(journal.newest_first(catalog, 1)), None)) is None:
            raise PhotodError("there is nothing to undo")
        if expected and expected.id != action.id:
            raise PhotodError("another command has acted since; see `photod undo --list`")
        if skip:
            journal.drop(catalog, action.id)
            return Undone(action.description)
        undone = undo(catalog, config, action)
        catch_up(catalog, config, undone.changed)
        return undone


def undo(catalog: Catalog, config: Config, action: Action) -> Undone:
    """Call it while `acting`. What is already as it was is left alone, so it can be run again after a kill."""
    undone, problems = Undone(action.description), []
    changes = rewrites.made_by(catalog, action.id)
    paths = {change.path for change in changes}
    for change in (_followed(catalog, change, paths) for change in changes):
        problems.append(problem := rewrite.take_back(change))
        if not problem and change.old_sha256 is None and prints.is_cut_print(catalog, change.new_sha256):
            _forget_print(catalog, change)
        if is_photo_name(change.path.name):
            undone.changed.append(change.path)
    sidecars.changed(catalog, [str(path) for path in paths if is_sidecar_name(path.name)])
    if trash.trashed_by(catalog, action.id):
        moved_trash.follow(catalog)
    for entry in trash.trashed_by(catalog, action.id):
        undone.deleted += entry.state == TrashState.DELETED
        if entry.state not in (TrashState.RETURNED, TrashState.DELETED):
            problems.append(trash_folders.take_out(catalog, entry))
    problems += [_trash_again(catalog, entry) for entry in trash.restored_by(catalog, action.id)]
    if imports.made_by(catalog, action.id) or imports.removed_by(catalog, action.id):
        from photod.actions.importing import undo_import

        problems += undo_import(catalog, config, action.id)
    undone.problems = [problem for problem in problems if problem]
    if not undone.problems:
        journal.reverse(catalog, action.id)
    return undone


def _followed(catalog: Catalog, change: Rewrite, others: set[Path]) -> Rewrite:
    """A photo that has been moved since is found by its bytes, if only one file can be it."""
    if change.path.exists():
        return change
    for sha256 in (change.new_sha256, change.old_sha256):
        picture_id = pictures.id_of(catalog, sha256 or "")
        found = {Path(file.path) for file in files.of_picture(catalog, picture_id or 0)} - others
        if len(found) == 1:
            return replace(change, path=found.pop())
    return change


def _forget_print(catalog: Catalog, change: Rewrite) -> None:
    """A print that `split` wrote and this removed is no missing photo, and can be cut again."""
    with catalog.transaction():
        prints.forget_cut(catalog, change.new_sha256)
        if file := files.at(catalog, change.path):
            files.remove(catalog, file.id)
            pictures.release(catalog, [file.picture_id])


def _trash_again(catalog: Catalog, entry: TrashEntry) -> str | None:
    if digest(entry.original_path) != entry.sha256:
        return f"{entry.original_path} has moved or changed since it was restored, so it stays"
    if stat_file(entry.keeper_path) is None:
        return f"{entry.original_path} stays, since its keeper {entry.keeper_path} is not there"
    trash.set_state(catalog, entry, TrashState.LEAVING)
    try:
        trash_folders.put_in(catalog, [entry])
    except OSError as error:
        return f"cannot move {entry.original_path} back to the trash: {error.strerror}"
    return None

"""The trash folders, and the journalled moves into and out of them.

Each move is committed as intended first. It is then made while the catalog's write lock is held, so that the daemon
learns of the move and of its meaning at once.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from stat import S_IWOTH

from photod.actions import disk
from photod.catalog import trash
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.kinds import TrashState
from photod.catalog.trash import TrashEntry
from photod.config import Config
from photod.filing import new_files
from photod.filing.digests import digest

NAME = ".photod-trash"


def home_for(folder: Path, config: Config, outermost: Sequence[Path]) -> Path:
    """Where the trash for a folder's files goes: the top of the library, or as near it as a rename can reach."""
    line = [*reversed(folder.parents), folder]
    shared = Path(os.path.commonpath([folder, *outermost]))
    top = next((step for step in line if step in config.folders), shared)
    start = max(index for index, step in enumerate(line) if step == top or step in _mount_points())
    return next((step for step in line[max(start, 1) : -1] if _suits(step, folder.stat())), folder)


@cache
def _mount_points() -> set[Path]:
    """A rename cannot leave a bind mount either, though the device is the same."""
    import psutil

    return {Path(partition.mountpoint) for partition in psutil.disk_partitions(all=True)}


def _suits(home: Path, source: os.stat_result) -> bool:
    stat = home.stat()
    alike = (stat.st_dev, stat.st_uid) == (source.st_dev, source.st_uid)
    shared = stat.st_mode & S_IWOTH and not source.st_mode & S_IWOTH
    return alike and not shared and os.access(home / NAME if (home / NAME).exists() else home, os.W_OK)


def put_in(catalog: Catalog, entries: Sequence[TrashEntry]) -> None:
    """Move files whose entries are committed as leaving: all of them, or after an error as few as can be."""
    with catalog.transaction():
        moved, failure = [], None
        try:
            for entry in entries:
                new_files.make_folder(entry.trash_path.parent, 0o700)
                disk.rename_if_free(entry.original_path, entry.trash_path)
                moved.append(entry)
        except OSError as error:
            failure = error
            for entry in moved:
                with suppress(OSError):
                    disk.move(entry.trash_path, entry.original_path)
        _settle(catalog, entries, TrashState.LEAVING)
    if failure:
        raise failure


def take_out(catalog: Catalog, entry: TrashEntry) -> str | None:
    """Move a file back. Returns what prevented it, if anything did."""
    if not os.path.lexists(entry.trash_path):
        hint = "it was moved or deleted by hand" if is_within_reach(entry) else "is its drive plugged in?"
        return f"{entry.original_path} should be at {entry.trash_path}, which is not there; {hint}"
    trash.set_state(catalog, entry, TrashState.RETURNING)
    problem = None
    with catalog.transaction():
        try:
            new_files.make_folder(entry.original_path.parent)
            disk.move(entry.trash_path, entry.original_path)
        except OSError as error:
            cause = "something else has that name" if isinstance(error, FileExistsError) else error.strerror
            problem = f"cannot restore {entry.original_path}: {cause}. The file is at {entry.trash_path}"
        _settle(catalog, [entry], TrashState.RETURNING)
    return problem


def delete(catalog: Catalog, entry: TrashEntry) -> None:
    with catalog.transaction():
        trash.keep_merge(catalog, entry)
        trash.set_state(catalog, entry, TrashState.DELETING)
    try:
        entry.trash_path.unlink(missing_ok=True)
    finally:
        settle(catalog, trash.in_transit(catalog))


def settle(catalog: Catalog, entries: Iterable[TrashEntry]) -> None:
    """Record which way each unfinished move went."""
    for entry in entries:
        with catalog.transaction():
            _settle(catalog, [entry], entry.state)


def _settle(catalog: Catalog, entries: Iterable[TrashEntry], state: TrashState) -> None:
    for entry in entries:
        in_trash, at_home = stat_file(entry.trash_path), stat_file(entry.original_path)
        if (
            state == TrashState.RETURNING
            and in_trash
            and at_home
            and in_trash.is_same_file(at_home)
            and _is_second_name(entry)
        ):
            entry.trash_path.unlink()
            in_trash = None
        if in_trash:
            trash.mark_trashed(catalog, entry)
        elif state == TrashState.DELETING and is_within_reach(entry):
            trash.mark_deleted(catalog, entry)
            _prune(entry.trash_path)
        elif state != TrashState.DELETING and (at_home or is_within_reach(entry)):
            trash.mark_returned(catalog, entry)
            _prune(entry.trash_path)


def _is_second_name(entry: TrashEntry) -> bool:
    """Some network mounts give every file the same inode number, so that alone is no proof."""
    return digest(entry.original_path) == digest(entry.trash_path) is not None


def is_within_reach(entry: TrashEntry) -> bool:
    """False while its drive is unplugged. A trash folder itself is never removed, so that this can be told."""
    return any(folder.name == NAME and folder.is_dir() for folder in entry.trash_path.parents)


def _prune(path: Path) -> None:
    with suppress(OSError):
        for folder in path.parents:
            if NAME not in folder.parent.parts:
                break
            folder.rmdir()

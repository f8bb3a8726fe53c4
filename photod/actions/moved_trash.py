"""Trashed files that were moved behind photod's back: fetched by hand, or carried along in a renamed folder."""

import os
from pathlib import Path

from photod.actions import trash_folders
from photod.catalog import files, trash
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.trash import TrashEntry
from photod.filing.digests import digest


def follow(catalog: Catalog) -> None:
    """Call it while `acting`."""
    followed = set()
    for entry in _absent(catalog):
        home = next(folder.parent for folder in entry.trash_path.parents if folder.name == trash_folders.NAME)
        if home not in followed and (new_home := _new_home(catalog, entry, home)):
            trash.rehome(catalog, home / trash_folders.NAME, new_home)
            followed.add(home)
    for entry in _absent(catalog):
        if trash_folders.is_within_reach(entry) and digest(entry.original_path) == entry.sha256:
            with catalog.transaction():
                trash.mark_returned(catalog, entry)


def _absent(catalog: Catalog) -> list[TrashEntry]:
    return [entry for entry in trash.contents(catalog) if not os.path.lexists(entry.trash_path)]


def _new_home(catalog: Catalog, entry: TrashEntry, home: Path) -> Path | None:
    """Looked for above the keeper. It must hold the very file, since a backup has a copy of the trash too."""
    if trash_folders.is_within_reach(entry) or (trashed := files.at(catalog, entry.trash_path)) is None:
        return None
    for keeper in files.of_picture(catalog, entry.keeper_id):
        for folder in Path(keeper.path).parents:
            file_stat = stat_file(folder / entry.trash_path.relative_to(home))
            if file_stat and file_stat.is_same_file(trashed.file_stat):
                return folder
    return None

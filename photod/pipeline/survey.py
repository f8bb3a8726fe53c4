"""Holding the disk against the catalog: what has gone, what has only moved, and what must be read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from photod.catalog import files, links, sidecars
from photod.catalog.database import Catalog
from photod.catalog.files import File, FileStat, stat_file
from photod.catalog.kinds import FileStatus
from photod.media.companions import CompanionFinder
from photod.media.names import is_photo_or_video_name, is_sidecar_name, is_video_name
from photod.pipeline.walk import walk


def survey(catalog: Catalog, roots: Sequence[Path], exclude: Sequence[str], everything: bool) -> Iterator[list[str]]:
    """Yield each folder's new and changed files, or all its files, and mark as missing what is no longer there."""
    listed, unlistable, finder = set(), dict[str, str](), CompanionFinder()
    for listing in walk(roots, exclude, lambda name: is_photo_or_video_name(name) or is_sidecar_name(name)):
        unlistable |= listing.errors
        if listing.folder in listing.errors:
            continue
        listed.add(listing.folder)
        beside = {path: listing.files.pop(path) for path in list(listing.files) if _is_sidecar(path)}
        sidecars.surveyed(catalog, listing.folder, beside)
        known = {
            file.path: file for file in files.in_folder(catalog, listing.folder) if file.status == FileStatus.PRESENT
        }
        clips = [path for path in listing.files if _is_clip(finder, path)]
        _leave_out(catalog, [path for path in clips if known.pop(path, None)])
        for path in clips:
            del listing.files[path]
        changed = [
            path
            for path, stat in listing.files.items()
            if (file := known.pop(path, None)) is None or everything or file.file_stat != FileStat.of(stat)
        ]
        if known := {path: file for path, file in known.items() if path not in listing.errors}:
            with catalog.transaction():
                files.mark_missing(catalog, (file.id for file in known.values()))
        links.note(catalog, listing.linked)
        yield changed + [path for path in dict.fromkeys(listing.linked.values()) if not _is_sidecar(path)]

    for root in roots:
        gone = [
            folder
            for folder in files.folders_below(catalog, root)
            if folder not in listed and not any(Path(folder).is_relative_to(closed) for closed in unlistable)
        ]
        for folder in gone:
            # A folder that the walk passes by may have been scanned by name, and is then still there.
            vanished = [file.id for file in files.in_folder(catalog, folder) if not os.path.lexists(file.path)]
            with catalog.transaction():
                files.mark_missing(catalog, vanished)
            yield []
        problems = files.problems_at_or_below(catalog, root)
        if solved := [path for path in problems if path in listed or not os.path.lexists(path)]:
            with catalog.transaction():
                files.clear_problems(catalog, solved)
    for folder, reason in unlistable.items():
        files.add_problem(catalog, folder, reason, None)


def _is_sidecar(path: str) -> bool:
    return is_sidecar_name(path.rpartition("/")[2])


def _is_clip(finder: CompanionFinder, path: str) -> bool:
    """A Live Photo's clip is its still's companion, and has no row of its own."""
    return is_video_name(path.rpartition("/")[2]) and finder.is_clip(Path(path))


def _leave_out(catalog: Catalog, clips: list[str]) -> None:
    """Drop the rows of clips that were taken for videos because they came before their stills."""
    if clips:
        with catalog.transaction():
            for file in filter(None, (files.at(catalog, path) for path in clips)):
                files.remove(catalog, file.id)
            files.clear_problems(catalog, clips)


class StatUpdates:
    """What a stat alone can tell: that a file is gone, back or renamed. Batched, since whole drives come and go."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._finder = CompanionFinder()
        self._gone: list[str] = []
        self._found: dict[int, tuple[str, FileStat, File]] = {}

    def take(self, path: str, file_stat: FileStat | None) -> bool:
        """False where the file must be read."""
        if file_stat is None:
            self._gone.append(path)
            return True
        namesakes = {path, *files.sharing_stem(self._catalog, path)}
        clips = [each for each in namesakes if _is_clip(self._finder, each)]
        _leave_out(self._catalog, clips)
        if path in clips or files.failed_before(self._catalog, path, file_stat):
            return True
        file = files.at(self._catalog, path)
        if file is None:
            unclaimed = (old for old in files.with_inode(self._catalog, file_stat) if old.id not in self._found)
            if (file := next((old for old in unclaimed if not os.path.lexists(old.path)), None)) is None:
                return False
        elif file.file_stat[:3] != file_stat[:3]:
            return False
        if (file.path, file.status, file.file_stat) != (path, FileStatus.PRESENT, file_stat):
            self._found[file.id] = (path, file_stat, file)
        return True

    def write(self) -> None:
        if not (self._gone or self._found):
            return
        catalog = self._catalog
        with catalog.transaction():
            # Each is checked again under the lock, since a command may have moved the file or its row meanwhile.
            gone = [path for path in self._gone if stat_file(path) is None]
            files.mark_missing(catalog, [file.id for path in gone if (file := files.at(catalog, path))])
            files.clear_problems(catalog, gone)
            for path, file_stat, file in self._found.values():
                now = files.at(catalog, file.path)
                if now and now.id == file.id and (path == file.path or not files.at(catalog, path)):
                    files.put(catalog, file.id, path, file.picture_id, file_stat)
        self._gone, self._found = [], {}

"""Emptying the trash: the only place where a photo is deleted."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from photod.actions import disk, trash_folders
from photod.actions.trash import Reasons
from photod.actions.trash_checks import annotations_lost, content_lost, whole_shot, within_reach
from photod.catalog import files, pictures, rewrites, trash
from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog
from photod.catalog.trash import TrashEntry
from photod.config import Config


class Emptier:
    def __init__(self, catalog: Catalog, config: Config) -> None:
        self._catalog, self._config = catalog, config
        self._digests = disk.Digests()

    def sort(
        self, entries: Sequence[TrashEntry], progress: Callable[[int, int], None]
    ) -> tuple[list[TrashEntry], Reasons]:
        """Those that may be deleted, and those that are spared, with the reason."""
        doomed, spared = [], []
        for done, entry in enumerate(entries):
            progress(done, len(entries))
            if reason := self._reason_to_spare(entry):
                spared.append((entry.original_path, reason))
            else:
                doomed.append(entry)
        return doomed, spared

    def delete(
        self, entries: Sequence[TrashEntry], progress: Callable[[int, int], None]
    ) -> tuple[list[TrashEntry], Reasons]:
        """Each is checked once more, since the question may have stood unanswered for hours."""
        deleted, spared = [], []
        for done, entry in enumerate(entries):
            progress(done, len(entries))
            if entry not in trash.shot_of(self._catalog, entry):
                continue  # restored meanwhile
            try:
                if not (reason := self._reason_to_spare(entry)):
                    trash_folders.delete(self._catalog, entry)
                    deleted.append(entry)
            except OSError as error:
                reason = f"it cannot be deleted: {error.strerror}"
            if reason:
                spared.append((entry.original_path, reason))
        return deleted, spared

    def _reason_to_spare(self, entry: TrashEntry) -> str | None:
        if not trash_folders.is_within_reach(entry):
            return f"its trash folder is not there: {entry.trash_path.parent}"
        if not entry.trash_path.exists():
            return None  # deleted by hand
        if self._digests(entry.trash_path) != entry.sha256:
            return "it has changed in the trash"
        photo, *others = trash.shot_of(self._catalog, entry)
        if photo.state == "returned":
            return "the photo that it belongs with is no longer in the trash"
        if not self._is_kept(photo, _twins_needed(photo, others), entry.trash_path):
            return f"its keeper {entry.keeper_path}, or a file beside that, has gone or changed"
        return None

    def _is_kept(self, photo: TrashEntry, twins: set[str], binned: Path) -> bool:
        """Whether the keeper is on disk, byte for byte, with the companions that it had in common with the photo."""
        for path, sha256 in self._keepers(photo):
            near = photo.picked or within_reach(self._config, path, binned)
            if near and trash_folders.NAME not in path.parts and self._digests(path) == sha256:
                shot = whole_shot(path) if twins else {path}
                there = set(map(self._digests, shot))
                if all(there & rewrites.later_hashes(self._catalog, twin) for twin in twins):
                    for file in shot:
                        disk.sync(file)  # it may have been copied there a moment ago
                    return True
        later = trash.last_of_picture(self._catalog, photo.keeper_id)
        if later is None or later.id <= photo.id:
            return False
        # The keeper has since given way to a keeper of its own.
        heir, *others = trash.shot_of(self._catalog, later)
        return heir.id > photo.id and self._is_kept(
            heir, set() if heir.picked else twins | _twins_needed(heir, others), binned
        )

    def _keepers(self, photo: TrashEntry) -> Iterator[tuple[Path, str]]:
        """Files that would do: the keeper wherever it is now, rotated or not, or a copy that lacks nothing."""
        catalog, own_id = self._catalog, photo.picture_id or photo.keeper_id
        line, copies = rewrites.successors(catalog, photo.keeper_id), copies_of(catalog, own_id)
        known = pictures.load(catalog, {*line, *copies})
        yield photo.keeper_path, known[photo.keeper_id].sha256
        ours = known[own_id].metadata
        for id_, picture in known.items():
            lacking = (*annotations_lost(ours, picture.metadata), *content_lost(ours, picture.metadata))
            if id_ in line or id_ == own_id or not lacking:
                yield from ((Path(file.path), picture.sha256) for file in files.of_picture(catalog, id_))


def _twins_needed(photo: TrashEntry, companions: Sequence[TrashEntry]) -> set[str]:
    return set() if photo.picked else {entry.sha256 for entry in companions}

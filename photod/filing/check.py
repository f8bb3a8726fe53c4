"""Whether everything in a folder or on a card is safely in the library. Nothing is written."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from photod.catalog import imports, rewrites
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.config import Config
from photod.errors import PhotodError, UnreadablePhoto
from photod.filing.cards import is_card, is_housekeeping_file, is_housekeeping_folder, volume_of
from photod.filing.library_copies import LibraryCopies, LibraryCopy
from photod.media.companions import CompanionFinder
from photod.media.digest import sha256_of
from photod.pipeline.walk import walk
from photod.progress import Progress, tracked


class Doubt(StrEnum):
    NO_COPY = "no copy"
    UNCHECKED = "unchecked"  # it could not be read


@dataclass(frozen=True)
class Finding:
    path: Path
    verdict: Doubt
    detail: str


@dataclass(frozen=True)
class Checked:
    files: int  # and entries that could not be read
    doubts: list[Finding]
    is_volume: bool  # the folder is a whole file system, so this speaks of all that formatting would erase

    @property
    def is_safe_to_format(self) -> bool:
        return self.is_volume and not self.doubts


def check(catalog: Catalog, config: Config, folder: Path, progress: Progress) -> Checked:
    if not folder.is_dir():
        raise PhotodError(f"{folder} is not a folder")
    paths, unread = list[Path](), list[Finding]()
    for listing in walk([folder], (), lambda name: not is_housekeeping_file(name), is_housekeeping_folder, False):
        paths += map(Path, listing.files)
        unread += (Finding(Path(path), Doubt.UNCHECKED, reason) for path, reason in listing.errors.items())
    if not (paths or unread):
        raise PhotodError(f"{folder} holds no files; is the card mounted?")
    search = _CopySearch(catalog, config, folder)
    doubts = [doubt for path in tracked(paths, progress) if (doubt := search.doubt(path))]
    # A companion's copy is found beside its photo's, which may have come later in the walk.
    doubts = [doubt for doubt in doubts if not search.is_beside_a_copy(doubt.path)]
    return Checked(len(paths) + len(unread), unread + doubts, folder.is_mount())


class _CopySearch:
    def __init__(self, catalog: Catalog, config: Config, folder: Path) -> None:
        self._catalog, self._folder = catalog, folder
        self._copies, self._finder = LibraryCopies(catalog, config, [folder]), CompanionFinder()
        self._hashes: dict[Path, str] = {}  # of the files with no copy so far
        self._beside: defaultdict[Path, list[Path]] = defaultdict(list)  # by companion, the copies of its photos
        # Formatting takes the whole file system, so a copy elsewhere on a card is no copy.
        volume = volume_of(folder)
        self._doomed_device = volume.stat().st_dev if volume == folder or is_card(volume) else None

    def doubt(self, path: Path) -> Finding | None:
        try:
            sha256 = sha256_of(path)
        except UnreadablePhoto as error:
            return Finding(path, Doubt.UNCHECKED, str(error))
        listed = [copy for copy in self._copies.listed(sha256) if not copy.path.is_relative_to(self._folder)]
        if next(self._verified(path, listed), None):
            for companion in self._finder.companions(path):
                self._beside[companion.path] += (copy.path for copy in listed)
            return None
        self._hashes[path] = sha256
        if listed:
            reason = f"its copy {listed[0].path} is gone, has changed, or is itself on a card or in an inbox"
        else:
            reason = "you trashed it" if imports.trashed_for(self._catalog, sha256) else "not in the library"
        return Finding(path, Doubt.NO_COPY, reason)

    def is_beside_a_copy(self, path: Path) -> bool:
        if path not in self._hashes:
            return False
        sha256, own = self._hashes[path], stat_file(path)
        is_rewritten = len(rewrites.later_hashes(self._catalog, sha256)) > 1
        candidates = (
            LibraryCopy(companion.path, sha256, False)
            for photo in self._beside[path]
            for companion in self._finder.companions(photo)
            if is_rewritten or (own and (theirs := stat_file(companion.path)) and theirs.size == own.size)
        )
        return any(self._verified(path, candidates))

    def _verified(self, path: Path, candidates: Iterable[LibraryCopy]) -> Iterator[LibraryCopy]:
        own = stat_file(path)
        for copy in candidates:
            real = Path(os.path.realpath(copy.path))
            if own and (theirs := stat_file(real)) and self._copies.counts(real):
                is_apart = theirs.device != self._doomed_device and not theirs.is_same_file(own)
                if is_apart and not real.is_relative_to(self._folder) and self._copies.is_intact(copy):
                    yield copy

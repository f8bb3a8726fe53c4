"""Telling which source files the library already holds, while reading as little as can be."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from photod.catalog import files, imports
from photod.catalog.database import Catalog
from photod.catalog.files import FileStat
from photod.catalog.kinds import FileStatus
from photod.errors import UnreadablePhoto
from photod.filing.library_copies import LibraryCopies, LibraryCopy
from photod.filing.sources import FileSet
from photod.media.digest import open_regular, sha256_of
from photod.pipeline.walk import walk

_HEAD_BYTES = 2**16  # holds the capture time and the thumbnail, so two shots never share it


class KnownFiles:
    def __init__(self, catalog: Catalog, copies: LibraryCopies, library: Path, sets: Iterable[FileSet]) -> None:
        self._catalog, self._copies, self._library = catalog, copies, library
        self._stats = {path: file_stat for file_set in sets for path, file_stat in file_set.stats.items()}
        self._sizes = Counter(file_stat.size for file_stat in self._stats.values())
        self._rewritten_sizes = imports.sizes_near_rewritten(catalog)
        # The library's files, by size and then by their first bytes: uncompressed RAWs and scans all have one size.
        self._uncatalogued: defaultdict[int, dict[int, list[Path]]] = defaultdict(dict)
        self._hashes: dict[Path, str] = {}
        self.remembered: list[tuple[FileStat, int, str]] = []  # for `imports.remember_hashes`

    def look_through_library(self) -> None:
        """Note files that no scan has seen where they now are: moved by hand, or left by an import that was killed."""
        for listing in walk([self._library]):
            alike = {path: stat for path, stat in listing.files.items() if stat.st_size in self._sizes}
            for path, stat in alike.items():
                file = files.at(self._catalog, path)
                if not file or file.status != FileStatus.PRESENT or file.file_stat[:3] != FileStat.of(stat)[:3]:
                    with suppress(UnreadablePhoto):
                        self._uncatalogued[stat.st_size].setdefault(head_checksum(Path(path)), []).append(Path(path))

    def may_be_known(self, path: Path) -> bool:
        """False where no file that photod knows of, nor any other source file, has this size."""
        size = self._stats[path].size
        return (
            self._sizes[size] > 1
            or size in self._uncatalogued
            or size // imports.SIZE_STEP in self._rewritten_sizes
            or imports.knows_size(self._catalog, size)
        )

    def hash_of(self, path: Path) -> str:
        """A file that an earlier import saw is known by its size, its times and its first bytes, wherever it is."""
        if path not in self._hashes:
            head, file_stat = head_checksum(path), self._stats[path]
            if (sha256 := imports.remembered_hash(self._catalog, file_stat, head)) is None:
                self.remembered.append((file_stat, head, sha256 := sha256_of(path)))
            self._hashes[path] = sha256
        return self._hashes[path]

    def copies_of(self, path: Path) -> list[Path]:
        """The library's files that hold a photo or video, those in the library's own folder first."""
        if not self.may_be_known(path):
            return []
        sha256 = self.hash_of(path)
        by_head = self._uncatalogued.get(self._stats[path].size)
        alike = by_head.get(head_checksum(path), []) if by_head else []
        unscanned = (LibraryCopy(other, sha256, False) for other in alike)
        found = {
            copy.path
            for copy in (*self._copies.listed(sha256), *unscanned)
            if self._copies.counts(copy.path) and (copy.seems_intact or self.holds(copy.path, path))
        }
        # Of two scanned folders that share a photo, neither is the library for the other.
        if files.at(self._catalog, path) and not imports.of_hash(self._catalog, sha256):
            found = {copy for copy in found if copy.is_relative_to(self._library)}
        return sorted(found, key=lambda copy: (not copy.is_relative_to(self._library), copy))

    def holds(self, copy: Path, path: Path) -> bool:
        """Whether a file in the library has a source file's bytes."""
        own, theirs, sha256 = self._stats[path], files.stat_file(copy), self.hash_of(path)
        is_as_filed = bool(theirs and theirs[:2] == own[:2]) and copy in self._filed_at(path)
        return is_as_filed or bool(theirs and self._copies.is_intact(LibraryCopy(copy, sha256, False)))

    def filed_before(self, path: Path) -> list[Path]:
        """Where an earlier import put a file of this name and content, if something is still there."""
        return [target for target in self._filed_at(path) if target.exists() and self._copies.counts(target)]

    def _filed_at(self, path: Path) -> list[Path]:
        entries = imports.of_hash(self._catalog, self.hash_of(path))
        return [entry.target_path for entry in entries if entry.source_path.name == path.name and entry.is_filed]

    def was_filed(self, path: Path) -> bool:
        return self.may_be_known(path) and bool(self._filed_at(path))

    def was_trashed(self, path: Path) -> bool:
        """A file that went as a spare copy counts only while its keeper is in the library."""
        if not self.may_be_known(path):
            return False
        return any(
            picked or any(self._copies.counts(copy.path) and copy.path.exists() for copy in self._copies.listed(keeper))
            for picked, keeper in imports.trashed_for(self._catalog, self.hash_of(path))
        )


def head_checksum(path: Path) -> int:
    with open_regular(path) as file:
        return zlib.crc32(file.read(_HEAD_BYTES))

"""Finding the files that hold given bytes and count as being in the library."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from photod.catalog import files, imports, pictures, rewrites
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.config import Config
from photod.filing.cards import is_card, volume_of
from photod.filing.digests import Digests


class LibraryCopy(NamedTuple):
    path: Path
    sha256: str  # what it should have: the hash asked for, or a later one if photod has rotated it
    seems_intact: bool  # the catalog has this hash for it, and it has not changed since


class LibraryCopies:
    """A file in a source, in an inbox or on a camera's card is no library copy: it is about to be cleared away."""

    def __init__(self, catalog: Catalog, config: Config, sources: Sequence[Path], library: Path | None = None) -> None:
        self.digests = Digests()
        self._catalog = catalog
        # The innermost of these folders decides, since an inbox may lie in the library or the other way round.
        self._is_library = dict.fromkeys(filter(None, (library, config.library, *config.prefer)), True)
        self._is_library |= dict.fromkeys((*config.inbox, *sources), False)
        self._folder_counts = cache(self._counts)

    def counts(self, path: Path) -> bool:
        return self._is_library.get(path, True) and self._folder_counts(path.parent)

    def _counts(self, folder: Path) -> bool:
        for step in (folder, *folder.parents):
            if step in self._is_library:
                return self._is_library[step]
        return not is_card(volume_of(folder))

    def listed(self, sha256: str) -> Iterator[LibraryCopy]:
        """Every file that the catalog says has these bytes, whether it counts or not."""
        seen = set()
        for version in sorted(rewrites.later_hashes(self._catalog, sha256), key=lambda later: later != sha256):
            for file in files.of_picture(self._catalog, pictures.id_of(self._catalog, version) or 0):
                now = stat_file(file.path)
                seen.add(file.path)
                yield LibraryCopy(Path(file.path), version, bool(now and now[:3] == file.file_stat[:3]))
        # Sidecars, clips and files that cannot be decoded are known only from their import.
        for target in dict.fromkeys(entry.target_path for entry in imports.of_hash(self._catalog, sha256)):
            if str(target) not in seen:
                yield LibraryCopy(target, sha256, False)

    def is_intact(self, copy: LibraryCopy) -> bool:
        """Reads the whole file."""
        return self.digests(copy.path) in rewrites.later_hashes(self._catalog, copy.sha256)

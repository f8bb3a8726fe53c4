"""Hashes of files as they are on disk now."""

from contextlib import suppress
from pathlib import Path

from photod.catalog.files import FileStat, stat_file
from photod.errors import UnreadablePhoto
from photod.media.digest import sha256_of


def digest(path: Path) -> str | None:
    """The hash of a regular file that can be read."""
    with suppress(UnreadablePhoto):
        return sha256_of(path) if stat_file(path) else None
    return None


class Digests:
    """Hashes, remembered for as long as the file's stat stays the same."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, FileStat | None], str | None] = {}

    def __call__(self, path: Path) -> str | None:
        before = stat_file(path)
        if (path, before) not in self._known:
            self._known[path, before] = digest(path)
        return self._known[path, before] if stat_file(path) == before else None

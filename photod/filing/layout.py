"""Where in the library a photo goes, and under which name."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

UNDATED = "undated"
_LONGEST_STEM = 180  # bytes, which leaves room for a counter and the longest companion's suffixes
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]+')  # on some file system


def folder_for(layout: str, date: str | None, camera: str | None, source: Path) -> Path:
    """Relative to the library. A date that is only a year or a month leaves out the folders that need more."""
    fields = dict(zip(("year", "month", "day"), date[:10].split("-"), strict=False)) if date else {}
    fields["camera"] = _NOT_IN_NAMES.sub(" ", camera or "")[:60].strip(" .") or "unknown camera"
    folders = []
    for pattern in layout.split("/") if date else ():
        with suppress(KeyError):
            folders.append(pattern.format_map(fields))
    return Path(*folders) if folders else Path(UNDATED, source.parent.name.lstrip("."))


def numbered(stem: str) -> Iterator[str]:
    """The stem itself, then with -2, -3 and so on."""
    yield stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    yield from (f"{stem}-{number}" for number in count(2))


class TakenNames:
    """The names in the library's folders, and those that a plan has given out. Case does not tell them apart."""

    def __init__(self) -> None:
        self._listed: set[Path] = set()
        self._names: set[tuple[Path, str]] = set()
        self._stems: defaultdict[tuple[Path, str], set[Path | None]] = defaultdict(set)  # with their source folders

    def is_free(self, path: Path) -> bool:
        self._list(path.parent)
        return (path.parent, _folded(path.name)) not in self._names

    def are_free(self, media: Collection[Path], companions: Collection[Path], source_folder: Path) -> bool:
        """A photo's stem must be free as well, or it would take a stranger's sidecar or video for its own.

        Files that lay side by side in their source may go on sharing one.
        """
        paths = [*media, *companions]
        return (
            len({(path.parent, _folded(path.name)) for path in paths}) == len(paths)
            and all(map(self.is_free, paths))
            and all(self._stems.get((path.parent, _folded(path.stem)), set()) <= {source_folder} for path in media)
        )

    def take(self, path: Path, source_folder: Path | None = None) -> None:
        self._names.add((path.parent, name := _folded(path.name)))
        while name := name.rpartition(".")[0]:
            self._stems[path.parent, name].add(source_folder)

    def _list(self, folder: Path) -> None:
        if folder not in self._listed:
            self._listed.add(folder)
            with suppress(FileNotFoundError, NotADirectoryError):
                for path in folder.iterdir():
                    self.take(path)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

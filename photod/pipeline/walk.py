"""Walking folders. Paths are plain strings here, since a rescan handles every name in the library."""
# ruff: noqa: PTH116

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from photod.media.names import is_photo_name, is_skipped_folder


@dataclass(frozen=True)
class Listing:
    folder: str
    files: dict[str, os.stat_result] = field(default_factory=dict)  # by path
    linked: dict[str, os.stat_result] = field(default_factory=dict)  # the targets of symbolic links, by real path
    error: str | None = None  # why the folder could not be listed


def is_excluded(path: str, patterns: Sequence[str]) -> bool:
    """A pattern that starts with a slash is matched against the whole path, any other against its end."""
    return any(
        fnmatchcase(path, (pattern if pattern[0] == "/" else f"*/{pattern}").rstrip("/")) for pattern in patterns
    )


def is_left_out(path: Path, root: Path, patterns: Sequence[str]) -> bool:
    """Whether a walk from the root would pass this path by, on account of its folders or the patterns."""
    folders = [folder for folder in path.parents if folder != root and folder.is_relative_to(root)]
    return any(is_skipped_folder(folder.name) for folder in folders) or any(
        is_excluded(str(step), patterns) for step in (path, *folders)
    )


def walk(
    roots: Iterable[Path],
    exclude: Sequence[str] = (),
    is_wanted: Callable[[str], bool] = is_photo_name,
    is_skipped: Callable[[str], bool] = is_skipped_folder,
) -> Iterator[Listing]:
    """Every folder once, under its real path, with its regular files in name order. Links are followed."""
    stack = sorted({os.path.realpath(root) for root in roots}, reverse=True)
    seen = set()
    while stack:
        folder = stack.pop()
        try:
            identity = _identity(os.stat(folder))
            if identity in seen:
                continue
            seen.add(identity)
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError as error:
            yield Listing(folder, error=f"cannot list this folder: {error.strerror}")
            continue
        listing, folders = Listing(folder), []
        for entry in entries:
            try:
                wanted = is_wanted(entry.name)
                if not (wanted or entry.is_dir()) or (exclude and is_excluded(entry.path, exclude)):
                    continue
                stat, linked = entry.stat(), entry.is_symlink()
            except PermissionError as error:
                listing = Listing(folder, error=f"cannot list this folder: {error.strerror}")
                break
            except OSError:
                continue  # gone since the listing, or a link to nowhere
            path = os.path.realpath(entry.path) if linked else entry.path
            if S_ISDIR(stat.st_mode):
                if not is_skipped(entry.name) and not (linked and Path(folder).is_relative_to(path)):
                    folders.append(path)
            elif wanted and S_ISREG(stat.st_mode):
                (listing.linked if linked else listing.files)[path] = stat
        stack.extend(reversed(folders))
        yield listing


def _identity(stat: os.stat_result) -> tuple[int, int]:
    return stat.st_dev, stat.st_ino

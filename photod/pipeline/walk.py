"""Walking folders. Paths are plain strings here, since a rescan handles every name in the library."""
# ruff: noqa: PTH208

import errno
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from photod.media.names import is_photo_or_video_name, is_skipped_folder


@dataclass(frozen=True)
class Listing:
    folder: str
    files: dict[str, os.stat_result] = field(default_factory=dict)  # by path
    linked: dict[str, str] = field(default_factory=dict)  # the real path of each symbolic link's file, by the link's
    errors: dict[str, str] = field(default_factory=dict)  # by path: entries, or the folder itself, that failed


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
    is_wanted: Callable[[str], bool] = is_photo_or_video_name,
    is_skipped: Callable[[str], bool] = is_skipped_folder,
    follow_links: bool = True,
) -> Iterator[Listing]:
    """Every folder once, under its real path, with its regular files in name order and whatever could not be read."""
    stack = sorted({os.path.realpath(root) for root in roots}, reverse=True)
    seen = set()  # by path, since inode numbers repeat on btrfs over NFS and on mergerfs
    while stack:
        if (folder := stack.pop()) in seen:
            continue
        seen.add(folder)
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            if not _has_gone(folder, error):
                yield Listing(folder, errors={folder: f"cannot list this folder: {error.strerror}"})
            continue
        listing, folders = Listing(folder), []
        for entry in entries:
            linked = False
            try:
                linked, wanted = entry.is_symlink(), is_wanted(entry.name)
                if (linked and not follow_links) or not (wanted or entry.is_dir()):
                    continue
                if exclude and is_excluded(entry.path, exclude):
                    continue
                stat = entry.stat()
            except OSError as error:
                leads_nowhere = linked and error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
                if not (leads_nowhere or is_skipped(entry.name) or _has_gone(entry.path, error)):
                    listing.errors[entry.path] = f"cannot look at this entry: {error.strerror}"
                continue
            path = os.path.realpath(entry.path) if linked else entry.path
            if S_ISDIR(stat.st_mode):
                if not is_skipped(entry.name) and not (linked and Path(folder).is_relative_to(path)):
                    folders.append(path)
            elif wanted and S_ISREG(stat.st_mode):
                if linked:
                    listing.linked[entry.path] = path
                else:
                    listing.files[path] = stat
        stack.extend(reversed(folders))
        yield listing


def _has_gone(path: str, error: OSError) -> bool:
    """A damaged card can list a name that it then cannot find, so that error alone is no proof."""
    folder, name = os.path.split(path)
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        return False
    try:
        return isinstance(error, NotADirectoryError) or name not in os.listdir(folder)
    except OSError:
        return True

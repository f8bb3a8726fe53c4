"""What the sources of an import hold: each photo or video with the files that go with it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from photod.catalog.files import FileStat, stat_file
from photod.errors import InvalidArgument
from photod.filing.cards import is_housekeeping_file, is_housekeeping_folder
from photod.media.companions import CompanionFinder
from photod.media.names import is_photo_or_video_name, is_raw_name, is_skipped_folder, is_video_name
from photod.pipeline.walk import walk


@dataclass(frozen=True)
class FileSet:
    """Files that are filed together and renamed together, such as a JPEG, its RAW twin and their sidecars."""

    root: Path  # the source folder that it was found under
    media: list[Path]  # the photos or the video, the one that dates the set first
    stats: dict[Path, FileStat]  # of those, and then of their companions


@dataclass
class Sources:
    sets: list[FileSet] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)  # no photo or video, and no companion of one
    problems: list[tuple[Path, str]] = field(default_factory=list)


def read_sources(sources: Sequence[Path], library: Path, exclude: Sequence[str], finder: CompanionFinder) -> Sources:
    """Links are not followed, so that `--move` never reaches outside its sources."""
    found, media = Sources(), dict[Path, Path]()
    for source in sources:
        if source == library:
            raise InvalidArgument(f"{source} is the library itself; name another folder to import into")
        if source.is_dir():
            for path in _files_below(source, library, exclude, found):
                if is_photo_or_video_name(path.name):
                    media.setdefault(path, source)
                else:
                    found.others.append(path)
        elif is_photo_or_video_name(source.name) and source.is_file():
            media[source] = source.parent
        else:
            cause = "is not a photo, a video or a folder" if source.exists() else "does not exist"
            raise InvalidArgument(f"{source} {cause}")
    taken = set[Path]()
    for path in sorted(media, key=lambda path: is_video_name(path.name)):  # a still takes its clip along
        if path not in taken and (file_set := _set_of(path, media[path], finder, found)):
            found.sets.append(file_set)
            taken.update(file_set.stats)
    found.others = [path for path in dict.fromkeys(found.others) if path not in taken]
    return found


def _files_below(source: Path, library: Path, exclude: Sequence[str], found: Sources) -> Iterator[Path]:
    def is_skipped(name: str) -> bool:
        return is_skipped_folder(name) or is_housekeeping_folder(name)

    holds_library = library.is_relative_to(source)
    for listing in walk([source], exclude, lambda name: not is_housekeeping_file(name), is_skipped, False):
        if not (holds_library and Path(listing.folder).is_relative_to(library)):
            found.problems += ((Path(path), reason) for path, reason in listing.errors.items())
            yield from map(Path, listing.files)


def _set_of(first: Path, root: Path, finder: CompanionFinder, found: Sources) -> FileSet | None:
    """Photos that share a companion, as a Takeout's original and edit share a record, are one set."""
    media, companions = [first], dict[Path, None]()
    for path in media:
        for companion in finder.companions(path):
            for other in (companion.path, *finder.owners(companion.path)):
                if not is_photo_or_video_name(other.name) or finder.is_clip(other):
                    companions[other] = None
                elif other not in media:
                    media.append(other)
    media.sort(key=lambda path: (is_video_name(path.name), is_raw_name(path.name), len(path.name), path))
    stats = {path: stat_file(path) for path in (*media, *companions) if not os.path.islink(path)}  # noqa: PTH114
    if unread := [path for path, file_stat in stats.items() if file_stat is None]:
        found.problems.append((unread[0], "it is gone, or is not a regular file"))
        return None
    return FileSet(root, [path for path in media if path in stats], {path: s for path, s in stats.items() if s})

"""Photos, folders, events and dates as callers name them, turned into what the catalog knows them by."""

import os
from collections.abc import Iterable
from pathlib import Path

from photod.catalog import files, selection
from photod.catalog.database import Catalog
from photod.catalog.files import File
from photod.catalog.kinds import GroupKind
from photod.catalog.selection import Scope
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError, as_invalid_argument

type AnyPath = str | os.PathLike[str]
type Paths = AnyPath | Iterable[AnyPath]  # one, or several
type EventName = int | AnyPath  # its number, its name, or one of its photos


def real_path(path: AnyPath) -> Path:
    """The catalog holds absolute paths with links resolved."""
    return Path(os.path.realpath(path))


def real_paths(paths: Paths) -> list[Path]:
    return [real_path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def texts(values: str | Iterable[str]) -> list[str]:
    """One text counts as a list of one, not of its letters."""
    return [values] if isinstance(values, str) else list(values)


def chosen_folders(named: Paths, config: Config) -> list[Path]:
    """Those that are named, or else the config's."""
    if not (folders := real_paths(named) or config.watched_folders):
        raise InvalidArgument("name a folder, or set `folders` in the config")
    return list(dict.fromkeys(folders))


def catalogued(catalog: Catalog, path: AnyPath) -> File:
    """The catalog's row for a photo."""
    if (file := files.at(catalog, path := real_path(path))) is None:
        reason = files.problem_at(catalog, path)
        raise PhotodError(
            f"{path} could not be read: {reason}" if reason else f"{path} is not in the catalog; scan it first"
        )
    return file


def pictures_at(catalog: Catalog, paths: Iterable[Path]) -> set[int]:
    """The pictures of photos, and of all the photos in and below folders."""
    found = set()
    for path in paths:
        if not path.is_dir():
            found.add(catalogued(catalog, path).picture_id)
        elif inside := selection.photos(catalog, Scope(under=path)):
            found |= {picture_id for _, picture_id in inside}
        else:
            raise PhotodError(f"the catalog has no photos in {path}; scan it first")
    return found


def current_pictures_at(catalog: Catalog, config: Config, paths: list[Path]) -> dict[Path, list[int]]:
    """By path. A changed file is read again first, so that a decision is about what the user now sees."""
    from photod.pipeline.catch_up import catch_up

    pictures_at(catalog, paths)  # a path that is not catalogued is an error, and is not added
    catch_up(catalog, config, [path for path in paths if path.is_file()])
    return {path: sorted(pictures_at(catalog, [path])) for path in paths}


def chosen_event(catalog: Catalog, event: EventName) -> int:
    from photod.organize import editing

    text = str(event) if isinstance(event, int) else os.fspath(event)
    if os.path.isfile(text) and not text.isdigit():  # noqa: PTH113 (a long name is no error here)
        return editing.event_of(catalog, catalogued(catalog, text).picture_id)
    return editing.named(catalog, text)


def scope_of(
    since: str | None = None, until: str | None = None, under: AnyPath | None = None, kind: str | None = None
) -> Scope:
    """`since` and `until` are dates as people type them, and both are included."""
    from photod.organize.dates import parse_period

    with as_invalid_argument():
        start = None if since is None else parse_period(since).start
        end = None if until is None else parse_period(until).end
    if start and end and start >= end:
        raise InvalidArgument(f"the period ends ({until}) earlier than it starts ({since})")
    if kind not in (None, *GroupKind):
        raise InvalidArgument(f"a group's kind is copy or similar, not {kind}")
    return Scope(GroupKind(kind) if kind else None, None if under is None else real_path(under), start, end)

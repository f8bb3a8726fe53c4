"""Photos that are named on the command line for a decision about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from photod.cli._options import catalogued
from photod.config import Config
from photod.errors import PhotodError

if TYPE_CHECKING:
    from photod.catalog.database import Catalog


def pictures_at(catalog: Catalog, paths: Sequence[Path]) -> set[int]:
    """Of photos, and of all the photos in and below folders."""
    from photod.catalog.selection import Scope, photos

    found = set()
    for path in paths:
        if not path.is_dir():
            found.add(catalogued(catalog, path).picture_id)
        elif inside := photos(catalog, Scope(under=path)):
            found |= {picture_id for _, picture_id in inside}
        else:
            raise PhotodError(f"the catalog has no photos in {path}; scan it first")
    return found


def current_pictures_at(catalog: Catalog, config: Config, paths: Sequence[Path]) -> dict[Path, list[int]]:
    """By path. A changed file is read again first, so that a head learns from what the user now sees."""
    from photod.pipeline.catch_up import catch_up

    pictures_at(catalog, paths)  # a path that is not catalogued is an error, and is not added
    catch_up(catalog, config, [path for path in paths if path.is_file()])
    return {path: sorted(pictures_at(catalog, [path])) for path in paths}

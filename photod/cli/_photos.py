"""Photos that are named on the command line for a decision about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from photod.cli._options import catalogued
from photod.config import Config
from photod.errors import PhotodError

if TYPE_CHECKING:
    from photod.catalog.database import Catalog


def pictures_at(catalog: "Catalog", config: Config, paths: Sequence[Path]) -> dict[Path, list[int]]:
    """The pictures that each photo or folder holds. A changed file is read again, as the user now sees it."""
    from photod.catalog import user_tags
    from photod.pipeline.ingest import ingest

    def at(path: Path) -> list[int]:
        if not path.is_dir():
            return [catalogued(catalog, path).picture_id]
        if found := user_tags.pictures_below(catalog, path):
            return found
        raise PhotodError(f"the catalog has no photos in {path}; scan it first")

    for path in paths:
        at(path)
    ingest(catalog, config, [path for path in paths if path.is_file()])
    return {path: at(path) for path in paths}

"""The symbolic links to photos that scans have met."""

from collections.abc import Mapping
from pathlib import Path

from photod.catalog.database import Catalog
from photod.catalog.paths import restored, stored


def note(catalog: Catalog, targets: Mapping[str, str]) -> None:
    """Record each link's real target, by the link's path."""
    sql = "insert into links values (?1, ?2) on conflict do update set target_path = ?2 where target_path != ?2"
    if targets:
        with catalog.transaction():
            catalog.run_many(sql, ([stored(link), stored(target)] for link, target in targets.items()))


def to(catalog: Catalog, target: Path) -> list[Path]:
    """The links that led to a file when they were last seen."""
    return [restored(path) for path in catalog.column("select path from links where target_path = ?", [stored(target)])]

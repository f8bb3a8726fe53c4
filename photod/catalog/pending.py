"""The queue of work owed to pictures, by stage."""

from collections.abc import Iterable

from photod.catalog.database import Catalog


def waiting(catalog: Catalog, stage: str, limit: int = -1) -> list[int]:
    return catalog.column("select picture_id from pending where stage = ? limit ?", [stage, limit])


def count(catalog: Catalog, stage: str) -> int:
    return catalog.value("select count(*) from pending where stage = ?", [stage])


def finish(catalog: Catalog, stage: str, picture_ids: Iterable[int]) -> None:
    catalog.run_many("delete from pending where stage = ? and picture_id = ?", ((stage, id_) for id_ in picture_ids))

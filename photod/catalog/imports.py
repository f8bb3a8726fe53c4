"""What `import` has filed, where it came from, and what it remembers of its sources."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from photod.catalog.database import Catalog
from photod.catalog.files import FileStat
from photod.catalog.paths import restored, stored

SIZE_STEP = 4096  # a rotation changes a file's size by less than this


class ImportEntry(NamedTuple):
    id: int
    sha256: str
    source_path: Path
    target_path: Path
    is_filed: bool
    depth: int  # of the target's folder below the library's


class RemovedSource(NamedTuple):
    id: int
    sha256: str
    source_path: Path
    root_path: Path
    target_path: Path
    mtime_ns: int
    was_catalogued: bool


def add(catalog: Catalog, action_id: int | None, sha256: str, source: Path, target: Path, size: int, depth: int) -> int:
    """Record a copy that is about to be given its name."""
    sql = "insert into imports values (null, ?, ?, ?, ?, ?, false, ?) returning id"
    return catalog.column(sql, [action_id, sha256, stored(source), stored(target), size, depth])[0]


def mark_filed(catalog: Catalog, entry_ids: Iterable[int]) -> None:
    catalog.run_many("update imports set is_filed = true where id = ?", ([id_] for id_ in entry_ids))


def drop(catalog: Catalog, entry_ids: Iterable[int]) -> None:
    catalog.run_many("delete from imports where id = ?", ([id_] for id_ in entry_ids))


def note_held(catalog: Catalog, sha256: str, source: Path, target: Path, size: int) -> None:
    """Record another place that a file of the library came from, so that its folders are searchable too."""
    catalog.run(
        """insert into imports select null, null, :sha256, :source, :target, :size, true, 0 where not exists (
            select 1 from imports where (sha256, source_path, target_path, is_filed) = (:sha256, :source, :target, true)
        )""",
        {"sha256": sha256, "source": stored(source), "target": stored(target), "size": size},
    )


def _select(catalog: Catalog, where: str, value: object) -> list[ImportEntry]:
    sql = (
        f"select id, sha256, source_path, target_path, is_filed, depth from imports where {where} = ? order by id desc"
    )
    return [
        ImportEntry(id_, sha256, restored(source), restored(target), bool(is_filed), depth)
        for id_, sha256, source, target, is_filed, depth in catalog.run(sql, [value])
    ]


def of_hash(catalog: Catalog, sha256: str) -> list[ImportEntry]:
    return _select(catalog, "sha256", sha256)


def made_by(catalog: Catalog, action_id: int) -> list[ImportEntry]:
    """The copies that an action made, the last first."""
    return _select(catalog, "action_id", action_id)


def forget_target(catalog: Catalog, entry: ImportEntry) -> None:
    catalog.delete("imports", {"sha256": entry.sha256, "target_path": stored(entry.target_path)})


def add_removed(catalog: Catalog, action_id: int, removed: RemovedSource) -> None:
    values = [stored(value) if isinstance(value, Path) else value for value in removed[1:]]
    catalog.run("insert into removed_sources values (null, ?, ?, ?, ?, ?, ?, ?)", [action_id, *values])


def removed_by(catalog: Catalog, action_id: int) -> list[RemovedSource]:
    sql = f"select {', '.join(RemovedSource._fields)} from removed_sources where action_id = ? order by id desc"
    return [
        RemovedSource(id_, sha256, restored(source), restored(root), restored(target), mtime_ns, bool(catalogued))
        for id_, sha256, source, root, target, mtime_ns, catalogued in catalog.run(sql, [action_id])
    ]


def remembered_hash(catalog: Catalog, file_stat: FileStat, head: int) -> str | None:
    sql = "select sha256 from source_hashes where (size, mtime_ns, ctime_ns, head) = (?, ?, ?, ?)"
    return catalog.value(sql, [*file_stat[:3], head])


def remember_hashes(catalog: Catalog, seen: Iterable[tuple[FileStat, int, str]]) -> None:
    if rows := [[*file_stat[:3], head, sha256] for file_stat, head, sha256 in seen]:
        catalog.run_many("insert or replace into source_hashes values (?, ?, ?, ?, ?)", rows)


def knows_size(catalog: Catalog, size: int) -> bool:
    """Whether any file that was catalogued, imported or trashed has this size."""
    sql = " or ".join(f"exists (select 1 from {table} where size = :size)" for table in ("files", "imports", "trash"))
    return bool(catalog.value(f"select {sql}", {"size": size}))


def sizes_near_rewritten(catalog: Catalog) -> set[int]:
    """The sizes, in whole `SIZE_STEP`s, that files may have had before photod rotated them."""
    sql = """select distinct size / ? from rewrites cross join pictures p on p.sha256 = new_sha256
        cross join files f on f.picture_id = p.id"""
    return {step + near for step in catalog.column(sql, [SIZE_STEP]) for near in (-1, 0, 1)}


def trashed_for(catalog: Catalog, sha256: str) -> list[tuple[bool, str]]:
    """For each time that these bytes were trashed: whether a person picked them, and the hash of their keeper."""
    sql = """select picked, p.sha256 from trash t cross join pictures p on p.id = keeper_id
        where t.sha256 = ? and state in ('trashed', 'deleted')"""
    return [(bool(picked), keeper) for picked, keeper in catalog.run(sql, [sha256])]

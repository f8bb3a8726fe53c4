"""Choosing groups and photos by kind, folder, date and tag."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import groups
from photod.catalog.database import Catalog
from photod.catalog.groups import Group
from photod.catalog.paths import restored, span, stored

# The best date known. A bare year or month counts as its first day.
_DAY = """coalesce(
    (select date || substr('0000-01-01', length(date) + 1) from timeline where picture_id = p.id), p.taken_at
)"""


@dataclass(frozen=True)
class Scope:
    """A group is in scope if one of its files is."""

    kind: str | None = None
    under: Path | None = None  # a folder, or one file
    since: str | None = None  # ISO times; the second is the first moment that is out
    before: str | None = None


def _files_in(scope: Scope) -> tuple[str, list[object]]:
    """A condition on `files f` and `pictures p`."""
    conditions, values = ["true"], list[object]()
    if scope.under:
        conditions.append("(f.path = ? or f.path >= ? and f.path < ?)")
        values += [stored(scope.under), *span(scope.under)]
    for condition, bound in ((f"{_DAY} >= ?", scope.since), (f"{_DAY} < ?", scope.before)):
        if bound:
            conditions.append(condition)
            values.append(bound)
    return " and ".join(conditions), values


def _groups_in(scope: Scope) -> tuple[str, list[object]]:
    where, values = _files_in(scope)
    if values:
        dated = "cross join pictures p on p.id = f.picture_id" if scope.since or scope.before else ""
        where = f"""exists (
            select 1 from members m cross join files f on f.id = m.file_id {dated} where m.group_id = g.id and {where}
        )"""
    return (f"kind = ? and {where}", [scope.kind, *values]) if scope.kind else (where, values)


def group_ids(catalog: Catalog, scope: Scope, limit: int = -1) -> list[int]:
    """Copies, then similar shots, each by the space to be won."""
    where, values = _groups_in(scope)
    sql = f"select id from groups g where {where} order by kind, spare_bytes desc, id limit ?"
    return catalog.column(sql, [*values, limit])


def groups_in(catalog: Catalog, scope: Scope, limit: int = -1) -> Iterator[Group]:
    return filter(None, (groups.load(catalog, group_id) for group_id in group_ids(catalog, scope, limit)))


def totals(catalog: Catalog, scope: Scope) -> dict[str, tuple[int, int]]:
    """For each kind, the number of groups and their spare bytes."""
    where, values = _groups_in(scope)
    rows = catalog.run(f"select kind, count(*), sum(spare_bytes) from groups g where {where} group by kind", values)
    return {"copy": (0, 0), "similar": (0, 0)} | {kind: (count, spare) for kind, count, spare in rows}


def photos(catalog: Catalog, scope: Scope, tags: tuple[str, ...] = ()) -> list[tuple[Path, int]]:
    """The path and picture of each present file that has all the tags."""
    where, values = _files_in(scope)
    where += " and exists (select 1 from picture_tags t where t.picture_id = p.id and tag = ? collate nocase)" * len(
        tags
    )
    return _photos(catalog, where, [*values, *(stored(tag.strip()) for tag in tags)])


def turned_photos(catalog: Catalog, scope: Scope) -> list[tuple[Path, int]]:
    """Those that were found to need a turn, or whose rotation the user has set."""
    where, values = _files_in(scope)
    turned = "(p.detected_rotation != 0 or p.id in (select picture_id from user_rotations))"
    return _photos(catalog, f"{where} and {turned}", values)


def _photos(catalog: Catalog, where: str, values: list[object]) -> list[tuple[Path, int]]:
    sql = f"""select f.path, p.id from files f join pictures p on p.id = f.picture_id
        where f.status = 'present' and {where} order by f.path"""
    return [(restored(path), picture_id) for path, picture_id in catalog.run(sql, values)]

"""Choosing groups and photos by kind, folder, date and tag."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import groups
from photod.catalog.database import Catalog, listed
from photod.catalog.events import first_day, last_day
from photod.catalog.groups import Group
from photod.catalog.kinds import GroupKind
from photod.catalog.paths import restored, span, stored

# Something about a picture's date. Until it is in the timeline, the file's own stands in.
_OF_DATE = """iif(
    p.id in (select picture_id from timeline), (select {} from timeline where picture_id = p.id), p.taken_at
)"""


@dataclass(frozen=True)
class Scope:
    """A group is in scope if one of its files is."""

    kind: GroupKind | None = None
    under: Path | None = None  # a folder, or one file
    since: str | None = None  # ISO times; the second is the first moment that is out
    before: str | None = None


def _files_in(scope: Scope) -> tuple[str, list[object]]:
    """A condition on `files f` and `pictures p`."""
    conditions, values = ["true"], list[object]()
    if scope.under:
        conditions.append("(f.path = ? or f.path >= ? and f.path < ?)")
        values += [stored(scope.under), *span(scope.under)]
    # As in a search, the period must hold all of a date that is only a year or a month.
    for day, comparison, bound in ((first_day, ">=", scope.since), (last_day, "<", scope.before)):
        if bound:
            conditions.append(f"{_OF_DATE.format(day('date'))} {comparison} ?")
            values.append(bound)
    return " and ".join(conditions), values


def survey(catalog: Catalog, scope: Scope, limit: int = -1) -> tuple[list[int], dict[str, tuple[int, int]]]:
    """The first groups' ids: copies, then similar photos, each by the space to be won. And the totals of each kind."""
    where, values = _files_in(scope)
    dated = "cross join pictures p on p.id = f.picture_id" if scope.since or scope.before else ""
    # A filter has to visit every group, so it does that once, in the order of the tables.
    chosen = (
        f"""materialized (select id, kind, spare_bytes from groups g not indexed where exists (
            select 1 from members m cross join files f on f.id = m.file_id {dated} where m.group_id = g.id and {where}
        ))"""
        if values
        else "not materialized (select id, kind, spare_bytes from groups)"
    )
    rows = catalog.rows(
        f"""with chosen as {chosen}
        select null, kind, count(*), sum(spare_bytes) from chosen group by kind
        union all select id, null, null, null from (
            select id from chosen where kind = coalesce(?, kind) order by kind, spare_bytes desc, id limit ?
        )""",
        [*values, scope.kind, limit],
    )
    totals = {kind: (count, size) for _, kind, count, size in rows if kind and scope.kind in (None, kind)}
    return [id_ for id_, kind, *_ in rows if not kind], {GroupKind.COPY: (0, 0), GroupKind.SIMILAR: (0, 0)} | totals


def group_ids(catalog: Catalog, scope: Scope) -> list[int]:
    return survey(catalog, scope)[0]


def loaded(catalog: Catalog, ids: Iterable[int]) -> Iterator[Group]:
    return filter(None, (groups.load(catalog, group_id) for group_id in ids))


def photos(catalog: Catalog, scope: Scope, tags: tuple[str, ...] = ()) -> list[tuple[Path, int]]:
    """The path and picture of each present file that has all the tags."""
    where, values = _files_in(scope)
    where += " and exists (select 1 from picture_tags t where t.picture_id = p.id and tag = ? collate nocase)" * len(
        tags
    )
    return _photos(catalog, where, [*values, *(stored(tag.strip()) for tag in tags)])


def non_keepers(catalog: Catalog, kind: GroupKind, picture_ids: Iterable[int]) -> set[Path]:
    """Those of these pictures' files that are in a group of this kind, and not its keeper."""
    sql = """select path from members m cross join groups g on g.id = m.group_id cross join files f on f.id = m.file_id
        where m.picture_id in (select value from json_each(?)) and kind = ? and keeper_id is not f.id"""
    return set(map(restored, catalog.column(sql, [listed(picture_ids), kind])))


def turned_photos(catalog: Catalog, scope: Scope) -> list[tuple[Path, int]]:
    """Those that were found to need a turn, or whose rotation the user has set."""
    where, values = _files_in(scope)
    turned = "p.duration is null and (p.detected_rotation != 0 or p.id in (select picture_id from user_rotations))"
    return _photos(catalog, f"{where} and {turned}", values)


def _photos(catalog: Catalog, where: str, values: list[object]) -> list[tuple[Path, int]]:
    sql = f"""select f.path, p.id from files f join pictures p on p.id = f.picture_id
        where f.status = 'present' and {where} order by f.path"""
    return [(restored(path), picture_id) for path, picture_id in catalog.run(sql, values)]

"""Groups of duplicates: what they are formed from, storing them, and reading them back."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import pictures
from photod.catalog.database import Catalog, listed
from photod.catalog.kinds import GroupKind
from photod.catalog.paths import restored
from photod.catalog.pictures import Picture
from photod.catalog.prints import SHARES_A_PRINT

_EACH = "(select value from json_each(:ids))"


@dataclass(frozen=True)
class Member:
    file_id: int
    path: Path
    size: int
    inode: tuple[int, int]  # with its device
    picture: Picture
    arrival: int = 0  # the same for the files of one scan, and higher for later ones


@dataclass(frozen=True)
class Group:
    kind: GroupKind
    keeper: Member
    others: Sequence[Member]
    reason: str  # why that keeper

    @property
    def id(self) -> int:
        """Stays the same for as long as the keeper does."""
        return 2 * self.keeper.file_id + (self.kind == GroupKind.SIMILAR)

    @property
    def members(self) -> list[Member]:
        return [self.keeper, *self.others]

    @property
    def spare_bytes(self) -> int:
        return sum(member.size for member in self.others)


@dataclass(frozen=True)
class Choice:
    """A keeper that the user picked."""

    kind: GroupKind
    picture_id: int
    file_id: int | None
    order: int


def connected(catalog: Catalog, picture_ids: Iterable[int]) -> set[int]:
    """These pictures and all that pairs link them to: as far as a change to one of them can reach."""
    sql = """with recursive reached (id) as (
        select value from json_each(?)
        union select b from pairs join reached on a = id
        union select a from pairs join reached on b = id
    ) select id from reached"""
    return set(catalog.column(sql, [listed(picture_ids)]))


def links(catalog: Catalog, picture_ids: Collection[int]) -> list[tuple[int, int, str]]:
    """The pairs that can form groups. A sheet is in no group on account of only some of its prints."""
    sql = f"select a, b, kind from pairs where a in {_EACH} and kind is not null and change != :partly"
    return [(a, b, kind) for a, b, kind in catalog.run(sql, {"ids": listed(picture_ids), "partly": SHARES_A_PRINT})]


def kept_apart(catalog: Catalog, picture_ids: Collection[int]) -> list[tuple[int, int]]:
    sql = f"select a, b from verdicts where a in {_EACH} and verdict != 'duplicate'"
    return [(a, b) for a, b in catalog.run(sql, {"ids": listed(picture_ids)})]


def choices(catalog: Catalog, picture_ids: Collection[int]) -> list[Choice]:
    sql = f"select kind, picture_id, file_id, id from chosen_keepers where picture_id in {_EACH}"
    return [Choice(*row) for row in catalog.run(sql, {"ids": listed(picture_ids)})]


def possible_members(catalog: Catalog, picture_ids: Collection[int]) -> list[Member]:
    """Their present files, leaving out pictures with one file and no pair."""
    where = """picture_id in (
        select value from json_each(:ids)
        where exists (select 1 from pairs where a = value) or exists (select 1 from pairs where b = value)
            or exists (select 1 from files where picture_id = value limit 1 offset 1)
    )"""
    return _members(catalog, where, picture_ids)


def _members(catalog: Catalog, where: str, ids: Iterable[int]) -> list[Member]:
    sql = f"""select id, path, size, device, inode, picture_id,
            coalesce((select max(last_file_id) from arrivals where last_file_id < files.id), 0)
        from files where status = 'present' and {where}"""
    rows = catalog.rows(sql, {"ids": listed(ids)})
    known = pictures.load(catalog, {row["picture_id"] for row in rows})
    return [
        Member(id_, restored(path), size, (device, inode), known[picture_id], arrival)
        for id_, path, size, device, inode, picture_id, arrival in rows
    ]


def end_arrival(catalog: Catalog) -> None:
    """Note that the files catalogued from now on are newcomers to those catalogued so far."""
    sql = "select max(id) from files having max(id) > (select coalesce(max(last_file_id), 0) from arrivals)"
    if last_file_id := catalog.value(sql):
        catalog.run("insert or ignore into arrivals values (?)", [last_file_id])


def has_developed_twin(catalog: Catalog, raw_file_id: int) -> bool:
    """Whether a JPEG or the like has the same name as this RAW file, up to the suffix."""
    sql = """select 1 from (select rtrim(path, replace(path, '.', '')) as stem from files where id = ?)
        cross join photos on path > stem and path < stem || '~' and instr(substr(path, length(stem) + 1), '.') = 0
        where status = 'present' and format != 'RAW'"""
    return bool(catalog.value(sql, [raw_file_id]))


def replace(catalog: Catalog, picture_ids: Collection[int], groups: Iterable[Group]) -> None:
    """Put these groups in place of those that the pictures were in."""
    sql = f"delete from groups where id in (select group_id from members where picture_id in {_EACH})"
    catalog.run(sql, {"ids": listed(picture_ids)})
    for group in groups:
        catalog.run(
            "insert or replace into groups values (?, ?, ?, ?, ?)",
            [group.id, group.kind, group.keeper.file_id, group.reason, group.spare_bytes],
        )
        catalog.run_many(
            "insert into members values (?, ?, ?)",
            ((group.id, member.file_id, member.picture.id) for member in group.members),
        )


def regroup_all(catalog: Catalog) -> None:
    catalog.run("insert into regroupings select distinct picture_id from members")


def load(catalog: Catalog, group_id: int) -> Group | None:
    """None where the group has lost its keeper or all the others since it was formed."""
    for kind, keeper_id, reason in catalog.rows("select kind, keeper_id, reason from groups where id = ?", [group_id]):
        where = f"(id, picture_id) in (select file_id, picture_id from members where group_id in {_EACH})"
        members = {member.file_id: member for member in _members(catalog, where, [group_id])}
        if keeper_id in members and len(members) > 1:
            keeper = members.pop(keeper_id)
            return Group(GroupKind(kind), keeper, sorted(members.values(), key=lambda member: member.path), reason)
    return None


def totals(catalog: Catalog) -> dict[str, tuple[int, int]]:
    """For each kind, the number of groups and their spare bytes."""
    rows = catalog.run("select kind, count(*), sum(spare_bytes) from groups group by kind")
    return {GroupKind.COPY: (0, 0), GroupKind.SIMILAR: (0, 0)} | {kind: (count, size) for kind, count, size in rows}

"""Writing what the user decided about duplicates and rotations, and where a review has got to."""

from collections.abc import Iterable

from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog
from photod.catalog.kinds import GroupKind, PairKind, UserVerdict

TABLES = ("verdicts", "chosen_keepers", "user_rotations")


def give(catalog: Catalog, a: int, b: int, verdict: UserVerdict) -> None:
    """On two pictures, and between the copies of each where they are not copies of one another."""
    ours, theirs = copies_of(catalog, a), copies_of(catalog, b)
    pairs = [(a, b)] if b in ours else [(x, y) for x in ours for y in theirs if x != y]
    catalog.run_many("insert or replace into verdicts values (?, ?, ?)", ([*sorted(two), verdict] for two in pairs))


def are_kept_apart(catalog: Catalog, a: int, b: int) -> bool:
    sql = "select 1 from verdicts where a = ? and b = ? and verdict != 'duplicate'"
    return bool(catalog.value(sql, sorted((a, b))))


def choose_keeper(catalog: Catalog, kind: GroupKind, picture_id: int, file_id: int) -> None:
    sql = "insert or replace into chosen_keepers (kind, picture_id, file_id) values (?, ?, ?)"
    catalog.run(sql, [kind, picture_id, file_id])


def relation(catalog: Catalog, a: int, b: int) -> tuple[str, str]:
    """The kind of pair that two pictures make, and what differs."""
    if a == b:
        return PairKind.EXACT, ""
    for kind, change in catalog.rows(
        "select kind, change from pairs where a = ? and b = ? and kind not null", sorted((a, b))
    ):
        return kind, change
    # Among similar shots, the pair may be between a copy of each.
    sql = "select kind, change from pairs where a = ? and b = ? and kind != 'copy'"
    for x in copies_of(catalog, a):
        for y in copies_of(catalog, b):
            for kind, change in catalog.rows(sql, sorted((x, y))):
                return kind, change
    return "similar", ""


def set_rotation(catalog: Catalog, picture_id: int, degrees: int) -> None:
    catalog.run_many(
        "insert or replace into user_rotations values (?, ?)",
        [(copy, (degrees - turn) % 360) for copy, turn in copies_of(catalog, picture_id).items()],
    )


def has_user_rotation(catalog: Catalog, picture_id: int) -> bool:
    return bool(catalog.value("select 1 from user_rotations where picture_id = ?", [picture_id]))


def copy_group_led_by(catalog: Catalog, file_id: int, picture_id: int) -> int | None:
    sql = """select id from members join groups on id = group_id
        where picture_id = ? and kind = 'copy' and keeper_id = ?"""
    return catalog.value(sql, [picture_id, file_id])


def skipped(catalog: Catalog) -> set[int]:
    return set(catalog.column("select group_id from skipped_groups"))


def skip(catalog: Catalog, group_id: int) -> None:
    catalog.run("insert or ignore into skipped_groups values (?)", [group_id])


def unskip(catalog: Catalog, group_ids: Iterable[int]) -> None:
    with catalog.transaction():
        catalog.run_many("delete from skipped_groups where group_id = ?", ([id_] for id_ in group_ids))

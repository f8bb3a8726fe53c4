"""Passing what the user decided about a picture on to its copies, and to a file's next version."""

from collections.abc import Iterator

from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog, Values
from photod.catalog.kinds import GroupKind

# The tables that hold what was said of one picture, in a column `picture_id`.
_OF_ONE_PICTURE = ("user_rotations", "user_tags", "user_dates", "annotations", "event_pins")
OF_A_SHEET = ("user_dates", "annotations", "event_pins")  # those that the prints cut from it inherit
# The tables whose rows are inherited, with the columns that name a picture.
INHERITED = {**dict.fromkeys([*_OF_ONE_PICTURE, "chosen_keepers"], ("picture_id",)), "verdicts": ("a", "b")}


def share_between_copies(catalog: Catalog, a: int, b: int) -> None:
    """For a new copy pair: the whole set gets the decisions of both. Nothing passes if the user set them apart."""
    for source, other in ((a, b), (b, a)):
        copies = copies_of(catalog, source)
        if other in copies:
            has_decisions = any(_rows(catalog, table, source) for table in INHERITED)
            for target in copies.keys() - {source} if has_decisions else [other]:
                pass_on(catalog, source, target, copies[target])


def pass_on(catalog: Catalog, source: int, target: int, turn: int) -> None:
    """Give the target, which is the source turned clockwise by `turn`, each decision that it has no say on."""
    for table, row in list(_passing(catalog, source, target)):
        catalog.insert(table, as_inherited(table, row, source, target, turn), "ignore")
    # With the newest action, so that undoing one can reach what it led to.
    sql = "insert or replace into inheritances select ?, ?, ?, id from actions order by id desc limit 1"
    catalog.run(sql, [source, target, turn])


def pass_on_to_print(catalog: Catalog, sheet: int, cut_print: int) -> None:
    """Give a print the date, the notes and the event of the sheet that it was cut from."""
    for table in OF_A_SHEET:
        for row in _rows(catalog, table, sheet):
            catalog.insert(table, as_inherited(table, row, sheet, cut_print, 0), "ignore")


def _passing(catalog: Catalog, source: int, target: int) -> Iterator[tuple[str, Values]]:
    yield from ((table, row) for table in _OF_ONE_PICTURE for row in _rows(catalog, table, source))
    for row in _rows(catalog, "chosen_keepers", source):
        # Among copies it is a file that was chosen, so the choice goes only where that file went.
        sql = "select 1 from files where id = ? and picture_id = ?"
        if row["kind"] == GroupKind.SIMILAR or catalog.value(sql, [row["file_id"], target]):
            yield "chosen_keepers", row
    for row in _rows(catalog, "verdicts", source):
        if row["a"] != row["b"]:
            if target not in (row["a"], row["b"]):
                yield "verdicts", row
        # Identical files that are all to be kept say nothing of a later copy, only of one of them saved again.
        elif not catalog.value("select 1 from pairs where a = ? and b = ?", sorted((source, target))):
            yield "verdicts", row
            catalog.insert("verdicts", row | dict(zip("ab", sorted((source, target)), strict=True)), "ignore")


def take_over(catalog: Catalog, source: int, target: int, turn: int) -> None:
    """For a file that is back at bytes it had before: what the user has withdrawn since must not return with them."""
    sql = "select 1 from inheritances where (source, target) in (values (:a, :b), (:b, :a))"
    if catalog.value(sql, {"a": source, "b": target}):
        for table in _OF_ONE_PICTURE:
            current = [as_inherited(table, row, source, target, turn) for row in _rows(catalog, table, source)]
            for row in _rows(catalog, table, target):
                if as_inherited(table, row, target, target, 0) not in current:
                    catalog.delete(table, row)
    pass_on(catalog, source, target, turn)


def inherited_since(catalog: Catalog, action_id: int, picture_id: int) -> dict[int, int]:
    """The pictures that have inherited from this one since an action, at any remove, each with its turn."""
    rows = catalog.run(
        """with recursive line (id, turn) as (
            select :id, 0
            union select target, (line.turn + inheritances.turn) % 360 from line join inheritances on source = id
            where last_action >= :action
        ) select id, turn from line where id != :id""",
        {"id": picture_id, "action": action_id},
    )
    return dict(rows)


def as_inherited(table: str, row: Values, source: int, target: int, turn: int) -> Values:
    """The row that the target is given for one of the source's."""
    if not row:
        return row
    naming = {name: target for name in INHERITED[table] if row[name] == source}
    row = {name: value for name, value in row.items() if name != "id"} | naming
    if table == "user_rotations":
        row["degrees"] = (row["degrees"] - turn) % 360
    if table == "verdicts":
        row["a"], row["b"] = sorted((row["a"], row["b"]))
    return row


def _rows(catalog: Catalog, table: str, picture_id: int) -> list[Values]:
    where = " or ".join(f"{column} = :id" for column in INHERITED[table])
    return [dict(row) for row in catalog.run(f"select * from {table} where {where} order by 1", {"id": picture_id})]

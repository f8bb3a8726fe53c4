"""What the user decided about a picture, which its copies and successors share."""

from typing import Any

from photod.catalog.database import Catalog

# The columns that hold what was said of one picture.
_SAYING = {
    "user_rotations": "degrees",
    "user_tags": "tag, present",
    "user_dates": "date",
    "annotations": "level, text",
    "event_pins": "event_id, attracts",
}
# The tables whose rows are inherited, with the columns that name a picture.
INHERITED = {**dict.fromkeys([*_SAYING, "chosen_keepers"], ("picture_id",)), "verdicts": ("a", "b")}


def with_copies(catalog: Catalog, picture_id: int) -> dict[int, int]:
    """A picture and its copies, each with the clockwise turn that takes the picture to it."""
    rows = catalog.run(
        """select iif(a = :id, b, a), iif(a = :id, turn, (360 - turn) % 360) from pairs left join verdicts using (a, b)
        where (a = :id or b = :id) and kind = 'copy' and verdict is not 'different'""",
        {"id": picture_id},
    )
    return {picture_id: 0} | dict(rows)


def pass_on(catalog: Catalog, source: int, heir: int, turn: int) -> None:
    """Give the heir, which is the source turned clockwise by `turn`, each decision that it has no say of its own on."""
    catalog.run("insert into successions values (?, ?, ?)", [source, heir, turn])


def take_over(catalog: Catalog, source: int, heir: int, turn: int) -> None:
    """For a file that is back at bytes it had before: what the user has withdrawn since must not return with them."""
    sql = "select 1 from heirs where (source, heir) in (values (?1, ?2), (?2, ?1))"
    if catalog.value(sql, [source, heir]):
        for table, columns in _SAYING.items():
            theirs = "(degrees - :turn + 360) % 360" if table == "user_rotations" else columns
            catalog.run(
                f"""delete from {table} where picture_id = :heir
                and ({columns}) not in (select {theirs} from {table} where picture_id = :source)""",
                {"source": source, "heir": heir, "turn": turn},
            )
    pass_on(catalog, source, heir, turn)


def heirs_since(catalog: Catalog, action_id: int, picture_id: int) -> dict[int, int]:
    """The pictures that have inherited from this one since an action, at any remove, each with its turn."""
    rows = catalog.run(
        """with recursive line (id, turn) as (
            select :id, 0
            union select heir, (line.turn + heirs.turn) % 360 from line join heirs on source = id
            where last_action >= :action
        ) select id, turn from line where id != :id""",
        {"id": picture_id, "action": action_id},
    )
    return dict(rows)


def as_inherited(table: str, row: dict[str, Any], source: int, heir: int, turn: int) -> dict[str, Any]:
    """The row that an heir was given."""
    if not row:
        return row
    naming = {name: heir for name in INHERITED[table] if row[name] == source}
    row = {name: value for name, value in row.items() if name != "id"} | naming
    if table == "user_rotations":
        row["degrees"] = (row["degrees"] - turn) % 360
    if table == "verdicts":
        row["a"], row["b"] = sorted((row["a"], row["b"]))
    return row

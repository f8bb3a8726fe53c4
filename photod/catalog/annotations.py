"""The user's notes and dates."""

from collections.abc import Iterable

from photod.catalog.database import Catalog
from photod.catalog.kinds import NoteOwner

TABLES = ("annotations", "user_dates", "event_pins")


def add(catalog: Catalog, owner: NoteOwner, ids: Iterable[int], level: str, text: str, words: str) -> None:
    sql = f"insert or ignore into annotations ({owner}_id, level, text, words) values (?, ?, ?, ?)"
    catalog.run_many(sql, ([id_, level, text, words] for id_ in ids))


def remove(catalog: Catalog, owner: NoteOwner, ids: Iterable[int], level: str | None, words: str | None) -> int:
    """None stands for any. Returns how many went."""
    sql = f"delete from annotations where {owner}_id = ? and level = coalesce(?, level) and words = coalesce(?, words)"
    return sum(catalog.run(sql, [id_, level, words]).rowcount for id_ in ids)


def of(catalog: Catalog, owner: NoteOwner, id_: int | None) -> list[tuple[str, str]]:
    """Level and text, oldest first."""
    sql = f"select level, text from annotations where {owner}_id = ? order by id"
    return [(level, text) for level, text in catalog.run(sql, [id_])]


def set_date(catalog: Catalog, picture_ids: Iterable[int], date: str | None) -> None:
    if date:
        catalog.run_many("insert or replace into user_dates values (?, ?)", ([id_, date] for id_ in picture_ids))
    else:
        catalog.run_many("delete from user_dates where picture_id = ?", ([id_] for id_ in picture_ids))

"""The one queue of work that is owed to pictures. Triggers add to it in the transaction that causes the work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum

from photod.catalog.database import Catalog, listed


class Stage(StrEnum):
    """The built-in kinds of work, most urgent first. An analyser with a job adds a stage under its own name."""

    DESCRIBE = "describe"  # read the file again
    MATCH = "match"  # look for its duplicates
    GROUP = "group"
    SIDECAR = "sidecar"
    INDEX = "index"  # its date, place and text
    EVENT = "event"
    RETAG = "retag"  # its word embedding has come


def waiting(catalog: Catalog, stage: str, limit: int = -1) -> list[int]:
    return catalog.column("select picture_id from due_work where stage = ? limit ?", [stage, limit])


def within_reach(catalog: Catalog, stage: str, limit: int, but: Iterable[int] = ()) -> list[int]:
    """The waiting pictures that have a present file, the latest taken first."""
    sql = """select picture_id from due_work q cross join pictures p on p.id = q.picture_id
        where stage = ? and picture_id not in (select value from json_each(?))
            and exists (select 1 from files where picture_id = p.id and status = 'present')
        order by clock desc, picture_id desc limit ?"""
    return catalog.column(sql, [stage, listed(but), limit])


def count(catalog: Catalog, stage: str) -> int:
    """How many pictures that have a present file are owed this work."""
    sql = """select (select count(*) from pending where stage = ?1) - (
        select count(distinct picture_id) from files f indexed by files_absent cross join pending using (picture_id)
        where status != 'present' and stage = ?1
            and not exists (select 1 from files where picture_id = f.picture_id and status = 'present')
    )"""
    return catalog.value(sql, [stage])


def add(catalog: Catalog, stage: str, picture_ids: Iterable[int]) -> None:
    catalog.run("insert or ignore into pending select ?, value from json_each(?)", [stage, listed(picture_ids)])


def add_all(catalog: Catalog, stage: str) -> None:
    catalog.run("insert or ignore into pending select distinct ?, picture_id from files", [stage])


def finish(catalog: Catalog, stage: str, picture_ids: Iterable[int]) -> None:
    catalog.run_many("delete from pending where stage = ? and picture_id = ?", ((stage, id_) for id_ in picture_ids))


@contextmanager
def only_own_work(catalog: Catalog) -> Iterator[None]:
    """Narrow `due_work` to what this connection queues from now on, so that a command does not work off an import."""
    if is_narrowed(catalog):
        yield
        return
    catalog.run("create temp table own_work (stage, picture_id, primary key (stage, picture_id)) without rowid")
    catalog.run(
        """create temp trigger note_own_work before insert on main.pending
        begin insert into own_work values (new.stage, new.picture_id) on conflict do nothing; end"""
    )
    catalog.run("create temp view due_work as select * from own_work cross join pending using (stage, picture_id)")
    try:
        yield
    finally:
        catalog.run("drop view temp.due_work")
        catalog.run("drop trigger temp.note_own_work")
        catalog.run("drop table temp.own_work")


def is_narrowed(catalog: Catalog) -> bool:
    return bool(catalog.value("select 1 from temp.sqlite_master where name = 'own_work'"))


def take_on(catalog: Catalog, stages: Iterable[str], picture_ids: Iterable[int]) -> None:
    """Within `only_own_work`, count what these pictures are already owed at these stages as this connection's."""
    sql = "insert or ignore into own_work select s.value, p.value from json_each(?) s, json_each(?) p"
    catalog.run(sql, [listed(stages), listed(picture_ids)])

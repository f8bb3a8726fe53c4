"""The journal of the user's actions, which `photod undo` reverses from the newest back."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from photod.catalog import inheritance
from photod.catalog.database import Catalog, Values
from photod.catalog.paths import restored_text, stored
from photod.errors import PhotodError

Change = tuple[str, Values, Values]  # a table, and a row before and after
_EVENTS = {"insert": ("new",), "delete": ("old",), "update": ("old", "new")}


@dataclass(frozen=True)
class Action:
    id: int
    description: str
    done_at: str


@contextmanager
def undoable(catalog: Catalog, description: str, *tables: str) -> Iterator[None]:
    """One transaction, whose changes to the named tables `photod undo` will reverse.

        with journal.undoable(catalog, "tag 3 photos as beach", "user_tags"):
            ...

    The description completes "Undid: ". Name the tables that hold the decision itself, and not those worked out from
    it: undoing deletes, inserts and updates the same rows, so their triggers fire, and then does what is pending.
    The tables must be ordinary ones, with no paths in them. A block that changes nothing leaves no action behind.
    """
    with catalog.transaction():
        action_id = begin(catalog, description)
        with recording(catalog, action_id, *tables):
            yield
        if not catalog.value("select 1 from row_changes where action_id = ?", [action_id]):
            drop(catalog, action_id)


def begin(catalog: Catalog, description: str) -> int:
    return catalog.column("insert into actions (description) values (?) returning id", [stored(description)])[0]


def describe(catalog: Catalog, action_id: int, description: str) -> None:
    catalog.run("update actions set description = ? where id = ?", [stored(description), action_id])


def drop(catalog: Catalog, action_id: int) -> None:
    catalog.run("delete from actions where id = ?", [action_id])


def newest_first(catalog: Catalog, limit: int = -1) -> list[Action]:
    rows = catalog.run("select id, description, done_at from actions order by id desc limit ?", [limit])
    return [Action(id_, restored_text(description), done_at) for id_, description, done_at in rows]


def make_commits_durable(catalog: Catalog) -> None:
    """From now on a commit survives a power cut, as it must before a file is moved on the strength of it."""
    catalog.run("pragma synchronous = full")


@contextmanager
def recording(catalog: Catalog, action_id: int, *tables: str) -> Iterator[None]:
    """Add the changes made to these tables to an action that has begun."""
    columns = {table: catalog.column("select name from pragma_table_info(?)", [table]) for table in tables}
    changes: list[tuple[int, str, str | None, str | None]] = []

    def note(table: str, event: str, *values: object) -> None:
        names = columns[table]
        old = None if event == "insert" else _encoded(dict(zip(names, values[: len(names)], strict=True)))
        new = None if event == "delete" else _encoded(dict(zip(names, values[-len(names) :], strict=True)))
        if old != new:
            changes.append((action_id, table, old, new))

    catalog.connection.create_function("note_change", -1, note)
    with catalog.transaction():
        for table in tables:
            for event, sides in _EVENTS.items():
                values = ", ".join(f'{side}."{name}"' for side in sides for name in columns[table])
                catalog.run(
                    f"""create temp trigger "note_{event}_{table}" after {event} on main."{table}"
                    begin select note_change('{table}', '{event}', {values}); end"""
                )
        yield  # after an error, the rollback takes the triggers with it
        for table in tables:
            for event in _EVENTS:
                catalog.run(f'drop trigger temp."note_{event}_{table}"')
        catalog.run_many("insert into row_changes values (null, ?, ?, ?, ?)", changes)


def reverse(catalog: Catalog, action_id: int) -> None:
    """Put back the rows that an action changed, and take it off the journal."""
    sql = "select table_name, old_row, new_row from row_changes where action_id = ? order by id desc"
    try:
        with catalog.transaction():
            catalog.run("pragma defer_foreign_keys = on")
            changes = [(table, _decoded(old), _decoded(new)) for table, old, new in catalog.rows(sql, [action_id])]
            for change in changes:
                _put_back(catalog, *change)
            for change in _passed_on(catalog, action_id, changes):
                _put_back_inherited(catalog, *change)
            drop(catalog, action_id)
    except sqlite3.IntegrityError as error:
        raise PhotodError("what it changed is no longer in the catalog; `photod undo --skip` passes over it") from error


def _passed_on(catalog: Catalog, action_id: int, changes: list[Change]) -> Iterator[Change]:
    """The changes as they reached files that were saved again, and copies that arrived, after the action."""
    named = [
        (table, old, new, (new or old)[column])
        for table, old, new in changes
        for column in inheritance.INHERITED.get(table, ())
    ]
    direct = {picture_id for *_, picture_id in named}
    for table, old, new, picture_id in named:
        for target, turn in inheritance.inherited_since(catalog, action_id, picture_id).items():
            if target not in direct:
                before, after = (inheritance.as_inherited(table, row, picture_id, target, turn) for row in (old, new))
                yield table, before, after


def _put_back_inherited(catalog: Catalog, table: str, old: Values, new: Values) -> None:
    """Only where the picture has no other say of its own."""
    if new:
        catalog.delete(table, new)
    if old:
        catalog.insert(table, old, "ignore")


def _put_back(catalog: Catalog, table: str, old: Values, new: Values) -> None:
    if not new:
        catalog.insert(table, old, "replace")
        return
    key = catalog.column("select name from pragma_table_info(?) where pk", [table]) or list(new)
    where, identity = " and ".join(f'"{name}" is ?' for name in key), [new[name] for name in key]
    if old:
        changed = {name: value for name, value in old.items() if value != new[name]}
        settings = ", ".join(f'"{name}" = ?' for name in changed)
        catalog.run(f'update "{table}" set {settings} where {where}', [*changed.values(), *identity])
    else:
        catalog.run(f'delete from "{table}" where {where}', identity)


def _encoded(row: Values) -> str:
    return json.dumps(row, separators=(",", ":"), default=lambda blob: [blob.hex()])


def _decoded(text: str | None) -> Values:
    row = json.loads(text or "{}")
    return {name: bytes.fromhex(value[0]) if isinstance(value, list) else value for name, value in row.items()}

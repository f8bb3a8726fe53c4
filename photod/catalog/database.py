"""Opening the catalog, transactions, and SQLite's errors in users' terms."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from photod.errors import PhotodError

APPLICATION_ID = int.from_bytes(b"phod")
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
BUSY_SECONDS = 60  # that a command waits for a write lock; the daemon waits for ever
OLDEST_SQLITE = (3, 38)  # the first with the JSON functions built in

Parameters = Sequence[Any] | Mapping[str, Any]
Row = sqlite3.Row
Values = dict[str, Any]  # a row, by column


class Catalog:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.connection = connection
        self.while_locked: Callable[[], None] | None = None  # with this, it waits however long a lock is held

    def run(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:  # SQLite waits a second at a time, since Python handles no signal meanwhile
            try:
                return self.connection.execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                if self.while_locked:
                    self.while_locked()
                elif time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def run_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self.transaction():
            self.connection.executemany(sql, rows)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        return self.run(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.run(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        with closing(self.run(sql, parameters)) as cursor:
            row = cursor.fetchone()
        return row[0] if row else None

    def insert(self, table: str, row: Values, on_conflict: str = "abort") -> None:
        names, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
        self.run(f'insert or {on_conflict} into "{table}" ({names}) values ({marks})', [*row.values()])

    def delete(self, table: str, values: Values) -> None:
        """Delete the rows that have all these values."""
        where = " and ".join(f'"{name}" is ?' for name in values)
        self.run(f'delete from "{table}" where {where}', [*values.values()])

    def setting(self, key: str) -> Any:
        return self.value("select value from settings where key = ?", [key])

    def remember(self, key: str, value: object) -> None:
        self.run("insert or replace into settings values (?, ?)", [key, value])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, since a read that turns into a write cannot wait for it. May be nested."""
        if self.connection.in_transaction:
            yield
            return
        self.run("begin immediate")
        with self.connection:
            yield


def listed(values: Iterable[object]) -> str:
    """One parameter that holds any number of values, for `in (select value from json_each(?))`."""
    return json.dumps(list(values))


@contextmanager
def open_catalog(path: Path, create: bool = False) -> Iterator[Catalog]:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise PhotodError(f"photod needs SQLite {needed} or newer, but this Python has {sqlite3.sqlite_version}")
    if not path.exists():
        if not create:
            raise PhotodError(f"there is no catalog at {path}; make one with `photod scan DIR`")
        _create(path)
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
            connection.row_factory = Row
            catalog = Catalog(path, connection)
            _bring_up_to_date(catalog)
            connection.executescript(
                "pragma foreign_keys = on; pragma synchronous = normal; pragma recursive_triggers = on;"
                "pragma journal_size_limit = 67108864"
            )
            yield catalog
    except sqlite3.Error as error:
        if (message := _explain(error, path)) is None:
            raise
        raise PhotodError(message) from error


def _create(path: Path) -> None:
    from photod.mounts import mounts_of

    if any(mount.is_remote for mount in mounts_of(path)):
        raise PhotodError(f"{path} is on a network drive, where SQLite is not safe; name a local file with --catalog")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)  # SQLite gives the journal files the same mode
    except OSError as error:
        raise PhotodError(f"cannot create the catalog {path}: {error.strerror}") from error


def _bring_up_to_date(catalog: Catalog) -> None:
    application, version, tables = catalog.rows(
        "select *, (select count(*) from sqlite_master) from pragma_application_id, pragma_user_version"
    )[0]
    if tables and application != APPLICATION_ID:
        raise PhotodError(f"{catalog.path} is another program's database, not a photod catalog")
    if version > len(MIGRATIONS):
        raise PhotodError(f"{catalog.path} was written by a newer photod (format {version}); upgrade photod to open it")
    if version < len(MIGRATIONS):
        from photod.catalog.upgrade import upgrade  # sqlite-utils takes longer to import than `status` may run

        upgrade(catalog)
    elif os.access(catalog.path, os.W_OK) and catalog.value("pragma journal_mode") != "wal":
        catalog.run("pragma journal_mode = wal")  # a restored backup


def _explain(error: sqlite3.Error, path: Path) -> str | None:
    damaged = f"the catalog {path} is damaged or is not a catalog; restore the newest backup from {path}.backups"
    return {
        sqlite3.SQLITE_FULL: f"the disk that holds the catalog {path} is full; free some space and run this again",
        sqlite3.SQLITE_IOERR: f"cannot read or write the catalog {path}; its disk may be full, failing or unplugged",
        sqlite3.SQLITE_READONLY: f"the catalog {path}, its folder, or a -wal or -shm file beside it is read-only",
        sqlite3.SQLITE_CANTOPEN: f"cannot open the catalog {path}; it must be a file in a folder that you can write to",
        sqlite3.SQLITE_BUSY: f"another program has kept the catalog {path} locked for {BUSY_SECONDS} s",
        sqlite3.SQLITE_CORRUPT: damaged,
        sqlite3.SQLITE_NOTADB: damaged,
    }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)

"""Applying the files in migrations/. The format version is their number, and a released one is never edited."""

from collections.abc import Callable
from pathlib import Path

from sqlite_utils import Database, Migrations

from photod.catalog.database import APPLICATION_ID, MIGRATIONS, Catalog


def upgrade(catalog: Catalog) -> None:
    migrations = Migrations("photod")
    for script in MIGRATIONS:
        migrations(name=script.stem)(_running(script))
    catalog.run("pragma page_size = 16384")  # several rows of features to a page; no effect once there are tables
    catalog.run("pragma journal_mode = wal")
    database = Database(catalog.connection, execute_plugins=False)
    with catalog.transaction():
        migrations.apply(database)
        catalog.run(f"pragma application_id = {APPLICATION_ID}")
        catalog.run(f"pragma user_version = {len(MIGRATIONS)}")


def _running(script: Path) -> Callable[[Database], None]:
    def run(database: Database) -> None:
        database.executescript(script.read_text(encoding="utf-8"))

    return run

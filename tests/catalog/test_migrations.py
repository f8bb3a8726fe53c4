"""Catalogs out there were made by these very files, so a change of format is a new file."""

import hashlib
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from photod.catalog.database import MIGRATIONS
from tests.actions.helpers import on_disk

RELEASED = {
    "01_photos.sql": "80e29a8a29e46d0f",
    "02_duplicates.sql": "5d39e6446941609f",
    "03_actions.sql": "b8018302b5f62207",
    "04_organize.sql": "1ff9fa77be3ee173",
    "05_learning.sql": "642e7e908ec9f6c6",
    "06_heirs.sql": "49c9c2221da9d7f1",
}


def test_no_released_migration_is_edited():
    assert {path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in MIGRATIONS[:6]} == RELEASED


# What release 0.1 showed, by view or table of decisions. Event names and dates that it worked out may improve.
KEPT = {
    "photos": "id, path, sha256, width, height, taken_at, camera, rotation, rotation_source, status, size",
    "photos where taken_at not null": "id, date, lat, lon",
    "photo_tags where source != 'model'": "path, tag, source",
    "duplicate_pairs": "path_a, path_b, kind",
    "duplicate_groups": "kind, path, keeper",
    "photo_events where name = 'Summer'": "event_id, path",
    "photo_annotations": "*",
    "trashed_files": "*",
    "verdicts": "*",
    "user_dates": "picture_id, date",
    "user_rotations": "*",
    "taught_tags": "tag",
    "actions": "*",
}


def contents(library):
    return {name: sorted(library.query(f"select {columns} from {name}")) for name, columns in KEPT.items()}


@pytest.fixture
def released(library):
    """Photos and a catalog that release 0.1 made under /srv/household, full of decisions and their history."""
    with tarfile.open(Path(__file__).with_name("format6.tar.xz")) as archive:
        archive.extractall(library.home, filter="data")
    with closing(sqlite3.connect(library.catalog)) as db, db:
        assert db.execute("pragma user_version").fetchone() == (6,)
        sql = """select t.name, c.name from sqlite_master t join pragma_table_info(t.name) c
            where t.type = 'table' and c.name like '%path'"""
        for table, column in db.execute(sql).fetchall():
            db.execute(f"update {table} set {column} = replace({column}, '/srv/household', ?)", [str(library.home)])
    return library


def test_a_format_6_catalog_opens_whole_and_stays_so_after_its_backfill(released):
    before = contents(released)
    assert all(before.values())
    assert released.json("status")[0]["backlog"] > 0
    assert released.query("pragma user_version") == [(len(MIGRATIONS),)]
    assert contents(released) == before
    released.scan()
    assert released.json("status")[0]["backlog"] == 0
    assert contents(released) == before
    assert released.query("pragma integrity_check") == [("ok",)]
    assert released.query("pragma foreign_key_check") == []
    assert released.photos("date")["scans/astronaut.jpg"] == "1995"
    for words, name in [("attic", "astronaut.jpg"), ("pet", "cat.jpg"), ("Paris", "cat.jpg")]:
        assert name in [Path(row["path"]).name for row in released.json("search", "--exact", words)]


@pytest.mark.parametrize("scanned", [False, True])
def test_every_action_of_a_format_6_catalog_can_be_undone(released, scanned):
    rotated = on_disk(released)["scans/astronaut.jpg"]
    if scanned:
        released.scan()
    for _ in released.json("undo", "--list"):
        released.run("undo")
    assert "mail/cat.jpg" in on_disk(released)
    assert on_disk(released)["scans/astronaut.jpg"] != rotated
    assert released.query("select tag from photo_tags where source != 'model'") == []
    assert released.query("select * from photo_annotations") == released.query("select * from verdicts") == []
    assert "Summer" not in [event["name"] for event in released.json("events")]

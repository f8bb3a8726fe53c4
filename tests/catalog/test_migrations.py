"""Catalogs out there were made by these very files, so a change of format is a new file."""

import hashlib

from photod.catalog.database import MIGRATIONS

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

"""Rotating copies of the catalog, which holds decisions that no rescan can bring back."""

import os
import shutil
from datetime import UTC, datetime

from photod.catalog.database import Catalog
from photod.errors import PhotodError


def back_up(catalog: Catalog, keep: int) -> None:
    """Old backups go only once the new one is whole. VACUUM reads every table, so a damaged catalog fails here."""
    if not keep:
        return
    folder = catalog.path.with_name(f"{catalog.path.name}.backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    partial = folder / "partial"
    partial.unlink(missing_ok=True)
    if shutil.disk_usage(folder).free < 2 * catalog.path.stat().st_size:
        raise PhotodError(f"too little free space in {folder} to back up the catalog")
    partial.touch(mode=0o600)
    try:
        catalog.run("vacuum into cast(? as text)", [os.fsencode(partial)])
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}.db")
    finally:
        partial.unlink(missing_ok=True)
    for old in sorted(folder.glob("????-??-??T??????Z.db"))[:-keep]:
        old.unlink()

"""What the daemon found when it checked the cards in its inboxes. A finding holds while nothing has changed."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from photod.catalog.database import Catalog
from photod.catalog.paths import restored, stored


class CardCheck(NamedTuple):
    path: Path
    files: int | None  # None while it is being checked
    doubts: int | None  # files without a verified copy


def mounted(catalog: Catalog) -> list[CardCheck]:
    """One whose finding is out of date counts as being checked."""
    return [
        CardCheck(card, *((files, doubts) if now == state else (None, None)))
        for path, state, files, doubts in catalog.rows("select * from cards order by path")
        if (now := _state(catalog, card := restored(path)))
    ]


def begin(catalog: Catalog, card: Path) -> bool:
    """False where the card's last finding still holds."""
    if any(known.path == card and known.doubts is not None for known in mounted(catalog)):
        return False
    catalog.run("insert or replace into cards values (?, ?, null, null)", [stored(card), _state(catalog, card) or ""])
    return True


def finish(catalog: Catalog, card: Path, files: int, doubts: int) -> None:
    catalog.run("update cards set files = ?, doubts = ? where path = ?", [files, doubts, stored(card)])


def forget(catalog: Catalog, changed: Path | None = None) -> None:
    """Drop the finding on the card that holds a path, or on all."""
    for path in catalog.column("select path from cards"):
        if changed is None or changed.is_relative_to(restored(path)) or not restored(path).is_mount():
            catalog.run("delete from cards where path = ?", [path])


def _state(catalog: Catalog, card: Path) -> str | None:
    """Differs for another card, a card with other contents, or a library that has lost a file. None if unmounted."""
    with suppress(OSError):
        if card.is_mount():
            space = os.statvfs(card)
            lost = catalog.rows("select count(*), total(id) from files where status != 'present'")[0]
            filed = catalog.value("select count(*) from imports")
            return str((card.stat().st_dev, space.f_fsid, space.f_blocks, space.f_bfree, *lost, filed))
    return None

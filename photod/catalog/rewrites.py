"""The files that an action rewrote, and how to get their old bytes back."""

from dataclasses import dataclass
from pathlib import Path

from photod.catalog.database import Catalog, listed
from photod.catalog.paths import restored, stored


@dataclass(frozen=True)
class Rewrite:
    path: Path
    old_sha256: str | None  # None where there was no file
    new_sha256: str
    old_mtime_ns: int | None
    reversal: bytes


def add(catalog: Catalog, action_id: int, rewrite: Rewrite) -> None:
    catalog.run(
        "insert into rewrites values (null, ?, ?, ?, ?, ?, ?)",
        [
            action_id,
            stored(rewrite.path),
            rewrite.old_sha256,
            rewrite.new_sha256,
            # As digits, since a date after 2262 overflows SQLite's integers.
            None if rewrite.old_mtime_ns is None else b"%d" % rewrite.old_mtime_ns,
            rewrite.reversal,
        ],
    )


def made_by(catalog: Catalog, action_id: int) -> list[Rewrite]:
    """Newest first."""
    sql = """select path, old_sha256, new_sha256, old_mtime_ns, reversal from rewrites
        where action_id = ? order by id desc"""
    return [
        Rewrite(restored(path), old, new, mtime_ns and int(mtime_ns), reversal)
        for path, old, new, mtime_ns, reversal in catalog.run(sql, [action_id])
    ]


def later_hashes(catalog: Catalog, sha256: str) -> set[str]:
    """This hash, and those that the file came to have by losing nothing."""
    sql = """with recursive line (sha256) as (
        select ? union select new_sha256 from rewrites join line on old_sha256 = line.sha256
    ) select sha256 from line"""
    return set(catalog.column(sql, [sha256]))


def successors(catalog: Catalog, picture_id: int) -> list[int]:
    """The picture, and those that it became by losing nothing."""
    line = later_hashes(catalog, catalog.value("select sha256 from pictures where id = ?", [picture_id]))
    return catalog.column("select id from pictures where sha256 in (select value from json_each(?))", [listed(line)])

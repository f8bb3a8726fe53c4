"""Which picture is at which path, and which paths could not be read."""

import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple, Self

from photod.catalog.database import Catalog
from photod.catalog.kinds import FileStatus
from photod.catalog.paths import restored_text, span, stored

_NUMBERED = re.compile(r"(.*?)(\d{1,15})(\D*)", re.ASCII | re.DOTALL)
_INT63 = 2**63 - 1


class FileStat(NamedTuple):
    """What the file system says of a file. The first three fields tell whether it may have changed."""

    size: int
    mtime_ns: int
    ctime_ns: int
    device: int
    inode: int

    @classmethod
    def of(cls, stat: os.stat_result) -> Self:
        # Some file systems give numbers too large for SQLite.
        return cls(
            stat.st_size,
            stat.st_mtime_ns & _INT63,
            stat.st_ctime_ns & _INT63,
            stat.st_dev & _INT63,
            stat.st_ino & _INT63,
        )

    def is_same_file(self, other: Self) -> bool:
        return (self.device, self.inode) == (other.device, other.inode)


def stat_file(path: str | Path) -> FileStat | None:
    """None unless a regular file is there. A symbolic link is not one."""
    try:
        stat = os.lstat(path)
    except OSError:
        return None
    return FileStat.of(stat) if S_ISREG(stat.st_mode) else None


class File(NamedTuple):
    id: int
    path: str
    picture_id: int
    status: FileStatus
    file_stat: FileStat


def _select(catalog: Catalog, where: str, *parameters: object) -> list[File]:
    sql = f"select id, path, picture_id, status, size, mtime_ns, ctime_ns, device, inode from files where {where}"
    return [
        File(id_, restored_text(path), picture_id, FileStatus(status), FileStat(*file_stat))
        for id_, path, picture_id, status, *file_stat in catalog.run(sql, parameters)
    ]


def at(catalog: Catalog, path: str | Path) -> File | None:
    return next(iter(_select(catalog, "path = ?", stored(path))), None)


def with_id(catalog: Catalog, file_id: int) -> File | None:
    return next(iter(_select(catalog, "id = ?", file_id)), None)


def in_folder(catalog: Catalog, folder: str) -> list[File]:
    return _select(catalog, "folder = ?", span(folder)[0])


def sharing_stem(catalog: Catalog, path: str) -> list[str]:
    """The paths of the files present that differ from this one in their extension at most."""
    stem = path.rpartition(".")[0]
    found = _select(catalog, "path > ? and path < ? and status = 'present'", stored(f"{stem}."), stored(f"{stem}/"))
    return [file.path for file in found]


def of_picture(
    catalog: Catalog, picture_id: int, status: FileStatus = FileStatus.PRESENT, limit: int = -1
) -> list[File]:
    return _select(catalog, "picture_id = ? and status = ? limit ?", picture_id, status, limit)


def with_inode(catalog: Catalog, file_stat: FileStat) -> list[File]:
    """Files that are, or were, this very file under another name."""
    where = "size = ? and mtime_ns = ? and device = ? and inode = ? and status != 'trashed'"
    return _select(catalog, where, file_stat.size, file_stat.mtime_ns, file_stat.device, file_stat.inode)


def folders_below(catalog: Catalog, root: str | Path) -> list[str]:
    sql = "select distinct folder from files where folder >= ? and folder < ?"
    return [restored_text(folder).rstrip("/") or "/" for folder in catalog.column(sql, span(root))]


def likely_hashes(catalog: Catalog, path: str, file_stat: FileStat) -> dict[str, int]:
    """Hashes of analysed pictures, with their ids, that a file of this size may turn out to have."""
    sql = """
        select sha256, id from pictures cross join fingerprints on picture_id = id where id in (
            select picture_id from files where path = :path and size = :size
            union select * from (select picture_id from files where size = :size and mtime_ns = :mtime_ns limit 16)
            union select * from (select picture_id from files where size = :size limit 4)
        )"""
    return dict(catalog.run(sql, {"path": stored(path), **file_stat._asdict()}))


def put(catalog: Catalog, file_id: int | None, path: str | Path, picture_id: int, file_stat: FileStat) -> None:
    """Record a present file, in a new row or in the one given."""
    text = stored(path)
    catalog.run(
        """insert into files (id, path, picture_id, size, mtime_ns, ctime_ns, device, inode, series, number)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        on conflict (id) do update set
            path = excluded.path, picture_id = excluded.picture_id, status = 'present', size = excluded.size,
            mtime_ns = excluded.mtime_ns, ctime_ns = excluded.ctime_ns, device = excluded.device,
            inode = excluded.inode, series = excluded.series, number = excluded.number""",
        [file_id, text, picture_id, *file_stat, *_place_in_sequence(text)],
    )
    clear_problems(catalog, [path])


def _place_in_sequence(path: str) -> tuple[int | None, int | None]:
    folder, _, name = path.rpartition("/")
    if numbered := _NUMBERED.fullmatch(name.rpartition(".")[0]):
        return zlib.crc32(f"{folder}/{numbered[1]}/{numbered[3]}".encode()), int(numbered[2])
    return None, None


def mark_missing(catalog: Catalog, file_ids: Iterable[int]) -> None:
    sql = "update files set status = 'missing' where id = ? and status = 'present'"
    catalog.run_many(sql, ([id_] for id_ in file_ids))


def remove(catalog: Catalog, file_id: int) -> None:
    catalog.run("delete from files where id = ?", [file_id])


def add_problem(catalog: Catalog, path: str, reason: str, file_stat: FileStat | None) -> None:
    """With a stat, the file is left alone until it changes."""
    catalog.run(
        "insert or replace into failures values (?, ?, ?, ?, ?)",
        [stored(path), stored(reason), *(file_stat[:3] if file_stat else (None, None, None))],
    )


def failed_before(catalog: Catalog, path: str, file_stat: FileStat) -> bool:
    sql = "select 1 from failures where path = ? and size = ? and mtime_ns = ? and ctime_ns = ?"
    return bool(catalog.value(sql, [stored(path), *file_stat[:3]]))


def problems_at_or_below(catalog: Catalog, path: str | Path) -> list[str]:
    sql = "select path from failures where path = ? or path >= ? and path < ?"
    return [restored_text(text) for text in catalog.column(sql, [stored(path), *span(path)])]


def clear_problems(catalog: Catalog, paths: Iterable[str | Path]) -> None:
    catalog.run_many("delete from failures where path = ?", ([stored(path)] for path in paths))


def problem_at(catalog: Catalog, path: str | Path) -> str | None:
    return catalog.value("select reason from failures where path = ?", [stored(path)])


def public_row(catalog: Catalog, file_id: int) -> dict[str, object]:
    """The file's row in the view `photos`, which a video has too, with its duration."""
    return dict(catalog.rows("select * from media_files where id = ?", [file_id])[0])

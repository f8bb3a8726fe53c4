"""The library as a whole: its folders, its counts, and the work under way."""

import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from photod.catalog import pending
from photod.catalog.database import Catalog
from photod.catalog.kinds import FileStatus
from photod.catalog.paths import restored
from photod.catalog.pending import Stage

_BACKLOG_LIFETIME = 30  # seconds; an older note was left by a process that has stopped


@dataclass(frozen=True)
class Backlog:
    files: int = 0
    seconds_left: float | None = None


def library_device(catalog: Catalog) -> int:
    """The file system that holds most of the photos, by a sample that is spread evenly over the catalog."""
    sql = """with recursive steps (n) as (select 0 union all select n + 1 from steps where n < 200)
        select device from (
            select distinct (
                select id from files where id >= n * (select max(id) from files) / 200 limit 1
            ) as id from steps
        ) join files using (id) group by device order by count(*) desc, device limit 1"""
    return catalog.value(sql) or 0


def counts(catalog: Catalog) -> dict[str, int]:
    absent = dict.fromkeys((FileStatus.MISSING, FileStatus.TRASHED), 0) | dict(
        catalog.run("select status, count(*) from files where status != 'present' group by status")
    )
    present = catalog.value("select count(*) from files indexed by files_by_picture") - sum(absent.values())
    videos = catalog.value(
        """select count(*) from pictures p cross join files f on f.picture_id = p.id
        where p.duration is not null and f.status = 'present'"""
    )
    return {
        "photos": present - videos,
        "videos": videos,
        **absent,
        "problems": catalog.value("select count(*) from failures"),
    }


def problems(catalog: Catalog, limit: int = -1) -> list[tuple[Path, str]]:
    rows = catalog.run("select path, reason from problems order by path limit ?", [limit])
    return [(restored(path), reason) for path, reason in rows]


def note_backlog(catalog: Catalog, backlog: Backlog) -> None:
    catalog.remember("backlog", json.dumps([time.time(), asdict(backlog)]))


def backlog(catalog: Catalog) -> Backlog:
    """Files that a scan or the daemon has yet to read, plus pictures not yet searched for duplicates."""
    noted_at, noted = json.loads(catalog.setting("backlog") or "[0, {}]")
    unread = Backlog(**noted) if time.time() - noted_at < _BACKLOG_LIFETIME else Backlog()
    owed = (pending.count(catalog, stage) for stage in (Stage.DESCRIBE, Stage.MATCH))
    return Backlog(unread.files + max(owed), unread.seconds_left)

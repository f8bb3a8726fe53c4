"""Following a whole folder to another place, or dropping it."""

from pathlib import Path

from photod.catalog import files, pictures
from photod.catalog.database import Catalog
from photod.catalog.paths import restored, span

_BELOW = "path >= :start and path < :end"


def _bounds(folder: Path) -> dict[str, str]:
    return dict(zip(("start", "end"), span(folder), strict=True))


def sample_below(catalog: Catalog, folder: Path, count: int) -> list[Path]:
    sql = f"select path from files where {_BELOW} order by status = 'trashed', random() limit :count"
    return [restored(path) for path in catalog.column(sql, {**_bounds(folder), "count": count})]


def relocate(catalog: Catalog, old: Path, new: Path) -> int:
    """Rewrite every column whose name ends in `path`. The files are left missing, for a scan to confirm."""
    names = {**_bounds(old), "new": span(new)[0]}
    moved = ":new || substr({}, length(:start) + 1)"
    columns = catalog.rows(
        """select t.name, c.name from sqlite_master t join pragma_table_info(t.name) c
        where t.type = 'table' and t.sql not like 'create virtual%' and c.name like '%path'"""
    )
    with catalog.transaction():
        # Rows made by a scan of the new place give way to the old ones, which the decisions about files refer to.
        twins = f"path in (select {moved.format('path')} from files where {_BELOW})"
        displaced = catalog.column(f"delete from files where {twins} returning picture_id", names)
        count = catalog.value(f"select count(*) from files where {_BELOW}", names)
        catalog.run(f"update files set status = 'missing' where {_BELOW} and status = 'present'", names)
        for table, column in columns:
            catalog.run(
                f"update or replace {table} set {column} = {moved.format(column)} "
                f"where {column} >= :start and {column} < :end",
                names,
            )
        pictures.release(catalog, displaced)
    return count


def forget(catalog: Catalog, folder: Path) -> int:
    """Trashed files stay, so that they can still be restored, and so do decisions, which belong to the pictures."""
    with catalog.transaction():
        sql = f"delete from files where {_BELOW} and status != 'trashed' returning picture_id"
        dropped = catalog.column(sql, _bounds(folder))
        pictures.release(catalog, dropped)
        files.clear_problems(catalog, files.problems_at_or_below(catalog, folder))
    return len(dropped)

"""What is in the trash, where it came from, and for which keeper's sake."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from photod.catalog import files, pictures
from photod.catalog.database import Catalog
from photod.catalog.kinds import FileStatus, TrashState
from photod.catalog.paths import restored, span, stored


@dataclass(frozen=True)
class TrashEntry:
    id: int
    state: TrashState
    original_path: Path
    trash_path: Path
    sha256: str
    size: int
    picture_id: int | None
    companion_of: int | None
    keeper_id: int
    keeper_path: Path
    picked: bool
    trashed_at: str
    role: str | None  # a companion's
    given_up: str | None  # JSON: what the person who picked the photo was told would be lost
    merged_path: Path | None  # the keeper's sidecar, if the photo's facts were written to it


def _select(catalog: Catalog, where: str, *parameters: object) -> list[TrashEntry]:
    sql = f"select {', '.join(TrashEntry.__annotations__)} from trash where {where} order by id"
    return [_entry(**row) for row in catalog.run(sql, parameters)]


def _entry(**row: Any) -> TrashEntry:
    row.update({name: restored(value) for name, value in row.items() if name.endswith("path") and value})
    row["state"] = TrashState(row["state"])
    return TrashEntry(**row)


def contents(catalog: Catalog, under: Path | None = None) -> list[TrashEntry]:
    """With `under`, what came from that folder or path, or now has that path in the trash."""
    if under is None:
        return _select(catalog, "state = 'trashed'")
    where = "state = 'trashed' and (?1 in (original_path, trash_path) or original_path >= ?2 and original_path < ?3)"
    return _select(catalog, where, stored(under), *span(under))


def in_transit(catalog: Catalog) -> list[TrashEntry]:
    return _select(catalog, "state in ('leaving', 'returning', 'deleting')")


def trashed_by(catalog: Catalog, action_id: int) -> list[TrashEntry]:
    return _select(catalog, "trashed_by = ?", action_id)


def restored_by(catalog: Catalog, action_id: int) -> list[TrashEntry]:
    return _select(catalog, "restored_by = ? and state = 'returned'", action_id)


def with_companions(catalog: Catalog, entry: TrashEntry) -> list[TrashEntry]:
    """The photo that this entry is or went with, then that photo's companions."""
    return _select(catalog, "id = ?1 or companion_of = ?1", entry.companion_of or entry.id)


def last_of_picture(catalog: Catalog, picture_id: int) -> TrashEntry | None:
    latest = "id = (select max(id) from trash where picture_id = ? and state in ('trashed', 'deleted'))"
    return next(iter(_select(catalog, latest, picture_id)), None)


def add(catalog: Catalog, action_id: int, **values: object) -> TrashEntry:
    """Takes the fields of TrashEntry."""
    values |= {"state": TrashState.LEAVING, "trashed_by": action_id}
    (id_,) = catalog.column(
        f"insert into trash ({', '.join(values)}) values ({', '.join('?' * len(values))}) returning id",
        [stored(value) if isinstance(value, Path) else value for value in values.values()],
    )
    return _select(catalog, "id = ?", id_)[0]


def set_state(catalog: Catalog, entry: TrashEntry, state: TrashState) -> None:
    catalog.run("update trash set state = ? where id = ?", [state, entry.id])


def set_restoring_action(catalog: Catalog, entry: TrashEntry, action_id: int) -> None:
    catalog.run("update trash set restored_by = ? where id = ?", [action_id, entry.id])


def mark_trashed(catalog: Catalog, entry: TrashEntry) -> None:
    set_state(catalog, entry, TrashState.TRASHED)
    if entry.picture_id is None or files.at(catalog, entry.trash_path):
        return
    file = files.at(catalog, entry.original_path)
    if file and file.picture_id == entry.picture_id:
        _place(catalog, file.id, entry.trash_path, FileStatus.TRASHED)


def mark_returned(catalog: Catalog, entry: TrashEntry) -> None:
    """The row keeps its old stat, so the next look at the file checks its bytes."""
    set_state(catalog, entry, TrashState.RETURNED)
    if file := files.at(catalog, entry.trash_path):
        _forget(catalog, entry.original_path)  # the daemon saw it return first, or another file came and went
        _place(catalog, file.id, entry.original_path, FileStatus.PRESENT)


def keep_merge(catalog: Catalog, entry: TrashEntry) -> None:
    """Take the sidecar into which a file was merged out of `undo`'s reach: it is to be the only home of those facts."""
    sql = """update rewrites set action_id = null
        where (action_id, path) = (select trashed_by, merged_path from trash where id = ?)"""
    if entry.merged_path:
        catalog.run(sql, [entry.id])


def mark_deleted(catalog: Catalog, entry: TrashEntry) -> None:
    set_state(catalog, entry, TrashState.DELETED)
    if file := files.at(catalog, entry.trash_path):
        files.remove(catalog, file.id)
        pictures.release(catalog, [file.picture_id])


def rehome(catalog: Catalog, old_trash: Path, new_home: Path) -> None:
    """The folder that holds a trash folder has been renamed."""
    start, end = span(old_trash)
    names = {"old": span(old_trash.parent)[0], "new": span(new_home)[0], "start": start, "end": end}
    moved = "{0} = iif(substr({0}, 1, length(:old)) = :old, :new || substr({0}, length(:old) + 1), {0})"
    columns = ", ".join(map(moved.format, ("original_path", "trash_path", "keeper_path", "merged_path")))
    with catalog.transaction():
        catalog.run(f"update trash set {columns} where trash_path >= :start and trash_path < :end", names)
        catalog.run(f"update or replace files set {moved.format('path')} where path >= :start and path < :end", names)


def _place(catalog: Catalog, file_id: int, path: Path, status: FileStatus) -> None:
    catalog.run("update files set path = ?, status = ? where id = ?", [stored(path), status, file_id])


def _forget(catalog: Catalog, path: Path) -> None:
    if file := files.at(catalog, path):
        files.remove(catalog, file.id)
        pictures.release(catalog, [file.picture_id])


def outermost_paths(catalog: Catalog) -> list[Path]:
    """The first and the last present file in name order. All the others are below the folders that these share."""
    sql = "select path from files where +status = 'present' order by path {} limit 1"
    return [restored(path) for order in ("asc", "desc") for path in catalog.column(sql.format(order))]

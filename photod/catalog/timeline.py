"""What is known of when a picture was taken and what it is called, and the rows that are worked out from it."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from photod.catalog import events
from photod.catalog.database import Catalog, listed
from photod.catalog.paths import restored_text

_EACH = "(select value from json_each(?))"


class Sidecar(NamedTuple):
    date: str | None = None
    date_source: str | None = None
    lat: float | None = None
    lon: float | None = None
    captions: Sequence[str] = ()
    keywords: Sequence[str] = ()
    faces: Sequence[str] = ()


class PictureFacts(NamedTuple):
    id: int
    sha256: str
    width: int
    height: int
    taken_at: str | None
    lat: float | None
    lon: float | None
    rotation: int
    colour_layout: bytes
    miniature: bytes
    user_date: str | None
    metadata: dict[str, Any]
    paths: list[str]  # sorted; for a trashed file, where it was
    sidecars: list[Sidecar]
    former_paths: list[str]  # of copies that went when the trash was emptied


class TimelineEntry(NamedTuple):
    """A row of `timeline`, without its event."""

    picture_id: int
    lead_id: int | None
    date: str | None
    date_source: str | None
    lat: float | None
    lon: float | None
    stream: int | None
    moment: float | None
    position: str | None


def untrashed_files(catalog: Catalog, picture_ids: Iterable[int]) -> list[tuple[int, str, bool]]:
    """The id and path of each, and whether it had a sidecar."""
    sql = f"""select id, path, id in (select file_id from sidecar_facts) from files
        where picture_id in {_EACH} and +status != 'trashed'"""
    return [(id_, restored_text(path), had) for id_, path, had in catalog.run(sql, [listed(picture_ids)])]


def save_sidecar(catalog: Catalog, file_id: int, sidecar: Sidecar | None) -> None:
    catalog.run("delete from sidecar_facts where file_id = ?", [file_id])
    if sidecar:
        lists = (json.dumps(texts, ensure_ascii=False) for texts in sidecar[4:])
        sql = "insert into sidecar_facts select id, ?, ?, ?, ?, ?, ?, ? from files where id = ?"
        catalog.run(sql, [*sidecar[:4], *lists, file_id])


def evidence(catalog: Catalog, picture_ids: Collection[int]) -> dict[int, PictureFacts]:
    """Of those that a file holds, in whatever state."""
    rows = catalog.run(
        f"""select p.id, sha256, width, height, taken_at, lat, lon, described_rotation,
            colour_layout, miniature, d.date, metadata
        from pictures p left join user_dates d on d.picture_id = p.id where p.id in {_EACH}""",
        [listed(picture_ids)],
    )
    found = {row[0]: PictureFacts._make((*row[:-1], json.loads(row[-1]), [], [], [])) for row in rows}
    rows = catalog.run(
        f"""select f.picture_id, iif(status != 'trashed', path, (
                select original_path from trash where picture_id = f.picture_id and trash_path = path order by id desc
            )) as known_path, s.*
        from files f left join sidecar_facts s on s.file_id = f.id
        where f.picture_id in {_EACH} order by known_path""",
        [listed(picture_ids)],
    )
    for picture_id, path, has_sidecar, *facts in rows:
        found[picture_id].paths.append(restored_text(path or ""))
        if has_sidecar:
            found[picture_id].sidecars.append(Sidecar._make([*facts[:4], *map(json.loads, facts[4:])]))
    sql = f"""select keeper_id, original_path from trash
        where state = 'deleted' and keeper_id in {_EACH} and (picture_id = keeper_id or picture_id and not picked)"""
    for picture_id, path in catalog.run(sql, [listed(picture_ids)]):
        found[picture_id].former_paths.append(restored_text(path))
    return {id_: picture for id_, picture in found.items() if picture.paths}


def save_entries(catalog: Catalog, picture_ids: Collection[int], entries: Sequence[TimelineEntry]) -> None:
    """Replace these pictures' rows, and owe a clustering wherever a sequence has changed."""
    sql = f"select {', '.join(TimelineEntry._fields)} from timeline where picture_id in {_EACH}"
    old, new = {TimelineEntry._make(row) for row in catalog.run(sql, [listed(picture_ids)])}, set(entries)
    leads = {entry.picture_id for entry in entries if entry.lead_id is None}
    for entry in old - new:
        if entry.lead_id is None:
            events.leave_sequence(catalog, entry.picture_id, for_good=entry.picture_id not in leads)
    gone = {entry.picture_id for entry in old} - {entry.picture_id for entry in new}
    catalog.run(f"delete from timeline where picture_id in {_EACH}", [listed(gone)])
    catalog.run_many(
        f"""insert into timeline values (?, ?, ?, ?, ?, ?, ?, ?, ?, null) on conflict do update
        set {", ".join(f"{name} = excluded.{name}" for name in TimelineEntry._fields[1:])}""",
        sorted(new - old),
    )
    events.owe_clustering(catalog, {entry.lead_id or entry.picture_id for entry in new - old})


def save_words(catalog: Catalog, picture_ids: Collection[int], documents: dict[int, tuple[str, ...]]) -> None:
    """Replace these pictures' rows in the text index. Only leads have one."""
    sql = "select w.rowid, w.* from json_each(?) cross join words w on w.rowid = value"
    old = {row[0]: tuple(row[1:]) for row in catalog.run(sql, [listed(picture_ids)])}
    catalog.run_many(
        "delete from words where rowid = ?", ([id_] for id_ in sorted(old) if old[id_] != documents.get(id_))
    )
    catalog.run_many(
        "insert into words (rowid, names, captions, faces, type, colour, composition) values (?, ?, ?, ?, ?, ?, ?)",
        ((id_, *document) for id_, document in sorted(documents.items()) if document != old.get(id_)),
    )

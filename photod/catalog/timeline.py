"""The evidence of when and where a picture was taken, and the rows that are worked out from it."""

import json
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from photod.catalog import events
from photod.catalog.database import Catalog, listed
from photod.catalog.paths import restored_text
from photod.catalog.pictures import metadata_of
from photod.media.metadata import Metadata

_EACH = "(select value from json_each(?))"


class DateSource(StrEnum):
    USER = auto()
    XMP = auto()
    TAKEOUT = auto()
    EXIF = auto()
    NAME = auto()
    FOLDER = auto()
    COPY = auto()


class Sidecar(NamedTuple):
    """All that the XMP and Takeout files beside one file say."""

    date: str | None = None  # a closing Z marks UTC, with the local zone unknown
    date_source: str | None = None
    lat: float | None = None
    lon: float | None = None
    captions: Sequence[str] = ()
    keywords: Sequence[str] = ()
    faces: Sequence[str] = ()
    date_is_doubtful: bool = False  # it may only say when the file was made or uploaded


class PictureFacts(NamedTuple):
    id: int
    sha256: str
    rotation: int
    colour_layout: bytes
    miniature: bytes
    user_date: str | None
    metadata: Metadata
    paths: list[str]  # sorted; for a trashed file, where it was
    sidecars: list[Sidecar]
    former_paths: list[str]  # where it was imported from, and of copies that went when the trash was emptied

    @property
    def captions(self) -> list[str]:
        """The file's and its sidecars', as are `keywords` and `faces`."""
        return [*filter(None, [self.metadata.caption]), *(text for one in self.sidecars for text in one.captions)]

    @property
    def keywords(self) -> list[str]:
        return [*self.metadata.keywords, *(text for one in self.sidecars for text in one.keywords)]

    @property
    def faces(self) -> list[str]:
        return [*self.metadata.faces, *(text for one in self.sidecars for text in one.faces)]


class TimelineEntry(NamedTuple):
    """A row of `timeline`, without its event. The last five are a lead's alone."""

    picture_id: int
    lead_id: int | None
    date: str | None
    date_source: str | None
    lat: float | None
    lon: float | None
    place_id: int | None
    stream: int | None = None
    moment: float | None = None
    position: str | None = None
    clock: float | None = None
    utc_offset: int | None = None


def untrashed_files(catalog: Catalog, picture_ids: Iterable[int]) -> list[tuple[int, str, bool]]:
    """The id and path of each, folder by folder, and whether it had a sidecar."""
    sql = f"""select id, path, id in (select file_id from sidecar_facts) from files
        where picture_id in {_EACH} and +status != 'trashed' order by +folder"""
    return [(id_, restored_text(path), had) for id_, path, had in catalog.run(sql, [listed(picture_ids)])]


def save_sidecar(catalog: Catalog, file_id: int, sidecar: Sidecar | None) -> None:
    catalog.run("delete from sidecar_facts where file_id = ?", [file_id])
    if sidecar:
        lists = (json.dumps(texts, ensure_ascii=False) for texts in sidecar[4:7])
        sql = "insert into sidecar_facts select id, ?, ?, ?, ?, ?, ?, ?, ? from files where id = ?"
        catalog.run(sql, [*sidecar[:4], *lists, sidecar.date_is_doubtful, file_id])


def facts_of(catalog: Catalog, picture_ids: Collection[int]) -> dict[int, PictureFacts]:
    """The facts of those pictures that a file holds, in whatever state."""
    ids = [listed(picture_ids)]
    rows = catalog.run(
        f"""select p.id, sha256, described_rotation, colour_layout, miniature, d.date, p.*
        from pictures p left join user_dates d on d.picture_id = p.id where p.id in {_EACH}""",
        ids,
    )
    found = {row[0]: PictureFacts._make((*row[:6], metadata_of(row), [], [], [])) for row in rows}
    rows = catalog.run(
        f"""select f.picture_id, iif(status != 'trashed', path, (
                select original_path from trash where picture_id = f.picture_id and trash_path = path order by id desc
            )) as known_path, s.*
        from files f left join sidecar_facts s on s.file_id = f.id
        where f.picture_id in {_EACH} order by known_path""",
        ids,
    )
    for picture_id, path, has_sidecar, *said in rows:
        found[picture_id].paths.append(restored_text(path or ""))
        if has_sidecar:
            found[picture_id].sidecars.append(Sidecar._make([*said[:4], *map(json.loads, said[4:7]), said[7]]))
    sql = f"""select keeper_id, original_path from trash
        where state = 'deleted' and keeper_id in {_EACH} and (picture_id = keeper_id or picture_id and not picked)
        union select p.id, source_path from pictures p cross join imports using (sha256) where p.id in {_EACH}"""
    for picture_id, path in catalog.run(sql, ids * 2):
        found[picture_id].former_paths.append(restored_text(path))
    return {id_: picture for id_, picture in found.items() if picture.paths}


def entries_of(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, TimelineEntry]:
    """The one date and place of each picture that has been indexed."""
    sql = f"select {', '.join(TimelineEntry._fields)} from timeline where picture_id in {_EACH}"
    return {row[0]: TimelineEntry._make(row) for row in catalog.run(sql, [listed(picture_ids)])}


def save_entries(catalog: Catalog, picture_ids: Collection[int], entries: Sequence[TimelineEntry]) -> set[float]:
    """Replace these pictures' rows, and queue a clustering wherever a sequence has changed.

    Returns the clock times at which a picture that knows its zone has come, gone or changed.
    """
    old, new = set(entries_of(catalog, picture_ids).values()), set(entries)
    leads = {entry.picture_id for entry in entries if entry.lead_id is None}
    for entry in old - new:
        if entry.lead_id is None:
            events.leave_sequence(catalog, entry.picture_id, for_good=entry.picture_id not in leads)
    gone = {entry.picture_id for entry in old} - {entry.picture_id for entry in new}
    catalog.run(f"delete from timeline where picture_id in {_EACH}", [listed(gone)])
    columns = TimelineEntry._fields
    catalog.run_many(
        f"""insert into timeline ({", ".join(columns)}) values ({", ".join("?" * len(columns))}) on conflict do update
        set {", ".join(f"{name} = excluded.{name}" for name in columns[1:])}""",
        sorted(new - old),
    )
    events.owe_clustering(catalog, {entry.lead_id or entry.picture_id for entry in new - old})
    return {entry.clock for entry in old ^ new if entry.clock is not None and entry.utc_offset is not None}


def nearest_utc_offset(catalog: Catalog, clock: float, start: float, end: float) -> int | None:
    """The offset of the picture nearest to this clock time, of those in the span that know their zone."""
    known = "select clock, utc_offset from timeline where utc_offset is not null"
    sql = f"""select utc_offset from (
            select * from ({known} and clock >= :start and clock <= :clock order by clock desc, 2 limit 1)
            union all select * from ({known} and clock >= :clock and clock < :end order by clock, 2 limit 1)
        ) order by abs(clock - :clock), utc_offset"""
    return catalog.value(sql, {"clock": clock, "start": start, "end": end})


def without_zone(catalog: Catalog, start: float, end: float) -> list[tuple[int, float, float]]:
    """The id, clock time and moment of the leads in this span of clock time that do not know their zone."""
    sql = "select picture_id, clock, moment from timeline where utc_offset is null and clock >= ? and clock < ?"
    return [(id_, clock, moment) for id_, clock, moment in catalog.run(sql, [start, end])]

"""What is known of each picture: metadata, rotation, features and tags."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from photod.catalog import prints
from photod.catalog.database import Catalog, Row, listed
from photod.catalog.paths import restored_text
from photod.catalog.prints import PrintRecord
from photod.errors import PhotodError
from photod.media.distances import clock_seconds
from photod.media.metadata import Metadata

_COLUMNS = ("width", "height", "taken_at", "lat", "lon", "camera", "duration")


@dataclass(frozen=True)
class Appearance:
    """How a picture came out."""

    sharpness: float  # fine detail against coarse detail; comparable between shots of one scene
    clipped: float  # the share of the frame that is black or burnt out
    miniature: bytes  # a tiny grey square of it, as displayed
    colour_layout: bytes  # its colours and composition, as displayed


@dataclass(frozen=True)
class PictureRecord:
    """Everything that one look at a file yields, as it is stored."""

    sha256: str
    metadata: Metadata
    appearance: Appearance
    rotation: int
    rotation_confidence: float | None  # None where the rotation is the user's
    summary: bytes
    grid: bytes
    fingerprint: bytes
    tags: Mapping[str, float]
    prints: Sequence[PrintRecord] = ()


@dataclass(frozen=True)
class Picture:
    id: int
    sha256: str
    metadata: Metadata
    appearance: Appearance
    rotation: int  # the user's, else the detected one
    described_rotation: int


def save(catalog: Catalog, analysed: PictureRecord) -> int:
    metadata, appearance = analysed.metadata, analysed.appearance
    rest = {
        field.name: value
        for field in fields(metadata)
        if field.name not in _COLUMNS and (value := getattr(metadata, field.name)) != field.default
    }
    detected = analysed.rotation_confidence is not None
    (picture_id,) = catalog.column(
        """insert into pictures (
            sha256, width, height, taken_at, lat, lon, camera, duration, clock, metadata,
            detected_rotation, rotation_confidence, described_rotation, sharpness, clipped, miniature, colour_layout
        ) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        on conflict (sha256) do update set
            (width, height, taken_at, lat, lon, camera, duration, clock, metadata) = (
                excluded.width, excluded.height, excluded.taken_at, excluded.lat, excluded.lon, excluded.camera,
                excluded.duration, excluded.clock, excluded.metadata
            ),
            (described_rotation, sharpness, clipped, miniature, colour_layout) = (
                excluded.described_rotation, excluded.sharpness, excluded.clipped, excluded.miniature,
                excluded.colour_layout
            ),
            detected_rotation =
                iif(excluded.rotation_confidence is null, detected_rotation, excluded.detected_rotation),
            rotation_confidence = coalesce(excluded.rotation_confidence, rotation_confidence)
        returning id""",
        [
            analysed.sha256,
            *(getattr(metadata, name) for name in _COLUMNS),
            clock_seconds(metadata.taken_at) if metadata.taken_at else None,
            json.dumps(rest, separators=(",", ":")),
            analysed.rotation if detected else 0,
            analysed.rotation_confidence,
            analysed.rotation,
            appearance.sharpness,
            appearance.clipped,
            appearance.miniature,
            appearance.colour_layout,
        ],
    )
    catalog.run("insert or replace into summaries values (?, ?)", [picture_id, analysed.summary])
    catalog.run("insert or replace into grids values (?, ?)", [picture_id, analysed.grid])
    catalog.run("insert or replace into fingerprints values (null, ?, ?)", [picture_id, analysed.fingerprint])
    set_tags(catalog, picture_id, analysed.tags)
    prints.save(catalog, picture_id, analysed.prints)
    catalog.run("delete from pending where stage = 'describe' and picture_id = ?", [picture_id])
    catalog.run(
        "insert into pending select 'describe', picture_id from user_rotations where picture_id = ? and degrees != ?",
        [picture_id, analysed.rotation],
    )
    return picture_id


def set_tags(catalog: Catalog, picture_id: int, tags: Mapping[str, float], source: str = "model") -> None:
    """Replace the tags that came from one source. The user's own are in another table."""
    catalog.run("delete from tags where picture_id = ? and source = ?", [picture_id, source])
    catalog.run_many(
        "insert or replace into tags values (?, ?, ?, ?)",
        ((picture_id, tag, round(confidence, 3), source) for tag, confidence in tags.items()),
    )


def metadata_of(row: Row) -> Metadata:
    """From a row that has the columns of `pictures`."""
    rest: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(row["metadata"]).items()
    }
    return Metadata(**{name: row[name] for name in _COLUMNS}, **rest)


def load(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, Picture]:
    rows = catalog.run(
        """select p.*, coalesce(u.degrees, p.detected_rotation) as rotation
        from pictures p left join user_rotations u on u.picture_id = p.id
        where p.id in (select value from json_each(?))""",
        [listed(picture_ids)],
    )
    return {
        row["id"]: Picture(
            row["id"],
            row["sha256"],
            metadata_of(row),
            Appearance(row["sharpness"], row["clipped"], row["miniature"], row["colour_layout"]),
            row["rotation"],
            row["described_rotation"],
        )
        for row in rows
    }


def id_of(catalog: Catalog, sha256: str) -> int | None:
    return catalog.value("select id from pictures where sha256 = ?", [sha256])


def stored_features(catalog: Catalog, picture_id: int) -> tuple[bytes, bytes]:
    """The arguments of `Signature.from_bytes`."""
    sql = "select summary, grid from summaries join grids using (picture_id) where picture_id = ?"
    for summary, grid in catalog.rows(sql, [picture_id]):
        return summary, grid
    raise PhotodError("that photo awaits a new analysis; run `photod scan`, or let the daemon finish")


def has_features(catalog: Catalog, picture_id: int) -> bool:
    return bool(catalog.value("select 1 from summaries where picture_id = ?", [picture_id]))


def tags_of(catalog: Catalog, picture_id: int) -> list[tuple[str, float, str]]:
    sql = "select tag, confidence, source from picture_tags where picture_id = ? order by confidence desc, tag"
    return [(tag, confidence, source) for tag, confidence, source in catalog.run(sql, [picture_id])]


def to_describe_again(catalog: Catalog, limit: int) -> list[tuple[int, str, int | None]]:
    """Id, a path and the user's rotation of pictures that are to be read again."""
    rows = catalog.run(
        """select p.id, min(f.path), u.degrees
        from due_work q
        join pictures p on p.id = q.picture_id
        join files f on f.picture_id = p.id and f.status = 'present'
        left join user_rotations u on u.picture_id = p.id
        where q.stage = 'describe' group by q.picture_id limit ?""",
        [limit],
    )
    return [(id_, restored_text(path), degrees) for id_, path, degrees in rows]


def release(catalog: Catalog, picture_ids: Iterable[int]) -> None:
    """Stop matching those of these pictures that no file holds or held any more. Decisions and their pairs stay."""
    sql = "select value from json_each(?) where not exists (select 1 from files where picture_id = value)"
    orphans = [[id_] for id_ in catalog.column(sql, [listed(picture_ids)])]
    catalog.run_many("delete from fingerprints where picture_id = ?", orphans)
    catalog.run_many("delete from tags where picture_id = ?", orphans)
    catalog.run_many("delete from prints where picture_id = ?", orphans)
    catalog.run_many("delete from word_embeddings where picture_id = ?", orphans)
    catalog.run_many(
        "delete from pairs where (a = ?1 or b = ?1) and (a, b) not in (select a, b from verdicts)", orphans
    )
    stages = "select 'describe' union select 'match' union select name from analysers"
    catalog.run_many(f"delete from pending where stage in ({stages}) and picture_id = ?", orphans)


def is_described(catalog: Catalog, picture_id: int) -> bool:
    return bool(catalog.value("select 1 from fingerprints where picture_id = ?", [picture_id]))

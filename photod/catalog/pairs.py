"""Where to look for a picture's duplicates, and the pairs that were found."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from photod.catalog import inheritance
from photod.catalog.database import Catalog, Row, listed
from photod.catalog.kinds import PairKind
from photod.catalog.paths import restored
from photod.catalog.pictures import metadata_of
from photod.media.metadata import Metadata


class Better(StrEnum):
    """Which of two copies has the better picture."""

    A = "a"
    B = "b"
    EQUAL = "equal"  # in every pixel
    NEITHER = "neither"  # each has something that the other lacks
    UNKNOWN = "unknown"

    @property
    def swapped(self) -> Better:
        return {Better.A: Better.B, Better.B: Better.A}.get(self, self)


@dataclass(frozen=True)
class Pair:
    a: int  # the lower picture id
    b: int
    kind: PairKind | None
    score: float = 0
    change: str = ""
    turn: int = 0
    measures: Sequence[float] = ()
    provisional: bool = False
    better: Better | None = None  # of copies


@dataclass(frozen=True)
class StoredPicture:
    picture_id: int
    sha256: str
    path: Path
    metadata: Metadata
    rotation: int
    summary: bytes
    grid: bytes
    fingerprint: bytes
    sharing_its_time: int


def unmatched(catalog: Catalog, limit: int) -> list[tuple[int, int]]:
    """Picture id and serial, newest first, so that an arrival does not wait for an import."""
    sql = """select picture_id, serial from due_work join fingerprints using (picture_id)
        where stage = 'match' order by picture_id desc limit ?"""
    return [(picture_id, serial) for picture_id, serial in catalog.run(sql, [limit])]


def fingerprints_after(catalog: Catalog, serial: int) -> Iterator[list[tuple[int, bytes]]]:
    cursor = catalog.connection.cursor()
    cursor.row_factory = None
    cursor.execute("select serial, fingerprint from fingerprints where serial > ? order by serial", [serial])
    while batch := cursor.fetchmany(20_000):
        yield batch


def near_in_time(catalog: Catalog, picture_id: int, serial: int, seconds: float, each_way: int) -> list[int]:
    """Serials of earlier-described pictures taken just before or after this one."""
    side = """select serial from (
        select id from pictures where clock between {} order by clock {} limit :each_way + 1
    ) join fingerprints on picture_id = id where serial < :serial"""
    before, after = side.format(":clock - :seconds and :clock", "desc"), side.format(":clock and :clock + :seconds", "")
    clock = catalog.value("select clock from pictures where id = ?", [picture_id])
    bounds = {"clock": clock, "seconds": seconds, "each_way": each_way, "serial": serial}
    return [] if clock is None else catalog.column(f"{before} union {after}", bounds)


def near_in_sequence(catalog: Catalog, picture_id: int, serial: int, steps: int) -> list[int]:
    """Serials of earlier-described pictures whose file names differ from this one's by a few in their number."""
    return catalog.column(
        """select distinct serial
        from (select series, number from files where picture_id = :picture_id limit 4) mine
        cross join files other on other.series = mine.series
            and other.number between mine.number - :steps and mine.number + :steps
        cross join fingerprints on fingerprints.picture_id = other.picture_id
        where serial < :serial""",
        {"picture_id": picture_id, "serial": serial, "steps": steps},
    )


def stored_pictures(catalog: Catalog, serials: Iterable[int], crowd: int) -> dict[int, StoredPicture]:
    """By serial. Pictures that share a capture time are counted up to `crowd`."""
    rows = catalog.run(
        """select serial, p.*, summary, grid, fingerprint,
            (select path from files where picture_id = p.id and status = 'present' limit 1) as present_path,
            (select path from files where picture_id = p.id limit 1) as any_path,
            (select count(*) from (select 1 from pictures where clock = p.clock limit ?)) as sharing
        from fingerprints f
        join pictures p on p.id = f.picture_id
        join summaries using (picture_id)
        join grids using (picture_id)
        where serial in (select value from json_each(?))""",
        [crowd, listed(serials)],
    )
    return {
        row["serial"]: StoredPicture(
            row["id"],
            row["sha256"],
            restored(row["present_path"] or row["any_path"]),
            metadata_of(row),
            row["described_rotation"],
            row["summary"],
            row["grid"],
            row["fingerprint"],
            row["sharing"],
        )
        for row in rows
        if row["any_path"]
    }


def now_within_reach(catalog: Catalog) -> list[tuple[int, int]]:
    """The serials of provisional pairs that have both their files again."""
    rows = catalog.run(
        """select x.serial, y.serial from pairs indexed by pairs_provisional
        join fingerprints x on x.picture_id = a join fingerprints y on y.picture_id = b
        where provisional
            and exists (select 1 from files where picture_id = a and status = 'present')
            and exists (select 1 from files where picture_id = b and status = 'present')"""
    )
    return [(a, b) for a, b in rows]


def save(catalog: Catalog, pair: Pair) -> None:
    if pair.provisional and catalog.value("select 1 from pairs where a = ? and b = ?", [pair.a, pair.b]):
        return  # no better than what is known
    catalog.run("delete from pairs where a = ? and b = ?", [pair.a, pair.b])
    if pair.kind or pair.provisional:
        measures = json.dumps([round(measure, 4) for measure in pair.measures], separators=(",", ":"))
        catalog.run(
            """insert into pairs (a, b, kind, score, change, turn, measures, provisional, better)
            values (:a, :b, :kind, :score, :change, :turn, :measures, :provisional, :better)""",
            vars(pair) | {"score": round(pair.score, 3), "measures": measures},
        )
    if pair.kind == PairKind.COPY:
        inheritance.share_between_copies(catalog, pair.a, pair.b)
    # A file that was both moved and given new metadata leaves no old file for the copy check to read.
    elif pair.provisional and pair.kind == PairKind.EDIT and _look_identical(catalog, pair):
        inheritance.pass_on(catalog, pair.a, pair.b, pair.turn)
        inheritance.pass_on(catalog, pair.b, pair.a, -pair.turn % 360)


def _look_identical(catalog: Catalog, pair: Pair) -> bool:
    sql = "select distinct width, height, sharpness, clipped, miniature, colour_layout from pictures where id in (?, ?)"
    different = "select 1 from verdicts where a = ? and b = ? and verdict = 'different'"
    return len(catalog.rows(sql, [pair.a, pair.b])) == 1 and not catalog.value(different, [pair.a, pair.b])


def of_picture(catalog: Catalog, picture_id: int) -> list[Pair]:
    """Its pairs, but for those that the user called different."""
    rows = catalog.run(
        """select pairs.* from pairs left join verdicts using (a, b)
        where (a = :id or b = :id) and kind is not null and verdict is not 'different' order by score desc""",
        {"id": picture_id},
    )
    return [_pair(row) for row in rows]


def between(catalog: Catalog, a: int, b: int) -> Pair | None:
    """`a` is the lower id."""
    return next(map(_pair, catalog.rows("select * from pairs where a = ? and b = ?", [a, b])), None)


def copy_outcomes(catalog: Catalog, picture_ids: Iterable[int]) -> list[tuple[int, int, Better]]:
    sql = "select a, b, better from pairs where a in (select value from json_each(?)) and better is not null"
    return [(a, b, Better(better)) for a, b, better in catalog.run(sql, [listed(picture_ids)])]


def _pair(row: Row) -> Pair:
    decoded = {
        "measures": json.loads(row["measures"]),
        "provisional": bool(row["provisional"]),
        "better": row["better"] and Better(row["better"]),
    }
    return Pair(**dict(row) | decoded)


def serial_of(catalog: Catalog, picture_id: int) -> int | None:
    return catalog.value("select serial from fingerprints where picture_id = ?", [picture_id])

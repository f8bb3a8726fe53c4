"""The prints that were found on scanned sheets, and those that have been cut out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from photod.catalog import pending, word_embeddings
from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog, listed

# The change in a pair where a sheet holds more than the two have in common, so that neither can stand in for the other.
SHARES_A_PRINT = "shares a print"


class PrintRecord(NamedTuple):
    outline: tuple[float, ...]  # the arguments of `Outline`
    rotation: int
    summary: bytes
    grid: bytes
    fingerprint: bytes


def save(catalog: Catalog, picture_id: int, prints: Sequence[PrintRecord]) -> None:
    """Replace a picture's prints. What was worked out from the sheet as it was seen before is owed again."""
    before = catalog.rows("delete from prints where picture_id = ? returning x, y, width, height, skew", [picture_id])
    catalog.run_many(
        "insert into prints values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null)",
        ((picture_id, number, *each.outline, *each[1:]) for number, each in enumerate(prints, 1)),
    )
    if {tuple(row) for row in before} != {each.outline for each in prints}:
        catalog.run("delete from pairs where (a = ?1 or b = ?1) and kind is not 'copy'", [picture_id])
    if (before or prints) and word_embeddings.load(catalog, [picture_id]):
        pending.add(catalog, word_embeddings.ANALYSER, [picture_id])


def load(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, list[PrintRecord]]:
    """For those that are sheets."""
    sql = "select * from prints where picture_id in (select value from json_each(?)) order by picture_id, number"
    found = defaultdict(list)
    for picture_id, _, *values, _ in catalog.run(sql, [listed(picture_ids)]):
        found[picture_id].append(PrintRecord(tuple(values[:5]), *values[5:]))
    return dict(found)


def fingerprints_after(catalog: Catalog, serial: int) -> list[tuple[int, bytes]]:
    """Those of prints that share a sheet, each with the sheet's serial."""
    sql = """select serial, p.fingerprint from prints second
        cross join fingerprints using (picture_id) cross join prints p using (picture_id)
        where second.number = 2 and serial > ? order by serial, p.number"""
    return [(serial, fingerprint) for serial, fingerprint in catalog.run(sql, [serial])]


def note_cut(catalog: Catalog, sheet_id: int, number: int, sha256: str) -> None:
    catalog.run("insert or replace into cut_prints values (?, ?, ?)", [sheet_id, number, sha256])


def forget_cut(catalog: Catalog, sha256: str) -> None:
    catalog.run("delete from cut_prints where sha256 = ?", [sha256])


def cut_numbers(catalog: Catalog, sheet_id: int) -> set[int]:
    """The prints that were cut from a sheet or from a copy of it, whatever became of them since."""
    sql = "select number from cut_prints where sheet_id in (select value from json_each(?))"
    return set(catalog.column(sql, [listed(copies_of(catalog, sheet_id))]))


def is_cut_print(catalog: Catalog, sha256: str) -> bool:
    return bool(catalog.value("select 1 from cut_prints where sha256 = ?", [sha256]))


def cut_relatives(catalog: Catalog, picture_id: int) -> set[int]:
    """The prints that were cut from a picture, and the sheets that it was cut from."""
    sql = """select id from cut_prints join pictures using (sha256) where sheet_id = ?1
        union select sheet_id from pictures join cut_prints using (sha256) where id = ?1"""
    return set(catalog.column(sql, [picture_id]))


def count_uncut_sheets(catalog: Catalog) -> int:
    """How many present sheets with several prints await `split`. Copies of one sheet count once."""
    sql = """select picture_id from prints p where number = 2
        and exists (select 1 from files where picture_id = p.picture_id and status = 'present')
        and not exists (select 1 from cut_prints where sheet_id = p.picture_id)"""
    return len({min(copies_of(catalog, id_)) for id_ in catalog.column(sql) if not cut_numbers(catalog, id_)})

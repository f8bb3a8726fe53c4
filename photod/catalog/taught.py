"""Taught tags: their rules, their boxes, and what came of them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from photod.catalog.database import Catalog
from photod.catalog.paths import restored, stored

TABLES = ("user_tags", "taught_boxes", "taught_words", "taught_tags")
LOOK_ALIKES = 1 / 24  # the share of a library wrongly tagged however rare the thing is, to a unit of doubt squared
NEAR_MISS_WEIGHT = 2.5  # further ones for each near miss, to a unit of doubt
HALVING_REFUSALS = 5  # counter-examples that halve those

StoredBox = tuple[str, float, float, float, float]  # part, left, top, right, bottom
_UNSETTLED = """not exists (select 1 from user_tags u where u.picture_id = t.picture_id and u.tag = t.tag)
    and exists (select 1 from files f where f.picture_id = t.picture_id and status = 'present')"""


@dataclass(frozen=True)
class Taught:
    tag: str
    examples: int
    counter_examples: int
    found: int  # photos that have the tag without the user's word
    expected_precision: float | None
    expected_recall: float | None
    methods: dict[str, str]


def libraries(catalog: Catalog) -> dict[str, int]:
    """For each taught tag, how many pictures the catalog held when it was learned."""
    return dict(catalog.run("select tag, library from taught_tags order by tag"))


def indexed_counts(catalog: Catalog) -> dict[str, int]:
    """For each taught tag, how many pictures had a word embedding that it could be learned from."""
    return dict(catalog.run("select tag, indexed from taught_tags"))


def words(catalog: Catalog, tag: str) -> str | None:
    return catalog.value("select words from taught_words where tag = ?", [tag])


def set_words(catalog: Catalog, tag: str, text: str) -> None:
    """An empty text takes them back."""
    catalog.run("delete from taught_words where tag = ?", [tag])
    if text:
        catalog.run("insert into taught_words values (?, ?)", [tag, stored(text)])


def rule(catalog: Catalog, tag: str) -> bytes | None:
    return catalog.value("select rule from taught_tags where tag = ?", [tag])


def save(
    catalog: Catalog, tag: str, rule: bytes, methods: Mapping[str, str], recall: float | None, size: int, indexed: int
) -> None:
    catalog.run(
        """insert into taught_tags values (?1, ?2, ?3, ?4, ?5, ?6)
        on conflict do update set rule = ?2, methods = ?3, recall = ?4, library = ?5, indexed = ?6""",
        [tag, rule, json.dumps(methods), recall, size, indexed],
    )


def forget(catalog: Catalog, tag: str) -> None:
    for table in TABLES:
        catalog.run(f"delete from {table} where tag = ?", [tag])


def set_boxes(catalog: Catalog, tag: str, picture_id: int, boxes: Iterable[StoredBox]) -> None:
    catalog.run("delete from taught_boxes where tag = ? and picture_id = ?", [tag, picture_id])
    sql = "insert into taught_boxes values (null, ?, ?, ?, ?, ?, ?, ?)"
    catalog.run_many(sql, ((tag, picture_id, *box) for box in boxes))


def boxes(catalog: Catalog, tag: str) -> dict[int, list[StoredBox]]:
    """By picture, for those that still are examples."""
    found: dict[int, list[StoredBox]] = {}
    for row in catalog.run(
        """select picture_id, part, left_edge, top_edge, right_edge, bottom_edge from taught_boxes
        join user_tags using (picture_id, tag) join grids using (picture_id) where tag = ? and present order by id""",
        [tag],
    ):
        found.setdefault(row[0], []).append(row[1:])
    return found


def describe(catalog: Catalog, tag: str) -> Taught:
    methods, recall, size = catalog.rows("select methods, recall, library from taught_tags where tag = ?", [tag])[0]
    said = dict(catalog.run("select present, count(*) from user_tags where tag = ? group by present", [tag]))
    sql = f"select count(*), total(confidence) from tags t where tag = ? and {_UNSETTLED}"
    found, confidence = catalog.rows(sql, [tag])[0]
    near = catalog.value(f"select count(*) from near_misses t where tag = ? and {_UNSETTLED}", [tag])
    precision = round(expected_precision(found, confidence, near, size, said.get(0, 0)), 2) if found else None
    return Taught(tag, said.get(1, 0), said.get(0, 0), found, precision, recall, json.loads(methods))


def expected_precision(found: int, confidence: float, near_misses: int, library: int, counter_examples: int) -> float:
    """The share of the photos found that should be right, from the sum of their confidences.

    Confidences hold for a thing that is fairly common. Look-alikes come with the size of the library and not with
    the thing, so they make up more of what is found for a rare one. Many near misses show that the boundary runs
    through a crowd of them.
    """
    doubt = 1 - confidence / max(found, 1)
    look_alikes = library * LOOK_ALIKES * doubt**2 + near_misses * NEAR_MISS_WEIGHT * doubt
    return confidence / (found + look_alikes / (1 + counter_examples / HALVING_REFUSALS))


def least_sure(catalog: Catalog, tag: str, count: int) -> list[tuple[Path, float]]:
    """With their confidences, which lie on either side of one half."""
    rows = catalog.run(
        f"""select (select min(path) from files where picture_id = x.picture_id and status = 'present'), confidence
        from (
            select * from (
                select picture_id, tag, confidence from tags where tag = ?1 and confidence < 0.8
                union all select picture_id, tag, confidence from near_misses where tag = ?1
            ) t where {_UNSETTLED} order by abs(confidence - 0.5), picture_id limit ?2
        ) x order by confidence desc""",
        [tag, count],
    )
    return [(restored(path), confidence) for path, confidence in rows]

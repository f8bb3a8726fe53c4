"""The named places at which pictures were taken."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from photod.catalog.database import Catalog, listed


class Place(NamedTuple):
    district: str | None  # the nearest town, where that is close by and part of a larger city
    city: str | None  # None far from any town
    region: str | None
    country: str
    names: str  # all that find it, as `words_of` gives them, each between bars

    @property
    def id(self) -> int:
        return int.from_bytes(hashlib.blake2b(repr(self).encode(), digest_size=7).digest())


def save(catalog: Catalog, places: Iterable[Place]) -> None:
    catalog.run_many("insert or ignore into places values (?, ?, ?, ?, ?, ?)", ((place.id, *place) for place in places))


def of_pictures(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, Place]:
    """The place of each that has one."""
    sql = """select picture_id, district, city, region, country, names
        from json_each(?) cross join timeline on picture_id = value cross join places p on p.id = place_id"""
    return {row[0]: Place._make(row[1:]) for row in catalog.run(sql, [listed(picture_ids)])}


def called(catalog: Catalog, name: str) -> list[int]:
    """The ids of the places that go by this whole name."""
    return catalog.column("select id from places where instr(names, ?)", [f"|{name}|"])


def photos_by_country_and_region(catalog: Catalog, name: str) -> dict[tuple[str, str | None], int]:
    """How many pictures were taken at the places that go by this name."""
    sql = """select country, region, count(*) from places p cross join timeline on place_id = p.id
        where instr(names, ?) group by 1, 2"""
    return {(country, region): count for country, region, count in catalog.run(sql, [f"|{name}|"])}

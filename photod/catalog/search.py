"""Finding pictures by words and filters. Results are leads, so that copies appear once."""

import json
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from photod.catalog.database import Catalog, listed
from photod.catalog.events import IS_PRESENT, first_day, last_day, true_time
from photod.catalog.paths import restored_text, stored
from photod.media.distances import EARTH_KM, km_between

STATED = ("names", "captions", "faces")  # the columns of the text index that people wrote
COMPUTED = ("type", "colour", "composition")
_EACH = "(select value from json_each(?))"
# Asked of the view picture_tags, this would first list all that have the tag.
_HAS_TAG = """coalesce(
    (select present from user_tags where picture_id = c.picture_id and tag = ?),
    exists (select 1 from tags where picture_id = c.picture_id and tag = ?)
)"""
_BATCH = 8192

Clause = tuple[str, list[object]]


@dataclass(frozen=True)
class Term:
    """One word or phrase, and where it is looked for."""

    spellings: Sequence[str]  # as `words_of` gives them
    columns: Sequence[str]  # of the text index
    tags: Sequence[str]  # those that it names
    level: str | None  # of the annotations; None for any
    event_names: bool
    place_ids: Sequence[int] = ()  # the places that it names, alone or with the words beside it
    name_part: str | None = None  # what a file's name may hold in its place
    text: str = ""  # as typed, where a picture may show it instead


@dataclass(frozen=True)
class Query:
    terms: Sequence[Term] = ()
    without: Sequence[Term] = ()
    period: tuple[str, str] | None = None
    camera: str | None = None
    near: tuple[float, float, float] | None = None  # latitude, longitude and kilometres
    event_id: int | None = None
    among: Collection[int] | None = None  # leads
    not_among: Collection[int] = ()


def tag_names(catalog: Catalog) -> list[str]:
    """Steps from name to name along the index, without reading every row."""
    return catalog.column(
        """with recursive names (tag) as (
            select min(tag) from tags
            union all select (select min(tag) from tags where tag > names.tag) from names where tag is not null
        ) select tag from names where tag is not null union select tag from user_tags where present"""
    )


def occurs(catalog: Catalog, term: Term) -> bool:
    return catalog.value(*_pictures_with(term, term.columns)) is not None


def leads_of_copies(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, int]:
    """The lead of each of these pictures that is not one itself."""
    sql = """select picture_id, lead_id from json_each(?) wanted cross join timeline on picture_id = wanted.value
        where lead_id is not null"""
    return dict(catalog.run(sql, [listed(picture_ids)]))


def newest_first(catalog: Catalog, query: Query, limit: int) -> list[int]:
    """Pictures that match by more than a computed word, such as their colour, come before the rest."""
    if not all(occurs(catalog, term) for term in query.terms):
        return []  # as for most sentences, and without listing all that has one of their common words
    where, values = _conditions(catalog, query)
    order = []
    for term in query.terms:
        if term.level is None and catalog.value("select 1 from words where words match ?", [_match(term, COMPUTED)]):
            stated, more = _pictures_with(term, STATED, query.among)
            order.append(f"t.picture_id in ({stated}) desc,")
            values += more
    order.append(f"{true_time('t')}, t.position" if query.event_id else f"{true_time('t')} desc, t.stream, t.position")
    sql = f"select picture_id from timeline t where {where} and {IS_PRESENT} order by {' '.join(order)} limit ?"
    return catalog.column(sql, [*values, limit])


def features(catalog: Catalog, query: Query, looks: bool) -> Iterator[list[Any]]:
    """Batches of the matching pictures, present or not: (id, summary), or (id, colour_layout, miniature, rotation)."""
    where, values = _conditions(catalog, query)
    columns, table = ("colour_layout, miniature, described_rotation", "pictures") if looks else ("summary", "summaries")
    cursor = catalog.connection.cursor()
    cursor.row_factory = None
    sql = f"select t.picture_id, {columns} from timeline t cross join {table} x on x.rowid = t.picture_id where {where}"
    cursor.execute(sql, values)
    while batch := cursor.fetchmany(_BATCH):
        yield batch


def present_among(catalog: Catalog, picture_ids: Iterable[int]) -> set[int]:
    sql = f"select picture_id from timeline t where picture_id in {_EACH} and {IS_PRESENT}"
    return set(catalog.column(sql, [listed(picture_ids)]))


def tags_among(catalog: Catalog, picture_ids: Iterable[int]) -> list[tuple[int, str]]:
    # SQLite takes a plain list down into the view's indexes. With a subquery it reads every tag in the catalog.
    sql = f"select picture_id, tag from picture_tags where picture_id in ({', '.join(f'{n:d}' for n in picture_ids)})"
    return [(id_, tag) for id_, tag in catalog.run(sql)]


def results(catalog: Catalog, lead_ids: Sequence[int]) -> Iterator[dict[str, Any]]:
    """For each lead, the file that stands for it and its copies: their keeper, else the first that is present."""
    sql = """select f.path, t.date, t.date_source, p.camera, t.lat, t.lon, p.width, p.height, t.event_id,
            coalesce(n.name, e.default_name) as event, p.sha256, t.picture_id as lead_id, f.id, p.duration,
            coalesce(u.degrees, p.detected_rotation) as rotation,
            (select json_group_array(tag) from (
                select tag from tags x where picture_id = p.id
                    and not exists (select 1 from user_tags where picture_id = p.id and tag = x.tag)
                union select tag from user_tags where picture_id = p.id and present
            )) as tags
        from json_each(?) wanted
        cross join timeline t on t.picture_id = wanted.value
        cross join files f on f.id = (
            select o.id from timeline c cross join files o on o.picture_id = c.picture_id and status = 'present'
            where c.picture_id = t.picture_id or c.lead_id = t.picture_id
            order by not exists (
                select 1 from members m cross join groups g on g.id = m.group_id
                where m.picture_id = o.picture_id and kind = 'copy' and keeper_id = o.id
            ), c.lead_id is not null, o.path limit 1
        )
        cross join pictures p on p.id = f.picture_id
        left join user_rotations u on u.picture_id = p.id
        left join events e on e.id = t.event_id
        left join event_names n on n.event_id = e.id"""
    for row in catalog.run(sql, [listed(lead_ids)]):
        yield dict(row) | {"path": restored_text(row["path"]), "tags": json.loads(row["tags"])}


def place_of(catalog: Catalog, picture_id: int) -> tuple[float, float] | None:
    sql = "select lat, lon from timeline where picture_id = ? and lat is not null"
    return next(((lat, lon) for lat, lon in catalog.rows(sql, [picture_id])), None)


def _conditions(catalog: Catalog, query: Query) -> Clause:
    """On `timeline t`."""
    clauses: list[Clause] = [("+t.lead_id is null", [])]
    if query.among is not None:
        clauses.append((f"t.picture_id in {_EACH}", [listed(query.among)]))
    for operator, terms in (("in", query.terms), ("not in", query.without)):
        for term in terms:
            pictures, values = _pictures_with(term, term.columns, query.among)
            # One set drives the search and the others are only consulted.
            clauses.append((f"{'+' * (len(clauses) > 1)}t.picture_id {operator} ({pictures})", values))
    if query.not_among:
        clauses.append((f"+t.picture_id not in {_EACH}", [listed(query.not_among)]))
    if query.period:
        # Where a date is only a year or a month, the period must hold all of it.
        clauses.append((f"{first_day('t.date')} >= ? and {last_day('t.date')} < ?", [*query.period]))
    if query.camera:
        for word in stored(query.camera).lower().split():
            clauses.append(("(select instr(lower(camera), ?) from pictures where id = t.picture_id)", [word]))
    if query.near:
        lat, lon, km = query.near
        catalog.connection.create_function("km_between", 4, km_between, deterministic=True)
        band = math.degrees(km / EARTH_KM)
        near = "case when t.lat between ? and ? then km_between(t.lat, t.lon, ?, ?) <= ? end"
        clauses.append((near, [lat - band, lat + band, lat, lon, km]))
    if query.event_id:
        clauses.append(("t.event_id = ?", [query.event_id]))
    return " and ".join(sql for sql, _ in clauses), [value for _, values in clauses for value in values]


def _pictures_with(term: Term, columns: Sequence[str], among: Collection[int] | None = None) -> Clause:
    """Leads that are not `among` those given may be left out."""
    spelled = " or ".join(["instr(' ' || words || ' ', ?)"] * len(term.spellings))
    phrases: list[object] = [f" {spelling} " for spelling in term.spellings]
    noted, notes = f"from annotations a {{}} where level = coalesce(?, level) and ({spelled})", [term.level, *phrases]
    parts = [
        ("select coalesce(lead_id, x.picture_id) " + noted.format("cross join timeline x using (picture_id)"), notes),
        ("select x.picture_id " + noted.format("cross join timeline x using (event_id)"), notes),
    ]
    if term.event_names:
        parts.append(
            (f"select picture_id from event_names cross join timeline using (event_id) where {spelled}", phrases)
        )
    if columns:
        parts.append(("select rowid from words where words match ?", [_match(term, columns)]))
    if term.name_part:
        parts.append(("select rowid from name_parts where file_names glob ?", [f"*{term.name_part}*"]))
    # A place or a tag may have most of the library, so where few pictures are in question, those are asked instead.
    few, ids = (f"in {_EACH}", [listed(among)]) if among else ("is not null", [])
    if term.place_ids:
        placed = f"select picture_id from timeline where {'+' * bool(among)}place_id in {_EACH} and picture_id {few}"
        parts.append((placed, [listed(term.place_ids), *ids]))
    for tag in term.tags:
        asked = f"select picture_id from timeline c where picture_id {few} and {_HAS_TAG}"
        copies = f"select lead_id from timeline c indexed by timeline_by_lead where lead_id {few} and {_HAS_TAG}"
        own: Clause
        own = (asked, [*ids, tag, tag]) if among else ("select picture_id from picture_tags where tag = ?", [tag])
        parts += [own, (copies, [*ids, tag, tag])]
    return " union all ".join(sql for sql, _ in parts), [value for _, values in parts for value in values]


def _match(term: Term, columns: Sequence[str]) -> str:
    """In quotes, FTS5 takes nothing as syntax."""
    phrases = " OR ".join('"' + spelling.replace('"', '""') + '"' for spelling in term.spellings)
    return f"{{{' '.join(columns)}}} : ({phrases})"

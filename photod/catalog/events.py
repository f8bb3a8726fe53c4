"""The sequences that pictures lie in, and the events that were found in them or made by the user."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from photod.catalog.database import Catalog, listed
from photod.catalog.paths import restored_text

TABLES = ("event_pins", "event_names", "annotations")
_EACH = "(select value from json_each(?))"
IS_PRESENT = """(
    exists (select 1 from files where picture_id = t.picture_id and status = 'present')
    or exists (
        select 1 from timeline c cross join files using (picture_id)
        where c.lead_id = t.picture_id and status = 'present'
    )
)"""


class SequenceItem(NamedTuple):
    """A lead picture in its sequence."""

    picture_id: int
    stream: int
    moment: float
    position: str
    lat: float | None
    lon: float | None
    camera: str | None
    event_id: int | None
    summary: bytes


class EventMember(NamedTuple):
    picture_id: int
    date: str | None
    sharpness: float
    summary: bytes


class Event(NamedTuple):
    id: int
    name: str
    first_date: str | None
    last_date: str | None
    photos: int  # present pictures; copies count once
    cover_id: int


def first_day(date: str) -> str:
    """SQL that fills out a date which may be only a year or a month."""
    return f"{date} || substr('0000-01-01', length({date}) + 1)"


def last_day(date: str) -> str:
    return f"{date} || substr('0000-12-31', length({date}) + 1)"


def true_time(timeline: str) -> str:
    """SQL for the seconds of UTC by which leads are ordered. A date without a time counts from its start."""
    start = f"strftime('%s', {first_day(f'{timeline}.date')}) + 0"
    return f"iif({timeline}.stream = 0, {timeline}.moment, {start})"


def items_from(catalog: Catalog, picture_id: int, forward: bool) -> Iterator[SequenceItem]:
    """This picture and those after it, or before it, to the end of its stream."""
    onward, order = (">=", "") if forward else ("<=", "desc")
    sql = f"""select t.picture_id, t.stream, t.moment, t.position, t.lat, t.lon, camera, t.event_id, summary
        from timeline own
        cross join timeline t on t.stream = own.stream and (t.moment, t.position) {onward} (own.moment, own.position)
        cross join pictures p on p.id = t.picture_id
        cross join summaries s on s.picture_id = t.picture_id
        where own.picture_id = ? order by t.moment {order}, t.position {order}"""
    with closing(catalog.run(sql, [picture_id])) as rows:
        yield from map(SequenceItem._make, rows)


def owe_clustering(catalog: Catalog, picture_ids: Iterable[int]) -> None:
    catalog.run("insert or ignore into pending select 'event', value from json_each(?)", [listed(picture_ids)])


def leave_sequence(catalog: Catalog, picture_id: int, for_good: bool) -> None:
    """Call this before a lead's row changes or goes."""
    for forward in (True, False):
        others = (item.picture_id for item in items_from(catalog, picture_id, forward))
        owe_clustering(catalog, islice((id_ for id_ in others if id_ != picture_id), 1))
    sql = "update events set stale = 1 where id = (select event_id from timeline where picture_id = ?)"
    catalog.run(sql, [picture_id])
    if for_good:
        catalog.run(
            """update events set founder_id = (
                select min(picture_id) from timeline where event_id = events.id and lead_id is null and picture_id != ?1
            ) where founder_id = ?1""",
            [picture_id],
        )


def to_cluster(catalog: Catalog) -> list[int]:
    """The leads whose surroundings are to be clustered, in sequence. Their followers' debts pass to them."""
    owed = catalog.rows(
        """select q.picture_id, t.lead_id, stream from due_work q left join timeline t using (picture_id)
        where stage = 'event' order by stream, moment, position"""
    )
    others = [(id_, lead_id) for id_, lead_id, stream in owed if stream is None]
    if not others:
        return [row[0] for row in owed]
    with catalog.transaction():
        catalog.run_many("delete from pending where stage = 'event' and picture_id = ?", (row[:1] for row in others))
        owe_clustering(catalog, (lead_id for _, lead_id in others if lead_id))
    return to_cluster(catalog)


def owed_among(catalog: Catalog, picture_ids: Iterable[int]) -> set[int]:
    sql = f"select picture_id from pending where stage = 'event' and picture_id in {_EACH}"
    return set(catalog.column(sql, [listed(picture_ids)]))


def pins(catalog: Catalog, lead_ids: Iterable[int]) -> dict[int, tuple[int, bool]]:
    """Each pinned lead's event, and whether it attracts. A copy's pin counts where the lead has none."""
    sql = """select lead_id, p.event_id, attracts from timeline join event_pins p using (picture_id)
        where lead_id in (select value from json_each(?1))
        union all select * from event_pins where picture_id in (select value from json_each(?1))"""
    return {id_: (event_id, attracts) for id_, event_id, attracts in catalog.run(sql, [listed(lead_ids)])}


def founded_by(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, int]:
    """The events that the user has not edited, by founder."""
    sql = f"""select founder_id, min(id) from events
        where founder_id in {_EACH} and not exists (select 1 from event_pins where event_id = events.id) group by 1"""
    return dict(catalog.run(sql, [listed(picture_ids)]))


def create(catalog: Catalog, founder_id: int | None = None) -> int:
    return catalog.column("insert into events (founder_id) values (?) returning id", [founder_id])[0]


def assign(catalog: Catalog, event_ids: Mapping[int, int], touched: Iterable[int]) -> None:
    """Put leads and their followers in events, and have the events `touched` summed up again."""
    for column in ("picture_id", "lead_id"):
        sql = f"update timeline set event_id = ?2 where {column} = ?1 and event_id is not ?2"
        catalog.run_many(sql, event_ids.items())
    catalog.run_many(
        "insert into events (id) values (?) on conflict do update set stale = 1", ([id_] for id_ in touched)
    )


def name_again(catalog: Catalog, picture_ids: Iterable[int]) -> None:
    """Have these pictures' events summed up again."""
    sql = f"""update events set stale = 1
        where not stale and id in (select event_id from timeline where picture_id in {_EACH})"""
    catalog.run(sql, [listed(picture_ids)])


def stale(catalog: Catalog, limit: int) -> list[int]:
    return catalog.column("select id from events where stale limit ?", [limit])


def members(catalog: Catalog, event_id: int) -> list[EventMember]:
    """The leads, in sequence."""
    sql = f"""select t.picture_id, date, sharpness, summary
        from timeline t cross join pictures p on p.id = t.picture_id cross join summaries using (picture_id)
        where event_id = ? and lead_id is null order by date is null, {true_time("t")}, position"""
    return list(map(EventMember._make, catalog.run(sql, [event_id])))


def sum_up(catalog: Catalog, event_id: int, name: str, first: str | None, last: str | None, cover_id: int) -> None:
    sql = "update events set default_name = ?, first_date = ?, last_date = ?, cover_id = ?, stale = 0 where id = ?"
    catalog.run(sql, [name, first, last, cover_id, event_id])


def retire(catalog: Catalog, event_id: int) -> None:
    """An event that an edit has emptied keeps its row, so that undoing the edit brings back its id."""
    catalog.run("update events set stale = 0 where id = ?", [event_id])
    sql = "delete from events where id = ? and not exists (select 1 from event_pins where picture_id = founder_id)"
    catalog.run(sql, [event_id])


def folders_of(catalog: Catalog, event_id: int) -> list[tuple[int, str]]:
    """Each lead with the folders that it and its copies are in, or were imported from."""
    sql = """select coalesce(lead_id, t.picture_id), folder from timeline t cross join files using (picture_id)
        where event_id = ?1 and +status != 'trashed'
        union select coalesce(lead_id, t.picture_id), rtrim(source_path, replace(source_path, '/', ''))
        from timeline t cross join pictures p on p.id = t.picture_id cross join imports using (sha256)
        where event_id = ?1"""
    return [(id_, restored_text(folder)) for id_, folder in catalog.run(sql, [event_id])]


def listing(
    catalog: Catalog, event_id: int | None = None, since: str | None = None, before: str | None = None
) -> list[Event]:
    """Those with a photo that is present, oldest first and undated last. Another stands in for an absent cover."""
    rows = catalog.run(
        f"""select e.id, coalesce(name, default_name) as title, first_date, last_date, count(*),
            iif(max(picture_id = cover_id), cover_id, min(picture_id))
        from events e left join event_names n on n.event_id = e.id cross join timeline t on t.event_id = e.id
        where lead_id is null and {IS_PRESENT} {"and e.id = :id" if event_id else ""}
            and (:since is null or {last_day("last_date")} >= :since)
            and (:before is null or {first_day("first_date")} < :before)
        group by e.id order by first_date is null, first_date, title, e.id""",
        {"id": event_id, "since": since, "before": before},
    )
    return list(map(Event._make, rows))


def newest_first(catalog: Catalog, before: str | None, offset: int, limit: int) -> list[int]:
    """The ids of events that have a present photo and begin before a date, with undated ones last."""
    sql = f"""select id from (
            select id from events where :before is null or first_date is null or {first_day("first_date")} < :before
            order by first_date desc, id limit -1
        ) e where exists (select 1 from timeline t where event_id = e.id and lead_id is null and {IS_PRESENT})
        limit :limit offset :offset"""
    return catalog.column(sql, {"before": before, "offset": offset, "limit": limit})


def years(catalog: Catalog) -> list[str]:
    return catalog.column(
        "select distinct substr(first_date, 1, 4) from events where first_date not null order by 1 desc"
    )


def event_of(catalog: Catalog, picture_id: int) -> tuple[int, str, bool] | None:
    """Its event's id and name, and whether the user gave that name."""
    sql = """select e.id, coalesce(name, default_name), name is not null
        from timeline t join events e on e.id = t.event_id left join event_names n on n.event_id = e.id
        where picture_id = ?"""
    return next(((id_, name, bool(given)) for id_, name, given in catalog.rows(sql, [picture_id])), None)


def lead_of(catalog: Catalog, picture_id: int) -> int:
    return catalog.value("select lead_id from timeline where picture_id = ?", [picture_id]) or picture_id


def with_followers(catalog: Catalog, lead_ids: Collection[int]) -> list[int]:
    return [*lead_ids, *catalog.column(f"select picture_id from timeline where lead_id in {_EACH}", [listed(lead_ids)])]


def pin_members(catalog: Catalog, event_id: int) -> None:
    sql = "insert or ignore into event_pins select picture_id, event_id, 1 from timeline where event_id = ?"
    catalog.run(sql, [event_id])


def pin(catalog: Catalog, picture_ids: Iterable[int], event_id: int, attracts: bool | None) -> None:
    """With None, each attracts as it did."""
    sql = """insert or replace into event_pins
        values (?1, ?2, coalesce(?3, (select attracts from event_pins where picture_id = ?1), 1))"""
    catalog.run_many(sql, ([id_, event_id, attracts] for id_ in picture_ids))


def pinned_to(catalog: Catalog, event_id: int) -> list[int]:
    return catalog.column("select picture_id from event_pins where event_id = ?", [event_id])


def given_name(catalog: Catalog, event_id: int) -> str | None:
    return catalog.value("select name from event_names where event_id = ?", [event_id])


def set_name(catalog: Catalog, event_id: int, name: str, words: str) -> None:
    """An empty name brings back the default."""
    catalog.run("delete from event_names where event_id = ?", [event_id])
    if name:
        catalog.run("insert into event_names values (?, ?, ?)", [event_id, name, words])

"""Events: clusters of the sequence, but for what the user has pinned. Each gets a default name and a cover."""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from statistics import median

from photod.catalog import events, pending
from photod.catalog.database import Catalog
from photod.catalog.events import EventMember, SequenceItem
from photod.catalog.pending import Stage
from photod.features.signature import embeddings_from
from photod.organize.clustering import WEIGHTS, cluster
from photod.organize.event_names import default_name
from photod.organize.sequence_parts import surroundings

_PER_TRANSACTION = 2000  # pictures


def update_events(catalog: Catalog) -> None:
    """Cluster again around each picture that has come, gone or changed."""
    seeds, done = iter(events.to_cluster(catalog)), set[int]()
    for first in seeds:
        with catalog.transaction():
            enough = len(done) + _PER_TRANSACTION
            seed: int | None = first
            while seed is not None:
                if seed not in done:
                    done |= _update_around(catalog, seed)
                seed = next(seeds, None) if len(done) < enough else None
    while stale := events.stale(catalog, 200):
        with catalog.transaction():
            for event_id in stale:
                _sum_up(catalog, event_id)


def _update_around(catalog: Catalog, picture_id: int) -> set[int]:
    """Returns the pictures that are now up to date."""
    parts, settled = surroundings(catalog, picture_id)
    ids = [item.picture_id for items, _ in parts for item in items]
    pins, founded, owed = events.pins(catalog, ids), events.founded_by(catalog, ids), events.owed_among(catalog, ids)
    weights = WEIGHTS[catalog.setting("features") or "network"]
    changed, touched = {}, set()
    for items, embeddings in parts:
        for indices in cluster(items, embeddings, weights):
            together = [items[index] for index in indices]
            chosen = dict(_by_pins(together, pins))
            if free := [item.picture_id for item in together if item.picture_id not in chosen]:
                kept = min((founded[id_] for id_ in free if id_ in founded), default=None)
                chosen |= dict.fromkeys(free, kept or events.create(catalog, free[0]))
            for item in together:
                if (event_id := chosen[item.picture_id]) != item.event_id or item.picture_id in owed:
                    changed[item.picture_id] = event_id
                    touched |= {event_id, item.event_id or event_id}
    events.assign(catalog, changed, touched)
    done = {picture_id, *(item.picture_id for item in settled)}
    pending.finish(catalog, Stage.EVENT, done & {picture_id, *owed})
    return done


def _by_pins(items: Sequence[SequenceItem], pins: Mapping[int, tuple[int, bool]]) -> Iterator[tuple[int, int]]:
    """The events of a cluster's pinned pictures, and of the rest if any of those attracts them."""
    attracting = [index for index, item in enumerate(items) if pins.get(item.picture_id, (0, False))[1]] if pins else []
    for index, item in enumerate(items):
        if item.picture_id in pins:
            yield item.picture_id, pins[item.picture_id][0]
        elif attracting:
            place = bisect(attracting, index)
            _, _, nearest = min(
                (abs(items[other].moment - item.moment), abs(other - index), other)
                for other in attracting[max(place - 1, 0) : place + 1]
            )
            yield item.picture_id, pins[items[nearest].picture_id][0]


def _sum_up(catalog: Catalog, event_id: int) -> None:
    if not (members := events.members(catalog, event_id)):
        events.retire(catalog, event_id)
        return
    dates = [member.date for member in members if member.date]
    name = default_name(catalog, event_id, members)
    events.sum_up(catalog, event_id, name, min(dates, default=None), max(dates, default=None), _cover(members))


def _cover(members: Sequence[EventMember]) -> int:
    """The most typical of the sharper half."""
    if len(members) <= 2:
        return max(members, key=lambda member: member.sharpness).picture_id
    embeddings = embeddings_from([member.summary for member in members])
    usual = median(member.sharpness for member in members)
    sharp = [member.sharpness >= usual for member in members]
    *_, place = max(zip(sharp, (embeddings @ embeddings.mean(axis=0)).tolist(), count()))
    return members[place].picture_id

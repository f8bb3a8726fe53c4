"""Time zones: a photo's local time, and its true time, by which photos from cameras in different zones are ordered."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from photod.catalog import timeline
from photod.catalog.database import Catalog
from photod.media.distances import Position

_DAY = 86_400
_DAY_STARTS = 4 * 3600  # the quietest hour, so that a change of guessed zone seldom falls within an event
_REACH_DAYS = 2  # a phone says which zone the camera beside it is in, even on a day when it took no photo


@lru_cache(maxsize=1024)
def zone_at(position: Position | None) -> tzinfo | None:
    """None, which `datetime` takes for this machine's zone, where there is no position."""
    if position:
        from tzfpy import get_tz

        with suppress(ZoneInfoNotFoundError, ValueError):
            return ZoneInfo(get_tz(position[1], position[0]))
    return None


def local_time(utc_time: str, position: Position | None) -> str:
    """An ISO instant as the clocks at that position showed it, with their offset."""
    return datetime.fromisoformat(utc_time).astimezone(zone_at(position)).isoformat()


def own_utc_offset(time: str, position: Position | None) -> int | None:
    """In seconds: the offset that an ISO time gives, else that of the zone at its position."""
    moment = datetime.fromisoformat(time)
    offset = (moment if moment.tzinfo else moment.replace(tzinfo=zone_at(position))).utcoffset()
    return None if offset is None else round(offset.total_seconds())


def guessed_moment(catalog: Catalog, clock: float) -> float:
    """Seconds of UTC for a time without a zone: in that of the nearest photo that has one, else in this machine's."""
    offset = timeline.nearest_utc_offset(catalog, clock, *_reach(clock))
    return (datetime(1970, 1, 1) + timedelta(seconds=clock)).timestamp() if offset is None else clock - offset


def wrongly_guessed(catalog: Catalog, clocks: Iterable[float]) -> Iterator[int]:
    """The pictures whose zone must be guessed again, now that those at these times have come, gone or changed."""
    done = float("-inf")
    for start, end in sorted({_reach(clock) for clock in clocks}):
        for picture_id, clock, moment in timeline.without_zone(catalog, max(start, done), end):
            if guessed_moment(catalog, clock) != moment:
                yield picture_id
        done = end


def _reach(clock: float) -> tuple[float, float]:
    day_start = (clock - _DAY_STARTS) // _DAY * _DAY + _DAY_STARTS
    return day_start - _REACH_DAYS * _DAY, day_start + (_REACH_DAYS + 1) * _DAY

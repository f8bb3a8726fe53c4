"""Dates that the user gives, and corrections to a camera's clock."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from photod.catalog import annotations, timeline
from photod.catalog.copy_sets import copy_sets
from photod.catalog.database import Catalog
from photod.catalog.timeline import DateSource
from photod.errors import PhotodError
from photod.organize.dates import FIRST_YEAR, LAST_YEAR, shifted
from photod.organize.dating import Resolved, resolve

_UNITS = {
    "year": "y|years?",
    "month": "mo|months?",
    "day": "d|days?",
    "hour": "h|hrs?|hours?",
    "minute": "m|mins?|minutes?",
    "second": "s|secs?|seconds?",
}
_SHIFT = re.compile("([-+]?)" + "".join(rf"(?:(\d{{1,9}})(?:{names}))?" for names in _UNITS.values()), re.ASCII)
_AS_ON_A_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?$")
# A clock that is off by so much was probably in another time zone, and then the offset that it wrote is wrong too.
_ANOTHER_ZONE = timedelta(minutes=25), timedelta(hours=26)


class Shift(NamedTuple):
    months: int
    seconds: int


def parse_shift(text: str) -> Shift:
    """As in +9h40m, -1y, +3d12h or -2:30."""
    plain = "".join(text[:100].lower().replace("\u2212", "-").split())
    match = _SHIFT.fullmatch(_AS_ON_A_CLOCK.sub(lambda time: f"{time[1]}h{time[2]}m{time[3] or 0}s", plain))
    if not match or not any(match.groups()[1:]):
        raise PhotodError(f"cannot read '{text}' as a shift; write it like +9h40m, -1h or +2y3mo15d")
    years, months, days, hours, minutes, seconds = (int(match[1] + (count or "0")) for count in match.groups()[1:])
    return Shift(12 * years + months, ((days * 24 + hours) * 60 + minutes) * 60 + seconds)


def set_date(catalog: Catalog, picture_ids: Collection[int], date: str | None) -> int:
    """Date these pictures and their copies, or with None take that back. Returns how many EXIF dates are overruled.

    A picture whose date lies within the one given keeps its own, which says more.
    """
    overruled = 0
    for picture in _resolved(catalog, picture_ids):
        dated = picture.dates[0]
        agrees = date and dated and dated.date.startswith(date)
        if not (agrees and dated and dated.source == DateSource.USER):
            annotations.set_date(catalog, [copy.id for copy in picture.copies], date)
        overruled += bool(date and dated and dated.source == DateSource.EXIF and not agrees)
    return overruled


def shift_dates(catalog: Catalog, picture_ids: Collection[int], shift: Shift) -> tuple[int, int]:
    """Move the dates of these pictures and their copies. Returns how many moved, and how many have no time to move.

    The corrected time is stored, not the shift, so a copy that has the correction in it is never shifted again.
    """
    moved = untimed = 0
    for picture in _resolved(catalog, picture_ids):
        if (dated := picture.dates[0]) and "T" in dated.date:
            annotations.set_date(catalog, [copy.id for copy in picture.copies], _moved(dated.date, shift))
            moved += 1
        else:
            untimed += 1
    if not moved:
        raise PhotodError("none of these photos has a time of day to shift; give them a date with --date")
    return moved, untimed


def _resolved(catalog: Catalog, picture_ids: Collection[int]) -> Iterator[Resolved]:
    asked = set(picture_ids)
    for copies in list(copy_sets(catalog, asked)):
        if not asked.isdisjoint(copies) and (picture := resolve(timeline.facts_of(catalog, copies).values())):
            yield picture


def _moved(time: str, shift: Shift) -> str:
    old, rest = datetime.fromisoformat(time[:19]), time[19:]
    try:
        new = shifted(old, "month", shift.months) + timedelta(seconds=shift.seconds)
    except ValueError, OverflowError:
        new = datetime.max
    if not FIRST_YEAR <= new.year <= LAST_YEAR:
        raise PhotodError(f"that would move {old:%Y-%m-%d} out of the years {FIRST_YEAR} to {LAST_YEAR}")
    if _ANOTHER_ZONE[0] <= abs(new - old) <= _ANOTHER_ZONE[1]:
        rest = re.sub("[-+].*", "", rest)
    return new.isoformat() + rest

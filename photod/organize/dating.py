"""A picture's date, from the best evidence there is. A file's own modification time is never evidence."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from photod.catalog.timeline import PictureFacts

SOURCES = ("user", "exif", "xmp", "takeout", "name")  # the most trusted first

_IN_NAME = re.compile(
    r"(?<!\d)(?P<year>19\d\d|20\d\d)(?P<mark>[-_. ]?)(?P<month>[01]\d)(?P=mark)(?P<day>[0-3]\d)"
    r"(?:(?:[-_ T]{0,3}| [a-zà]{1,4} (?:\w{3} )?)"
    r"(?P<hour>[0-2]\d|\d(?=[.:]))(?P<colon>[-_.: ]?)(?P<minute>[0-5]\d)(?P=colon)"
    r"(?P<second>[0-5]\d)(?:\d{3})?(?:[ \u202f]?(?P<half>[AaPp])[Mm])?)?(?!\d)",
    re.ASCII,
)
# Facebook, WeChat and others name a file by the millisecond at which it was saved.
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|microMsg\.|IMG_)?(1[2-9]\d{8})\d{3}(?!\w)", re.ASCII)
_HASH = re.compile(
    r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-|(?=\d*[a-f])[0-9a-f]{16}|^\d{6,}_\d+_\d+_[no]\b", re.IGNORECASE
)


class Dated(NamedTuple):
    date: str
    source: str

    @property
    def rank(self) -> tuple[int, int, str]:
        """Lowest is best: by source, then by precision, then the earliest."""
        return SOURCES.index(self.source), -min(len(self.date), 19), self.date


def date_of(picture: PictureFacts) -> Dated | None:
    if picture.user_date:
        return Dated(picture.user_date, "user")
    if picture.taken_at:
        return Dated(picture.taken_at, "exif")
    return min(_lesser_dates(picture), key=lambda dated: dated.rank, default=None)


def _lesser_dates(picture: PictureFacts) -> Iterator[Dated]:
    beside = [Dated(sidecar.date, sidecar.date_source or "") for sidecar in picture.sidecars if sidecar.date]
    yield from beside
    # An editor writes its corrections to the sidecar and leaves the file as it was.
    if (embedded := picture.metadata.get("xmp_date")) and not any(dated.source == "xmp" for dated in beside):
        yield Dated(embedded, "xmp")
    for path in picture.paths:
        if named := date_in_name(path.rpartition("/")[2]):
            yield Dated(named, "name")


def date_in_name(name: str) -> str | None:
    """As in IMG-20240501-WA0007.jpg, `Screenshot 2024-05-01 at 9.00.12 PM.png` or FB_IMG_1714554000000.jpg."""
    if match := _MILLISECONDS.match(name):
        moment = datetime.fromtimestamp(int(match[1]), UTC).astimezone()
        return moment.isoformat() if moment.year <= date.today().year else None
    for match in () if _HASH.search(name) else _IN_NAME.finditer(name):
        try:
            day = date(int(match["year"]), int(match["month"]), int(match["day"]))
        except ValueError:
            continue
        if day.year > date.today().year + 1:
            continue
        hour = int(match["hour"] or 24)
        if match["half"] and hour <= 12:
            hour = hour % 12 + 12 * (match["half"] in "Pp")
        return f"{day}T{hour:02}:{match['minute']}:{match['second']}" if hour < 24 else day.isoformat()
    return None

"""Capture dates in the names of files and folders, told from the times at which they were copied, synced or scanned."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

from photod.media.cameras import FIRST_SCANNING_YEAR
from photod.organize.dates import MONTHS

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
_CONFLICT = "[ck]onfli[ckt]|конфл[иі]кт|冲突|衝突|競合|충돌"
_COPY = "copy|copie|copia|cópia|kopie|kopia|backup|bak|restored|recovered|deleted|trashed|duplicate|synced"
_EDIT = "edit|edited|modified|export|exported|resized|converted|version"
# What sync, backup and editing programs add to a name. The date in it is theirs.
_ADDED = re.compile(
    "|".join(
        [
            rf"\([^()]*(?:{_CONFLICT})[^()]*\)",  # Dropbox, Nextcloud, Seafile
            rf"[-_. \[](?:{_CONFLICT}).*",  # Syncthing, ownCloud
            rf"\((?:[^()]*\W)?(?:{_COPY})\b[^()]*\)",
            rf"[-_. \[](?:{_COPY}|{_EDIT})(?: (?:of|on|from|at))?[-_. (\[]*(?=(?:19|20)\d\d).*",
            r"\(\d{4}_\d\d_\d\d \d\d_\d\d_\d\d UTC\)",  # Windows File History
            r"~\d{8}-\d{6}",  # Syncthing's old versions
            r"-v\d{4}-\d\d-\d\d-\d{6}-\d{3}",  # rclone's
            r"(?<=\.(?:jpg|png|tif|mov|mp4))[-_. ].*|(?<=\.(?:jpeg|heic|tiff))[-_. ].*",  # after the old suffix
        ]
    ),
    re.IGNORECASE | re.DOTALL,
)
# Scanners' own names. Epson's is "img20200521_18471234".
_SCAN = re.compile(r"(?i:scan(?!d[ai])|numéris|escane|digitali[sz]|^epson|^doxie)|^img\d{8}_\d{8}(?!\d)")

_YEAR = r"(?P<year>18[4-9]\d|19\d\d|20\d\d)"
_MONTH_NAMES = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_IN_FOLDER = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\w){_YEAR}(?P<mark>[-_. ]?)(?P<month>[01]\d)(?P=mark)(?P<day>[0-3]\d)(?![^\W_])",
        rf"(?<!\w){_YEAR}[-_.](?P<month>[01]\d)(?![^\W_])",
        rf"\b(?P<month>{_MONTH_NAMES}),? {_YEAR}\b",
        rf"^{_YEAR}(?:$|[-_ ]+[^\W\d])",
        rf"[^\W\d][, ]+\(?{_YEAR}\)?$",
    )
]
_SEVERAL_YEARS = re.compile(r"(?<!\d)(?:19|20)\d\d\D+(?:19|20)\d\d(?!\d)|\b(?:before|after|pre|until|since)\b", re.I)
# Such a folder, and those in it, are named for the day on which the files were put there.
_HANDLING = re.compile(
    rf"{_SCAN.pattern}|{_CONFLICT}|\b(?:{_COPY}|{_EDIT})s?\b|backup|import|takeout|download|upload|sync|dump|snapshot",
    re.IGNORECASE,
)
_FOLDERS_READ = 3  # as in 1974/08/03


def date_in_name(name: str) -> str | None:
    """The date in IMG-20240501-WA0007.jpg or `Screenshot 2024-05-01 at 9.00.12 PM.png`. UTC ends in Z."""
    if match := _MILLISECONDS.match(name):
        moment = datetime.fromtimestamp(int(match[1]), UTC)
        return f"{moment:%Y-%m-%dT%H:%M:%S}Z" if moment.year <= date.today().year else None
    if not _IN_NAME.search(name) or _HASH.search(name):
        return None
    for match in _IN_NAME.finditer(_ADDED.sub(" ", name)):
        day = _iso_day(int(match["year"]), int(match["month"]), int(match["day"]))
        if not day or (int(match["year"]) >= FIRST_SCANNING_YEAR and _SCAN.search(name)):
            continue
        hour = int(match["hour"] or 24)
        if match["half"] and hour <= 12:
            hour = hour % 12 + 12 * (match["half"] in "Pp")
        zone = "Z" if name.startswith("PXL_") else ""  # Pixel phones name their files in UTC
        return f"{day}T{hour:02}:{match['minute']}:{match['second']}{zone}" if hour < 24 else day
    return None


@lru_cache(maxsize=1024)
def date_in_folder(folder: str) -> str | None:
    """The year, month or day in `1974-08 Wedding`, `Christmas 1987` or `1974/08/03`, or in the folder above."""
    names = folder.split("/")[-_FOLDERS_READ:]
    for name in _with_levels_joined(names):
        if _SEVERAL_YEARS.search(name):
            return None
        if match := next(filter(None, (pattern.search(name) for pattern in _IN_FOLDER)), None):
            year, month, day = (match.groupdict().get(field) for field in ("year", "month", "day"))
            if int(year or 0) >= FIRST_SCANNING_YEAR and any(map(_HANDLING.search, names)):
                return None
            return _partial_date(int(year or 0), month, day)
    return None


def _with_levels_joined(names: list[str]) -> Iterator[str]:
    """A folder's name and its parent's, where `1974/08/03` counts as one."""
    *_, parent, own = (
        "",
        "",
        *re.sub(r"(?<![^/])(\d{4})/(\d\d)(?:/(\d\d))?(?=/|$)", _dashed, "/".join(names)).split("/"),
    )
    yield from (own, parent)


def _dashed(match: re.Match[str]) -> str:
    return match[0].replace("/", "-")


def _partial_date(year: int, month: str | None, day: str | None) -> str | None:
    """As precise as is given. 00 stands for an unknown month or day."""
    names = [name[:3].lower() for name in MONTHS]
    number = names.index(month[:3].lower()) + 1 if month and month.isalpha() else int(month or 0)
    iso = _iso_day(year, number or 1, int(day or 0) or 1)
    return iso and iso[: 4 if not number else 10 if int(day or 0) else 7]


def _iso_day(year: int, month: int, day: int) -> str | None:
    with suppress(ValueError):
        return date(year, month, day).isoformat() if year <= date.today().year + 1 else None
    return None

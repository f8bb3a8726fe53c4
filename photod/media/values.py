"""Text, dates and positions as files hold them, made fit for the catalog."""

import re
from collections.abc import Iterable
from datetime import datetime

_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff]")
_DATE = re.compile(
    r"(\d{4})(?:[-:/.] ?(\d\d?)(?:[-:/.] ?(\d\d?)"
    r"(?:[T :]+(\d\d?)[:.] ?(\d\d?)(?:[:.] ?(\d\d?)(\.\d{1,9})?)? ?(Z|[-+]\d\d:?\d\d)?)?)?)?(?!\d)",
    re.ASCII,
)
_FIRST_PHOTOGRAPH = 1826
_MAX_CAPTIONS = 16


def decoded(data: bytes) -> str:
    """EXIF and IPTC rarely declare an encoding: cameras and editors write UTF-8, or else Latin-1 as Windows has it."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def tidy(text: str | None) -> str | None:
    """Text without padding and control characters, or None if nothing is left."""
    return _UNSTORABLE.sub("", (text or "").replace("\r\n", "\n").replace("\r", "\n")).strip() or None


def distinct(texts: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, texts))))


def joined(texts: Iterable[str | None]) -> str | None:
    """One caption from a file's several fields, a line each. A text that another repeats or extends is left out."""
    kept = distinct(texts)[:_MAX_CAPTIONS]
    return "\n".join(text for text in kept if sum(other.startswith(text) for other in kept) == 1) or None


def iso_date(text: str | None) -> str | None:
    """An EXIF or ISO date in ISO form, as precise as it was given. None for blanks, zeros and impossible dates."""
    match = _DATE.match(text or "")
    if not match:
        return None
    *fields, fraction, offset = match.groups()
    given = [int(field) for field in fields if field is not None]
    year, month, day, hour, minute, second = given + [0, 1, 1, 0, 0, 0][len(given) :]
    try:
        # Some phones call the hour after midnight 24.
        moment = datetime(year, month, day, 0 if hour == 24 else hour, minute, second)
    except ValueError:
        return None
    if year < _FIRST_PHOTOGRAPH:
        return None
    if len(given) <= 3:
        return moment.isoformat()[: 1 + 3 * len(given)]
    return moment.isoformat() + (fraction or "") + _iso_offset(offset)


def first_moment(date: str) -> str:
    """An ISO time, or the time at which an ISO year, month or day starts."""
    return date + "0000-01-01T00:00:00"[len(date) :]


def _iso_offset(offset: str | None) -> str:
    if offset == "Z":
        return "+00:00"
    if not offset or int(offset[1:3]) > 14 or int(offset[-2:]) > 59:
        return ""
    return f"{offset[:3]}:{offset[-2:]}"


def degrees(parts: Iterable[float], hemisphere: str) -> float:
    """Signed degrees from degrees, minutes and seconds."""
    angle = sum(part / unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
    return -abs(angle) if hemisphere.upper() in ("S", "W") else angle


def position(lat: float, lon: float) -> tuple[float, float] | None:
    """None for NaN, for values out of range, and for the 0/0 that receivers write without a fix."""
    return (lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None

"""The parts of one of Google Takeout's JSON records."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from photod.media.names import is_photo_name, is_video_name
from photod.media.parts.part import UPLOAD_TIME, Content, Fact, Part, fact, text_parts
from photod.media.values import position

# When and from where it was uploaded, and how often it was looked at.
_WORTHLESS = frozenset(
    {
        "imageViews",
        "creationTime",
        "modificationTime",
        "photoLastModifiedTime",
        "url",
        "googlePhotosOrigin",
        "appSource",
    }
)
_FAVOURITE_STARS = "5"
_UPLOAD_SECONDS = 5


def takeout_parts(data: bytes) -> list[Part] | None:
    """None if it is some other JSON."""
    try:
        record = json.loads(data)
        if "photoTakenTime" in record.keys() or "creationTime" in record.keys():  # noqa: SIM118 (a list has no keys)
            parts = [part for key, value in record.items() if value for part in _field_parts(key, value)]
            return [UPLOAD_TIME if part.key == Fact.DATE and has_only_upload_time(record) else part for part in parts]
    except ValueError, TypeError, KeyError, AttributeError, OverflowError, OSError, RecursionError:
        pass
    return None


def has_only_upload_time(record: Any) -> bool:
    """For a file without a date, Google gives the time of the upload twice."""
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        taken, uploaded = (int(record[key]["timestamp"]) for key in ("photoTakenTime", "creationTime"))
        return abs(taken - uploaded) <= _UPLOAD_SECONDS
    return False


def _field_parts(key: str, value: Any) -> Iterator[Part]:
    if key == "photoTakenTime":
        if seconds := int(value["timestamp"]):
            yield fact(Fact.DATE, datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z"))
    elif key in ("geoData", "geoDataExif"):
        if fix := position(float(value.get("latitude", 0)), float(value.get("longitude", 0))):
            yield fact(Fact.POSITION, fix)
            if (altitude := float(value.get("altitude", 0))) and math.isfinite(altitude):
                yield fact(Fact.ALTITUDE, altitude)
    elif key == "description":
        yield from text_parts(Fact.CAPTION, value)
    elif key == "title":
        if not is_photo_name(value) and not is_video_name(value):
            yield from text_parts(Fact.TITLE, value)
    elif key == "people" and all(person.keys() == {"name"} for person in value):
        for person in value:
            yield from text_parts(Fact.PERSON, person["name"])
    elif key == "favorited":
        yield fact(Fact.RATING, _FAVOURITE_STARS)
    elif key not in _WORTHLESS:
        yield Part(f"Takeout {key}", Content.of(json.dumps(value, sort_keys=True).encode()), f'the field "{key}"')

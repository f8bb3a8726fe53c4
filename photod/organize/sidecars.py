"""Reading the XMP and Google Takeout files beside photos."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from photod.catalog.timeline import DateSource, Sidecar
from photod.errors import UnreadablePhoto
from photod.media.companions import Companion, CompanionFinder, Role
from photod.media.digest import open_regular
from photod.media.parts.takeout import has_only_upload_time
from photod.media.takeout_names import MAX_RECORD_BYTES
from photod.media.values import distinct, iso_date, position
from photod.media.xmp import read_sidecar


def sidecar_of(path: Path, finder: CompanionFinder) -> Sidecar | None:
    """All that a photo's sidecars say."""
    return _joined(list(filter(None, map(_read, finder.describing(path)))))


def _read(sidecar: Companion) -> Sidecar | None:
    """A damaged sidecar is passed over: the photo is still good."""
    try:
        return _takeout(sidecar.path) if sidecar.role == Role.TAKEOUT else _xmp(sidecar.path)
    except UnreadablePhoto, ValueError, RecursionError:
        return None


def _xmp(path: Path) -> Sidecar:
    xmp = read_sidecar(path)
    return Sidecar(
        xmp.date, DateSource.XMP, xmp.lat, xmp.lon, xmp.captions, xmp.keywords, xmp.faces, xmp.dates_the_file
    )


def _takeout(path: Path) -> Sidecar | None:
    with open_regular(path) as file:
        record = json.loads(file.read(MAX_RECORD_BYTES))

    def field(read: Callable[..., Any], *arguments: str) -> Any:
        with suppress(KeyError, TypeError, ValueError, AttributeError, OverflowError, OSError):
            return read(*arguments)
        return None

    taken, uploaded = (
        field(lambda key: int(record[key]["timestamp"]), key) for key in ("photoTakenTime", "creationTime")
    )
    if taken is None and uploaded is None:
        return None
    time = field(lambda: iso_date(datetime.fromtimestamp(taken, UTC).isoformat())) if taken else None  # 0: none
    is_upload = bool(time) and has_only_upload_time(record)
    fixes = (
        field(lambda key: position(float(record[key]["latitude"]), float(record[key]["longitude"])), key)
        for key in ("geoData", "geoDataExif")
    )
    lat, lon = next(filter(None, fixes), (None, None))
    captions = field(lambda: distinct([record["description"]]))
    faces = field(lambda: distinct(person["name"] for person in record["people"]))
    return Sidecar(time and f"{time[:19]}Z", DateSource.TAKEOUT, lat, lon, captions or (), (), faces or (), is_upload)


def _joined(sidecars: Sequence[Sidecar]) -> Sidecar | None:
    """The first that gives a sure date, or a place, has the say."""
    if not sidecars:
        return None
    dated = min(sidecars, key=lambda sidecar: (not sidecar.date, sidecar.date_is_doubtful))
    placed = min(sidecars, key=lambda sidecar: sidecar.lat is None)
    captions, keywords, faces = (
        distinct(text for sidecar in sidecars for text in getattr(sidecar, name))
        for name in ("captions", "keywords", "faces")
    )
    return dated._replace(lat=placed.lat, lon=placed.lon, captions=captions, keywords=keywords, faces=faces)

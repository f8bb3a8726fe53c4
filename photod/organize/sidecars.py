"""Reading the XMP and Google Takeout files beside photos."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from photod.catalog.timeline import Sidecar
from photod.errors import UnreadablePhoto
from photod.media.companions import CompanionFinder
from photod.media.digest import open_regular
from photod.media.values import distinct, position
from photod.media.xmp import read_sidecar

_MAX_JSON_BYTES = 2**20


def sidecars_of(paths: Sequence[str]) -> Iterator[Sidecar | None]:
    """For each photo, all that its sidecars say."""
    finder = CompanionFinder()
    for path in paths:
        yield _joined(list(filter(None, (_read(sidecar.path) for sidecar in finder.describing(Path(path))))))


def _read(path: Path) -> Sidecar | None:
    """A damaged sidecar is passed over: the photo is still good."""
    try:
        return _takeout(path) if path.suffix == ".json" else _xmp(path)
    except UnreadablePhoto, ValueError, RecursionError:
        return None


def _xmp(path: Path) -> Sidecar:
    xmp = read_sidecar(path)
    return Sidecar(xmp.date, "xmp", xmp.lat, xmp.lon, xmp.captions, xmp.keywords, xmp.faces)


def _takeout(path: Path) -> Sidecar | None:
    with open_regular(path) as file:
        record = json.loads(file.read(_MAX_JSON_BYTES))

    def field(read: Callable[[], Any]) -> Any:
        with suppress(KeyError, TypeError, ValueError, AttributeError, OverflowError, OSError):
            return read()
        return None

    # Takeout gives UTC and no zone, so this machine's is the best guess. A time of 0 means that Google had none.
    seconds = field(lambda: int(record["photoTakenTime"]["timestamp"]))
    if seconds is None:
        return None
    date = field(lambda: datetime.fromtimestamp(seconds).astimezone().isoformat()) if seconds else None
    fix = field(lambda: position(float(record["geoData"]["latitude"]), float(record["geoData"]["longitude"])))
    lat, lon = fix or (None, None)
    captions = field(lambda: distinct([record["description"]]))
    faces = field(lambda: distinct(person["name"] for person in record["people"]))
    return Sidecar(date, "takeout", lat, lon, captions or (), (), faces or ())


def _joined(sidecars: Sequence[Sidecar]) -> Sidecar | None:
    """The first that gives a date or a place has the say."""
    if not sidecars:
        return None
    dated = next((sidecar for sidecar in sidecars if sidecar.date), Sidecar())
    placed = next((sidecar for sidecar in sidecars if sidecar.lat is not None), Sidecar())
    captions, keywords, faces = (
        distinct(text for sidecar in sidecars for text in getattr(sidecar, name))
        for name in ("captions", "keywords", "faces")
    )
    return Sidecar(dated.date, dated.date_source, placed.lat, placed.lon, captions, keywords, faces)

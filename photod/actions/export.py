"""Writing upright copies of photos, with all that the catalog knows of them as XMP."""

import hashlib
import itertools
import os
from contextlib import suppress
from pathlib import Path

from photod.actions import disk
from photod.actions.sidecars import sidecars_of
from photod.actions.upright import Copy, upright_copy
from photod.actions.xmp_writer import Properties
from photod.catalog import pictures, timeline
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.pictures import Picture
from photod.errors import UnreadablePhoto
from photod.media.digest import open_regular
from photod.media.values import distinct
from photod.media.xmp import read_sidecar
from photod.organize.annotations import annotations_of

_LONGEST_KEYWORD = 64  # as in IPTC; a longer note goes in the description
_LONGEST_STEM = 230  # bytes, which leaves room for a number and two suffixes


def export(catalog: Catalog, path: Path, picture_id: int, folder: Path) -> tuple[Path, bool]:
    """Returns the copy's path, and False if the very same copy was there already."""
    picture = pictures.load(catalog, [picture_id])[picture_id]
    with open_regular(path) as file:
        data, mtime_ns = file.readall(), os.fstat(file.fileno()).st_mtime_ns
    if hashlib.sha256(data).hexdigest() != picture.sha256:
        raise UnreadablePhoto("it has changed since it was catalogued; scan it again")
    copy = upright_copy(path, data, picture, _properties(catalog, picture, path))
    stem = path.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    target, number = folder / f"{stem}{copy.suffix}", 1
    while (written := _write(target, copy, mtime_ns)) is None:
        number += 1
        target = folder / f"{stem}-{number}{copy.suffix}"
    return target, written


def _write(target: Path, copy: Copy, mtime_ns: int) -> bool | None:
    """None where the name is taken by something else. A stranger's sidecar takes it too, as it would be misread."""
    wanted = {target: copy.data, target.with_name(f"{target.name}.xmp"): copy.sidecar}
    if any(os.path.lexists(path) and not _holds(path, data) for path, data in wanted.items()):
        return None
    absent = {path: data for path, data in wanted.items() if data and not path.exists()}
    for path, data in absent.items():
        disk.write_new(path, [data], mtime_ns)
    return bool(absent)


def _holds(path: Path, data: bytes | None) -> bool:
    file_stat = stat_file(path)
    return bool(data and file_stat and file_stat.size == len(data) and path.read_bytes() == data)


def _properties(catalog: Catalog, picture: Picture, path: Path) -> Properties:
    metadata, evidence = picture.metadata, timeline.facts_of(catalog, [picture.id])[picture.id]
    notes, sidecars = annotations_of(catalog, picture.id), evidence.sidecars
    brief = [note for note in notes if len(note.text) <= _LONGEST_KEYWORD and "\n" not in note.text]
    people = distinct(itertools.chain(metadata.faces, *(sidecar.faces for sidecar in sidecars)))
    tags = [tag for tag, *_ in pictures.tags_of(catalog, picture.id)]
    plain = distinct(itertools.chain(tags, metadata.keywords, people, *(sidecar.keywords for sidecar in sidecars)))
    branches = [*((word,) for word in plain), *((note.level, note.text) for note in brief)]
    captions = [metadata.caption, *(caption for sidecar in sidecars for caption in sidecar.captions)]
    dates = [evidence.user_date, metadata.taken_at, metadata.xmp_date, *(sidecar.date for sidecar in sidecars)]
    date = next(filter(None, dates), "")
    properties: Properties = {
        "dc:subject": [branch[-1] for branch in branches],
        "lr:hierarchicalSubject": ["|".join(branch) for branch in branches if "|" not in branch[-1]],
        # digiKam reads this list in place of the others, and takes each slash for a level.
        "digiKam:TagsList": ["/".join(word.replace("/", "\u2215") for word in branch) for branch in branches],
        "Iptc4xmpExt:PersonInImage": people,
        "dc:description": "\n".join(distinct([*captions, *(note.text for note in notes if note not in brief)])),
        "photoshop:DateCreated": date,
        "exif:DateTimeOriginal": date,
        "xmp:Rating": str(_sidecar_rating(path) or metadata.rating or ""),
    }
    for lat, lon in [(metadata.lat, metadata.lon), *((sidecar.lat, sidecar.lon) for sidecar in sidecars)]:
        if lat is not None and lon is not None:
            properties = {"exif:GPSLatitude": _angle(lat, "NS"), "exif:GPSLongitude": _angle(lon, "EW"), **properties}
    return {name: value for name, value in properties.items() if value}


def _sidecar_rating(photo: Path) -> int | None:
    for sidecar in sidecars_of(photo):
        with suppress(UnreadablePhoto):
            if rating := read_sidecar(sidecar).rating:
                return rating
    return None


def _angle(degrees: float, sides: str) -> str:
    return f"{int(abs(degrees))},{abs(degrees) % 1 * 60:.6f}{sides[degrees < 0]}"

"""Reading all the parts of a photo: those in the file, and those beside it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from photod.errors import UnreadablePhoto
from photod.media.companions import Companion, CompanionFinder, Role
from photod.media.digest import open_regular, sha256_of
from photod.media.limits import MAX_XMP_BYTES
from photod.media.metadata import Metadata
from photod.media.names import is_raw_name
from photod.media.parts import attributes
from photod.media.parts.chunks import png_parts, webp_parts
from photod.media.parts.heif import heif_parts
from photod.media.parts.jpeg import jpeg_parts
from photod.media.parts.part import Content, Fact, Part, fact, missing, or_whole, text_parts
from photod.media.parts.tags import ORIENTATION
from photod.media.parts.takeout import takeout_parts
from photod.media.parts.tiff import tiff_parts
from photod.media.parts.xmp import xmp_parts
from photod.media.sniff import sniff

_READERS = {"JPEG": jpeg_parts, "PNG": png_parts, "WEBP": webp_parts, "TIFF": tiff_parts}
_READERS |= {"HEIF": heif_parts, "AVIF": heif_parts}
_FILES_REMEMBERED = 4096
WHOLE_FILE_WEIGHT = 1000  # in `count_parts`: a RAW twin or a clip outweighs any number of tags

type _Version = tuple[int, ...]


def file_parts(data: bytes) -> list[Part]:
    """The parts of a still picture's file. Its orientation tag is among them, though that is the picture's."""
    if reader := _READERS.get(sniff(data[:64]) or ""):
        return list(or_whole(reader(data), data, "a structure that photod cannot follow"))
    return [Part("", Content.of(data), "data in a format that photod does not take apart")]


class PartReader:
    """Remembers what it has read for as long as the file stays the same. Make one for each operation."""

    def __init__(self, digest: Callable[[Path], str | None] | None = None) -> None:
        self._digest = digest or _digest
        self._parsed = lru_cache(_FILES_REMEMBERED)(self._parse)

    def inside(self, path: Path, metadata: Metadata | None = None) -> list[Part]:
        """What a file holds besides its picture. A RAW file or video is one part, with what `metadata` knows of it."""
        return [part for part in self._inside(path, metadata) if part.key != ORIENTATION]

    def beside(self, path: Path, companions: Iterable[Companion], metadata: Metadata | None = None) -> list[Part]:
        """What its attributes and its companions hold."""
        parts = list(self._attributes(path))
        for companion in companions:
            parts += [*self._companion_parts(companion), *self._attributes(companion.path)]
        if any(part.key == ORIENTATION for part in parts):  # a sidecar's matters only where it overrules the file's
            own = next((part.value for part in self._inside(path, metadata) if part.key == ORIENTATION), "1")
            parts = [part for part in parts if (part.key, part.value) != (ORIENTATION, own)]
        return parts

    def _inside(self, path: Path, metadata: Metadata | None) -> list[Part]:
        if metadata and (metadata.format == "RAW" or metadata.duration is not None):
            return [
                self._whole(path, "its sensor data" if metadata.duration is None else "its footage"),
                *_facts(metadata),
            ]
        if is_raw_name(path.name) and metadata is None:
            return [self._whole(path, "its sensor data")]
        parts = self._read(path, file_parts, limit=None)
        return [Part("unread", object(), "contents that cannot be read")] if parts is None else parts

    def _companion_parts(self, companion: Companion) -> list[Part]:
        path, name = companion.path, f"the {companion.role} {companion.path.name}"
        parse = {Role.XMP: _sidecar_parts, Role.TAKEOUT: takeout_parts}.get(companion.role)
        parts = self._read(path, parse) if parse else None
        if parts is None or any(not part.key for part in parts):
            # A clip is the same under any suffix, and inside a motion photo. Other files open only under their own.
            whole = self._whole(path, name)
            value = whole.value if companion.role == Role.CLIP else (path.suffix.lower(), whole.value)
            return [] if _version(path)[:1] == (0,) else [replace(whole, value=value, personal=True)]
        return [replace(part, name=f"{part.name} in {name}") for part in parts]

    def _attributes(self, path: Path) -> Iterator[Part]:
        yield from attributes.attribute_parts(path)
        for double in attributes.apple_double_paths(path):
            yield from self._read(double, _apple_double_parts) or ()
        for name in attributes.PICASA_NAMES:
            yield from (self._read(path.with_name(name), attributes.picasa_parts) or {}).get(path.name.lower(), ())

    def _whole(self, path: Path, name: str) -> Part:
        size = next(iter(_version(path)), 0)
        return Part("", Content(size, lambda: self._digest(path)), name)

    def _read[T](self, path: Path, parse: Callable[[bytes], T], limit: int | None = MAX_XMP_BYTES) -> T | None:
        """None if the file is not there, is too large or cannot be read."""
        version = _version(path)
        if not version or (limit and version[0] > limit):
            return None
        return self._parsed(path, version, parse)  # type: ignore[return-value]

    @staticmethod
    def _parse(path: Path, _: _Version, parse: Callable[[bytes], object]) -> object:
        with suppress(UnreadablePhoto), open_regular(path) as file:
            return parse(file.readall())
        return None


def count_parts(path: Path, finder: CompanionFinder, metadata: Metadata | None = None) -> int:
    """How much a photo holds besides its picture. Of equal pictures, the one with most makes the others spare."""
    reader, companions = PartReader(lambda _: None), finder.companions(path)
    inside = reader.inside(path, metadata)
    beside = missing(reader.beside(path, companions, metadata), inside)
    return sum(WHOLE_FILE_WEIGHT if part.personal and not part.key else 1 for part in {*inside, *beside})


def _sidecar_parts(data: bytes) -> list[Part]:
    return list(xmp_parts(data))


def _apple_double_parts(data: bytes) -> list[Part]:
    return list(attributes.apple_double_parts(data))


def _facts(metadata: Metadata) -> Iterator[Part]:
    for date in filter(None, (metadata.taken_at, metadata.xmp_date)):
        yield from [fact(Fact.DATE, f"{date[:19]}Z")] if date.endswith("Z") else text_parts(Fact.DATE, date)
    if metadata.lat is not None and metadata.lon is not None:
        yield fact(Fact.POSITION, (metadata.lat, metadata.lon))
    if metadata.orientation:
        yield Part(ORIENTATION, str(metadata.orientation), "its rotation")
    yield from text_parts(Fact.CAPTION, metadata.caption)
    yield from text_parts(Fact.RATING, str(metadata.rating or 0))
    yield from (fact(Fact.KEYWORD, keyword) for keyword in metadata.keywords)
    yield from (fact(Fact.PERSON, name) for name in metadata.faces)


def _version(path: Path) -> _Version:
    """The size, then whatever else changes with a file. Empty if it is not there."""
    try:
        stat = os.stat(path)  # noqa: PTH116
    except OSError:
        return ()
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino


def _digest(path: Path) -> str | None:
    with suppress(UnreadablePhoto):
        return sha256_of(path)
    return None

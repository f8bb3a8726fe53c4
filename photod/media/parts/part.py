"""One thing that a file holds besides its picture, and whether another file holds it too."""

import hashlib
import math
import re
import struct
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any

from photod.errors import UnreadablePhoto
from photod.media.cameras import is_boilerplate
from photod.media.exif import Exif
from photod.media.values import iso_date, tidy

IN_SIDECAR = " in the "  # in a part's name, before the sidecar's
_SAME_PLACE = 2e-5  # degrees, about 2 m: programs round when they write a position again
_TAKEOUT_DECIMALS = 4  # the fewest to which Takeout rounds one
_SAME_ALTITUDE = 1.0  # metres
_ZONE_STEP, _FARTHEST_ZONE = timedelta(minutes=15), timedelta(hours=14)
_PADDING = b"\0\xff \t\r\n"
_ENCODER_NOTE = re.compile(
    r"CREATOR: gd-jpeg v[\d.]+ \(using IJG JPEG v\d+\),( default)? quality( = \d+)?|Lavc[\d.]+|AppleMark|\*"
    r"|Intel\(R\) (IPP )?JPEG (Library|encoder)[-\w ,.\[\]()]{0,40}|LEAD Technologies Inc\. V[\d.]+"
    r"|File written by Adobe Photoshop\W* [\d.]+|Optimized by JPEGmini [\w. ]{1,40}|Compressed by jpeg-recompress"
    r"|Created with (The )?GIMP( on a Mac)?|Handmade Software, Inc\. Image Alchemy v[\d.]+|ACD Systems Digital Imaging"
    r"|Processed By eBay with ImageMagick[\w ,.|=]{0,40}|Screenshot"
)
_MACHINE_NOTE = re.compile(r"(.*?[=:;]){4}|[^\s]*[\d_][^\s]*\Z", re.DOTALL)  # settings that a phone jots down


class Damaged(Exception):
    """A structure cannot be followed, so all its bytes count as one part."""


class Fact(StrEnum):
    """What means the same in EXIF, IPTC, XMP and Takeout's records. The value is the XMP property."""

    DATE = "exif:DateTimeOriginal"
    OTHER_DATE = "xmp:CreateDate"  # of scanning, say
    POSITION = "exif:GPSLatitude"
    ALTITUDE = "exif:GPSAltitude"
    CAPTION = "dc:description"
    TITLE = "dc:title"
    KEYWORD = "dc:subject"
    KEYWORD_PATH = "lr:hierarchicalSubject"
    PERSON = "Iptc4xmpExt:PersonInImage"
    AUTHOR = "dc:creator"
    COPYRIGHT = "dc:rights"
    RATING = "xmp:Rating"
    LABEL = "xmp:Label"
    CITY = "photoshop:City"
    REGION = "photoshop:State"
    COUNTRY = "photoshop:Country"


_NAMES = {
    Fact.DATE: "its date",
    Fact.OTHER_DATE: "its date of creation",
    Fact.POSITION: "its GPS position",
    Fact.ALTITUDE: "its altitude",
    Fact.KEYWORD: "its keywords",
    Fact.KEYWORD_PATH: "its keywords",
    Fact.PERSON: "its people's names",
}
_OF_THE_MOMENT = (Fact.DATE, Fact.OTHER_DATE, Fact.POSITION, Fact.ALTITUDE)
_INTERCHANGEABLE: dict[str, str] = {Fact.TITLE: Fact.CAPTION, Fact.OTHER_DATE: Fact.DATE}


class Content:
    """Bytes, known by their size and hash. The hash is worked out only when the sizes agree."""

    def __init__(self, size: int, digest: Callable[[], str | None]) -> None:
        self._size, self._digest = size, digest

    @classmethod
    def of(cls, data: bytes) -> Content:
        digest = hashlib.sha256(data).hexdigest()
        return cls(len(data), lambda: digest)

    @cached_property
    def sha256(self) -> str | None:
        return self._digest()

    def __hash__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Content) and self._size == other._size and self.sha256 == other.sha256 is not None


@dataclass(frozen=True)
class Part:
    key: str  # the XMP property, where there is one; empty for bytes, which are the same wherever they lie
    value: Hashable
    name: str = field(compare=False)  # completes "only this one has ..."
    personal: bool = field(default=False, compare=False)  # it would be missed even if the keeper is another shot
    portable: bool = field(default=False, compare=False)  # an XMP sidecar can carry it, under `key`

    @property
    def short_name(self) -> str:
        """Without the sidecar that it is in."""
        return self.name.partition(IN_SIDECAR)[0]


type Reader = Callable[[bytes], Iterator[Part]]


def fact(kind: Fact, value: Hashable) -> Part:
    return Part(kind, value, _NAMES.get(kind, f"its {kind.name.lower()}"), kind not in _OF_THE_MOMENT, portable=True)


# Any date of the keeper's will do in its place, and it is no date to write down.
UPLOAD_TIME = Part(Fact.DATE, "", "its time of upload")


def field_key(key: str) -> str:
    """The key for a field that is compared as it stands: a fact's own is for values that photod has understood."""
    return f"{key} in another form" if key in Fact else key


def text_parts(kind: Fact, text: str | None) -> Iterator[Part]:
    """A caption is a part for each line, so that two can be joined."""
    text = tidy(text) or ""
    if kind in (Fact.CAPTION, Fact.TITLE):
        if not _ENCODER_NOTE.fullmatch(text) and not is_boilerplate(text, Exif()):
            yield from (fact(kind, line.strip()) for line in text.splitlines() if line.strip())
    elif kind in (Fact.DATE, Fact.OTHER_DATE):
        if date := iso_date(text):
            yield fact(kind, re.sub(r"\.\d+", "", date))
        elif re.search(r"[^\W0]", text):
            yield Part("date as text", text, _NAMES[kind], personal=True)
    elif kind == Fact.RATING:
        if not re.fullmatch(r"[0.]*", text):
            yield fact(kind, text.removesuffix(".0"))
    elif text:
        yield fact(kind, text)


def comment_parts(text: str | None) -> Iterator[Part]:
    """For the fields in which people write captions, and phones their settings."""
    for part in text_parts(Fact.CAPTION, text):
        yield Part(part.key, part.value, "its comment", not _MACHINE_NOTE.match((text or "")[:500]), portable=True)


def is_padding(data: bytes) -> bool:
    return not data.strip(_PADDING)


def opaque_parts(data: bytes, name: str, personal: bool = False) -> Iterator[Part]:
    """Bytes that photod does not understand, unless they are padding."""
    if not is_padding(data):
        yield Part("", Content.of(data), name, personal)


def leftover_parts(data: bytes, used: Iterable[tuple[int, int]], name: str, slack: int = 0) -> Iterator[Part]:
    """The stretches of a file that lie outside all the spans in use. Up to `slack` bytes between two are alignment."""
    at = 0
    for start, end in sorted([*used, (len(data), len(data))]):
        if start - at > (slack if start < len(data) else 0):
            rest = data[at:start].strip(b"\0")
            if re.search(rb"ftyp(?:mp4[12]|iso[m2-6]|qt  |avc1|3gp)", rest):
                yield from opaque_parts(rest, "its embedded video", personal=True)
            elif re.search(rb"SoundShot|RIFF....WAVE|ftypM4A |\A(?:ID3|OggS|#!AMR)", rest, re.DOTALL):
                yield from opaque_parts(rest, "its embedded sound", personal=True)
            else:
                yield from opaque_parts(rest, "its second picture" if rest.startswith(b"\xff\xd8\xff") else name)
        at = max(at, end)


def or_whole(parts: Iterable[Part], data: bytes, name: str) -> Iterator[Part]:
    """The parts as far as they can be read; after damage, also the bytes as a whole."""
    try:
        yield from parts
    except Damaged, UnreadablePhoto, struct.error, IndexError, RecursionError:
        yield from opaque_parts(data, name)


def missing(ours: Iterable[Part], theirs: Iterable[Part]) -> list[Part]:
    """Our parts that are not among theirs, each once."""
    held: dict[str, set[Hashable]] = defaultdict(set)
    for part in theirs:
        held[_INTERCHANGEABLE.get(part.key, part.key)].add(part.value)
    lacking: dict[Part, None] = {}
    for part in ours:
        key = _INTERCHANGEABLE.get(part.key, part.key)
        is_close = _CLOSE_ENOUGH.get(key)
        if part.value not in held[key] and not (is_close and any(is_close(part.value, other) for other in held[key])):
            lacking.setdefault(part)
    return list(lacking)


def _date_is_given_by(ours: str, theirs: str) -> bool:
    """Whether their date agrees with ours, and is as precise. Ours ends in Z if it is a moment in an unknown zone."""
    if len(ours) <= 19 or len(theirs) < 19:
        return theirs.startswith(ours) and not theirs.endswith("Z")
    if not ours.endswith("Z"):
        return False
    moment, local = datetime.fromisoformat(ours), datetime.fromisoformat(theirs)
    shift = local.replace(tzinfo=None) - moment.replace(tzinfo=None)
    if local.tzinfo:
        return local == moment or not shift
    return abs(shift) <= _FARTHEST_ZONE and not shift % _ZONE_STEP


def _is_same_position(ours: tuple[float, float], theirs: tuple[float, float]) -> bool:
    return math.dist(ours, theirs) <= _SAME_PLACE or ours == tuple(round(angle, _TAKEOUT_DECIMALS) for angle in theirs)


_CLOSE_ENOUGH: dict[str, Callable[[Any, Any], bool]] = {
    Fact.DATE: _date_is_given_by,
    Fact.POSITION: _is_same_position,
    Fact.ALTITUDE: lambda ours, theirs: abs(ours - theirs) <= _SAME_ALTITUDE,
}

"""XMP, embedded or in a sidecar."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from photod.errors import UnreadablePhoto
from photod.media.digest import open_regular
from photod.media.limits import MAX_XMP_BYTES
from photod.media.values import decoded, degrees, distinct, iso_date, joined, position, tidy

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_TIFF = "{http://ns.adobe.com/tiff/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_REGIONS = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CAPTIONS = (f"{_DC}description", f"{_DC}title", f"{_PHOTOSHOP}Headline")
_CAPTURE_DATES = (f"{_EXIF}DateTimeOriginal", f"{_PHOTOSHOP}DateCreated")
_KEYWORD_PATHS = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP": "/",
}
_PEOPLE = (
    "{http://ns.microsoft.com/photo/1.2/t/Region#}PersonDisplayName",
    "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage",
)
_COORDINATE = re.compile(r"(-?\d+(?:\.\d+)?(?:, ?\d+(?:\.\d+)?){0,2}) ?([NSEW]?)", re.ASCII | re.IGNORECASE)
EXPORTER = "photod export"  # the CreatorTool of an exported file, so that it is never kept in place of its original


@dataclass(frozen=True)
class Xmp:
    captions: tuple[str, ...] = ()  # description, title and headline
    credits: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    faces: tuple[str, ...] = ()
    date: str | None = None
    dates_the_file: bool = False  # `date` is only when the file was made, as by a scan or an export
    rating: int | None = None  # 1 to 5 stars, or -1 for rejected
    orientation: int | None = None
    lat: float | None = None
    lon: float | None = None
    software: str | None = None

    @property
    def caption(self) -> str | None:
        return joined(self.captions)

    @property
    def is_export(self) -> bool:
        return self.software == EXPORTER


def read_sidecar(path: Path) -> Xmp:
    """Raises UnreadablePhoto, with the cause, for a sidecar that cannot be read."""
    with open_regular(path) as file:
        return parse_xmp(file.read(MAX_XMP_BYTES + 1))


def parse_xmp(packet: bytes) -> Xmp:
    root = parse_packet(packet)
    properties = _properties(root)

    def first(name: str) -> str | None:
        return next(iter(properties[name]), None)

    def coordinate(name: str) -> float:
        text = first(_EXIF + name) or ""
        # Apple's Photos writes the hemisphere in a property of its own.
        return parse_coordinate(text + (first(f"{_EXIF}{name}Ref") or "")[:1] * text[-1:].isdigit())

    leaves = [path.rpartition(mark)[2] for name, mark in _KEYWORD_PATHS.items() for path in properties[name]]
    fix = position(coordinate("GPSLatitude"), coordinate("GPSLongitude"))
    taken = next(filter(None, (iso_date(first(name)) for name in _CAPTURE_DATES)), None)
    made = iso_date(first(f"{_XMP}CreateDate"))
    return Xmp(
        captions=distinct(map(first, _CAPTIONS)),
        credits=distinct([*properties[f"{_DC}creator"], first(f"{_DC}rights")]),
        keywords=distinct(properties[f"{_DC}subject"] + leaves),
        faces=distinct(_face_regions(root) + [name for tag in _PEOPLE for name in properties[tag]]),
        date=taken or made,
        dates_the_file=bool(made and not taken),
        rating=_whole_number(first(f"{_XMP}Rating"), -1, 5) or None,
        orientation=_whole_number(first(f"{_TIFF}Orientation"), 1, 8),
        lat=fix[0] if fix else None,
        lon=fix[1] if fix else None,
        software=first(f"{_XMP}CreatorTool"),
    )


def parse_packet(packet: bytes) -> Element:
    if len(packet) > MAX_XMP_BYTES:
        raise UnreadablePhoto(f"the XMP is too large: more than {MAX_XMP_BYTES // 2**20} MiB")
    text = packet.decode("utf-16", "replace") if packet[:2] in (b"\xff\xfe", b"\xfe\xff") else decoded(packet)
    try:
        # Writers pad packets with NULs and leave stray bytes after them, which XML forbids.
        return ElementTree.fromstring(tidy(text[: text.rfind(">") + 1]) or "", forbid_dtd=True)
    except (ParseError, ValueError) as error:
        raise UnreadablePhoto("the XMP is not well formed") from error


def _properties(root: Element) -> defaultdict[str, list[str]]:
    """The picture's own properties by name. RDF allows each as an attribute, an element or a list."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for description in next(root.iter(f"{_RDF}RDF"), root):
        for name, value in description.items():
            found[name] += distinct([value])
        for element in description:
            found[element.tag] += _values(element)
    for element in root.iter():  # Windows nests its names in regions
        found[_PEOPLE[0]] += distinct([element.get(_PEOPLE[0]), element.text if element.tag == _PEOPLE[0] else None])
    return found


def _values(element: Element) -> tuple[str, ...]:
    items = sorted(element.iterfind(f"*/{_RDF}li"), key=lambda item: item.get(_LANGUAGE) != "x-default")
    return distinct(item.text for item in items or [element])


def _face_regions(root: Element) -> list[str]:
    def field(region: Element, name: str) -> str | None:
        return region.get(_REGIONS + name) or region.findtext(_REGIONS + name)

    regions = next(root.iter(f"{_REGIONS}RegionList"), None)
    if regions is None:
        return []
    return [field(region, "Name") or "" for region in regions.iter() if field(region, "Type") in (None, "Face")]


def parse_coordinate(text: str | None) -> float:
    match = _COORDINATE.fullmatch(text or "")
    return degrees(map(float, match[1].split(",")), match[2]) if match else math.nan


def _whole_number(text: str | None, lowest: int, highest: int) -> int | None:
    match = re.fullmatch(r"(-?[0-9])(\.[0-9]*)?", text or "")
    return int(match[1]) if match and lowest <= int(match[1]) <= highest else None

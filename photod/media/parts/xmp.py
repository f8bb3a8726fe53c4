"""The parts of an XMP packet: one for each property, or for each item of a list."""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from PIL.ExifTags import GPSTAGS, TAGS

from photod.errors import UnreadablePhoto
from photod.media.parts.part import Content, Fact, Part, fact, field_key, is_padding, or_whole, text_parts
from photod.media.parts.tags import TagValue, tag_parts
from photod.media.xmp import parse_coordinate, parse_packet

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PREFIXES = {
    "http://purl.org/dc/elements/1.1": "dc",
    "http://ns.adobe.com/xap/1.0": "xmp",
    "http://ns.adobe.com/xap/1.0/mm": "xmpMM",
    "http://ns.adobe.com/xmp/note": "xmpNote",
    "http://ns.adobe.com/exif/1.0": "exif",
    "http://ns.adobe.com/exif/1.0/aux": "aux",
    "http://cipa.jp/exif/1.0": "exif",
    "http://ns.adobe.com/tiff/1.0": "exif",
    "http://ns.adobe.com/photoshop/1.0": "photoshop",
    "http://ns.adobe.com/lightroom/1.0": "lr",
    "http://ns.microsoft.com/photo/1.0": "MicrosoftPhoto",
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29": "Iptc4xmpExt",
    "http://www.digikam.org/ns/1.0": "digiKam",
    "http://www.gimp.org/xmp": "GIMP",
    "http://darktable.sf.net": "darktable",
    "http://ns.google.com/photos/1.0/image": "GImage",
    "http://ns.google.com/photos/1.0/depthmap": "GDepth",
    "http://ns.google.com/photos/1.0/audio": "GAudio",
}
_FACTS: dict[str, Fact] = {kind.value: kind for kind in Fact if not kind.startswith("exif:")}
_FACTS |= {"photoshop:DateCreated": Fact.DATE, "photoshop:Headline": Fact.TITLE}
_KEYWORD_PATHS = {Fact.KEYWORD_PATH.value: "|", "digiKam:TagsList": "/", "MicrosoftPhoto:LastKeywordXMP": "/"}
# Which program saved the file and when, its identifiers and checksums, and how the picture is coded.
_WORTHLESS = frozenset(
    """xmp:CreatorTool xmp:ModifyDate xmp:MetadataDate xmp:Thumbnails xmpMM:DocumentID xmpMM:InstanceID
    xmpMM:OriginalDocumentID xmpMM:DerivedFrom xmpNote:HasExtendedXMP dc:format exif:NativeDigest photoshop:ColorMode
    photoshop:ICCProfile photoshop:LegacyIPTCDigest photoshop:EmbeddedXMPDigest photoshop:SidecarForExtension
    GIMP:API GIMP:Platform GIMP:TimeStamp GIMP:Version MicrosoftPhoto:DateAcquired darktable:xmp_version
    darktable:raw_params darktable:auto_presets_applied darktable:iop_order_version darktable:import_timestamp
    darktable:change_timestamp darktable:export_timestamp darktable:print_timestamp darktable:history_end
    """.split()  # noqa: SIM905
)
_UNSET_WHEN_ZERO = ("MicrosoftPhoto:Rating", "digiKam:ColorLabel", "digiKam:PickLabel")
_SAVING = ("created", "saved", "converted", "derived")  # the actions in a history that tell of no edit
_EMBEDDED = {"GImage:Data": "its second picture", "GDepth:Data": "its depth map", "GAudio:Data": "its embedded sound"}
_TAG_NAMES = {name.lower(): name for name in (*TAGS.values(), *GPSTAGS.values())}
_TAG_NAMES |= {"pixelxdimension": "ExifImageWidth", "pixelydimension": "ExifImageHeight"}
_TAG_NAMES |= {"photographicsensitivity": "ISOSpeedRatings", "imageheight": "ImageLength"}
_FLASH_BITS = {"Fired": 0, "Return": 1, "Mode": 3, "Function": 5, "RedEyeMode": 6}
_NUMBER = re.compile(r"(-?\d{1,18}(?:\.\d{1,18})?)(?:/(\d{1,18}))?", re.ASCII)
_PERSON_FIELDS = ("regions:Name", "Region#:PersonDisplayName")

type _Value = str | tuple[tuple[str, _Value], ...]  # text, or the named fields or items of a structure or list


def xmp_parts(packet: bytes, name: str = "its damaged XMP") -> Iterator[Part]:
    if is_padding(packet):
        return
    try:
        root = parse_packet(packet)
    except UnreadablePhoto:
        yield Part("", Content.of(packet), name)
        return
    graphs = [root] if root.tag == f"{_RDF}RDF" else list(root)
    if not root.tag.endswith(("RDF", "}xmpmeta", "}xapmeta")) or any(graph.tag != f"{_RDF}RDF" for graph in graphs):
        yield Part("", Content.of(packet), name)
    yield from or_whole(_properties(graphs), packet, name)


def _properties(graphs: list[Element]) -> Iterator[Part]:
    tags: dict[str, TagValue] = {}
    found = [pair for graph in graphs for description in graph for pair in _fields(description)]
    has_stars = any(key == Fact.RATING for key, _ in found)
    for key, value in found:
        prefix, _, local = key.rpartition(":")
        tag = _TAG_NAMES.get(local.lower()) if prefix == "exif" else "LensModel" if key == "aux:Lens" else None
        if tag and (plain := _tag_value(tag, value)) is not None and tags.setdefault(tag, plain) == plain:
            continue
        is_echo = key == "MicrosoftPhoto:Rating" and has_stars
        if key not in _WORTHLESS and not is_echo and not (key in _UNSET_WHEN_ZERO and value == "0"):
            yield from _property_parts(key, value)
    yield from tag_parts(tags)


def _property_parts(key: str, value: _Value) -> Iterator[Part]:
    is_list = isinstance(value, tuple) and all(label.startswith("[") for label, _ in value)
    items = value if is_list and isinstance(value, tuple) else (("[]", value),)
    default = dict(items).get("[x-default]", items[0][1])
    for label, item in items:
        is_translation = label not in ("[]", "[x-default]") and not label[1:-1].isdigit() and item != default
        if isinstance(item, str) and key in _KEYWORD_PATHS:
            steps = item.split(_KEYWORD_PATHS[key])
            yield from text_parts(Fact.KEYWORD, steps[-1])
            yield from text_parts(Fact.KEYWORD_PATH, "|".join(steps) if len(steps) > 1 else None)
        elif isinstance(item, str) and key in _FACTS and not is_translation:
            yield from text_parts(_FACTS[key], item)
        elif key != "xmpMM:History" or isinstance(item, str) or dict(item).get("ResourceEvent#:action") not in _SAVING:
            name = _EMBEDDED.get(key) or f"the XMP property {key.rpartition(':')[2]}"
            name += f" in {label[1:-1]}" if is_translation else ""
            is_personal = key in _FACTS or key == "GAudio:Data"
            yield Part(field_key(key), (label, Content.of(repr(item).encode())), name, is_personal)
            yield from _people(item)


def _people(value: _Value) -> Iterator[Part]:
    for key, inner in value if isinstance(value, tuple) else ():
        if key in _PERSON_FIELDS and isinstance(inner, str):
            yield fact(Fact.PERSON, inner)
        yield from _people(inner)


def _key(name: str) -> str:
    """`prefix:Name` for the namespaces above. Regions and events have their last word, and the rest their address."""
    namespace, _, local = name.lstrip("{").rpartition("}")
    namespace = namespace.rstrip("/")
    is_nested = namespace.endswith(("/schemas/regions", "/t/Region#", "/ResourceEvent#"))
    return f"{namespace.rpartition('/')[2] if is_nested else _PREFIXES.get(namespace, namespace)}:{local}"


def _fields(element: Element) -> list[tuple[str, _Value]]:
    """What an element holds, the same in each of the ways that RDF may spell it. Empty values are left out."""
    syntax = (f"{_RDF}about", f"{_RDF}parseType", "about", _LANGUAGE)
    found: list[tuple[str, _Value]] = [
        (_key(name), text.strip()) for name, text in element.items() if name not in syntax
    ]
    for number, child in enumerate(element):
        if child.tag in (f"{_RDF}Description", f"{_RDF}Bag", f"{_RDF}Seq", f"{_RDF}Alt"):
            found += _fields(child)
        elif child.tag == f"{_RDF}li":
            found.append((f"[{child.get(_LANGUAGE, number if element.tag == f'{_RDF}Seq' else '')}]", _value(child)))
        else:
            found.append((_key(child.tag), _value(child)))
    return [(key, value) for key, value in found if value]


def _value(element: Element) -> _Value:
    text, fields = (element.text or "").strip(), _fields(element)
    if not fields:
        return text
    is_list = fields[0][0].startswith("[")
    return tuple(sorted(fields, key=lambda pair: "" if is_list else pair[0]) + ([("text", text)] if text else []))


def _tag_value(tag: str, value: _Value) -> TagValue | None:
    """An EXIF tag's echo, as the tag itself would give it. None if it has another shape."""
    if isinstance(value, str):
        texts = [value]
    elif all(isinstance(item, str) for _, item in value):
        texts = [str(item) for _, item in value]
    else:
        return None
    if tag == "Flash" and isinstance(value, tuple):
        states = [int(text) if text in "0123" else text.lower() == "true" for text in texts]
        shifts = [_FLASH_BITS.get(key.rpartition(":")[2], 7) for key, _ in value]
        return (sum(state << shift for state, shift in zip(states, shifts, strict=True)),)
    if tag in ("GPSLatitude", "GPSLongitude"):
        return None if math.isnan(angle := parse_coordinate(texts[0])) else (angle,)
    numbers = [match for text in texts if (match := _NUMBER.fullmatch(text))]
    if len(numbers) == len(texts) and not tag.startswith(("DateTime", "Subsec")) and not texts[0].startswith("00"):
        return tuple(float(match[1]) / (int(match[2] or 1) or math.inf) for match in numbers)
    return texts[0] if len(texts) == 1 else None

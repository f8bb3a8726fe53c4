"""Writing XMP: new packets, and additions to those that other programs wrote."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from xml.dom.minidom import Document, Element
from xml.parsers.expat import ExpatError

from defusedxml import minidom

from photod.actions.patching import CannotPatch, oriented_xmp
from photod.errors import UnreadablePhoto
from photod.media.xmp import parse_xmp

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}
EMPTY = f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="{_RDF}">
</rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>
""".encode()
_IN_LANGUAGES = ("dc:description", "dc:rights", "dc:title")
_ORDERED = ("dc:creator", "digiKam:TagsList")
_CLOSE = b"</rdf:RDF>"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Properties = Mapping[str, str | Sequence[str]]  # by prefixed name


def position_properties(lat: float, lon: float, altitude: float | None = None) -> dict[str, str]:
    """A position as XMP spells it. The altitude is in metres."""
    properties = {"exif:GPSLatitude": _angle(lat, "NS"), "exif:GPSLongitude": _angle(lon, "EW")}
    if altitude is not None:
        properties["exif:GPSAltitude"] = f"{round(abs(altitude) * 1000)}/1000"
        properties["exif:GPSAltitudeRef"] = "1" if altitude < 0 else "0"
    return properties


def _angle(degrees: float, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{sides[degrees < 0]}"


def oriented_sidecar(packet: bytes, orientation: int) -> bytes:
    """Every other byte stays as it is."""
    try:
        before = parse_xmp(packet)
        new = oriented_xmp(packet, orientation)
        if parse_xmp(new).orientation is None:
            new = _extended(packet, {"tiff:Orientation": str(orientation)})
        if parse_xmp(new) == replace(before, orientation=orientation):
            return new
    except UnreadablePhoto as error:
        raise CannotPatch from error
    raise CannotPatch


def merged(packet: bytes, properties: Properties) -> bytes:
    """The packet with these properties. A text replaces its own, "" removes that, and a list is added to it.

    A damaged packet is started afresh.
    """
    try:
        document = minidom.parseString(packet[: packet.rfind(b">") + 1], forbid_dtd=True)
        if [root.tagName for root in document.getElementsByTagNameNS(_RDF, "RDF")] != ["rdf:RDF"]:
            raise CannotPatch
        joined = {name: _joined(_take_out(document, name), value) for name, value in properties.items()}
        return _extended("".join(node.toxml() for node in document.childNodes).encode(), joined)
    except ExpatError, ValueError, LookupError, RecursionError, CannotPatch:
        return _extended(EMPTY, properties)


def _joined(old: list[str], new: str | Sequence[str]) -> str | Sequence[str]:
    return new if isinstance(new, str) else [*old, *new]


def _take_out(document: Document, name: str) -> list[str]:
    """Remove a property, in whichever form it has. Returns its items."""
    prefix, local = name.split(":")
    namespace, items = _NAMESPACES[prefix], list[Element]()
    for root in document.getElementsByTagNameNS(_RDF, "RDF")[:1]:
        for description in (node for node in root.childNodes if isinstance(node, Element)):
            if description.hasAttributeNS(namespace, local):
                description.removeAttributeNS(namespace, local)
            for node in list(description.childNodes):
                if isinstance(node, Element) and (node.namespaceURI, node.localName) == (namespace, local):
                    items += node.getElementsByTagNameNS(_RDF, "li")
                    description.removeChild(node)
    return ["".join(node.nodeValue or "" for node in item.childNodes) for item in items]


def _extended(packet: bytes, properties: Properties) -> bytes:
    head, close, tail = packet.rpartition(_CLOSE)
    if not close:
        raise CannotPatch
    used = {name: value for name, value in properties.items() if value}
    prefixes = sorted({name.partition(":")[0] for name in used})
    declarations = "".join(f' xmlns:{prefix}="{_NAMESPACES[prefix]}"' for prefix in prefixes)
    body = "".join(f" <{name}>{_content(name, value)}</{name}>\n" for name, value in used.items())
    return head + f'<rdf:Description rdf:about=""{declarations}>\n{body}</rdf:Description>\n'.encode() + close + tail


def _content(name: str, value: str | Sequence[str]) -> str:
    if name in _IN_LANGUAGES:
        text = value if isinstance(value, str) else "\n".join(dict.fromkeys(value))
        return f'<rdf:Alt><rdf:li xml:lang="x-default">{_text(text)}</rdf:li></rdf:Alt>'
    if isinstance(value, str):
        return _text(value)
    kind = "rdf:Seq" if name in _ORDERED else "rdf:Bag"
    return f"<{kind}>{''.join(f'<rdf:li>{_text(item)}</rdf:li>' for item in dict.fromkeys(value))}</{kind}>"


def _text(value: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", value), quote=False)

"""The parts of Photoshop's image resources, and of the IPTC records among them."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator

from photod.media.parts.part import Fact, Part, opaque_parts, or_whole, text_parts
from photod.media.parts.xmp import xmp_parts
from photod.media.values import decoded, tidy

_IPTC, _XMP = 0x0404, 0x0424
_RESOURCE = re.compile(rb"8BIM|PHUT|AgHg|DCSR|MeSa")
# Thumbnails, checksums, the colour profile, and the state of Photoshop's dialogs for printing and saving.
_WORTHLESS_RESOURCES = frozenset(
    {0x03E9, 0x03ED, 0x03F2, 0x03F3, 0x03F4, 0x03F5, 0x03F7, 0x03F8, 0x0400, 0x0402, 0x0406, 0x0409, 0x040C, 0x040D}
    | {0x040F, 0x0411, 0x0414, 0x0419, 0x041A, 0x0421, 0x0425, 0x0426, 0x0428, 0x042D, 0x042F, 0x0430, 0x043A, 0x043B}
    | {0x0408, 0x0FA0, 0x0FA1, 0x2710}
)
_FACTS = {5: Fact.TITLE, 25: Fact.KEYWORD, 80: Fact.AUTHOR, 90: Fact.CITY, 95: Fact.REGION, 101: Fact.COUNTRY}
_FACTS |= {105: Fact.TITLE, 116: Fact.COPYRIGHT, 120: Fact.CAPTION}
_DATES = {Fact.DATE: (55, 60), Fact.OTHER_DATE: (62, 63)}
_WORTHLESS_RECORDS = {(1, 0), (1, 90), (2, 0), (2, 65), (2, 70)}  # versions, the character set, the program
_FACEBOOK_MARKS = {40: re.compile(r"FBMD[0-9a-f]+"), 103: re.compile(r"[\w-]{20}", re.ASCII)}
_LONG_LENGTH = 0x8000


def resource_parts(block: bytes) -> Iterator[Part]:
    return or_whole(_resources(block), block, "its damaged Photoshop data")


def _resources(block: bytes) -> Iterator[Part]:
    at = 0
    while _RESOURCE.match(block, at):
        number, name_size = struct.unpack_from(">HB", block, at + 4)
        at += 6 + (name_size + 2) // 2 * 2
        (size,) = struct.unpack_from(">I", block, at)
        data = block[at + 4 : at + 4 + size]
        at += 4 + size + size % 2
        if number == _IPTC:
            yield from iptc_parts(data)
        elif number == _XMP:
            yield from xmp_parts(data)
        elif number not in _WORTHLESS_RESOURCES:
            yield from opaque_parts(data, f"the Photoshop resource {number:#06x}")
    yield from opaque_parts(block[at:], "its damaged Photoshop data")


def iptc_parts(block: bytes) -> Iterator[Part]:
    if _RESOURCE.match(block):
        yield from resource_parts(block)
        return
    fields: dict[tuple[int, int], list[bytes]] = defaultdict(list)
    at = 0
    while block[at : at + 1] == b"\x1c" and at + 5 <= len(block):
        record, number, size = struct.unpack_from(">BBH", block, at + 1)
        if size >= _LONG_LENGTH:
            break
        fields[record, number].append(block[at + 5 : at + 5 + size])
        at += 5 + size
    yield from opaque_parts(block[at:], "its further IPTC data")
    for kind, numbers in _DATES.items():
        day, time = (decoded(b"".join(fields.pop((2, number), ()))) for number in numbers)
        date = f"{day[:4]}-{day[4:6]}-{day[6:8]}T{time[:2]}:{time[2:4]}:{time[4:]}".rstrip("T:")
        # The format demands a zone, so writers that know none give +0000.
        yield from text_parts(kind, date.removesuffix("+0000").partition("-00" if day.endswith("00") else "Z")[0])
    for (record, number), values in fields.items():
        for value in values if (record, number) not in _WORTHLESS_RECORDS else ():
            text, mark = tidy(decoded(value)), _FACEBOOK_MARKS.get(number)
            if record == 2 and number in _FACTS:
                yield from text_parts(_FACTS[number], text)
            elif value.strip(b"\0 ") and not (mark and mark.fullmatch(text or "")):
                yield Part(f"IPTC {record}:{number}", value, f"the IPTC field {record}:{number}", personal=True)

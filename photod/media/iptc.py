"""IPTC records, the forerunner of XMP that older editors and agencies still write."""

import struct
from collections import defaultdict

from photod.media.values import decoded, distinct, iso_date
from photod.media.xmp import Xmp

_RESOURCE = b"8BIM\x04\x04"
_TITLE, _KEYWORD, _DATE, _TIME, _AUTHOR, _HEADLINE, _COPYRIGHT, _CAPTION = 5, 25, 55, 60, 80, 105, 116, 120


def parse_iptc(block: bytes) -> Xmp:
    """The fields that XMP also has, from bare records or from the Photoshop resources that hold them."""
    fields: defaultdict[int, list[str]] = defaultdict(list)
    at = _first_record(block)
    while block[at : at + 1] == b"\x1c" and at + 5 <= len(block):
        record, number, length = struct.unpack_from(">BBH", block, at + 1)
        at += 5 + length
        if record == 2:
            fields[number] += distinct([decoded(block[at - length : at])])
    day, time = "".join(fields[_DATE][:1]), "".join(fields[_TIME][:1])
    date = f"{day[:4]}-{day[4:6]}-{day[6:8]}T{time[:2]}:{time[2:4]}:{time[4:]}"
    return Xmp(
        captions=distinct(fields[_CAPTION] + fields[_TITLE] + fields[_HEADLINE]),
        credits=distinct(fields[_AUTHOR] + fields[_COPYRIGHT]),
        keywords=distinct(fields[_KEYWORD]),
        date=iso_date(date.partition("-00")[0] if day.endswith("00") else date),  # 00 is an unknown day or month
    )


def _first_record(block: bytes) -> int:
    name_at = block.find(_RESOURCE) + len(_RESOURCE)
    if not len(_RESOURCE) <= name_at < len(block):
        return 0
    return name_at + (block[name_at] + 2) // 2 * 2 + 4  # past the padded name and the length

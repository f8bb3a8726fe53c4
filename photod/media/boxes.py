"""The boxes that HEIF, AVIF, MP4, QuickTime and Canon's CR3 are made of."""

import os
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

from photod.errors import UnreadablePhoto
from photod.media.limits import CUT_SHORT

_MAX_BOXES = 200_000  # side by side; a video that is written in fragments has two for every second or so
_ESSENTIAL = (b"ftyp", b"meta", b"moov", b"moof", b"mdat", b"mpvd", b"sefd")


class IsoBox(NamedTuple):
    kind: bytes
    start: int
    body: int  # where its content starts
    end: int  # as declared, which in a damaged file may lie beyond its parent's


def boxes_between(file: IO[bytes], start: int, end: int) -> Iterator[IsoBox]:
    """The boxes that lie side by side from `start` to `end`."""
    for _ in range(_MAX_BOXES):
        if start + 8 > end:
            return
        file.seek(start)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        following = start + max(8, {0: end - start, 1: long_length}.get(length, length))
        yield IsoBox(kind, start, min(following, start + (16 if length == 1 else 8)), following)
        start = following


def top_level_boxes(file: IO[bytes]) -> dict[bytes, tuple[int, int]]:
    """The start and end of the first box of each type. Refuses a file that ends inside its picture or clip."""
    size = file.seek(0, os.SEEK_END)
    boxes: dict[bytes, tuple[int, int]] = {}
    for box in boxes_between(file, 0, size):
        if box.end > size and box.kind in _ESSENTIAL:
            raise UnreadablePhoto(CUT_SHORT)
        boxes.setdefault(box.kind, (box.start, min(box.end, size)))
    return boxes

"""The top-level boxes of HEIF, AVIF and Canon's CR3."""

import os
import struct
from typing import IO

from photod.errors import UnreadablePhoto
from photod.media.limits import CUT_SHORT

_MAX_BOXES = 1000


def top_level_boxes(file: IO[bytes]) -> dict[bytes, tuple[int, int]]:
    """The start and end of the first box of each type. Refuses a file that ends inside its picture or clip."""
    size = file.seek(0, os.SEEK_END)
    boxes: dict[bytes, tuple[int, int]] = {}
    at = 0
    for _ in range(_MAX_BOXES):
        if at + 8 > size:
            break
        file.seek(at)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        end = at + max(8, {0: size - at, 1: long_length}.get(length, length))
        if end > size and kind in (b"ftyp", b"meta", b"moov", b"mdat", b"mpvd", b"sefd"):
            raise UnreadablePhoto(CUT_SHORT)
        boxes.setdefault(kind, (at, min(end, size)))
        at = end
    return boxes

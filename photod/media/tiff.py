"""The structure of a TIFF file, which most RAW formats share."""

import os
from collections.abc import Iterator
from typing import IO

from PIL.ExifTags import Base

from photod.media.exif import Directory
from photod.media.limits import MAX_PAGES

MAGICS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_REDUCED_OR_MASK = 0b101  # bits of NewSubfileType
_MAX_CHILDREN = 16


def chain(first: Directory) -> Iterator[Directory]:
    seen: set[int] = set()
    directory = first
    yield directory
    while directory.following and directory.following not in seen and len(seen) < MAX_PAGES - 1:
        seen.add(directory.following)
        directory = directory.at(directory.following)
        yield directory


def children(directory: Directory) -> list[Directory]:
    return [directory.at(int(offset)) for offset in directory.numbers(Base.SubIFDs)[:_MAX_CHILDREN] if offset > 0]


def is_thumbnail(directory: Directory) -> bool:
    return bool((directory.integer(Base.NewSubfileType) or 0) & _REDUCED_OR_MASK)


def count_pages(first: Directory) -> int:
    return max(1, sum(Base.ImageWidth in page and not is_thumbnail(page) for page in chain(first)))


def is_cut_short(file: IO[bytes]) -> bool:
    """Whether the file ends before a directory or the data of a picture does."""
    first = Directory(file)
    size = file.seek(0, os.SEEK_END)
    parts = (*chain(first), *children(first))
    lost_directory = first.offset >= size or any(part.following >= size for part in parts[1:] if not is_thumbnail(part))
    return lost_directory or any(_data_end(part) > size and not is_thumbnail(part) for part in parts)


def _data_end(directory: Directory) -> float:
    offsets = directory.numbers(Base.StripOffsets) or directory.numbers(Base.TileOffsets)
    counts = directory.numbers(Base.StripByteCounts) or directory.numbers(Base.TileByteCounts)
    offset, count = max(zip(offsets, counts, strict=False), default=(0, 0))
    return offset + (count if len(offsets) == 1 else 0)  # some writers give a short last strip the full count

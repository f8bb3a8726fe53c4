"""The structure of a TIFF file, which most RAW formats share."""

import os
from collections.abc import Iterator
from typing import IO

from PIL.ExifTags import Base

from photod.errors import UnreadablePhoto
from photod.media.exif import Directory
from photod.media.limits import CUT_SHORT, MAX_PAGES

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


def check_whole(file: IO[bytes], first: Directory) -> None:
    """Refuse a file that ends before the data of one of its pictures does."""
    size = file.seek(0, os.SEEK_END)
    for directory in (*chain(first), *children(first)):
        for offsets, counts in ((Base.StripOffsets, Base.StripByteCounts), (Base.TileOffsets, Base.TileByteCounts)):
            pieces = zip(directory.numbers(offsets), directory.numbers(counts), strict=False)
            # Some writers round the last count up, so half of it is forgiven where it is one strip among many.
            ends = [(offset + count, count) for offset, count in pieces if count and offset < 2**32 - 1]
            end, count = max(ends, default=(0, 0))
            if end - (count if len(ends) > 1 else 0) / 2 > size and not is_thumbnail(directory):
                raise UnreadablePhoto(CUT_SHORT)

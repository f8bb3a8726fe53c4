"""A sheet's file to small pixels of each print on it."""

import hashlib
from pathlib import Path

from photod.media.pixels import Pixels, shrink
from photod.media.previews import Previews, read_again
from photod.media.read import Photo
from photod.prints.find import find_prints, may_be_scan, may_be_sheet
from photod.prints.outline import Outline

_SHEET_SIDE = 1280  # at which one print of a dozen is still larger than the network's input
_PRINT_SIDE = 448


def read_prints(path: Path, photo: Photo) -> dict[Outline, Pixels]:
    """The prints, straightened, in reading order. Only a file that passes two quick tests is decoded again."""
    if not (may_be_scan(photo.metadata) and may_be_sheet(photo.pixels)):
        return {}
    whole = max(photo.pixels.shape) >= max(photo.metadata.width, photo.metadata.height)
    sheet = photo.pixels if whole else read_again(photo.sha256, path, _SHEET_SIDE)
    return {outline: shrink(outline.cut(sheet), _PRINT_SIDE) for outline in find_prints(sheet)}


def print_hash(sheet_sha256: str, outline: Outline) -> str:
    """What stands for a content hash, for a print that has no file. It sorts as its sheet's does."""
    return sheet_sha256[:32] + hashlib.sha256(f"{sheet_sha256} {outline}".encode()).hexdigest()[32:]


def print_preview(previews: Previews, sha256: str, path: Path, outline: Outline) -> Pixels:
    """From the cache, or else from the sheet of that hash and path."""
    return previews.made_pixels(
        print_hash(sha256, outline), lambda: shrink(outline.cut(read_again(sha256, path, _SHEET_SIDE)), _PRINT_SIDE)
    )

"""Rows of numbered thumbnails in the terminal."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from PIL import Image, ImageOps
from rich.console import Console
from textual_image.renderable import Image as TerminalImage

from photod.errors import UnreadablePhoto
from photod.library import Library
from photod.text import printable

_COLUMNS = 26  # of text, for each thumbnail
_CELL = (312, 234)  # pixels
_MARGIN = 12


def write_thumbnails(library: Library, captioned: Iterable[tuple[Path, str]]) -> None:
    """Each row is drawn as one picture, since some terminals cannot place pictures side by side."""
    console = Console()
    numbered = enumerate(captioned, 1)
    while row := list(islice(numbered, max(1, console.width // _COLUMNS))):
        strip = Image.new("RGB", (_CELL[0] * len(row), _CELL[1]), (32, 32, 32))
        for place, (_, (photo, _)) in enumerate(row):
            try:
                preview = library.preview(photo)
            except UnreadablePhoto:
                continue
            image = ImageOps.contain(preview, (_CELL[0] - _MARGIN, _CELL[1] - _MARGIN))
            strip.paste(image, (place * _CELL[0] + (_CELL[0] - image.width) // 2, (_CELL[1] - image.height) // 2))
        console.print(TerminalImage(strip, width=min(console.width, _COLUMNS * len(row)), height="auto"))
        print("".join(f"{number:^{_COLUMNS}}" for number, _ in row).rstrip())
        for number, (_, caption) in row:
            print(f"{number:>3}  {printable(caption)}")
        print()

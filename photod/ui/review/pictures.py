"""Pictures in the terminal: real ones by the kitty or sixel protocol, and coloured blocks elsewhere."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import textual_image.renderable as renderables  # asks the terminal what it can show, so it must precede the app
from PIL import Image, ImageOps
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.filter import ANSIToTruecolor, LineFilter
from textual.strip import Strip
from textual.widget import Widget
from textual_image.widget import SixelImage, TGPImage

Picture = Image.Image | None


class Blocks(Widget):
    """Two pixels to a cell."""

    DEFAULT_CSS = "Blocks { width: 100%; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self._image: Picture = None
        self._drawn: tuple[tuple[int, int], list[Strip]] | None = None

    @property
    def image(self) -> Picture:
        return self._image

    @image.setter
    def image(self, image: Picture) -> None:
        self._image, self._drawn = image, None
        self.refresh()

    def prepare(self, image: Picture, width: int) -> None:
        """Most of the time to draw goes on making each cell's style and terminal code, which are then cached."""
        for strip in _strips(image, width, self.size.height, self.rich_style):
            strip.render(self.app.console)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [
            line_filter for line_filter in super().get_line_filters() if not isinstance(line_filter, ANSIToTruecolor)
        ]

    def render_line(self, y: int) -> Strip:
        if self._drawn is None or self._drawn[0] != self.size:
            self._drawn = self.size, _strips(self._image, *self.size, self.rich_style)
        return self._drawn[1][y]


def _strips(image: Picture, width: int, height: int, backdrop: Style) -> list[Strip]:
    blank = Strip.blank(width, backdrop)
    if image is None or not width or not height:
        return [blank] * height
    scale = min(width / image.width, 2 * height / image.height)
    columns, rows = max(1, round(image.width * scale)), max(1, round(image.height * scale / 2))
    pixels = np.asarray(ImageOps.posterize(image.resize((columns, 2 * rows), Image.Resampling.BOX), 6)).astype(int)
    colours = (pixels @ (2**16, 2**8, 1)).tolist()
    left, right = (Segment(" " * gap, backdrop) for gap in ((width - columns) // 2, (width - columns + 1) // 2))
    lines = [
        Strip([left, *map(_cell, *colours[2 * row : 2 * row + 2], strict=False), right], width) for row in range(rows)
    ]
    return [blank] * ((height - rows) // 2) + lines + [blank] * ((height - rows + 1) // 2)


@lru_cache(2**15)
def _cell(upper: int, lower: int) -> Segment:
    return Segment("▀", Style.from_color(_colour(upper), _colour(lower)))


@lru_cache(2**15)
def _colour(packed: int) -> Color:
    return Color.from_rgb(*packed.to_bytes(3))


def picture_widget(blocks: bool) -> Blocks | SixelImage | TGPImage:
    real = {renderables.SixelImage: SixelImage, renderables.TGPImage: TGPImage}.get(renderables.Image)
    if blocks or real is None:
        return Blocks()
    widget = real()
    widget.styles.width = widget.styles.height = "auto"
    return widget

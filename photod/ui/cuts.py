"""A picture of sheets, with the cuts that `split` would make."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from photod.media.read import read_photo
from photod.operations.sheets import FoundSheet
from photod.text import printable

MOST_SHEETS = 36
_CELL, _LABEL = 720, 26
_CUT, _TOP, _GROUND = (255, 40, 40), (0, 200, 90), (70, 70, 70)


def draw_cuts(sheets: Sequence[FoundSheet]) -> Image.Image:
    """Each print is outlined in red and numbered. The side that becomes its top is green."""
    sheets = sheets[:MOST_SHEETS]
    columns = math.ceil(math.sqrt(len(sheets)))
    image = Image.new("RGB", (columns * _CELL, math.ceil(len(sheets) / columns) * (_CELL + _LABEL)), _GROUND)
    draw = ImageDraw.Draw(image)
    for place, sheet in enumerate(sheets):
        left, top = place % columns * _CELL + 4, place // columns * (_CELL + _LABEL) + _LABEL
        small = ImageOps.contain(Image.fromarray(read_photo(sheet.path, _CELL).pixels), (_CELL - 8, _CELL - 8))
        image.paste(small, (left, top))
        draw.text((left, top - 4), printable(sheet.path.name)[:70], "white", ImageFont.load_default(16), anchor="ld")
        for each in sheet.prints:
            corners = np.roll(each.outline.corners(max(small.size)), each.rotation // 90, axis=0) + np.array(
                [left, top]
            )
            draw.polygon(corners.ravel().tolist(), outline=_CUT, width=2)
            draw.line(corners[:2].ravel().tolist(), _TOP, 5)
            font = ImageFont.load_default(32)
            draw.text(
                corners.mean(axis=0).tolist(), str(each.number), "white", font, "mm", stroke_width=2, stroke_fill=0
            )
    return image

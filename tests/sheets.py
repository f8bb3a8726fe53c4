"""Scanned sheets for tests and benchmarks: prints laid on a lid, with their shadows and the scanner's grain."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from tests.photos import photo

WHITE, GREY, DARK, ALBUM = (250, 250, 250), (205, 205, 205), (22, 22, 22), (222, 196, 150)
A4 = (1240, 1754)
_PAPER = (245, 242, 234)


@dataclass(frozen=True)
class Laid:
    """A print on a sheet. Lengths are shares of the sheet's long side."""

    picture: str | Image.Image  # or the name of a test photo
    x: float  # of its centre
    y: float
    width: float = 0.3  # of the upright picture, whose shape is 3 to 2
    angle: float = 0  # clockwise degrees
    border: float = 0
    deckled: bool = False

    def upright(self, long_side):
        image = photo(self.picture) if isinstance(self.picture, str) else self.picture
        return ImageOps.fit(image, (round(self.width * long_side), round(self.width * long_side / 1.5)))


def sheet(prints, lid=WHITE, size=A4, grain=1.5, shadows=True):
    bed = Image.new("RGB", size, lid)
    for laid in prints:
        paper = ImageOps.expand(laid.upright(max(size)), round(laid.border * max(size)), _PAPER).convert("RGBA")
        if laid.deckled:
            _deckle(paper, max(size) // 400)
        paper = ImageOps.expand(paper, 4, (0, 0, 0, 0)).rotate(-laid.angle, Image.Resampling.BICUBIC, expand=True)
        left, top = round(laid.x * max(size) - paper.width / 2), round(laid.y * max(size) - paper.height / 2)
        if shadows:
            shadow = paper.getchannel("A").filter(ImageFilter.BoxBlur(1))
            bed.paste(tuple(level * 5 // 6 for level in lid), (left + 1, top + 2), shadow)
        bed.paste(paper, (left, top), paper)
    if not grain:
        return bed
    noise = np.random.default_rng(len(prints)).normal(128, grain, size[::-1]).round().astype(np.uint8)
    return ImageChops.add(bed, Image.fromarray(noise).convert("RGB"), offset=-128)


def _deckle(paper, radius):
    draw, (width, height) = ImageDraw.Draw(paper), paper.size
    along = [(x, y) for x in range(0, width, 3 * radius) for y in (0, height)]
    for point in along + [(x, y) for y in range(0, height, 3 * radius) for x in (0, width)]:
        draw.circle(point, radius, (0, 0, 0, 0))


def is_found(laid, outlines):
    """Whether an outline holds the whole picture, straight, and no more than its border."""
    quarters = round(laid.angle / 90)
    size = np.array([laid.width, laid.width / 1.5])[:: -1 if quarters % 2 else 1]
    for outline in outlines:
        excess = np.array([outline.width, outline.height]) - size
        placed = np.hypot(outline.x - laid.x, outline.y - laid.y) < 0.005 + laid.border
        straight = abs(outline.skew - laid.angle + 90 * quarters) < 0.4
        if placed and straight and excess.min() > -0.009 and excess.max() < 0.008 + 2 * laid.border:
            return True
    return False


def likeness(a, b):
    """The correlation of two pictures' coarse shades."""
    shades = [np.asarray(each.convert("L").resize((24, 24), Image.Resampling.BOX), float).ravel() for each in (a, b)]
    return np.corrcoef(shades)[0, 1]

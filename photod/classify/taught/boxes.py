"""Boxes that users draw on examples."""

import re
from dataclasses import dataclass, replace
from typing import Self

from photod.errors import PhotodError

SMALLEST = 0.02  # of the picture's side
MOST_PARTS = 8
_NUMBER = r"\s*([0-9]{1,6}\.?[0-9]*|\.[0-9]+)\s*(%|px)?\s*"
_BOX = re.compile("(?:([^=]{0,50})=)?" + ",".join([_NUMBER] * 4))


@dataclass(frozen=True)
class Box:
    """In shares of the picture's width and height."""

    part: str  # empty where the thing has no named parts
    left: float
    top: float
    right: float
    bottom: float

    def turned(self, degrees: int) -> Self:
        """Where it lies once the picture is turned clockwise."""
        box = self
        for _ in range(degrees // 90 % 4):
            box = replace(box, left=1 - box.bottom, top=box.left, right=1 - box.top, bottom=box.right)
        return box


def parse_box(text: str, width: int, height: int) -> Box:
    """`[PART=]X,Y,WIDTH,HEIGHT` on a picture of this size: in pixels, in percent, or all as shares of 1."""
    if (match := _BOX.fullmatch(text)) is None:
        raise PhotodError(f"'{text}' is not a box; write X,Y,WIDTH,HEIGHT, as in 120,80,400,300 or head=10%,5%,30%,25%")
    numbers, units = [float(number) for number in match.groups()[1::2]], match.groups()[2::2]
    shares = max(numbers) <= 1 and not any(units)
    x, y, across, down = (
        number if shares else number / (100 if unit == "%" else side)
        for number, unit, side in zip(numbers, units, (width, height) * 2, strict=True)
    )
    if max(x + across, y + down) > 1.02:
        raise PhotodError(
            f"the box {text} reaches outside the photo, which is {width} by {height} pixels; a box is X,Y,WIDTH,HEIGHT"
        )
    box = Box((match[1] or "").strip().casefold(), x, y, min(x + across, 1), min(y + down, 1))
    if min(box.right - box.left, box.bottom - box.top) < SMALLEST - 1e-9:
        raise PhotodError(f"the box {text} is too small to learn from: under {SMALLEST:.0%} of the photo's side")
    return box

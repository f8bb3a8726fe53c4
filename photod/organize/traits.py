"""Words for a picture's type, colours and composition: the levels of the pyramid that need no recognition."""

from collections import defaultdict
from typing import NamedTuple

from photod.features.colour_layout import BINS, GREYS, HUES, KEPT, SHAPES
from photod.media.metadata import VIDEO_FORMATS

_HUE_NAMES = (
    *("red", "orange", "orange", "yellow", "green", "green", "green", "green", "green"),
    *("turquoise", "blue", "blue", "blue", "purple", "purple", "purple", "pink", "pink"),
)
_GREY_NAMES = ("black", "grey", "grey", "white")
_NOTABLE = dict.fromkeys(("red", "orange", "yellow", "purple", "pink"), 0.12) | dict.fromkeys(_GREY_NAMES, 0.35)
_REGIONS, _CONTRAST = (2 * KEPT + SHAPES.index(name) for name in ("regions", "contrast"))


class Traits(NamedTuple):
    type: list[str]
    colour: list[str]
    composition: list[str]


def _colour_name(number: int) -> str:
    if number >= 9 * HUES:
        return _GREY_NAMES[number - 9 * HUES]
    name, saturation, value = _HUE_NAMES[number // 9], number // 3 % 3, number % 3
    if name == "red" and saturation == 0:
        return "pink" if value == 2 else "brown"
    if name == "orange" and (saturation == 0 or value < 2):
        return "beige" if value == 2 else "brown"
    if name == "yellow" and (saturation == 0 or value < 2):
        return "beige" if value == 2 else "green"
    return name


_COLOUR_NAMES = [_colour_name(number) for number in range(BINS)]
_STRENGTHS = [0.4, 0.4, 0.8, 0.8, 1, 1, 1, 1, 1] * HUES + [1] * GREYS  # a dull, dark tint is hardly seen as a colour


def traits_of(format_: str, size: tuple[int, int], rotation: int, colour_layout: bytes, miniature: bytes) -> Traits:
    """`size`, `colour_layout` and `miniature` are of the picture as displayed, before `rotation`."""
    shares: defaultdict[str, float] = defaultdict(float)
    for number, root in zip(colour_layout[:KEPT], colour_layout[KEPT : 2 * KEPT], strict=True):
        shares[_COLOUR_NAMES[number]] += _STRENGTHS[number] * root * root / 255**2
    tone = [] if not colour_layout else ["colour"] if _tinted(colour_layout) else ["monochrome", "black-and-white"]
    colours = [name for name in shares if shares[name] >= _NOTABLE.get(name, 0.2)]
    light = sum(miniature) / len(miniature)
    colours += ["dark"] * (light < 55) + ["bright"] * (light > 175)
    frame = _frame(*(size[::-1] if rotation % 180 else size))
    return Traits(
        [*tone, format_.lower()] + ["video"] * (format_ in VIDEO_FORMATS),
        colours,
        frame + (_arrangement(colour_layout, miniature, rotation) if colour_layout else []),
    )


def _tinted(colour_layout: bytes) -> bool:
    return any(
        number < 9 * HUES and root
        for number, root in zip(colour_layout[:KEPT], colour_layout[KEPT : 2 * KEPT], strict=True)
    )


def _frame(width: int, height: int) -> list[str]:
    ratio = width / height
    return ["vertical" if ratio < 0.95 else "square" if ratio < 1.05 else "horizontal"] + ["panorama"] * (ratio > 2.3)


def _arrangement(colour_layout: bytes, miniature: bytes, rotation: int) -> list[str]:
    words = ["simple"] * (colour_layout[_REGIONS] < 45) + ["busy"] * (colour_layout[_REGIONS] > 150)
    # Upright columns of the 8 x 8 miniature.
    columns = [miniature[8 * n : 8 * n + 8] if rotation % 180 else miniature[n::8] for n in range(8)]
    if colour_layout[_CONTRAST] > 60:
        left = b"".join(columns[:4])
        mirrored, shifted = (
            sum(map(abs, map(int.__sub__, left, b"".join(other), strict=False)))
            for other in (columns[:3:-1], columns[4:])
        )
        if 2.5 * mirrored < shifted:
            words.append("symmetric")
        rim = columns[0] + columns[7] + bytes(column[end] for column in columns[1:7] for end in (0, 7))
        middle = sum(sum(column[3:5]) for column in columns[3:5]) / 4
        if abs(middle - sum(rim) / len(rim)) > max(30, 0.7 * (max(rim) - min(rim))):
            words.append("centred")
    return words

"""The ten levels at which a picture can be described (Jaimes, chapter 3), from how it looks to what it is about."""

import re
from typing import NamedTuple

from photod.errors import PhotodError


class Level(NamedTuple):
    name: str
    in_thesis: str
    aliases: tuple[str, ...] = ()


LEVELS = (
    Level("type", "type/technique", ("technique",)),
    Level("colour", "global distribution", ("color",)),
    Level("structure", "local structure"),
    Level("composition", "global composition"),
    Level("object", "generic object"),
    Level("scene", "generic scene"),
    Level("who", "specific object", ("person",)),
    Level("occasion", "specific scene", ("place", "where")),
    Level("symbol", "abstract object"),
    Level("mood", "abstract scene"),
)
NAMES = tuple(level.name for level in LEVELS)
DEFAULT = "occasion"  # most notes say where a photo was taken and what was going on


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold()).removesuffix("s")


_BY_SPELLING = {_plain(word): level.name for level in LEVELS for word in (level.name, level.in_thesis, *level.aliases)}


def level_named(text: str) -> str | None:
    return _BY_SPELLING.get(_plain(text))


def parse_level(text: str) -> str:
    """By name, by the thesis's name, or by number."""
    numbered = {str(number): name for number, name in enumerate(NAMES, 1)}
    if level := level_named(text) or numbered.get(text.strip()):
        return level
    raise PhotodError(f"there is no level '{text}'; the levels are {', '.join(NAMES)}")


def levels_of_tag(tag: str) -> tuple[str, ...]:
    """Any other tag is the user's, and may name a thing or a kind of place."""
    if tag in ("sky", "vegetation", "people", "text"):
        return ("object",)
    scenes = ("indoor", "outdoor", "manmade", "natural", "sunset", "forest", "mountain", "sea", "desert", "night")
    return ("scene",) if tag in scenes else ("object", "scene")

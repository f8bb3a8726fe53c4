"""What the user typed, as the terms and filters of a search."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from photod.catalog import places, search
from photod.catalog.database import Catalog
from photod.catalog.search import COMPUTED, STATED, Term
from photod.errors import PhotodError
from photod.organize.pyramid import level_named, levels_of_tag
from photod.organize.words import spellings, words_of

MOST_WORDS = 60  # about what the text tower reads
_MOST_WORDS_IN_A_PLACE = 5
_COLUMNS = {None: STATED + COMPUTED, "who": ("faces",)} | {level: (level,) for level in COMPUTED}
_EXTENSION = re.compile(r"(?<=\w)\.(jpe?g|hei[cf]|png|tiff?|webp|avif|dng|cr[23]|nef|arw|orf|raf|rw2)$", re.IGNORECASE)
_NUMBER = re.compile(r"\d{4}|[\D0]\d{3}|^0\d")  # a year or a file's number, which no picture shows
_ANGLE = r"([NSEW]?) ?([-+]?\d+(?:\.\d+)?)(?: ?°(?: ?(\d+(?:\.\d+)?) ?')?(?: ?(\d+(?:\.\d+)?) ?\")?)? ?"
_PLACES = (
    re.compile(r"[,;/ ]+".join([_ANGLE.replace("([NSEW]?) ?", "()") + "([NSEW]?)"] * 2)),
    re.compile(r"[,;/ ]+".join([_ANGLE + "()"] * 2)),
)
_KM_IN = {"": 1, "km": 1, "kilometre": 1, "kilometer": 1, "m": 0.001, "metre": 0.001, "meter": 0.001}
_KM_IN |= {"mi": 1.609344, "mile": 1.609344}


class _QueryPart(NamedTuple):
    level: str | None
    words: str  # as `words_of` gives them
    text: str  # as typed


def terms(catalog: Catalog, typed: Sequence[str]) -> list[Term]:
    """Each argument's words must all be found. `colour:blue` limits one to a level, and double quotes make a phrase."""
    parts = [part for argument in typed for part in _parts(argument)]
    if typed and not parts:
        raise PhotodError(f"there is no letter or digit to search for in '{' '.join(typed)}'")
    if len(parts) > MOST_WORDS:
        raise PhotodError(f"a search can have at most {MOST_WORDS} words")
    tags = {tag: f" {words_of(tag)} " for tag in search.tag_names(catalog)} if parts else {}
    named = _places_named(catalog, [part.words for part in parts])
    return [_term(part, tags, place_ids) for part, place_ids in zip(parts, named, strict=True)]


def _places_named(catalog: Catalog, parts: Sequence[str]) -> list[set[int]]:
    """For each part, the places whose whole name it is or helps to spell. `beach` alone is not Long Beach."""
    found = [set[int]() for _ in parts]
    for start in range(len(parts)):
        for end in range(start + 1, min(start + _MOST_WORDS_IN_A_PLACE, len(parts)) + 1):
            place_ids = places.called(catalog, " ".join(parts[start:end]))
            for own in found[start:end]:
                own.update(place_ids)
    return found


def _name_part(words: str) -> str | None:
    """What to look for inside file names. A short word would be found in too many others, as `cat` in `vacation`."""
    if re.search(r"\d", words):
        return words if len(words) >= 3 and not re.fullmatch(r"(19|20)\d\d", words) else None
    return words if len(words) >= 5 else f" {words}" if len(words) == 4 else None


def excluded(catalog: Catalog, typed: Sequence[str]) -> list[Term]:
    """Each is one tag or phrase, or several with commas between."""
    phrases = (phrase.replace('"', "") for argument in typed for phrase in argument.split(",") if phrase.strip())
    return terms(catalog, [f'{level or ""}:"{text}"' for level, text in map(_split_level, phrases)])


def _split_level(text: str) -> tuple[str | None, str]:
    prefix, _, rest = text.partition(":")
    return (level, rest) if rest.strip() and (level := level_named(prefix)) else (None, text)


def _parts(argument: str) -> list[_QueryPart]:
    if len(argument) > 1000:
        raise PhotodError("a search word can have at most 1,000 characters")
    level, text = _split_level(re.sub("[\u201c\u201d]", '"', argument))
    parts = []
    for piece in re.findall(r'[^\s"]*"[^"]*"|[^\s"]+', text):
        own_level, phrase = _split_level(piece)
        level = own_level or level
        if words := words_of(_EXTENSION.sub("", phrase)):
            parts.append(_QueryPart(level, words, phrase.removeprefix(":").replace('"', "").strip()))
    return parts


def _term(part: _QueryPart, tags: dict[str, str], place_ids: set[int]) -> Term:
    level, words, text = part
    forms = spellings(words)
    named = [
        tag
        for tag, spelled in tags.items()
        if any(f" {form} " in spelled for form in forms) and level in (None, *levels_of_tag(tag))
    ]
    if level is None:
        shown = "" if _NUMBER.search(text) or _EXTENSION.search(text) else text
        return Term(forms, _COLUMNS[None], named, None, True, sorted(place_ids), _name_part(words), shown)
    return Term(forms, _COLUMNS.get(level, ()), named, level, event_names=level == "occasion")


def parse_place(text: str) -> tuple[float, float]:
    """Latitude and longitude as maps give them, in signed degrees or with minutes, seconds and compass points."""
    marks = str.maketrans("\u2032\u2019\u2033\u201d\u2212º", "''\"\"-°")
    plain = " ".join(text[:200].translate(marks).upper().split()).strip("()[]@").removeprefix("GEO:")
    if not (match := next(filter(None, (place.fullmatch(plain) for place in _PLACES)), None)):
        raise PhotodError(f"cannot read '{text}' as a place; give a photo taken there, or degrees like 48.858,2.294")
    angles = {}
    for axis, (before, whole, minutes, seconds, after) in zip(
        "NE", (match.groups()[:5], match.groups()[5:]), strict=True
    ):
        point = before + after
        size = abs(float(whole)) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
        angles[{"S": "N", "W": "E"}.get(point, point) or axis] = -size if point in ("S", "W") or "-" in whole else size
    if len(angles) < 2 or abs(angles["N"]) > 90 or abs(angles["E"]) > 180:
        raise PhotodError(f"'{text}' is not on Earth: the latitude (up to 90) comes first, then the longitude")
    return angles["N"], angles["E"]


def parse_distance(text: str) -> float:
    """In kilometres."""
    match = re.fullmatch(r"(\d{0,6}[.,]?\d{1,6}) ?([a-z]*?)s?", text.strip().lower())
    if not match or match[2] not in _KM_IN:
        raise PhotodError(f"cannot read '{text}' as a distance; write it like 500m, 2km or 10mi")
    if re.fullmatch(r"\d+,\d{3}", match[1]):
        raise PhotodError(f"the comma in '{text}' could mark thousands or decimals; leave it out or use a point")
    return float(match[1].replace(",", ".")) * _KM_IN[match[2]]

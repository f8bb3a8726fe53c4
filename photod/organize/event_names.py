"""An event's default name: when, where, its folder and what sets it apart, as in `3-5 May 2024, Lisbon: beach`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from photod.catalog import events, places, search
from photod.catalog.database import Catalog
from photod.catalog.events import EventMember
from photod.catalog.paths import stored
from photod.catalog.places import Place
from photod.classify.tags import TAGS
from photod.organize.dates import MONTHS, spoken
from photod.organize.word_search import themes_among
from photod.organize.words import words_of

_MOST = 0.8  # the share of the photos with a place that a name for it must cover
_COMMON = 1 / 3  # the share of an event's photos that must have a tag for it to be named
_MOST_WORDS = 2
_DULL_TAGS = frozenset({"sky", "vegetation", "text", "outdoor", "manmade", "natural", "indoor", "people"})

_DATE = re.compile(
    rf"(?:\b(?:{'|'.join(MONTHS)}),? )?\(?(?<!\d)(?:18|19|20)\d\d(?:[-_. ]?[01]\d(?:[-_. ]?[0-3]\d)?)?(?![\ds])\)?",
    re.I,
)
# A folder that only divides an album, which the folder above it names.
_PART = re.compile(
    r"dcim|\d{3}[A-Z_\d]{5}|camera|jpe?gs?|raw|heic|originals?|edit(s|ed)|exports?|selects?|small|large|fulls?|scaled"
    r"|medium|thumb(nail)?s?"
    r"|(day|part|roll|dis[ck]|card|cd)[-_ ]?\d+",
    re.I,
)
# Names that say what a folder holds or where that came from, and nothing of the occasion.
_STORAGE_WORDS = frozenset(
    words_of(
        "photo photos foto fotos picture pictures pics bilder images image imagens imágenes img immagini media files "
        "video videos movies album albums gallery library my all new old misc other folder untitled undated unsorted "
        "sorted from to of the and google desktop documents home users root tmp temp data share shared public sent "
        "in out archive storage"
    ).split()
)
_SOURCE = re.compile(
    r"phone|\bipad|\bpixel\b|camera|icloud|dropbox|onedrive|takeout|whatsapp|telegram|backup|upload|download|import\b"
    r"|inbox|incoming|sync|\b(sd ?)?card\b|\btmp|\b[0-9a-f]{8}",
    re.I,
)
_ROOTS = re.compile(r"(/var)?/(home|Users|mnt|Volumes|(run/)?media(/[^/]+)?)/[^/]+|/[^/]*")  # accounts and volumes


def default_name(catalog: Catalog, event_id: int, members: Sequence[EventMember]) -> str:
    ids, dates = [member.picture_id for member in members], [member.date for member in members if member.date]
    folders = events.folders_of(catalog, event_id)
    visited = list(places.of_pictures(catalog, ids).values())
    where = _place_name(visited)
    if dates:
        album = _shared({(id_, _album(folder)) for id_, folder in folders}, len(ids))
        if where and any(f"|{words_of(album)}|" in place.names for place in visited):
            album = ""  # the folder only names the place, or its country
        elif _says(album, where):
            where = ""
        title = [spoken(min(dates), max(dates)), where, album]
    else:  # the folder is all there is to go by
        folder = min((folder for id_, folder in folders if id_ == ids[0]), default="")
        title = [where, _album(folder) or folder.rstrip("/").rpartition("/")[2] or "Undated"]
    text = stored(", ".join(filter(None, title)))
    words = [word for word in _subjects(catalog, ids) if not _says(text, word)]
    return ": ".join(filter(None, [text, ", ".join(words[:_MOST_WORDS])]))


def _place_name(visited: Sequence[Place]) -> str:
    """The one or two cities where most photos were taken, else the region, else the one or two countries."""
    for level, most in (("city", 2), ("region", 1), ("country", 2)):
        counts = Counter(filter(None, (getattr(place, level) for place in visited)))
        names = sorted(counts, key=lambda name: (-counts[name], name))
        for chosen in (names[:1], names[:most]):
            if chosen and sum(map(counts.__getitem__, chosen)) >= _MOST * len(visited):
                return " and ".join(chosen)
    return ""


@lru_cache(maxsize=1024)
def _album(folder: str) -> str:
    """A folder's name without its date, if a person chose it for an occasion."""
    folder = folder.rstrip("/")
    while _PART.fullmatch(folder.rpartition("/")[2]):
        folder = folder.rpartition("/")[0]
    name = " ".join(_DATE.sub(" ", folder.rpartition("/")[2]).replace("_", " ").split()).strip(" -,.")
    telling = [word for word in words_of(name).split() if word not in _STORAGE_WORDS and not word.isdigit()]
    if (
        not telling
        or (name.isascii() and max(map(len, telling)) < 2)
        or _SOURCE.search(name)
        or _ROOTS.fullmatch(folder)
    ):
        return ""
    return name if " " in name else " ".join(filter(None, name.split("-")))


def _shared(albums: Iterable[tuple[int, str]], photos: int) -> str:
    """The commonest album, if at least half of the photos are in it."""
    counts = Counter(album for _, album in albums if album)
    return min(
        (name for name in counts if 2 * counts[name] >= photos), key=lambda name: (-counts[name], name), default=""
    )


def _says(text: str, part: str) -> bool:
    return f" {words_of(part)} " in f" {words_of(text)} "


def _subjects(catalog: Catalog, picture_ids: Sequence[int]) -> list[str]:
    """What the photos show: the user's tags, then the themes of their word embeddings, else the commonest scenes."""
    counts = Counter(tag for _, tag in search.tags_among(catalog, picture_ids) if tag not in _DULL_TAGS)
    common = [
        tag for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)) if counts[tag] >= _COMMON * len(picture_ids)
    ]
    own = [tag for tag in common if tag not in TAGS]
    return list(dict.fromkeys([*own, *(themes_among(catalog, picture_ids) or common)]))

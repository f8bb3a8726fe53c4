"""What an exported copy is to say of itself: the catalog's date, place, tags and notes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from photod.actions.xmp_writer import Properties, position_properties
from photod.catalog import pictures, timeline
from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog
from photod.catalog.pictures import Picture
from photod.catalog.timeline import DateSource
from photod.errors import UnreadablePhoto
from photod.media.companions import CompanionFinder
from photod.media.distances import Position
from photod.media.values import distinct
from photod.media.xmp import EXPORTER, read_sidecar
from photod.organize.annotations import annotations_of
from photod.organize.dating import resolve

_LONGEST_KEYWORD = 64  # as in IPTC; a longer note goes in the description


@dataclass(frozen=True)
class ExportFacts:
    date: str | None
    position: Position | None
    properties: Properties
    adds_to_file: bool  # whether a person has said something that is not in the file


def facts_to_export(catalog: Catalog, picture: Picture, paths: Iterable[Path], finder: CompanionFinder) -> ExportFacts:
    """The words of the picture's copies count too, as they do in a search."""
    facts = timeline.facts_of(catalog, copies_of(catalog, picture.id))
    if not (resolved := resolve(facts.values())):
        raise UnreadablePhoto("it is no longer in the catalog")
    copies, (dated, *_), position = resolved
    notes, tags = annotations_of(catalog, picture.id), pictures.tags_of(catalog, picture.id)

    brief = [note for note in notes if len(note.text) <= _LONGEST_KEYWORD and "\n" not in note.text]
    people = distinct(name for copy in copies for name in copy.faces)
    keywords = [word for copy in copies for word in copy.keywords]
    plain = distinct([*(tag for tag, *_ in tags), *keywords, *people])
    branches = [*((word,) for word in plain), *((note.level, note.text) for note in brief)]
    captions = [caption for copy in copies for caption in copy.captions]
    properties: Properties = {
        "dc:subject": [branch[-1] for branch in branches],
        "lr:hierarchicalSubject": ["|".join(branch) for branch in branches if "|" not in branch[-1]],
        # digiKam reads this list in place of the others, and takes each slash for a level.
        "digiKam:TagsList": ["/".join(word.replace("/", "\u2215") for word in branch) for branch in branches],
        "Iptc4xmpExt:PersonInImage": people,
        "dc:description": "\n".join(distinct([*captions, *(note.text for note in notes if note not in brief)])),
        "photoshop:DateCreated": dated.date if dated else "",
        "exif:DateTimeOriginal": dated.date if dated else "",
        "xmp:CreateDate": dated.date if dated and dated.date != picture.metadata.taken_at else "",
        "xmp:Rating": str(_sidecar_rating(paths, finder) or picture.metadata.rating or ""),
        "xmp:CreatorTool": EXPORTER,
        **(position_properties(*position) if position else {}),
    }
    is_redated = dated is not None and dated.source not in (DateSource.EXIF, DateSource.NAME)
    return ExportFacts(
        dated.date if dated else None,
        position,
        {name: value for name, value in properties.items() if value},
        is_redated or bool(notes) or any(copy.sidecars for copy in copies) or any(tag[2] == "user" for tag in tags),
    )


def _sidecar_rating(paths: Iterable[Path], finder: CompanionFinder) -> int | None:
    for sidecar in (sidecar for path in paths for sidecar in finder.xmp_sidecars(path)):
        with suppress(UnreadablePhoto):
            if rating := read_sidecar(sidecar).rating:
                return rating
    return None

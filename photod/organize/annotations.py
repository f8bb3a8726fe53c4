"""Notes on pictures and events, each at a level of the pyramid."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from photod.catalog import annotations, events, pictures
from photod.catalog.copy_sets import with_copies
from photod.catalog.database import Catalog
from photod.catalog.kinds import NoteOwner
from photod.errors import PhotodError
from photod.media.values import tidy
from photod.organize.pyramid import NAMES, levels_of_tag
from photod.organize.words import words_of

LONGEST_TEXT = 10_000


class Annotation(NamedTuple):
    level: str  # one of pyramid.NAMES
    text: str
    source: str  # photo, event, computed or tag


def annotations_of(catalog: Catalog, picture_id: int) -> list[Annotation]:
    """What the user has written of a picture, in the order of the levels. This is what exported XMP holds.

    Its own notes have the source `photo`. Its event's notes, and the event's name if the user gave one, have `event`.
    """
    found = [Annotation(*note, "photo") for note in annotations.of(catalog, NoteOwner.PICTURE, picture_id)]
    if event := events.event_of(catalog, picture_id):
        event_id, name, given = event
        notes = [("occasion", name)] * given + annotations.of(catalog, NoteOwner.EVENT, event_id)
        found += [Annotation(*note, "event") for note in dict.fromkeys(notes) if (*note, "photo") not in found]
    return _by_level(found)


def all_levels(catalog: Catalog, picture_id: int) -> list[Annotation]:
    """The user's annotations, and those that photod can compute."""
    from photod.organize.traits import traits_of  # loads OpenCV

    picture = pictures.load(catalog, [picture_id])[picture_id]
    metadata, appearance = picture.metadata, picture.appearance
    traits = traits_of(
        metadata.format,
        (metadata.width, metadata.height),
        picture.rotation,
        appearance.colour_layout,
        appearance.miniature,
    )
    computed = [Annotation(level, word, "computed") for level, words in traits._asdict().items() for word in words]
    tags = [Annotation(levels_of_tag(tag)[0], tag, "tag") for tag, *_ in pictures.tags_of(catalog, picture_id)]
    return _by_level([*annotations_of(catalog, picture_id), *computed, *tags])


def _by_level(found: Iterable[Annotation]) -> list[Annotation]:
    return sorted(found, key=lambda annotation: NAMES.index(annotation.level))


def checked_text(text: str) -> str:
    """A note or a name, fit to store."""
    if len(text) > LONGEST_TEXT:
        raise PhotodError(f"that text is too long: more than {LONGEST_TEXT:,} characters")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise PhotodError("that text is not UTF-8; check the terminal's encoding")
    return tidy(text) or ""


def add_note(catalog: Catalog, owner: NoteOwner, ids: Collection[int], level: str, text: str) -> None:
    if not (text := checked_text(text)):
        raise PhotodError("the note is empty")
    annotations.add(catalog, owner, _owners(catalog, owner, ids), level, text, words_of(text))


def remove_notes(catalog: Catalog, owner: NoteOwner, ids: Collection[int], level: str | None, text: str | None) -> None:
    """Those at that level with that text. None stands for any."""
    words = None if text is None else words_of(text)
    if not annotations.remove(catalog, owner, _owners(catalog, owner, ids), level, words):
        raise PhotodError("there is no such note to remove; without options, `photod annotate` lists them")


def _owners(catalog: Catalog, owner: NoteOwner, ids: Collection[int]) -> list[int]:
    if owner == NoteOwner.PICTURE:
        return with_copies(catalog, ids)
    for event_id in ids:
        events.pin_members(catalog, event_id)  # so that the note stays with these photos
    return list(ids)

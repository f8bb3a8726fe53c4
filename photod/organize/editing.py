"""The user's changes to events. Each pins the photos of the events concerned, so that no clustering undoes it."""

from collections.abc import Collection, Sequence

from photod.catalog import annotations, events
from photod.catalog.database import Catalog
from photod.catalog.kinds import NoteOwner
from photod.errors import PhotodError
from photod.organize.annotations import checked_text
from photod.organize.words import words_of


def event_of(catalog: Catalog, picture_id: int) -> int:
    if not (event := events.event_of(catalog, picture_id)):
        raise PhotodError("that photo is in no event yet; let the scan finish")
    return event[0]


def named(catalog: Catalog, text: str) -> int:
    """An event by its number, or by its name in any case."""
    text = text.strip().removeprefix("#")
    if text.isascii() and text.isdigit() and len(text) < 16 and int(text) and events.listing(catalog, int(text)):
        return int(text)
    found = [event.id for event in events.listing(catalog) if words_of(event.name) == words_of(text)]
    if len(found) > 1:
        raise PhotodError(f"{len(found)} events are called '{text}'; give a number: {', '.join(map(str, found[:10]))}")
    if not found:
        raise PhotodError(f"there is no event '{text}'; `photod events` lists their numbers and names")
    return found[0]


def rename(catalog: Catalog, event_id: int, name: str) -> None:
    """An empty name brings back the default."""
    name = " ".join(checked_text(name).split())
    events.pin_members(catalog, event_id)
    events.set_name(catalog, event_id, name, words_of(name))


def merge(catalog: Catalog, event_ids: Sequence[int]) -> int:
    """Into the first, which takes the first name that the user gave, and all the notes."""
    target, *others = dict.fromkeys(event_ids)
    if not others:
        raise PhotodError("name at least two different events to merge")
    names = [name for id_ in (target, *others) if (name := events.given_name(catalog, id_))]
    rename(catalog, target, next(iter(names), ""))
    for other in others:
        events.pin_members(catalog, other)
        events.pin(catalog, events.pinned_to(catalog, other), target, attracts=None)
        _copy_notes(catalog, other, target)
        annotations.remove(catalog, NoteOwner.EVENT, [other], None, None)
        events.set_name(catalog, other, "", "")
    return target


def split(catalog: Catalog, picture_id: int) -> int:
    """This picture starts a new event, with those after it. Both keep the notes."""
    old = event_of(catalog, picture_id)
    leads = [member.picture_id for member in events.members(catalog, old)]
    if not (place := leads.index(events.lead_of(catalog, picture_id))):
        raise PhotodError("that photo already starts its event; name the one that is to start the new event")
    new = events.create(catalog)
    events.pin_members(catalog, old)
    events.pin(catalog, events.with_followers(catalog, leads[place:]), new, attracts=None)
    _copy_notes(catalog, old, new)
    return new


def move(catalog: Catalog, picture_ids: Collection[int], target: int | None) -> int:
    """To an event, or with None to a new one."""
    leads = {events.lead_of(catalog, id_) for id_ in picture_ids}
    sources = {id_: event_of(catalog, id_) for id_ in leads}
    target = target or events.create(catalog)
    for event_id in {target, *sources.values()}:
        events.pin_members(catalog, event_id)
    moved = [id_ for id_, source in sources.items() if source != target]
    events.pin(catalog, events.with_followers(catalog, moved), target, attracts=False)
    return target


def _copy_notes(catalog: Catalog, source: int, target: int) -> None:
    for level, text in annotations.of(catalog, NoteOwner.EVENT, source):
        annotations.add(catalog, NoteOwner.EVENT, [target], level, text, words_of(text))

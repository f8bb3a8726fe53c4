"""`events`: listing them, and the user's changes to them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from photod.catalog import events as stored
from photod.catalog import journal, pending, search
from photod.catalog.copy_sets import with_copies
from photod.catalog.database import Catalog
from photod.catalog.events import Event
from photod.catalog.pending import Stage
from photod.catalog.selection import Scope
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError
from photod.operations.arguments import AnyPath, EventName, Paths, catalogued, chosen_event, pictures_at, real_paths
from photod.operations.found import FoundPhoto, FoundPhotos


@dataclass(frozen=True)
class ListedEvent:
    id: int
    name: str
    photos: int  # copies count once
    first_date: str | None
    last_date: str | None
    cover: FoundPhoto


def events(catalog: Catalog, scope: Scope) -> list[ListedEvent]:
    return _listed(catalog, stored.listing(catalog, since=scope.since, before=scope.before))


def event_photos(catalog: Catalog, event: EventName) -> FoundPhotos:
    query = search.Query(event_id=chosen_event(catalog, event))
    return FoundPhotos(catalog, search.newest_first(catalog, query, -1))


def rename(catalog: Catalog, config: Config, event: EventName, name: str) -> ListedEvent:
    from photod.organize import editing

    with _editing(catalog, config, f"rename the event {event}"):
        editing.rename(catalog, event_id := chosen_event(catalog, event), name)
    return _as_it_is(catalog, event_id)


def merge(catalog: Catalog, config: Config, chosen: Sequence[EventName]) -> ListedEvent:
    from photod.organize import editing

    with _editing(catalog, config, f"merge the events {', '.join(map(str, chosen))}"):
        event_id = editing.merge(catalog, [chosen_event(catalog, event) for event in chosen])
    return _as_it_is(catalog, event_id)


def split(catalog: Catalog, config: Config, photo: AnyPath) -> tuple[ListedEvent, ListedEvent]:
    from photod.organize import editing

    file = catalogued(catalog, photo)
    with _editing(catalog, config, f"split an event at {file.path}", [file.picture_id]):
        old, new = editing.event_of(catalog, file.picture_id), editing.split(catalog, file.picture_id)
    return _as_it_is(catalog, old), _as_it_is(catalog, new)


def move(catalog: Catalog, config: Config, photos: Paths, to: EventName | None, new: str | None) -> ListedEvent:
    from photod.organize import editing

    if (to is None) == (new is None):
        raise InvalidArgument("choose one of --to and --new")
    picture_ids = pictures_at(catalog, real_paths(photos))
    with _editing(catalog, config, f"move photos to the event {to or new}", picture_ids):
        event_id = editing.move(catalog, picture_ids, None if to is None else chosen_event(catalog, to))
        if new:
            editing.rename(catalog, event_id, new)
    return _as_it_is(catalog, event_id)


@contextmanager
def _editing(catalog: Catalog, config: Config, description: str, picture_ids: Iterable[int] = ()) -> Iterator[None]:
    """One undoable action. The pictures that it names are put in their events first, if a scan has yet to do that."""
    from photod.pipeline.catch_up import catch_up, catching_up

    with catching_up(catalog, config):
        pending.take_on(catalog, (Stage.SIDECAR, Stage.INDEX, Stage.EVENT), with_copies(catalog, picture_ids))
        catch_up(catalog, config)
        with journal.undoable(catalog, description, *stored.TABLES):
            yield


def _as_it_is(catalog: Catalog, event_id: int) -> ListedEvent:
    for event in _listed(catalog, stored.listing(catalog, event_id)):
        return event
    raise PhotodError(f"that is noted, but none of the photos of event {event_id} is present now")


def _listed(catalog: Catalog, found: Sequence[Event]) -> list[ListedEvent]:
    covers = {cover.lead_id: cover for cover in FoundPhotos(catalog, [event.cover_id for event in found])}
    return [
        ListedEvent(event.id, event.name, event.photos, event.first_date, event.last_date, covers[event.cover_id])
        for event in found
        if event.cover_id in covers
    ]

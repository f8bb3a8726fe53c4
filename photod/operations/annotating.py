"""`annotate`: notes and dates on photos or an event."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import annotations as stored
from photod.catalog import events, journal, search, selection
from photod.catalog.database import Catalog
from photod.catalog.kinds import NoteOwner
from photod.catalog.selection import Scope
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError, as_invalid_argument
from photod.operations.arguments import (
    EventName,
    Paths,
    catalogued,
    chosen_event,
    pictures_at,
    real_paths,
    scope_of,
    texts,
)
from photod.organize import annotations, pyramid, user_dates
from photod.organize.annotations import Annotation
from photod.organize.dates import ALWAYS, parse_date
from photod.pipeline.catch_up import catching_up
from photod.text import counted


@dataclass(frozen=True)
class Annotated:
    subject: str  # such as "3 photos" or "event 7"
    date: str | None  # as it was understood
    overruled: int = 0  # photos whose EXIF date gives way to it
    shifted: int = 0  # photos whose time has moved; copies count once
    untimed: int = 0  # photos that have no time of day to move


@dataclass(frozen=True)
class AnnotationTarget:
    """Photos and folders, or an event. A camera and a period narrow the photos, or else the whole catalog."""

    photos: Paths = ()
    event: EventName | None = None
    camera: str | None = None
    since: str | None = None
    until: str | None = None


def annotate(
    catalog: Catalog,
    config: Config,
    target: AnnotationTarget,
    notes: str | Iterable[str],
    level: str | None,
    date: str | None,
    shift: str | None,
    remove: bool,
) -> Annotated:
    if remove and (date, shift) != (None, None):
        raise InvalidArgument("a date or a shift is removed with `--date none`")
    if date is not None and shift is not None:
        raise InvalidArgument("choose one of --date and --shift")
    if shift is not None and _is_none(shift):
        date, shift = shift, None
    level = _level(level)
    with as_invalid_argument():
        when = None if date is None or _is_none(date) else parse_date(date)
        step = None if shift is None else user_dates.parse_shift(shift)
    pictures, event_id = _pictures(catalog, target)
    owner, ids = (NoteOwner.EVENT, {event_id}) if event_id else (NoteOwner.PICTURE, pictures)
    subject = f"event {event_id}" if event_id else counted(len(pictures), "photo")
    description = f"shift {subject} by {shift}" if step else f"annotate {subject}"
    with catching_up(catalog, config), journal.undoable(catalog, description, *stored.TABLES):
        if remove:
            for unwanted in texts(notes) or (None,):
                annotations.remove_notes(catalog, owner, ids, level, unwanted)
        for note in () if remove else texts(notes):
            annotations.add_note(catalog, owner, ids, level or pyramid.DEFAULT, note)
        if event_id and when:
            events.pin_members(catalog, event_id)
        overruled = user_dates.set_date(catalog, pictures, when) if date is not None else 0
        moved, untimed = user_dates.shift_dates(catalog, pictures, step) if step else (0, 0)
    return Annotated(subject, when, overruled, moved, untimed)


def _is_none(text: str) -> bool:
    return text.strip().lower() == "none"


def _pictures(catalog: Catalog, target: AnnotationTarget) -> tuple[set[int], int | None]:
    """The pictures that are meant, and their event if that is meant as a whole."""
    if target.camera is not None and not target.camera.strip():
        raise InvalidArgument("the camera's name is empty")
    scope = scope_of(target.since, target.until)
    period = (scope.since or ALWAYS.start, scope.before or ALWAYS.end) if scope.since or scope.before else None
    is_narrowed, named = bool(period or target.camera), None
    if real_paths(target.photos) or target.event is not None or not is_narrowed:
        paths, event_id = _subject(catalog, target.photos, target.event)
        named = (
            {one.picture_id for one in events.members(catalog, event_id)} if event_id else pictures_at(catalog, paths)
        )
        if not is_narrowed:
            return named, event_id
    leads = set(search.newest_first(catalog, search.Query(period=period, camera=target.camera), -1))
    if not (found := leads if named is None else {id_ for id_ in named if events.lead_of(catalog, id_) in leads}):
        raise PhotodError("no photo matches that camera and those dates, so nothing was changed")
    return found, None


def notes_on(
    catalog: Catalog, photos: Paths, event: EventName | None, level: str | None
) -> list[tuple[Path | None, Annotation]]:
    level, (paths, event_id) = _level(level), _subject(catalog, photos, event)
    found: list[tuple[Path | None, Annotation]]
    found = [(None, Annotation(*note, "event")) for note in stored.of(catalog, NoteOwner.EVENT, event_id)]
    for path in paths:
        inside = (
            selection.photos(catalog, Scope(under=path))
            if path.is_dir()
            else [(path, catalogued(catalog, path).picture_id)]
        )
        found += [(photo, note) for photo, id_ in inside for note in annotations.all_levels(catalog, id_)]
    return [(path, note) for path, note in found if level in (None, note.level)]


def _level(level: str | None) -> str | None:
    with as_invalid_argument():
        return None if level is None else pyramid.parse_level(level)


def _subject(catalog: Catalog, photos: Paths, event: EventName | None) -> tuple[list[Path], int | None]:
    if bool(paths := real_paths(photos)) == (event is not None):
        raise InvalidArgument("name some photos or folders, or an event with --event")
    return paths, None if event is None else chosen_event(catalog, event)

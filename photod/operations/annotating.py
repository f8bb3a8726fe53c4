"""`annotate`: notes and dates on photos or an event."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import annotations as stored
from photod.catalog import events, journal, selection
from photod.catalog.database import Catalog
from photod.catalog.selection import Scope
from photod.config import Config
from photod.errors import InvalidArgument, as_invalid_argument
from photod.operations.arguments import EventName, Paths, catalogued, chosen_event, pictures_at, real_paths, texts
from photod.organize import annotations, pyramid
from photod.organize.annotations import Annotation
from photod.organize.dates import parse_date
from photod.pipeline.catch_up import catching_up
from photod.text import counted


@dataclass(frozen=True)
class Annotated:
    subject: str  # such as "3 photos" or "event 7"
    date: str | None  # as it was understood
    overruled: int  # photos whose EXIF date gives way to it


def annotate(
    catalog: Catalog,
    config: Config,
    photos: Paths,
    event: EventName | None,
    notes: str | Iterable[str],
    level: str | None,
    date: str | None,
    remove: bool,
) -> Annotated:
    if remove and date is not None:
        raise InvalidArgument("a date is removed with `--date none`")
    level = _level(level)
    with as_invalid_argument():
        when = None if date is None or date.strip().lower() == "none" else parse_date(date)
    paths, event_id = _subject(catalog, photos, event)
    pictures = {m.picture_id for m in events.members(catalog, event_id)} if event_id else pictures_at(catalog, paths)
    owner, ids = ("event", {event_id}) if event_id else ("picture", pictures)
    subject = f"event {event_id}" if event_id else counted(len(pictures), "photo")
    with catching_up(catalog, config), journal.undoable(catalog, f"annotate {subject}", *stored.TABLES):
        if remove:
            for unwanted in texts(notes) or (None,):
                annotations.remove_notes(catalog, owner, ids, level, unwanted)
        for note in () if remove else texts(notes):
            annotations.add_note(catalog, owner, ids, level or pyramid.DEFAULT, note)
        if event_id and when:
            events.pin_members(catalog, event_id)
        overruled = annotations.set_date(catalog, pictures, when) if date is not None else 0
    return Annotated(subject, when, overruled)


def notes_on(
    catalog: Catalog, photos: Paths, event: EventName | None, level: str | None
) -> list[tuple[Path | None, Annotation]]:
    level, (paths, event_id) = _level(level), _subject(catalog, photos, event)
    found: list[tuple[Path | None, Annotation]]
    found = [(None, Annotation(*note, "event")) for note in stored.of(catalog, "event", event_id)]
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

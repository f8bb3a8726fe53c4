from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, catalogued, with_config, with_output
from photod.cli._photos import pictures_at
from photod.cli._results import chosen_event
from photod.config import Config
from photod.errors import PhotodError

if TYPE_CHECKING:
    from photod.catalog.database import Catalog


@click.command("annotate")
@click.argument("paths", metavar="[PHOTO|DIR]...", nargs=-1, type=ANY_PATH)
@click.option("--event", metavar="EVENT", help="An event instead: its number, its name or one of its photos.")
@click.option("-m", "--note", "notes", metavar="TEXT", multiple=True, help="Add a note.")
@click.option("--level", metavar="LEVEL", help="What kind of note it is.  [default: occasion]")
@click.option("--date", metavar="DATE", help="Say when they were taken: a year, month or day. 'none' takes it back.")
@click.option("--remove", is_flag=True, help="Remove the notes named with --note, those at --level, or all of yours.")
@with_output
@with_config
def command(
    config: Config,
    paths: tuple[Path, ...],
    event: str | None,
    notes: tuple[str, ...],
    level: str | None,
    date: str | None,
    remove: bool,
    output: str,
) -> None:
    """Add notes or a date to photos or an event, or list their notes.

    No file is changed: `photod search` finds the notes and `photod export` writes them as XMP. The levels are:

    \b
      type         slide, drawing      scene     kitchen, beach
      colour       blue, grainy        who       Aunt Rosa, our first car
      structure    stripes, circles    occasion  Rosa's 80th in Lisbon
      composition  close-up, diagonal  symbol    what a thing in it stands for
      object       dog, boat           mood      calm, homesick
    """
    from photod.catalog import annotations as stored
    from photod.catalog import events, journal
    from photod.catalog.database import open_catalog
    from photod.organize import annotations, pyramid
    from photod.organize.dates import parse_date
    from photod.organize.indexing import organize
    from photod.ui.text import counted

    if bool(paths) == (event is not None):
        raise click.UsageError("Name some photos or folders, or an event with --event.")
    if remove and date is not None:
        raise click.UsageError("A date is removed with `--date none`.")
    try:
        level = None if level is None else pyramid.parse_level(level)
        when = None if date is None or date.strip().lower() == "none" else parse_date(date)
    except PhotodError as error:
        raise click.UsageError(str(error)) from error

    with open_catalog(config.catalog) as catalog:
        organize(catalog)
        event_id = None if event is None else chosen_event(catalog, event)
        if not (notes or remove or date is not None):
            _list(catalog, paths, event_id, level, output)
            return
        if output != "text":
            raise click.UsageError(f"--{output} is for listing notes.")
        pictures = (
            {m.picture_id for m in events.members(catalog, event_id)} if event_id else pictures_at(catalog, paths)
        )
        owner, ids = ("event", {event_id}) if event_id else ("picture", pictures)
        subject = f"event {event_id}" if event_id else counted(len(pictures), "photo")
        with journal.undoable(catalog, f"annotate {subject}", *stored.TABLES):
            if remove:
                for note in notes or (None,):
                    annotations.remove_notes(catalog, owner, ids, level, note)
            for note in () if remove else notes:
                annotations.add_note(catalog, owner, ids, level or pyramid.DEFAULT, note)
            if event_id and when:
                events.pin_members(catalog, event_id)
            overruled = annotations.set_date(catalog, pictures, when) if date is not None else 0
        organize(catalog)
    if notes or remove:
        print(f"Removed notes from {subject}." if remove else f"Added {counted(len(notes), 'note')} to {subject}.")
    if date is not None:
        print(f"Dated {subject} {when}." if when else f"Took back your date from {subject}.")
    if overruled:
        print(f"That overrules the EXIF date of {counted(overruled, 'photo')}; `photod undo` reverses it.")


def _list(catalog: Catalog, paths: tuple[Path, ...], event_id: int | None, level: str | None, output: str) -> None:
    from photod.catalog import annotations
    from photod.catalog.selection import Scope, photos
    from photod.organize.annotations import Annotation, all_levels
    from photod.ui.listing import write_rows

    rows = [Annotation(*note, "event")._asdict() for note in annotations.of(catalog, "event", event_id)]
    for path in paths:
        found = photos(catalog, Scope(under=path)) if path.is_dir() else [(path, catalogued(catalog, path).picture_id)]
        rows += [note._asdict() | {"path": photo} for photo, id_ in found for note in all_levels(catalog, id_)]
    one_photo = output == "text" and len(paths) == 1 and not paths[0].is_dir()
    columns = Annotation._fields if event_id or one_photo else ("path", *Annotation._fields)
    write_rows((row for row in rows if level in (None, row["level"])), columns, output)

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from photod.cli._options import ANY_PATH, catalogued, with_config
from photod.cli._photos import pictures_at
from photod.cli._results import chosen_event, with_results_output
from photod.cli._scope import with_dates
from photod.config import Config

if TYPE_CHECKING:
    from photod.catalog.database import Catalog

_COLUMNS = ("event_id", "name", "photos", "first_date", "last_date", "cover")


@click.group("events", invoke_without_command=True)
@with_dates
@with_results_output
@with_config
def command(config: Config, scope: Any, output: str) -> None:
    """List the events that photos fall into, or change them.

    An EVENT is given by its number, its name or one of its photos. Changes outlast rescans and new photos, and `photod
    undo` reverses them. --paths and --thumbnails give each event's cover photo.
    """
    context = click.get_current_context()
    if context.invoked_subcommand:  # options such as --catalog may stand before it as well as after
        context.default_map = {context.invoked_subcommand: context.params}
        return

    from photod.catalog import events, search
    from photod.catalog.database import open_catalog
    from photod.ui.listing import write_rows
    from photod.ui.results import write_results

    with open_catalog(config.catalog) as catalog:
        listed = events.listing(catalog, since=scope.since, before=scope.before)
        covers = {row["lead_id"]: row for row in search.results(catalog, [event.cover_id for event in listed])}
    shown = [(event, covers[event.cover_id]) for event in listed if event.cover_id in covers]
    if output == "thumbnails":
        from photod.ui.contact_sheet import write_thumbnails

        write_thumbnails(((cover, f"event {event.id}, {event.name}") for event, cover in shown), config)
    elif output in ("paths", "null"):
        write_results((cover for _, cover in shown), output, config)
    else:
        rows = (event._asdict() | {"event_id": event.id, "cover": cover["path"]} for event, cover in shown)
        write_rows(rows, [name for name in _COLUMNS if output != "text" or "date" not in name], output)


@command.command("show")
@click.argument("event")
@with_results_output
@with_config
def show(config: Config, event: str, output: str) -> None:
    """List an event's photos, in order."""
    from photod.catalog import search
    from photod.catalog.database import open_catalog
    from photod.ui.results import write_results

    with open_catalog(config.catalog) as catalog:
        found = search.newest_first(catalog, search.Query(event_id=chosen_event(catalog, event)), -1)
        write_results(search.results(catalog, found), output, config)


@command.command("rename")
@click.argument("event")
@click.argument("name", nargs=-1, required=True)
@with_config
def rename(config: Config, event: str, name: tuple[str, ...]) -> None:
    """Name an event. An empty name, '', brings back the default."""
    from photod.organize import editing

    with _editing(config, f"rename the event {event}") as (catalog, changed):
        changed.append(chosen_event(catalog, event))
        editing.rename(catalog, changed[0], " ".join(name))


@command.command("merge")
@click.argument("chosen", metavar="EVENT EVENT...", nargs=-1, required=True)
@with_config
def merge(config: Config, chosen: tuple[str, ...]) -> None:
    """Join events into the first."""
    from photod.organize import editing

    with _editing(config, f"merge the events {', '.join(chosen)}") as (catalog, changed):
        changed.append(editing.merge(catalog, [chosen_event(catalog, event) for event in chosen]))


@command.command("split")
@click.argument("photo", type=ANY_PATH)
@with_config
def split(config: Config, photo: Path) -> None:
    """Start a new event at this photo."""
    from photod.organize import editing

    with _editing(config, f"split an event at {photo}") as (catalog, changed):
        picture_id = catalogued(catalog, photo).picture_id
        changed += [editing.event_of(catalog, picture_id), editing.split(catalog, picture_id)]


@command.command("move")
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=ANY_PATH)
@click.option("--to", "event", metavar="EVENT", help="The event to move them to.")
@click.option("--new", "name", metavar="NAME", help="Make a new event of them, with this name.")
@with_config
def move(config: Config, photos: tuple[Path, ...], event: str | None, name: str | None) -> None:
    """Move photos, or all those in a folder, to another event. No file is moved."""
    from photod.organize import editing

    if (event is None) == (name is None):
        raise click.UsageError("Choose one of --to and --new.")
    with _editing(config, f"move photos to the event {event or name}") as (catalog, changed):
        target = None if event is None else chosen_event(catalog, event)
        changed.append(editing.move(catalog, pictures_at(catalog, photos), target))
        if name:
            editing.rename(catalog, changed[0], name)


@contextmanager
def _editing(config: Config, description: str) -> Iterator[tuple[Catalog, list[int]]]:
    """One undoable action. The events that are put in the list are printed as they then are."""
    from photod.catalog import events, journal
    from photod.catalog.database import open_catalog
    from photod.organize.indexing import organize
    from photod.ui.text import counted, printable

    changed: list[int] = []
    with open_catalog(config.catalog) as catalog:
        organize(catalog)
        with journal.undoable(catalog, description, *events.TABLES):
            yield catalog, changed
        organize(catalog)
        for event in (event for id_ in changed for event in events.listing(catalog, id_)):
            print(f"Event {event.id}, {printable(event.name)}: {counted(event.photos, 'photo')}.")

from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, open_library, with_config
from photod.cli._results import with_results_output
from photod.cli._scope import with_dates
from photod.config import Config
from photod.text import counted, printable
from photod.ui.listing import write_rows
from photod.ui.results import write_results

if TYPE_CHECKING:
    from photod.operations.events import ListedEvent

_COLUMNS = ("event_id", "name", "photos", "first_date", "last_date", "cover")


@click.group("events", invoke_without_command=True)
@with_dates
@with_results_output
@with_config
def command(config: Config, since: str | None, until: str | None, output: str) -> None:
    """List the events that photos fall into, or change them.

    An EVENT is given by its number, its name or one of its photos. Changes outlast rescans and new photos, and `photod
    undo` reverses them. --paths and --thumbnails give each event's cover photo.
    """
    context = click.get_current_context()
    if context.invoked_subcommand:  # options such as --catalog may stand before it as well as after
        context.default_map = {context.invoked_subcommand: context.params}
        return
    with open_library(config) as library:
        events = library.events(since=since, until=until)
        if output in ("thumbnails", "paths", "null"):
            captions = (f"event {event.id}, {event.name}" for event in events)
            write_results(library, (event.cover for event in events), output, captions=captions)
            return
    rows = (vars(event) | {"event_id": event.id, "cover": event.cover.path} for event in events)
    write_rows(rows, [name for name in _COLUMNS if output != "text" or "date" not in name], output)


@command.command("show")
@click.argument("event")
@with_results_output
@with_config
def show(config: Config, event: str, output: str) -> None:
    """List an event's photos, in order."""
    with open_library(config) as library:
        write_results(library, library.show_event(event), output)


@command.command("rename")
@click.argument("event")
@click.argument("name", nargs=-1, required=True)
@with_config
def rename(config: Config, event: str, name: tuple[str, ...]) -> None:
    """Name an event. An empty name, '', brings back the default."""
    with open_library(config) as library:
        _print(library.rename_event(event, " ".join(name)))


@command.command("merge")
@click.argument("chosen", metavar="EVENT EVENT...", nargs=-1, required=True)
@with_config
def merge(config: Config, chosen: tuple[str, ...]) -> None:
    """Join events into the first."""
    with open_library(config) as library:
        _print(library.merge_events(*chosen))


@command.command("split")
@click.argument("photo", type=ANY_PATH)
@with_config
def split(config: Config, photo: Path) -> None:
    """Start a new event at this photo."""
    with open_library(config) as library:
        _print(*library.split_event(photo))


@command.command("move")
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=ANY_PATH)
@click.option("--to", "event", metavar="EVENT", help="The event to move them to.")
@click.option("--new", "name", metavar="NAME", help="Make a new event of them, with this name.")
@with_config
def move(config: Config, photos: tuple[Path, ...], event: str | None, name: str | None) -> None:
    """Move photos, or all those in a folder, to another event. No file is moved."""
    with open_library(config) as library:
        _print(library.move_to_event(photos, to=event, new=name))


def _print(*events: ListedEvent) -> None:
    for event in events:
        print(f"Event {event.id}, {printable(event.name)}: {counted(event.photos, 'photo')}.")

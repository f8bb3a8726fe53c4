from pathlib import Path

import click

from photod.cli._options import ANY_PATH, open_library, with_config, with_output
from photod.cli._scope import with_dates
from photod.config import Config
from photod.text import counted, printable
from photod.ui.listing import write_rows


@click.command("annotate")
@click.argument("paths", metavar="[PHOTO|DIR]...", nargs=-1, type=ANY_PATH)
@click.option("--event", metavar="EVENT", help="An event instead: its number, its name or one of its photos.")
@click.option("-m", "--note", "notes", metavar="TEXT", multiple=True, help="Add a note.")
@click.option("--level", metavar="LEVEL", help="What kind of note it is.  [default: occasion]")
@click.option("--date", metavar="DATE", help="Say when they were taken: a year, month or day. 'none' takes it back.")
@click.option("--shift", metavar="TIME", help="Correct a wrong clock: move their times by, say, +9h40m, -1h or +1y2d.")
@click.option("--camera", metavar="NAME", help="Only photos from a camera whose name has these words in it.")
@with_dates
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
    shift: str | None,
    remove: bool,
    output: str,
    **filters: str | None,
) -> None:
    """Add notes or a date to photos or an event, correct their clock, or list their notes.

    --camera, --from and --to narrow the photos named, or else the whole catalog.

    No file is changed: `photod search` finds the notes and `photod export` writes them as XMP. The levels are:

    \b
      type         slide, drawing      scene     kitchen, beach
      colour       blue, grainy        who       Aunt Rosa, our first car
      structure    stripes, circles    occasion  Rosa's 80th in Lisbon
      composition  close-up, diagonal  symbol    what a thing in it stands for
      object       dog, boat           mood      calm, homesick
    """
    if not (notes or remove or date is not None or shift is not None):
        if any(value is not None for value in filters.values()):
            raise click.UsageError("--camera, --from and --to go with --shift, --date, --note or --remove.")
        with open_library(config) as library:
            found = library.annotations(paths, event=event, level=level)
        one_subject = event is not None or (output == "text" and len(paths) == 1 and not paths[0].is_dir())
        rows = (note._asdict() | {"path": path} for path, note in found)
        write_rows(rows, ("path", "level", "text", "source")[one_subject:], output)
        return
    if output != "text":
        raise click.UsageError(f"--{output} is for listing notes.")
    with open_library(config) as library:
        done = library.annotate(
            paths, event=event, notes=notes, level=level, date=date, shift=shift, remove=remove, **filters
        )
    if remove:
        print(f"Removed notes from {done.subject}.")
    elif notes:
        print(f"Added {counted(len(notes), 'note')} to {done.subject}.")
    if done.shifted:
        untimed = f" Left {counted(done.untimed, 'photo')} without a time of day." if done.untimed else ""
        print(f"Shifted {counted(done.shifted, 'photo')} by {printable(shift or '')}.{untimed}")
    elif date is not None or shift is not None:
        print(f"Dated {done.subject} {done.date}." if done.date else f"Took back your date from {done.subject}.")
    if done.overruled:
        print(f"That overrules the EXIF date of {counted(done.overruled, 'photo')}; `photod undo` reverses it.")

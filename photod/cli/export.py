import os
import sys
from pathlib import Path

import click

from photod.cli._options import open_library, with_config
from photod.cli._scope import with_dates
from photod.config import Config
from photod.errors import PhotodError
from photod.text import counted, printable
from photod.ui.progress import progress_bar

_MOST_INPUT = 2**28


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("places", metavar="[PHOTO|FOLDER|-]...", nargs=-1, type=click.Path(readable=False, allow_dash=True))
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only photos with this tag. May be repeated.")
@with_dates
@with_config
def command(config: Config, folder: Path, places: tuple[str, ...], tags: tuple[str, ...], **dates: str) -> None:
    """Write upright copies of photos to DIR, with their date, place, tags and notes inside.

    Takes the photos and folders named, or else the whole catalog, narrowed by the options. - reads paths from standard
    input, as in `photod search sea --paths | photod export DIR -`. Videos, those of Live Photos too, are copied as they
    are. Prints each copy's path. Nothing is overwritten: a name that is taken gets a number, unless it holds this very
    copy.
    """
    named = [name for place in places for name in (_piped() if place == "-" else [place])]
    with open_library(config) as library, progress_bar("Exporting") as show:
        done = library.export(folder, named if places else None, tags=tags, progress=show, **dates)
    for file in done.files:
        print(printable(file.path))
    new = sum(file.is_new for file in done.files)
    old = len(done.files) - new
    click.echo(f"Exported {counted(new, 'photo')}" + (f"; {old:,} already there." if old else "."), err=True)
    if done.failures:
        raise PhotodError("\n".join(f"cannot export {printable(path)}: {why}" for path, why in done.failures.items()))


def _piped() -> list[str]:
    """Paths a line, or ended by NULs."""
    data = sys.stdin.buffer.read(_MOST_INPUT + 1).removeprefix(b"\xef\xbb\xbf")
    if len(data) > _MOST_INPUT:
        raise PhotodError(f"the list of paths is too long: more than {_MOST_INPUT // 2**20} MiB")
    return [os.fsdecode(line) for line in (data.split(b"\0") if b"\0" in data else data.splitlines()) if line.strip()]

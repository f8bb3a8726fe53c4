import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from photod.cli._options import with_config
from photod.cli._scope import with_dates
from photod.config import Config
from photod.errors import PhotodError, UnreadablePhoto
from photod.operations.arguments import catalogued, scope_of

_MOST_INPUT = 2**28


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("places", metavar="[PHOTO|FOLDER|-]...", nargs=-1, type=click.Path(readable=False, allow_dash=True))
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only photos with this tag. May be repeated.")
@with_dates
@with_config
def command(config: Config, folder: Path, places: tuple[str, ...], tags: tuple[str, ...], **dates: str) -> None:
    """Write upright copies of photos to DIR, with their tags and notes as XMP.

    Takes the photos and folders named, or else the whole catalog, narrowed by the options. - reads paths from standard
    input, as in `photod search sea --paths | photod export DIR -`. Prints each copy's path. Nothing is overwritten: a
    name that is taken gets a number, unless it holds this very copy.
    """
    from photod.actions.disk import make_folder
    from photod.actions.export import export
    from photod.catalog import selection
    from photod.catalog.database import open_catalog
    from photod.text import counted, printable
    from photod.ui.progress import progress_bar

    named = [Path(os.path.realpath(name)) for place in places for name in (_piped() if place == "-" else [place])]
    with open_catalog(config.catalog) as catalog:
        chosen: dict[int, Path] = {}  # identical files are exported once
        for place in named if places else [None]:
            if place and not place.is_dir() and catalogued(catalog, place).status != "present":
                raise PhotodError(f"{place} is no longer there")
            for path, picture_id in selection.photos(catalog, replace(scope_of(**dates), under=place), tags):
                if place in (path, folder) or not path.is_relative_to(folder):  # not earlier exports
                    chosen.setdefault(picture_id, path)
        if not chosen:
            raise PhotodError(f"no catalogued photo outside {folder} matches, so nothing was exported")
        make_folder(folder)
        new, failures = 0, []
        with progress_bar("Exporting") as show:
            for done, (picture_id, path) in enumerate(chosen.items()):
                show(done, len(chosen))
                try:
                    target, written = export(catalog, path, picture_id, folder)
                except UnreadablePhoto as error:
                    failures.append(f"cannot export {printable(path)}: {error}")
                else:
                    new += written
                    print(printable(target))
    old = len(chosen) - len(failures) - new
    click.echo(f"Exported {counted(new, 'photo')}" + (f"; {old:,} already there." if old else "."), err=True)
    if failures:
        raise PhotodError("\n".join(failures))


def _piped() -> list[str]:
    """Paths a line, or ended by NULs."""
    data = sys.stdin.buffer.read(_MOST_INPUT + 1).removeprefix(b"\xef\xbb\xbf")
    if len(data) > _MOST_INPUT:
        raise PhotodError(f"the list of paths is too long: more than {_MOST_INPUT // 2**20} MiB")
    return [os.fsdecode(line) for line in (data.split(b"\0") if b"\0" in data else data.splitlines()) if line.strip()]

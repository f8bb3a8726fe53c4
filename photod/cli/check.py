import sys
from pathlib import Path

import click

from photod.cli._options import FOLDER, open_library, with_config, with_output
from photod.config import Config
from photod.text import counted
from photod.ui.listing import write_rows
from photod.ui.progress import progress_bar


@click.command("check")
@click.argument("folder", metavar="DIR", type=FOLDER)
@with_output
@with_config
def command(config: Config, folder: Path, output: str) -> None:
    """Tell whether everything on a card, or in a folder, is in the library.

    Reads each file and its copy in full, and lists those with no intact copy and whatever cannot be read. Exits 1 if
    there is any. Only a whole volume is called safe to format. DIR is not catalogued.
    """
    with open_library(config) as library, progress_bar("Checking") as show:
        checked = library.check(folder, progress=show)
    write_rows(map(vars, checked.doubts), ("verdict", "path", "detail"), output)
    files = counted(checked.files, "file")
    if checked.doubts:
        verdict = "Not safe to format" if checked.is_volume else "Not all in the library"
        summary = f"{verdict}: {len(checked.doubts):,} of {files} without a verified copy."
    else:
        verdict = "Safe to format" if checked.is_safe_to_format else "This folder is covered"
        summary = f"{verdict}: the library has a verified copy of everything in it ({files})."
    print(summary, file=sys.stdout if output == "text" else sys.stderr)
    sys.exit(bool(checked.doubts))

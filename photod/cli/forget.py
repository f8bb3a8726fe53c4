from pathlib import Path

import click

from photod.cli._options import ANY_PATH, open_library, with_config
from photod.config import Config
from photod.text import counted


@click.command("forget")
@click.argument("folder", metavar="DIR", type=ANY_PATH)
@with_config
def command(config: Config, folder: Path) -> None:
    """Drop a folder from the catalog.

    No file is touched. Your decisions are kept, and apply again if its photos are scanned again.
    """
    with open_library(config) as library:
        print(f"Forgot {counted(library.forget(folder), 'file')}.")
    if folder.exists() and any(folder.is_relative_to(root) for root in config.watched_folders):
        print("It is in a watched folder: add it to `exclude` in the config, or the next rescan brings it back.")

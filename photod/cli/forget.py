from pathlib import Path

import click

from photod.cli._options import ANY_PATH, with_config
from photod.config import Config
from photod.errors import PhotodError


@click.command("forget")
@click.argument("folder", metavar="DIR", type=ANY_PATH)
@with_config
def command(config: Config, folder: Path) -> None:
    """Drop a folder from the catalog.

    No file is touched. Your decisions are kept, and apply again if its photos are scanned again.
    """
    from photod.catalog import folders
    from photod.catalog.database import open_catalog
    from photod.pipeline.catch_up import catching_up
    from photod.ui.text import counted

    with open_catalog(config.catalog) as catalog, catching_up(catalog, config):
        count = folders.forget(catalog, folder)
    if not count:
        raise PhotodError(f"the catalog has no photos in {folder}")
    print(f"Forgot {counted(count, 'file')}.")
    if folder.exists() and any(folder.is_relative_to(root) for root in config.folders):
        print("It is in a watched folder: add it to `exclude` in the config, or the next rescan brings it back.")

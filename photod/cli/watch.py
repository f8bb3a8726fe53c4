from dataclasses import replace
from pathlib import Path

import click

from photod.cli._options import ANY_PATH, chosen_folders, features_option, with_config
from photod.config import Config
from photod.errors import PhotodError


@click.command("watch")
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=ANY_PATH)
@features_option
@with_config
@click.pass_context
def command(context: click.Context, config: Config, folders: tuple[Path, ...]) -> None:
    """Run the daemon: catch up, then catalog what arrives.

    Without DIR, the config's folders. One that is not there yet, such as an unplugged drive, is waited for.
    SIGHUP reads the config again; SIGTERM or Ctrl-C stops.
    """
    from photod.catalog.database import open_catalog
    from photod.service.daemon import Daemon
    from photod.service.lock import sole_daemon
    from photod.ui.logs import start_logging

    def with_folders(config: Config) -> Config:
        if not (folders or config.folders):
            raise PhotodError("there is no folder to watch")
        return replace(config, folders=tuple(dict.fromkeys(folders or config.folders)))

    roots = chosen_folders(folders, config)
    if file := next((folder for folder in roots if folder.is_file()), None):
        raise click.UsageError(f"{click.format_filename(file)} is a file, not a folder.")
    start_logging()
    with open_catalog(config.catalog, create=True) as catalog, sole_daemon(config.catalog):
        Daemon(catalog, with_folders(config), lambda: with_folders(context.obj()), start_logging).run()

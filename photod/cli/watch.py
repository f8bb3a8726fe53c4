from pathlib import Path

import click

from photod.cli._options import ANY_PATH, features_option, open_library, with_config
from photod.config import Config
from photod.logs import start_logging
from photod.operations.arguments import chosen_folders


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
    if file := next((folder for folder in chosen_folders(folders, config) if folder.is_file()), None):
        raise click.UsageError(f"{click.format_filename(file)} is a file, not a folder.")
    start_logging()
    with open_library(config, create=True) as library:
        library.watch(folders, read_config=context.obj)

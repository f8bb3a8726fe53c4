from pathlib import Path

import click

from photod.cli._options import FOLDER, features_option, open_library, with_config
from photod.config import Config
from photod.errors import PhotodError
from photod.logs import start_logging
from photod.operations.arguments import chosen_folders
from photod.text import counted
from photod.ui.progress import progress_bar
from photod.ui.summary import groups_summary


@click.command("scan")
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=FOLDER)
@click.option("--verify", is_flag=True, help="Hash every file again to find rotted bytes, and retry the problems.")
@features_option
@with_config
def command(config: Config, folders: tuple[Path, ...], verify: bool) -> None:
    """Catalog the photos in folders, once.

    Returns when everything is analysed and grouped. Unchanged files are skipped. Without DIR, the config's folders.
    """
    chosen_folders(folders, config)  # before a catalog is made
    start_logging()
    with open_library(config, create=True) as library, progress_bar("Verifying" if verify else "Scanning") as show:
        done, status = library.scan(folders, verify=verify, progress=show), library.status()
    photos, videos = status.counts["photos"], status.counts["videos"]
    held = f"{counted(photos, 'photo')} and {counted(videos, 'video')}" if videos else f"{photos:,}"
    print(f"Analysed {counted(done.analysed, 'file' if videos else 'photo')}; the catalog holds {held}.")
    print(f"Duplicates: {groups_summary(status.groups)}.")
    if problems := status.counts["problems"]:
        print(f"{counted(problems, 'file')} could not be read: see `photod status --problems`.")
    if done.rotted:
        raise PhotodError(f"the bytes of {counted(done.rotted, 'file')} have rotted")

from pathlib import Path

import click

from photod.cli._options import ANY_PATH, FOLDER, open_library, with_config
from photod.config import Config
from photod.logs import start_logging
from photod.text import counted, printable
from photod.ui.progress import progress_bar


@click.command("relocate")
@click.argument("old", type=ANY_PATH)
@click.argument("new", type=FOLDER)
@with_config
def command(config: Config, old: Path, new: Path) -> None:
    """Follow a library that you have moved or copied from OLD to NEW.

    Decisions and the trash come along. No file is moved; those at NEW are checked against their hashes.
    """
    start_logging()
    with open_library(config) as library, progress_bar("Checking") as show:
        done, missing = library.relocate(old, new, progress=show), library.status().counts["missing"]
    print(f"Followed {counted(done.files, 'file')} to {printable(new)}.")
    if done.differing:
        print(f"{counted(done.differing, 'file')} there had new or other contents.")
    if missing:
        print(f"The catalog has {counted(missing, 'missing file')}.")
    if any(folder.is_relative_to(old) for folder in (*config.watched_folders, *config.prefer, *config.protect)):
        print("The config still names the old place: change `folders`, `library`, `prefer` and `protect` to match.")

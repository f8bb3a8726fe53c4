from pathlib import Path

import click

from photod.cli._options import ANY_PATH, open_library, with_config
from photod.config import Config
from photod.text import printable
from photod.ui.progress import progress_bar


@click.command("tag")
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=ANY_PATH)
@click.option("--add", metavar="TAG", multiple=True, help="Give this tag. Repeat it, or put commas between tags.")
@click.option("--remove", metavar="TAG", multiple=True, help="Take this tag away, and keep it away.")
@with_config
def command(config: Config, photos: tuple[Path, ...], add: tuple[str, ...], remove: tuple[str, ...]) -> None:
    """Correct the tags of photos, or of all the photos in a folder.

    The change holds at once, for copies too, and no retraining overwrites it. Adding a tag takes away those that
    contradict it: indoor removes outdoor, natural, sea and so on. Any name will do for a tag of your own.

    `photod retrain` learns from corrections to built-in tags. A taught tag learns from them straight away.
    """
    with open_library(config) as library, progress_bar("Tagging") as show:
        done = library.tag(photos, add=add, remove=remove, progress=show)
    print(printable(f"Tagged {done}."))

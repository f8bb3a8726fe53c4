import click

from photod.cli._options import open_library, with_config
from photod.config import Config
from photod.logs import start_logging
from photod.text import counted
from photod.ui.progress import progress_bar


@click.command("index")
@with_config
def command(config: Config) -> None:
    """Make the catalogued photos searchable by what they show, now.

    This is the slow part of the analysis, which `scan` leaves out and the daemon does when nothing else waits. It
    downloads its model, 1.5 GB, the first time. Stop it at any moment; the next run goes on from there.
    """
    start_logging()
    with open_library(config) as library, progress_bar("Indexing") as show:
        done = library.index(progress=show)
    print(f"Indexed {counted(done.analysed, 'photo')}.")
    if not done.by_words:
        print("Search by words is off: it needs `search_by_words = true`, and a catalog with network features.")
    if done.left:
        print(f"{counted(done.left, 'photo')} could not be reached; is a drive unplugged?")

from pathlib import Path

import click

from photod.cli._options import ANY_PATH, FOLDER, with_config
from photod.config import Config
from photod.errors import PhotodError


@click.command("relocate")
@click.argument("old", type=ANY_PATH)
@click.argument("new", type=FOLDER)
@with_config
def command(config: Config, old: Path, new: Path) -> None:
    """Follow a library that you have moved or copied from OLD to NEW.

    Decisions and the trash come along. No file is moved; those at NEW are checked against their hashes.
    """
    from photod.catalog import folders, overview
    from photod.catalog.database import open_catalog
    from photod.pipeline.ingest import Pipeline
    from photod.ui.logs import start_logging
    from photod.ui.progress import progress_bar
    from photod.ui.text import counted, printable

    if new.is_relative_to(old):
        raise click.UsageError("NEW must not be OLD or lie inside it.")
    start_logging()
    with open_catalog(config.catalog) as catalog:
        sample = folders.sample_below(catalog, old, 200)
        if not sample:
            raise PhotodError(f"the catalog has no photos in {old}")
        expected = [new / path.relative_to(old) for path in sample]
        if not any(path.exists() for path in expected):
            raise PhotodError(f"the photos of {old} are not in {new}: there is no {expected[0]}, for one")
        count = folders.relocate(catalog, old, new)
        with Pipeline(catalog, config) as pipeline, progress_bar("Checking") as show:
            pipeline.survey([new])
            pipeline.run(lambda counts: show(counts["done"], counts["found"]))
        print(f"Followed {counted(count, 'file')} to {printable(new)}.")
        if differing := pipeline.counts["analysed"]:
            print(f"{counted(differing, 'file')} there had new or other contents.")
        if missing := overview.counts(catalog)["missing"]:
            print(f"The catalog has {counted(missing, 'missing file')}.")
    if any(folder.is_relative_to(old) for folder in (*config.folders, *config.prefer, *config.protect)):
        print("The config still names the old place: change `folders`, `prefer` and `protect` to match.")

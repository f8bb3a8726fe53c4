from pathlib import Path

import click

from photod.cli._options import FOLDER, chosen_folders, features_option, with_config
from photod.config import Config
from photod.errors import PhotodError


@click.command("scan")
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=FOLDER)
@click.option("--verify", is_flag=True, help="Hash every file again to find rotted bytes, and retry the problems.")
@features_option
@with_config
def command(config: Config, folders: tuple[Path, ...], verify: bool) -> None:
    """Catalog the photos in folders, once.

    Returns when everything is analysed and grouped. Unchanged files are skipped. Without DIR, the config's folders.
    """
    from photod.catalog import groups, overview
    from photod.catalog.database import open_catalog
    from photod.pipeline.ingest import Pipeline
    from photod.ui.logs import start_logging
    from photod.ui.progress import progress_bar
    from photod.ui.summary import groups_summary
    from photod.ui.text import counted

    roots = chosen_folders(folders, config)
    start_logging()
    with open_catalog(config.catalog, create=True) as catalog, Pipeline(catalog, config, verify) as pipeline:
        pipeline.survey(roots)
        with progress_bar("Verifying" if verify else "Scanning") as show:
            pipeline.run(lambda counts: show(counts["done"], counts["found"]))
        counts = overview.counts(catalog)
        print(f"Analysed {counted(pipeline.counts['analysed'], 'photo')}; the catalog holds {counts['photos']:,}.")
        print(f"Duplicates: {groups_summary(groups.totals(catalog))}.")
        if counts["problems"]:
            print(f"{counted(counts['problems'], 'file')} could not be read: see `photod status --problems`.")
        if rotted := pipeline.counts["rotted"]:
            raise PhotodError(f"the bytes of {counted(rotted, 'file')} have rotted")

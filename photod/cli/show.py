from pathlib import Path

import click

from photod.cli._options import ANY_PATH, catalogued, with_config, with_output
from photod.config import Config


@click.command("show")
@click.argument("photo", type=ANY_PATH)
@click.option("--picture", metavar="FILE", type=ANY_PATH, help="Draw where the sky, vegetation, people and text are.")
@with_output
@with_config
def command(config: Config, photo: Path, picture: Path | None, output: str) -> None:
    """Show all that is known of a photo."""
    from photod.catalog.database import open_catalog
    from photod.ui.details import details, write_details

    with open_catalog(config.catalog) as catalog:
        file = catalogued(catalog, photo)
        write_details(details(catalog, file), output)
        if picture:
            from photod.ui.regions import regions_picture
            from photod.ui.saving import save_picture

            save_picture(regions_picture(catalog, config, file), picture)

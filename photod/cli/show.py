from pathlib import Path

import click

from photod.cli._options import ANY_PATH, open_library, with_config, with_output
from photod.config import Config
from photod.ui.details import write_details


@click.command("show")
@click.argument("photo", type=ANY_PATH)
@click.option("--picture", metavar="FILE", type=ANY_PATH, help="Draw where the sky, vegetation, people and text are.")
@with_output
@with_config
def command(config: Config, photo: Path, picture: Path | None, output: str) -> None:
    """Show all that is known of a photo."""
    with open_library(config) as library:
        write_details(library.show(photo), output)
        if picture:
            from photod.ui.saving import save_picture

            save_picture(library.preview(photo, regions=True), picture)

"""What the commands that find photos and events share."""

from functools import wraps
from typing import Any

import click

from photod.cli._options import Command, with_output


def with_results_output(command: Command) -> Command:
    """Adds --paths, -0 and --thumbnails to --json and --csv, and passes the one chosen as `output`."""

    @wraps(command)
    def run(output: str, paths: bool, null: bool, thumbnails: bool, **arguments: Any) -> Any:
        flags = {output: output != "text", "paths": paths and not null, "null": null, "thumbnails": thumbnails}
        chosen = [name for name, given in flags.items() if given]
        if len(chosen) > 1:
            raise click.UsageError("Choose one of --json, --csv, --paths and --thumbnails.")
        return command(output=next(iter(chosen), "text"), **arguments)

    paths = click.option("--paths", is_flag=True, help="Print bare paths, one to a line.")
    null = click.option("-0", "--null", is_flag=True, help="Print bare paths, each ended by NUL, for `xargs -0`.")
    thumbnails = click.option("--thumbnails", is_flag=True, help="Draw the photos in the terminal.")
    return with_output(paths(null(thumbnails(run))))

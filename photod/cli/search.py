from pathlib import Path
from typing import Any

import click

from photod.cli._options import ANY_PATH, open_library, with_config
from photod.cli._results import with_results_output
from photod.cli._scope import with_dates
from photod.config import Config
from photod.ui.results import write_results

_ON_SCREEN, _ALIKE = 50, 20


@click.command("search")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--not", "--without", "without", metavar="WORD", multiple=True, help="Leave out this tag or word.")
@click.option("--date", metavar="DATE", help="Taken in, say, 2019, 'May 2024', 1970s, 'last month' or 2019..2021.")
@with_dates
@click.option("--camera", metavar="NAME", help="Taken with a camera whose name has these words in it.")
@click.option("--near", metavar="PLACE", help="Taken near LAT,LON, or near where another photo was taken.")
@click.option("--within", metavar="DISTANCE", help="How near, as in 500m, 20km or 3mi.  [default: 5km]")
@click.option("--event", metavar="EVENT", help="In this event: its number, its name or one of its photos.")
@click.option("--like", metavar="PHOTO", type=ANY_PATH, help="The photos most like this one, catalogued or not.")
@click.option(
    "--by",
    type=click.Choice(("content", "colour", "color", "composition"), case_sensitive=False),
    metavar="[content|colour|composition]",
    help="What --like compares.  [default: content]",
)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(0, 10**9),
    help=f"At most so many; 0 for all.  [default: {_ALIKE} with --like, {_ON_SCREEN} on screen, else all]",
)
@with_results_output
@with_config
def command(
    config: Config, words: tuple[str, ...], like: Path | None, limit: int | None, output: str, **filters: Any
) -> None:
    """Find photos by words, date, camera and place, or by example.

    Every WORD must match a tag, an annotation, an event's name, a file or folder name, or a keyword, caption or face
    name. LEVEL:WORD looks at one level of `photod annotate` only, as in colour:blue and mood:blue. Copies appear once,
    and the newest photos first.
    """
    on_screen = output in ("text", "thumbnails")
    most = limit if limit is not None else _ALIKE if like else _ON_SCREEN if on_screen else None
    with open_library(config) as library:
        found = library.search(*words, like=like, limit=most, **filters)
        write_results(library, found, output, ("score",) if like else ())
    if on_screen and not found:
        click.echo("No photos match.", err=True)
    elif found.more and limit is None:
        click.echo(f"These are the first {most}; --limit 0 lists them all.", err=True)

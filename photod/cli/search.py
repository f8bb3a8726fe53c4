from pathlib import Path
from typing import Any

import click

from photod.cli._options import ANY_PATH, open_library, with_config
from photod.cli._results import with_results_output
from photod.cli._scope import with_dates
from photod.config import Config
from photod.ui.results import search_notes, write_results

_ON_SCREEN, _ALIKE = 50, 20


@click.command("search")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--not", "--without", "without", metavar="WORD", multiple=True, help="Leave out what this would find.")
@click.option("--exact", is_flag=True, help="Match text and tags only, not what photos show.")
@click.option("--nearest", is_flag=True, help="List the photos that come closest to the words, even if none matches.")
@click.option("--date", metavar="DATE", help="Taken in, say, 2019, 'May 2024', 1970s, 'last month' or 2019..2021.")
@with_dates
@click.option("--camera", metavar="NAME", help="Taken with a camera whose name has these words in it.")
@click.option("--near", metavar="PLACE", help="Taken near a town, LAT,LON, or where another photo was taken.")
@click.option(
    "--within", metavar="DISTANCE", help="How near, as in 500m, 20km or 3mi.  [default: 5km, or a large city's extent]"
)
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
    help=f"At most so many; 0 for all.  [default: {_ALIKE} with --like or --nearest, {_ON_SCREEN} on screen, else all]",
)
@with_results_output
@with_config
def command(
    config: Config, words: tuple[str, ...], like: Path | None, limit: int | None, output: str, **filters: Any
) -> None:
    """Find photos by what they show, by their names and tags, by date, camera and place, or by example.

    Give a word or a sentence, in any language. First come the photos on which every WORD matches a tag, a note, a
    place, an event's name, a file or folder name, or a keyword, caption or face name, the newest first. Then come those
    that show what the words say, the best first; that needs `photod index`, or the daemon. Copies appear once.

    LEVEL:WORD looks at one level of `photod annotate` only, as in colour:blue and mood:blue.
    """
    on_screen = output in ("text", "thumbnails")
    is_endless = like or filters["nearest"]
    most = limit if limit is not None else _ALIKE if is_endless else _ON_SCREEN if on_screen else None
    with open_library(config) as library:
        found = library.search(*words, like=like, limit=most, **filters)
        write_results(library, found, output, ("score",) if is_endless else ())
    if found.more and limit is None and not is_endless:
        click.echo(f"These are the first {most}; --limit 0 lists them all.", err=True)
    could_widen = bool(words) and not (is_endless or filters["exact"]) and config.search_by_words
    for note in search_notes(found, could_widen, say_if_none=on_screen):
        click.echo(note, err=True)

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from photod.cli._options import ANY_PATH, catalogued, with_config
from photod.cli._results import chosen_event, with_results_output
from photod.cli._scope import with_dates
from photod.config import Config
from photod.errors import PhotodError, UnreadablePhoto

if TYPE_CHECKING:
    from photod.catalog.database import Catalog
    from photod.organize.likeness import QueryExample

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
def command(config: Config, like: Path | None, by: str | None, limit: int | None, output: str, **typed: Any) -> None:
    """Find photos by words, date, camera and place, or by example.

    Every WORD must match a tag, an annotation, an event's name, a file or folder name, or a keyword, caption or face
    name. LEVEL:WORD looks at one level of `photod annotate` only, as in colour:blue and mood:blue. Copies appear once,
    and the newest photos first.
    """
    from photod.catalog import search
    from photod.catalog.database import open_catalog
    from photod.ui.results import write_results

    if by and not like:
        raise click.UsageError("--by goes with --like.")
    on_screen = output in ("text", "thumbnails")
    most = (limit or -1) if limit is not None else _ALIKE if like else _ON_SCREEN if on_screen else -1
    with open_catalog(config.catalog) as catalog:
        query, more = _query(catalog, **typed), False
        if like:
            from photod.organize.likeness import most_alike

            by = (by or "content").replace("color", "colour")
            scores = most_alike(catalog, _example(catalog, config, like), query, by, most)
            found = list(scores)
            rows = (row | {"score": round(scores[row["lead_id"]], 3)} for row in search.results(catalog, found))
            write_results(rows, output, config, ("score",))
        else:
            found = search.newest_first(catalog, query, most + (most > 0))
            more = len(found) > most > 0
            write_results(search.results(catalog, found[:most] if more else found), output, config)
    if on_screen and not found:
        click.echo("No photos match.", err=True)
    elif more and limit is None:
        click.echo(f"These are the first {most}; --limit 0 lists them all.", err=True)


def _query(catalog: Catalog, words: tuple[str, ...], without: tuple[str, ...], scope: Any, **typed: Any) -> Any:
    from photod.catalog.search import Query
    from photod.organize import search
    from photod.organize.dates import ALWAYS, parse_period

    date, camera, near, within, event = (typed[name] for name in ("date", "camera", "near", "within", "event"))
    if within is not None and near is None:
        raise click.UsageError("--within goes with --near.")
    try:
        start, end = ALWAYS if date is None else parse_period(date)
        km = search.parse_distance("5km" if within is None else within)
    except PhotodError as error:
        raise click.UsageError(str(error)) from error
    period = (max(start, scope.since or start), min(end, scope.before or end))
    return Query(
        search.terms(catalog, words),
        search.excluded(catalog, without),
        None if period == ALWAYS else period,
        camera,
        None if near is None else (*_place(catalog, near), km),
        None if event is None else chosen_event(catalog, event),
    )


def _place(catalog: Catalog, text: str) -> tuple[float, float]:
    from photod.catalog.search import place_of
    from photod.organize.search import parse_place

    if not os.path.isfile(text):  # noqa: PTH113 (a long name is no error here)
        return parse_place(text)
    if place := place_of(catalog, catalogued(catalog, Path(text).resolve()).picture_id):
        return place
    raise PhotodError(f"{text} does not say where it was taken")


def _example(catalog: Catalog, config: Config, path: Path) -> QueryExample:
    """The network is loaded only for a picture that the catalog does not have."""
    from photod.catalog import files, pictures
    from photod.media.digest import sha256_of
    from photod.organize.likeness import QueryExample, example_from

    file = files.at(catalog, path)
    if file and (not path.exists() or files.FileStat.of(path.stat())[:3] == file.file_stat[:3]):
        return example_from(catalog, file.picture_id)
    try:
        if (picture_id := pictures.id_of(catalog, sha256_of(path))) and pictures.is_described(catalog, picture_id):
            return example_from(catalog, picture_id)._replace(picture_id=file and picture_id)

        from photod.features.backends import prepare_backend
        from photod.pipeline.models import current_setup
        from photod.pipeline.worker import Worker

        setup = current_setup(catalog, config)
        prepare_backend(setup.features, setup.model_folder)
        seen = Worker(setup).describe(path)
    except UnreadablePhoto as error:
        raise PhotodError(f"{path} could not be read: {error}") from error
    return QueryExample(file and file.picture_id, seen.summary, seen.appearance, seen.rotation, list(seen.tags))

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, with_config, with_output
from photod.cli._photos import current_pictures_at
from photod.config import Config
from photod.errors import PhotodError

if TYPE_CHECKING:
    from photod.catalog.database import Catalog

Paths = tuple[Path, ...]
Boxes = tuple[tuple[Path, str], ...]


class _Teach(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # In `--not a.jpg b.jpg`, the second would silently become an example.
        for option, following in zip(args, args[2:], strict=False):
            if option == "--not" and not following.startswith("-") and not ctx.resilient_parsing:
                raise click.UsageError("--not takes one photo or folder: repeat it for each, after the examples.", ctx)
        return super().parse_args(ctx, args)


@click.command("teach", cls=_Teach)
@click.argument("name", required=False)
@click.argument("photos", metavar="[PHOTO]...", nargs=-1, type=ANY_PATH)
@click.option("--not", "refused", metavar="PHOTO", multiple=True, type=ANY_PATH, help="A photo that does not show it.")
@click.option(
    "--box",
    "boxes",
    metavar="PHOTO [PART=]X,Y,W,H",
    type=(ANY_PATH, str),
    multiple=True,
    help="An example, and where in it the thing or one of its parts is: in pixels from the top left, or in percent.",
)
@click.option("--list", "listing", is_flag=True, help="List the taught tags.")
@click.option("--forget", is_flag=True, help="Remove the tag from every photo, its examples too.")
@click.option("--unsure", default=10, type=click.IntRange(0, 10**6), help="How many of the least sure photos to list.")
@with_output
@with_config
def command(
    config: Config,
    name: str | None,
    photos: Paths,
    refused: Paths,
    boxes: Boxes,
    listing: bool,
    forget: bool,
    unsure: int,
    output: str,
) -> None:
    """Teach a new tag from about five example photos.

    It is given to the whole catalog and to new arrivals. photod says how well it expects to do, and lists the photos
    that it is least sure of. Settle those by teaching the same name again, with more examples or with --not. With
    NAME alone, it shows that report again; --json and --csv print the list. `photod undo` takes a lesson back.

    Whole photos teach a kind of scene. For something that fills only part of the frame, give each example a --box.
    Boxes that name parts, such as head=40%,10%,20%,20%, also teach where the parts lie from each other.
    """
    from photod.catalog import taught, user_tags
    from photod.catalog.database import open_catalog
    from photod.classify.corrections import hint, tag_name
    from photod.ui.learning import write_taught, write_taught_tags
    from photod.ui.text import printable

    lesson = bool(photos or refused or boxes)
    if (listing and (name is not None or lesson or forget)) or (forget and lesson):
        raise click.UsageError("--list goes alone, and --forget takes only a NAME.")
    if name is None and not listing:
        raise click.UsageError("Give a name and some examples, as in `photod teach kitchen a.jpg b.jpg`, or --list.")
    with open_catalog(config.catalog) as catalog:
        known = taught.libraries(catalog)
        if name is None:
            write_taught_tags([taught.describe(catalog, tag) for tag in known], output)
            return
        _check_name(catalog, name)
        in_use = user_tags.names(catalog)
        tag = tag_name(name, in_use)
        if tag not in known and (forget or not (lesson or tag in in_use)):
            raise PhotodError(f"no tag '{tag}' has been taught{hint(tag, known) or '; name some example photos'}")
        if forget:
            from photod.pipeline.teaching import forget as forget_tag

            forget_tag(catalog, tag)
            print(f"Forgot {printable(tag)}. `photod undo` brings it back.")
            return
        if lesson or tag not in known:
            _teach(catalog, config, tag, photos, refused, boxes)
        write_taught(taught.describe(catalog, tag), taught.least_sure(catalog, tag, unsure), output)


def _check_name(catalog: Catalog, name: str) -> None:
    from photod.catalog import files

    if files.at(catalog, Path(os.path.realpath(name))):
        raise click.UsageError("The tag's name comes before the photos, as in `photod teach kitchen a.jpg b.jpg`.")


def _teach(catalog: Catalog, config: Config, tag: str, photos: Paths, refused: Paths, boxes: Boxes) -> None:
    from photod.catalog import pictures
    from photod.classify.taught.boxes import Box, parse_box
    from photod.pipeline.retagging import retag
    from photod.pipeline.teaching import teach
    from photod.ui.progress import progress_bar

    found = current_pictures_at(catalog, config, [*photos, *refused, *(path for path, _ in boxes)])
    drawn: dict[int, list[Box]] = {}
    for path, text in boxes:
        if path.is_dir():
            raise PhotodError(f"a box goes on one photo, and {path} is a folder")
        (picture,) = pictures.load(catalog, found[path]).values()
        try:
            drawn.setdefault(picture.id, []).append(parse_box(text, picture.metadata.width, picture.metadata.height))
        except PhotodError as error:
            raise PhotodError(f"{path}: {error}") from error
    examples, others = ({id_ for path in paths for id_ in found[path]} for paths in (photos, refused))
    teach(catalog, tag, examples | set(drawn), others, drawn)
    with progress_bar("Tagging") as show:
        retag(catalog, config, show)

from pathlib import Path

import click

from photod.cli._options import ANY_PATH, open_library, with_config, with_output
from photod.config import Config
from photod.text import printable
from photod.ui.progress import progress_bar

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
@click.option(
    "--words", metavar="TEXT", help="What the tag shows, where its name does not say. It then needs no example."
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
    words: str | None,
    listing: bool,
    forget: bool,
    unsure: int,
    output: str,
) -> None:
    """Teach a new tag from about five example photos, or from words.

    It is given to the whole catalog and to new arrivals. photod says how well it expects to do, and lists the photos
    that it is least sure of. Settle those by teaching the same name again, with more examples or with --not. With
    NAME alone, it shows that report again; --json and --csv print the list. `photod undo` takes each step back.

    Once `photod index` has run, the tag's name counts too where it describes the examples, and a new NAME alone starts
    a tag. Without that, whole photos teach only a kind of scene, and something small needs a --box on each example.
    Boxes that name parts, such as head=40%,10%,20%,20%, also teach where the parts lie from each other.
    """
    from photod.ui.learning import write_taught, write_taught_tags

    has_samples = bool(photos or refused or boxes) or words is not None
    if (listing and (name is not None or has_samples or forget)) or (forget and has_samples):
        raise click.UsageError("--list goes alone, and --forget takes only a NAME.")
    if name is None and not listing:
        raise click.UsageError("Give a name and some examples, as in `photod teach kitchen a.jpg b.jpg`, or --list.")
    with open_library(config) as library:
        if name is None:
            write_taught_tags(library.taught_tags(), output)
        elif forget:
            print(f"Forgot {printable(library.forget_tag(name))}. `photod undo` brings it back.")
        else:
            with progress_bar("Tagging") as show:
                taught = library.teach(name, photos, refused=refused, boxes=boxes, words=words, progress=show)
            write_taught(taught, library.least_sure(taught.tag, unsure), output, library.status().unindexed)

from pathlib import Path

import click

from photod.cli._options import ANY_PATH, with_config
from photod.cli._photos import current_pictures_at
from photod.config import Config
from photod.errors import PhotodError


@click.command("tag")
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=ANY_PATH)
@click.option("--add", metavar="TAG", multiple=True, help="Give this tag. Repeat it, or put commas between tags.")
@click.option("--remove", metavar="TAG", multiple=True, help="Take this tag away, and keep it away.")
@with_config
def command(config: Config, photos: tuple[Path, ...], add: tuple[str, ...], remove: tuple[str, ...]) -> None:
    """Correct the tags of photos, or of all the photos in a folder.

    The change holds at once, for copies too, and no retraining overwrites it. Adding a tag takes away those that
    contradict it: indoor removes outdoor, natural, sea and so on. Any name will do for a tag of your own.

    `photod retrain` learns from corrections to built-in tags. A taught tag learns from them straight away.
    """
    from photod.catalog import user_tags
    from photod.catalog.database import open_catalog
    from photod.classify.corrections import hint, tag_name
    from photod.classify.tags import TAGS
    from photod.pipeline.catch_up import catching_up
    from photod.pipeline.retagging import retag
    from photod.pipeline.teaching import correct
    from photod.ui.progress import progress_bar
    from photod.ui.text import counted, printable

    with open_catalog(config.catalog) as catalog, catching_up(catalog, config):
        known = [*TAGS, *user_tags.names(catalog)]
        added, removed = (
            list(dict.fromkeys(tag_name(word, known) for text in texts for word in text.split(",") if word.strip()))
            for texts in (add, remove)
        )
        if not (added or removed):
            raise click.UsageError("Say what to change, with --add TAG or --remove TAG.")
        for tag in set(removed) - set(known):
            raise PhotodError(f"there is no tag '{tag}'{hint(tag, known)}")
        picture_ids = {id_ for found in current_pictures_at(catalog, config, photos).values() for id_ in found}
        changes = ", ".join([*(f"+{tag}" for tag in added), *(f"-{tag}" for tag in removed)])
        done = f"{counted(len(picture_ids), 'photo')}: {changes}"
        correct(catalog, picture_ids, added, removed, f"tag {done}")
        with progress_bar("Tagging") as show:
            retag(catalog, config, show)
    print(printable(f"Tagged {done}."))

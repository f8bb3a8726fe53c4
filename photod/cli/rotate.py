import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import with_config
from photod.config import Config
from photod.errors import PhotodError
from photod.operations.arguments import catalogued

if TYPE_CHECKING:
    from photod.catalog.database import Catalog

_WORDS = {"right": "90", "cw": "90", "left": "-90", "ccw": "-90"}


@click.command("rotate", context_settings={"ignore_unknown_options": True})  # so that -90 is an argument
@click.argument("words", metavar="[PHOTO]... [DEGREES]", nargs=-1, type=click.Path(readable=False))
@click.option("--apply", is_flag=True, help="Write rotations into the files: all, or those of the photos or folders.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@with_config
def command(config: Config, words: tuple[str, ...], apply: bool, yes: bool) -> None:
    """Correct a photo's rotation, or make rotations visible in other programs.

    DEGREES is the clockwise turn that sets the photo upright, counted from how an ordinary viewer shows the file now:
    0, 90, 180, 270 or -90, or left or right. It replaces what photod detected or was told before, so 0 says that the
    file is right as it is. It changes only the catalog, for the photo and its copies.

    --apply changes the orientation tag of JPEG, PNG and TIFF files, and writes an XMP sidecar for the others. No
    picture is encoded again, and `photod undo` restores the same bytes.
    """
    from photod.catalog.database import open_catalog

    for word in words:
        if word.startswith("-") and _degrees(word) is None and not os.path.lexists(word):
            raise click.NoSuchOption(word)
    degrees = _degrees(words[-1]) if words and not (apply and os.path.lexists(words[-1])) else None
    paths = [Path(os.path.realpath(word)) for word in (words if degrees is None else words[:-1])]
    if not (apply if degrees is None else paths):
        raise click.UsageError("Give a photo and then its turn, as in `photod rotate IMG_1.JPG 90`, or use --apply.")
    if degrees is not None and degrees % 90:
        raise click.UsageError(f"DEGREES must be a multiple of 90, not {words[-1]}.")
    with open_catalog(config.catalog) as catalog:
        for path in paths:
            if degrees is not None or not path.is_dir():
                catalogued(catalog, path)
        if degrees is not None:
            _correct(catalog, config, paths, int(degrees) % 360)
        if apply:
            _apply(catalog, config, paths, yes)


def _degrees(word: str) -> float | None:
    word = word.strip().lower().replace("\u2212", "-")
    match = re.fullmatch(r"([-+]?[0-9]{1,4}(?:\.[0-9]*)?) ?(?:°|º|deg|degrees)?", _WORDS.get(word, word))
    return float(match[1]) if match else None


def _correct(catalog: Catalog, config: Config, paths: list[Path], degrees: int) -> None:
    from photod.catalog import journal, verdicts
    from photod.pipeline.catch_up import catch_up, catching_up
    from photod.text import counted

    catch_up(catalog, config, paths)  # the user is looking at the file as it is now
    photos = counted(len(paths), "photo")
    with (
        catching_up(catalog, config),
        journal.undoable(catalog, f"set the rotation of {photos} to {degrees}°", "user_rotations"),
    ):
        for path in paths:
            verdicts.set_rotation(catalog, catalogued(catalog, path).picture_id, degrees)
    print(f"Noted for {photos}: " + (f"a turn of {degrees}° clockwise." if degrees else "upright as it is."))


def _apply(catalog: Catalog, config: Config, paths: list[Path], yes: bool) -> None:
    from photod.actions.rotate import apply_turns, plan_turns
    from photod.actions.session import acting
    from photod.text import counted
    from photod.ui.plans import confirm, list_reasons
    from photod.ui.progress import progress_bar

    turns, held = plan_turns(catalog, config, paths or [None])
    for turn in turns:
        how = f"{'yours' if turn.by_user else 'detected'}; {'tag' if turn.by_tag else 'sidecar'}"
        list_reasons(f"{turn.picture.rotation:>3}°", [(turn.path, how)])
    list_reasons("held", held)
    if not turns:
        print("There is nothing to rotate.")
    elif yes or confirm(f"Rotate {counted(len(turns), 'photo')}?"):
        with acting(catalog, config, "rotate photos (cut short)") as session, progress_bar("Rotating") as show:
            held = apply_turns(session, turns, show)
            photos = counted(len(turns) - len(held), "photo")
            session.conclude(f"rotate {photos}")
        list_reasons("held", held)
        if len(held) == len(turns):
            raise PhotodError("nothing could be rotated")
        print(f"Rotated {photos}. `photod undo` restores the same bytes.")

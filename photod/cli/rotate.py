import os
import re
from collections.abc import Sequence

import click

from photod.cli._options import open_library, with_config
from photod.config import Config
from photod.errors import PhotodError
from photod.library import Library
from photod.text import counted
from photod.ui.plans import confirm, list_reasons
from photod.ui.progress import progress_bar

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

    --apply changes the orientation tag of JPEG, PNG and TIFF files, and the container's own rotation in HEIF and AVIF.
    RAW and WebP files get an XMP sidecar, which only some programs read. No picture is encoded again, and `photod undo`
    restores the same bytes.
    """
    for word in words:
        if word.startswith("-") and _degrees(word) is None and not os.path.lexists(word):
            raise click.NoSuchOption(word)
    degrees = _degrees(words[-1]) if words and not (apply and os.path.lexists(words[-1])) else None
    paths = words if degrees is None else words[:-1]
    if not (apply if degrees is None else paths):
        raise click.UsageError("Give a photo and then its turn, as in `photod rotate IMG_1.JPG 90`, or use --apply.")
    if degrees is not None and degrees % 90:
        raise click.UsageError(f"DEGREES must be a multiple of 90, not {words[-1]}.")
    with open_library(config) as library:
        if degrees is not None:
            photos, turn = counted(library.rotate(paths, int(degrees)), "photo"), int(degrees) % 360
            print(f"Noted for {photos}: " + (f"a turn of {turn}° clockwise." if turn else "upright as it is."))
        if apply:
            _apply(library, paths, yes)


def _degrees(word: str) -> float | None:
    word = word.strip().lower().replace("\u2212", "-")
    match = re.fullmatch(r"([-+]?[0-9]{1,4}(?:\.[0-9]*)?) ?(?:°|º|deg|degrees)?", _WORDS.get(word, word))
    return float(match[1]) if match else None


def _apply(library: Library, paths: Sequence[str], yes: bool) -> None:
    proposed = library.proposed_rotations(paths)
    for rotation in proposed.rotations:
        how = f"{'yours' if rotation.by_user else 'detected'}; {rotation.method}"
        list_reasons(f"{rotation.degrees:>3}°", [(rotation.path, how)])
    list_reasons("held", proposed.held)
    if not proposed.rotations:
        print("There is nothing to rotate.")
    elif yes or confirm(f"Rotate {counted(len(proposed.rotations), 'photo')}?"):
        with progress_bar("Rotating") as show:
            rotated = library.apply_rotations(proposed.rotations, progress=show)
        list_reasons("held", rotated.held)
        if not rotated.done:
            raise PhotodError("nothing could be rotated")
        list_reasons("sidecar", [(each.path, each.seen_by) for each in rotated.done if each.seen_by])
        print(f"Rotated {counted(len(rotated.done), 'photo')}. `photod undo` restores the same bytes.")

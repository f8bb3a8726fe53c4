"""Whether everything on a card is safely in the library. Nothing is written, to the card or the catalog."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import files, pictures
from photod.catalog.database import Catalog
from photod.duplicates.keeper import is_on_a_card
from photod.errors import UnreadablePhoto
from photod.media.digest import sha256_of
from photod.media.names import is_photo_name, is_video_name
from photod.pipeline.walk import walk

# What cameras and operating systems put on a card for their own use.
_HOUSEKEEPING_FOLDERS = (".spotlight-v100", ".fseventsd", ".thumbnails", ".temporaryitems", "system volume information")
_HOUSEKEEPING_FILES = (".ctg", ".dsc", ".ind", ".inp", ".int", ".bnp", ".bdm", ".ds_store", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Finding:
    path: str
    verdict: str  # safe, no copy or unchecked
    detail: str  # the copy's path, or the reason


def check_card(catalog: Catalog, card: Path, progress: Callable[[int, int], None]) -> Iterator[Finding]:
    paths: list[str] = []
    for listing in walk([card], is_wanted=_matters, is_skipped=lambda name: name.lower() in _HOUSEKEEPING_FOLDERS):
        paths += listing.files
        if listing.error:
            yield Finding(listing.folder, "unchecked", listing.error)
    # Formatting takes the whole file system, so a copy elsewhere on a card is no copy.
    doomed = card.stat().st_dev if card.is_mount() or is_on_a_card(card / "x") else None
    for done, path in enumerate(paths):
        progress(done, len(paths))
        name = Path(path).name
        if not is_photo_name(name.lstrip(".")):
            yield Finding(
                path, "unchecked", f"photod does not catalog {'videos' if is_video_name(name) else 'such files'}"
            )
            continue
        try:
            yield _check_photo(catalog, path, card, doomed)
        except UnreadablePhoto as error:
            yield Finding(path, "unchecked", str(error))


def _matters(name: str) -> bool:
    return not name.startswith("._") and not name.lower().endswith(_HOUSEKEEPING_FILES)


def _check_photo(catalog: Catalog, path: str, card: Path, doomed: int | None) -> Finding:
    sha256, reason = sha256_of(Path(path)), "not in the library"
    picture_id = pictures.id_of(catalog, sha256)
    for file in files.of_picture(catalog, picture_id) if picture_id else []:
        copy = Path(os.path.realpath(file.path))
        if copy.is_relative_to(card):
            continue
        reason = f"{file.path} is gone, has changed or is on the card itself"
        with suppress(OSError, UnreadablePhoto):
            if not copy.samefile(path) and copy.stat().st_dev != doomed and sha256_of(copy) == sha256:
                return Finding(path, "safe", file.path)
    return Finding(path, "no copy", reason)

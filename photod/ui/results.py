"""Photos that were found, as a table, JSON, CSV, bare paths or thumbnails."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from photod.errors import PhotodError
from photod.library import Library
from photod.text import counted, printable
from photod.ui.listing import write_rows

if TYPE_CHECKING:
    from photod.operations.found import FoundPhoto, FoundPhotos

_ALL = ("path", "date", "date_source", "tags", "event_id", "event", "camera", "lat", "lon", "width", "height", "sha256")
_BRIEF = ("date", "path", "tags")


def write_results(
    library: Library,
    photos: Iterable[FoundPhoto],
    output: str,
    extra: Sequence[str] = (),
    captions: Iterable[str] | None = None,
) -> None:
    """`output` is text, json, csv, paths, null or thumbnails. `extra` names further columns."""
    if output in ("paths", "null"):
        write_paths((str(photo.path) for photo in photos), b"\0" if output == "null" else b"\n")
    elif output == "thumbnails":
        from photod.ui.contact_sheet import write_thumbnails

        paths = [photo.path for photo in photos]
        write_thumbnails(library, zip(paths, captions or map(str, paths), strict=True))
    elif output == "text":
        brief = (vars(photo) | {"date": (photo.date or "")[:16].replace("T", " ")} for photo in photos)
        write_rows(brief, (*extra, *_BRIEF), output)
    else:
        write_rows(map(vars, photos), (*_ALL, *extra), output)


def search_notes(found: FoundPhotos, could_widen: bool, say_if_none: bool = True) -> list[str]:
    """What to say beside the results: that there are none, what to try, and how much could not be searched."""
    notes = ["No photos match."] if say_if_none and not found else []
    if notes and could_widen and not found.unindexed:
        nearby = found.nearby
        instead = (
            f"'{nearby[0]}', which the nearest photos show" if nearby else "other words, or fewer words and filters"
        )
        notes[0] += f" Try {instead}; or add --nearest to see what comes closest."
    if found.unindexed:
        unseen = counted(found.unindexed, "photo")
        notes.append(f"{unseen} could be searched by text and tags only; `photod index` adds what they show.")
    return notes


def write_paths(paths: Iterable[str], separator: bytes) -> None:
    """Byte for byte into a pipe, and as safe text on a terminal."""
    spell = printable if sys.stdout.isatty() else str
    names = [os.fsencode(spell(path)) for path in paths]
    # The next program would take its halves for two other files.
    if broken := next((name for name in names if separator in name), None):
        raise PhotodError(f"the path {printable(os.fsdecode(broken))} has a line break in it; use -0 and `xargs -0`")
    sys.stdout.buffer.writelines(name + separator for name in names)
    sys.stdout.buffer.flush()

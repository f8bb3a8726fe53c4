"""Photos that were found, as a table, JSON, CSV, bare paths or thumbnails."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from photod.config import Config
from photod.errors import PhotodError
from photod.ui.listing import write_rows
from photod.ui.text import printable

Result = dict[str, Any]

_ALL = ("path", "date", "date_source", "tags", "event_id", "event", "camera", "lat", "lon", "width", "height", "sha256")
_BRIEF = ("date", "path", "tags")


def write_results(results: Iterable[Result], output: str, config: Config, extra: Sequence[str] = ()) -> None:
    """`output` is text, json, csv, paths, null or thumbnails. `extra` names further columns."""
    if output in ("paths", "null"):
        write_paths((result["path"] for result in results), b"\0" if output == "null" else b"\n")
    elif output == "thumbnails":
        from photod.ui.contact_sheet import write_thumbnails

        write_thumbnails(((result, result["path"]) for result in results), config)
    elif output == "text":
        brief = (result | {"date": (result["date"] or "")[:16].replace("T", " ")} for result in results)
        write_rows(brief, (*extra, *_BRIEF), output)
    else:
        write_rows(results, (*_ALL, *extra), output)


def write_paths(paths: Iterable[str], separator: bytes) -> None:
    """Byte for byte into a pipe, and as safe text on a terminal."""
    spell = printable if sys.stdout.isatty() else str
    names = [os.fsencode(spell(path)) for path in paths]
    # The next program would take its halves for two other files.
    if broken := next((name for name in names if separator in name), None):
        raise PhotodError(f"the path {printable(os.fsdecode(broken))} has a line break in it; use -0 and `xargs -0`")
    sys.stdout.buffer.writelines(name + separator for name in names)
    sys.stdout.buffer.flush()

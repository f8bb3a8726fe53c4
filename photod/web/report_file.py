"""`report --html`: the report as one file that needs nothing else, and runs nothing."""

import base64
import io
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from photod.actions.disk import write_over
from photod.errors import PhotodError, UnreadablePhoto
from photod.filing.new_files import write_new
from photod.library import Library
from photod.web.templating import environment

if TYPE_CHECKING:
    from photod.operations.reporting import Report

_SIDE = 320
_SIGNATURE = b'<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="photod">\n'


def write_report(path: Path, library: Library, found: Report) -> None:
    """Replaces an earlier report, and no other file."""

    def picture(photo: Path) -> str | None:
        try:
            image = library.preview(photo)
        except UnreadablePhoto:
            return None
        image.thumbnail((_SIDE, _SIDE))
        image.save(jpeg := io.BytesIO(), "JPEG", quality=75)
        return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"

    exists = path.exists()
    if exists and not _is_a_report(path):
        raise PhotodError(f"{path} exists and is not a photod report; name a new file")
    style = files("photod.web").joinpath("static/style.css").read_text(encoding="utf-8")
    parts = environment().get_template("report.html").generate(found=found, picture=picture, style=style)
    (write_over if exists else write_new)(path, (part.encode() for part in parts))


def _is_a_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE

"""The proposed rotations as a contact sheet, and turning one photo."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from photod.text import counted
from photod.web.forms import back, check_step, chosen_photos, page_number
from photod.web.session import library, session, tell

pages = Blueprint("rotations", __name__)

_AT_A_TIME = 120


@pages.get("/rotations")
def sheet() -> str:
    proposed, page = library().proposed_rotations(), page_number()
    shown = proposed.rotations[page * _AT_A_TIME :][:_AT_A_TIME]
    more = len(proposed.rotations) > (page + 1) * _AT_A_TIME
    return render_template("rotations.html", proposed=proposed, shown=shown, page=page, more=more)


@pages.post("/rotations/<int:file_id>")
def turn(file_id: int) -> Response:
    path, degrees = library().file(file_id).path, request.form.get("degrees", 0, int)
    session().change(lambda library: library.rotate(path, degrees))
    tell(f"{path.name} needs a turn of {degrees % 360}°." if degrees % 360 else f"{path.name} is upright as it is.")
    return back()


@pages.post("/rotations")
def apply() -> Response:
    check_step()
    paths = chosen_photos()
    done = session().change(lambda library: library.apply_rotations(library.proposed_rotations(paths).rotations))
    tell(f"Rotated {counted(len(done.done), 'photo')}.")
    for path, reason in done.held:
        tell(f"{path.name} was left: {reason}.", True)
    return back()

"""Reading what a form has sent, and going back to the page that sent it."""

from pathlib import Path

from flask import redirect, request, url_for
from werkzeug import Response

from photod.errors import PhotodError
from photod.web.session import library, session


def chosen_photos() -> list[Path]:
    """Files are named only by their ids in the catalog."""
    if not (ids := request.form.getlist("photo", type=int)):
        raise PhotodError("Select some photos first.")
    return [library().file(file_id).path for file_id in ids]


def check_step() -> None:
    """Refuse a form that was shown before the last change, as in another tab or after a double click."""
    if request.form.get("step", type=int) != session().step:
        raise PhotodError("That page was out of date, so nothing was done. This is how things stand now.")
    session().step += 1


def page_number() -> int:
    return min(max(request.args.get("page", 0, int), 0), 10**6)


def back() -> Response:
    own = (request.referrer or "").startswith(request.url_root)
    return redirect(request.referrer if own else url_for("photos.timeline"), 303)

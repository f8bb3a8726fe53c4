"""Correcting and teaching tags by clicking."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from photod.web.forms import back, chosen_photos
from photod.web.session import library, session, tell

pages = Blueprint("tags", __name__)

_UNSURE = 24


@pages.get("/tags")
def listing() -> str:
    taught = library().taught_tags()
    chosen = next((tag for tag in taught if tag.tag == request.args.get("tag")), None)
    unsure = library().least_sure(chosen.tag, _UNSURE) if chosen else []
    return render_template("tags.html", names=library().tag_names(), taught=taught, chosen=chosen, unsure=unsure)


@pages.post("/tags")
def change() -> Response:
    # A chip's button carries its tag; the bar under a selection has a field for one.
    verb, _, name = request.form.get("do", "").partition(" ")
    name = name or request.form.get("tag", "")
    if verb == "forget":
        tell(f"Forgot {session().change(lambda library: library.forget_tag(name))}.")
        return redirect(url_for(".listing"), 303)
    photos = chosen_photos()
    if verb == "teach":
        taught = session().change(lambda library: library.teach(name, photos))
        return redirect(url_for(".listing", tag=taught.tag), 303)
    if verb not in ("add", "remove"):
        abort(400)
    add, remove = (name, "") if verb == "add" else ("", name)
    tell(f"Tagged {session().change(lambda library: library.tag(photos, add=add, remove=remove))}.")
    return back()

"""The timeline, search, and a photo's own page."""

from typing import Any

from flask import Blueprint, render_template, request

from photod.errors import PhotodError
from photod.ui.details import facts
from photod.ui.listing import known_facts
from photod.ui.results import search_notes
from photod.web.forms import page_number
from photod.web.session import library

pages = Blueprint("photos", __name__)

EVENTS_AT_A_TIME = 30
TILES_AT_A_TIME = 120  # the browser holds only the blocks of this many that are near the screen
_FILTERS = ("without", "date", "camera", "near", "within", "event")


@pages.get("/")
def timeline() -> str:
    page, until = page_number(), request.args.get("until") or None
    found = library().timeline(until=until, offset=page * EVENTS_AT_A_TIME, limit=EVENTS_AT_A_TIME)
    template = "events.html" if "part" in request.args else "timeline.html"
    return render_template(template, timeline=found, page=page, until=until, block=TILES_AT_A_TIME)


@pages.get("/event/<int:event_id>/tiles")
def tiles(event_id: int) -> str:
    photos = library().show_event(event_id).part(page_number() * TILES_AT_A_TIME, TILES_AT_A_TIME)
    return render_template("tiles.html", photos=photos)


@pages.get("/search")
def search() -> str:
    typed, page = request.args, page_number()
    words = [typed["q"]] if typed.get("q", "").strip() else []
    filters = {name: typed[name].strip() for name in _FILTERS if typed.get(name, "").strip()}
    switches: dict[str, Any] = {name: name in typed for name in ("exact", "nearest")}
    try:
        like = library().file(file_id).path if (file_id := typed.get("like", type=int)) else None
        found = library().search(*words, like=like, limit=(page + 1) * TILES_AT_A_TIME, **filters, **switches)
    except PhotodError as error:
        return render_template("search.html", photos=(), notes=[str(error)], page=0, more=False)
    notes = search_notes(found, could_widen=bool(words) and not (like or any(switches.values())))
    photos = found.part(page * TILES_AT_A_TIME, TILES_AT_A_TIME)
    return render_template("search.html", photos=photos, notes=notes, page=page, more=found.more)


@pages.get("/photo/<int:file_id>")
def photo(file_id: int) -> str:
    file = library().file(file_id)
    shown = library().show(file.path)
    related = [(library().file(row["path"]), row) for row in shown["duplicates"]]
    own = {tag["tag"] for tag in shown["tags"]}
    others = [tag for tag in library().tag_names() if tag not in own]
    listed = known_facts(facts(shown | {"duplicates": [], "tags": []}))
    return render_template("photo.html", file=file, photo=shown, facts=listed, related=related, other_tags=others)

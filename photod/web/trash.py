"""The trash: what is in it, filling it with plain copies, and emptying it. The last two show their plans first."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from photod.text import counted, file_size
from photod.web.forms import back, check_step, page_number
from photod.web.session import library, session, tell

pages = Blueprint("trash", __name__)

_AT_A_TIME = 120


@pages.get("/trash")
def listing() -> str:
    entries, page = library().trashed()[::-1], page_number()
    shown, more = entries[page * _AT_A_TIME :][:_AT_A_TIME], len(entries) > (page + 1) * _AT_A_TIME
    return render_template("trash.html", entries=entries, shown=shown, page=page, more=more)


@pages.post("/trash/<int:entry_id>/restore")
def restore(entry_id: int) -> Response:
    entry = next((entry for entry in library().trashed() if entry.id == entry_id), None) or abort(404)
    done = session().change(lambda library: library.restore(entry.trash_path))
    tell(f"Restored {counted(len(done.paths), 'file')}.")
    for problem in done.problems:
        tell(problem, True)
    return back()


@pages.get("/trash/copies")
def plan_copies() -> str:
    merge = "merge" in request.args
    plan = session().change(lambda library: library.plan_trash(merge=merge))
    session().plan = "copies", plan
    return render_template("trash_copies.html", plan=plan, most=_AT_A_TIME)


@pages.get("/trash/empty")
def plan_emptying() -> str:
    plan = session().change(lambda library: library.plan_emptying())
    session().plan = "empty", plan
    return render_template("trash_empty.html", plan=plan, most=_AT_A_TIME)


@pages.post("/trash/<any(copies, empty):kind>")
def carry_out(kind: str) -> Response:
    check_step()
    planned, plan = session().plan or abort(409)
    session().plan = None
    if planned != kind:
        abort(409)
    if kind == "copies":
        trashed = session().change(lambda library: library.trash(plan))
        tell(f"Moved {counted(len(trashed.moved), 'file')} ({file_size(trashed.size)}) to the trash.")
        left = trashed.held
    else:
        emptied = session().change(lambda library: library.empty_trash(plan))
        tell(f"Deleted {counted(len(emptied.deleted), 'file')} for good.")
        left = emptied.spared
    for path, reason in left[:_AT_A_TIME]:
        tell(f"{path} was left: {reason}.", True)
    return redirect(url_for(".listing"), 303)

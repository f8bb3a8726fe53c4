"""The review of duplicates, with the terminal's keys and safeguards."""

from typing import TYPE_CHECKING, Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from photod.errors import PhotodError
from photod.web.forms import check_step, page_number
from photod.web.session import BrowserSession, Notice, session

if TYPE_CHECKING:
    from photod.actions.review.decisions import ReviewOutcome
    from photod.actions.review.state import Review

pages = Blueprint("duplicates", __name__)

CARDS_AT_A_TIME = 9  # as many as there are number keys


@pages.get("/duplicates")
def review() -> str:
    own, first = session(), page_number() * CARDS_AT_A_TIME
    shown = own.run(lambda: _shown(own.review(), first))
    own.later(lambda: own.review().look_ahead())
    return render_template("duplicates.html", **shown, per_page=CARDS_AT_A_TIME)


def _shown(review: Review, first: int) -> dict[str, Any]:
    review.refresh()
    shown = {"position": review.position, "summary": review.summary(), "backlog": review.backlog, "group": None}
    if (marks := review.marks) is None:
        return shown
    first = first if first < len(marks.members) else 0
    places = sorted({marks.keeper, *range(first, min(first + CARDS_AT_A_TIME, len(marks.members)))})
    cards = [
        {
            "place": place,
            "member": (member := marks.members[place]),
            "is_keeper": place == marks.keeper,
            "is_kept": marks.is_kept(place),
            "remark": marks.remark(place),
            "warnings": marks.warnings(place),
            "can_merge": marks.can_merge(place),
            "sharpness": marks.relative_sharpness(member),
        }
        for place in places
    ]
    return shown | {"group": marks.group, "cards": cards, "page": first // CARDS_AT_A_TIME}


@pages.post("/duplicates")
def decide() -> Response:
    check_step()
    own, form = session(), request.form
    verb, _, place = form.get("do", "").partition(" ")
    seen, page = form.getlist("seen", type=int), form.get("page", 0, int)
    page = own.run(lambda: _decide(own, verb, int(place) if place.isdecimal() else 0, seen, page))
    return redirect(url_for(".review", page=page or None), 303)


def _decide(own: BrowserSession, verb: str, place: int, seen: list[int], page: int) -> int:
    """Returns the page of cards to show next."""
    review = own.review(restart=verb == "restart")
    if verb == "undo":
        _tell(own, review.undo())
    if verb in ("undo", "restart"):
        return 0
    if (marks := review.marks) is None or not (verb == "page" or place < len(marks.members)):
        raise PhotodError("That photo is no longer under review.")
    marks.seen.update(seen)
    match verb:
        case "page":
            return place
        case "pick":
            marks.pick(place)
            return page
        case "keep" | "trash":
            marks.mark(place, verb == "keep")
            return page
        case "accept" | "merge" if (unseen := marks.first_unseen()) is not None:
            own.notices.append(Notice(f"Look at photo {unseen + 1} first: no edit or retake goes unseen."))
            return unseen // CARDS_AT_A_TIME
        case "accept" | "merge":
            outcome = review.accept(merge=verb == "merge")
        case "all" | "different":
            outcome = review.keep_all(different=verb == "different")
        case "skip":
            outcome = review.skip()
        case _:
            abort(400)
    outcome.add_done_callback(lambda done: _tell(own, done.result()))
    return 0


def _tell(own: BrowserSession, outcome: ReviewOutcome) -> None:
    own.notices.extend([Notice(problem, True) for problem in outcome.problems] or [Notice(outcome.message)])

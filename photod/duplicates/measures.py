"""The stages' findings as the numbers that the classifiers weigh.

Any change here needs the classifiers fitted again, and a new version of the analyser `pairs`.
"""

from enum import IntEnum
from math import log, log1p, sqrt

from photod.duplicates.align import Alignment
from photod.duplicates.cells import CellMatch
from photod.duplicates.changes import Changes
from photod.duplicates.local_analysis import LocalAnalysis


class Question(IntEnum):
    SAME_FRAMING = 0
    SAME_SUBJECT = 1
    SAME_WRITING = 2


_FRAMING, _SUBJECT, _WRITING = Question
STAGES = {
    "stored grids": {
        **dict.fromkeys(("content", "paired", "found_nearby", "travel", "disorder", "other_shape"), _FRAMING),
        **dict.fromkeys(("strangest", "people", "scenery", "text"), _SUBJECT),
    },
    "time": dict.fromkeys(("soon", "late"), _SUBJECT),
    "alignment": dict.fromkeys(("points", "lost", "zoom"), _FRAMING),
    "change areas": {"followed": _FRAMING, "changed_people": _SUBJECT},
    "closer look": dict.fromkeys(("area_colours", "new_colour", "new_part"), _SUBJECT),
    "clothes": dict.fromkeys(("clothes", "changed_clothes"), _SUBJECT),
    "writing": dict.fromkeys(("changed_text", "writing"), _WRITING),
}
MEASURES = {name: question for stage in STAGES.values() for name, question in stage.items()}
STORED_MEASURES = STAGES["stored grids"] | STAGES["time"]  # those that need no pixels; they come first

USUAL_SECONDS = 30  # stands in where there are no times: as common between retakes as between other shots of a scene
SECONDS = 3, 1000  # nobody changes places in less; after more, a scene is as different as it gets
OTHER_SHAPE = 0.6  # reached by a portrait frame beside a landscape one
ENOUGH_POINTS = 60  # more only show a richer backdrop
AMPLE_OVERLAP = 0.75  # what a hand-held retake keeps
SLIGHT_ZOOM, GREAT_ZOOM = 0.25, 0.7  # logarithms: nobody minds less, and more is plainly another photo
SAME_COLOURS = 0.002  # the distance between histograms that noise gives
MOVED_COLOURS = 0.02  # the distance that a subject gives by moving
MOVED_PART = 1.3  # the `new_part` that a subject gives by moving


def stored_measures(match: CellMatch, reshaping: float, seconds: float | None) -> dict[str, float]:
    """Return the measures that the catalog alone gives. `reshaping` is the log of the ratio of the frames' shapes."""
    elapsed = 0 if seconds is None else log(min(max(seconds, SECONDS[0]), SECONDS[1]) / USUAL_SECONDS)
    return {
        "content": _closeness(match.content),
        "paired": match.paired,
        "found_nearby": _closeness(match.found_nearby),
        "travel": match.travel,
        "disorder": match.disorder,
        "other_shape": min(reshaping, OTHER_SHAPE),
        "strangest": _closeness(match.strangest),
        "people": sqrt(match.people),
        "scenery": match.scenery,
        "text": sqrt(match.text),
        "soon": min(elapsed, 0),
        # A landscape is the same subject ten minutes later. A room is not.
        "late": elapsed * (1 - match.scenery) ** 2,
    }


def pixel_measures(
    match: CellMatch, points: int, alignment: Alignment, changes: Changes, local: LocalAnalysis
) -> dict[str, float]:
    return {
        "points": log1p(min(points, ENOUGH_POINTS)),
        "lost": max(AMPLE_OVERLAP - min(alignment.shares), 0),
        "zoom": min(max(abs(log(alignment.zoom)), SLIGHT_ZOOM), GREAT_ZOOM),
        "followed": changes.followed,
        "changed_people": local.changed_people,
        # The steadier the rest of the picture, the surer it is that a change area holds a subject and not parallax.
        "area_colours": changes.steady * log((local.area_colours + SAME_COLOURS) / MOVED_COLOURS),
        "new_colour": log1p(local.new_colour),
        "new_part": changes.steady * log(local.new_part / MOVED_PART),
        "clothes": log(local.clothes + SAME_COLOURS),
        "changed_clothes": log(local.changed_clothes + SAME_COLOURS),
        "changed_text": sqrt(match.text) * local.peak,
        "writing": changes.steady * local.writing,
    }


def _closeness(similarity: float) -> float:
    """Widen the range near 1, where all the pairs worth judging lie."""
    return -log(1.02 - min(similarity, 1))

"""The three stages' findings as the numbers that the decision weighs."""

from math import log, log1p

from photod.duplicates.align import Alignment
from photod.duplicates.changes import Changes
from photod.duplicates.subjects import Subjects

STAGES = {
    "content": ("content",),
    "time": ("seconds",),
    "alignment": ("points", "overlap", "zoom", "other_shape"),
    "change areas": ("changed",),
    "local analysis": ("found_nearby", "travel", "disorder", "newcomer"),
    "people": ("strangers", "clothes"),
}
MEASURES = tuple(name for names in STAGES.values() for name in names)
# What is assumed where nothing is known: values that are as common among retakes as among other shots of a scene.
USUAL_SECONDS = 30
USUAL_OVERLAP = 0.6
USUAL_ZOOM = 0.2


def measures_of(alignment: Alignment, changes: Changes, subjects: Subjects, seconds: float | None) -> tuple[float, ...]:
    guessed = alignment.method == "blocks"
    usual = _closeness(subjects.found_anywhere)
    values = {
        "content": _closeness(subjects.content),
        "seconds": 0 if seconds is None else log(min(max(seconds, 3), 1000) / USUAL_SECONDS),
        "points": log1p(min(len(alignment.matches), 60)),
        "overlap": USUAL_OVERLAP if guessed else min(alignment.shares),
        "zoom": USUAL_ZOOM if guessed else min(abs(log(alignment.zoom)), 0.7),
        "other_shape": min(alignment.reshaping, 0.6),
        "changed": changes.share,
        "found_nearby": _closeness(subjects.found_nearby),
        "travel": subjects.travel,
        "disorder": subjects.disorder,
        # These three count only beyond what a subject that merely moved gives.
        "newcomer": max(usual - _closeness(subjects.strangest) - 0.35, 0),
        "strangers": max(usual - _closeness(subjects.people_found) - 0.3, 0),
        "clothes": max(log1p(subjects.clothes) - 2, 0),
    }
    return tuple(float(values[name]) for name in MEASURES)


def _closeness(similarity: float) -> float:
    """Stretches the range near 1, where all the pairs worth judging lie."""
    return -log(1.02 - min(similarity, 1))

"""The three stages' findings in words."""

from collections.abc import Sequence
from math import log

from photod.duplicates.align import AlignedBy, Alignment
from photod.duplicates.cells import CellMatch
from photod.duplicates.changes import Changes
from photod.duplicates.local_analysis import LocalAnalysis
from photod.duplicates.measures import Question
from photod.duplicates.prepared_picture import PreparedPicture
from photod.duplicates.verdict import Evidence

# The least of each change that people notice between two shots.
SHIFT = 0.05  # of the frame
ZOOM = 0.05  # a logarithm
SKEW = 0.03  # of the frame's size
TILT = 4  # degrees
RESHAPING = 0.2  # a logarithm; 4:3 against 3:2 is less
EXPOSURE = 0.025  # of the range from black to white
BLUR = 0.12  # the logarithm of the ratio of fine detail
MOVEMENT = 0.008  # of the overlap
MOST_MOVEMENT = 5  # times that: a large change of any other kind also leaves change areas
LEAST_PEOPLE = 0.02  # of the cells: about one distant figure
_DIFFERENCES = {
    Question.SAME_FRAMING: "another view",
    Question.SAME_SUBJECT: "another subject",
    Question.SAME_WRITING: "other writing",
}


def name_change(a: PreparedPicture, b: PreparedPicture, alignment: Alignment, changes: Changes) -> str:
    """Name the largest of the ways in which two shots of one scene differ."""
    if alignment.reshaping > RESHAPING:
        return "framing"
    amounts = {
        "no change": 1,
        "shift": (1 - max(alignment.shares)) / SHIFT,
        "zoom": abs(log(alignment.zoom)) / ZOOM,
        "angle": max(alignment.skew / SKEW, alignment.tilt / TILT),
        "exposure": changes.exposure / EXPOSURE,
        "blur": (abs(log(a.fineness / b.fineness)) - 2 * changes.exposure) / BLUR,  # a dark shot has less detail
        "subject moved": min(changes.share / MOVEMENT, MOST_MOVEMENT),
    }
    return max(amounts, key=lambda name: amounts[name])


def name_difference(answers: Sequence[float]) -> str:
    """Name what is least likely to be the same. `answers` are the classifier's, by question."""
    return _DIFFERENCES[Question(answers.index(min(answers)))]


def alignment_evidence(alignment: Alignment) -> Evidence:
    basis = {
        AlignedBy.FRAMES: "the frames coincide",
        AlignedBy.POINTS: f"{len(alignment.matches)} points agree on a homography",
        AlignedBy.CELLS: "too few points match, so the cells of the grids were followed",
    }[alignment.by]
    shares = " and ".join(f"{share:.0%}" for share in alignment.shares)
    return Evidence(
        "alignment", f"{basis}; {shares} of the frames overlap, zoom {alignment.zoom:.2f}, tilt {alignment.tilt:.1f}°"
    )


def changes_evidence(changes: Changes) -> Evidence:
    return Evidence(
        "change areas",
        f"{changes.share:.0%} of the overlap changed or moved; {changes.followed:.0%} of its detail can be followed; "
        f"brightness differs by {changes.exposure:.0%}",
    )


def local_evidence(match: CellMatch, local: LocalAnalysis) -> Evidence:
    findings = [
        f"{match.paired:.0%} of the cells pair off",
        f"the main change area's colours differ by {local.area_colours:.2f}",
    ]
    if match.people > LEAST_PEOPLE:
        findings.append(f"people's by {local.changed_clothes:.2f}")
    if local.writing:
        findings.append(f"{local.writing:.0%} of the writing differs")
    return Evidence("local analysis", "; ".join(findings))


def answers_evidence(stage: str, answers: Sequence[float], seconds: float | None) -> Evidence:
    chances = (
        f"{Question(number).name.lower().replace('_', ' ')} {chance:.2f}" for number, chance in enumerate(answers)
    )
    when = "no times to compare" if seconds is None else f"{seconds:.0f} s apart"
    return Evidence(stage, f"{', '.join(chances)}; {when}")

"""The three stages' findings in words."""

from math import log

from photod.duplicates.align import Alignment
from photod.duplicates.changes import Changes
from photod.duplicates.subjects import Subjects
from photod.duplicates.verdict import Evidence


def name_change(alignment: Alignment, changes: Changes) -> str:
    """The largest of the ways in which two shots of one scene differ, each against the amount that people notice."""
    steady = alignment.method == "homography"
    amounts = {
        "no change": 1,
        "shift": (1 - max(alignment.shares)) / 0.05,
        "zoom": abs(log(alignment.zoom)) / 0.05,
        "angle": max(alignment.skew / 0.03, alignment.tilt / 4, 4 * (alignment.method == "parallax")),
        "framing": 20 * (alignment.reshaping > 0.2),
        "exposure": changes.exposure / 0.025,
        "blur": (changes.blur - 2 * changes.exposure) / 0.12,
        "subject moved": min(changes.share / 0.012, 5 if steady else 4),
    }
    return max(amounts, key=lambda name: amounts[name])


def name_difference(alignment: Alignment, changes: Changes) -> str:
    if alignment.method == "blocks":
        return "another view"
    if min(alignment.shares) > 0.7 and alignment.skew < 0.06 and changes.share > 0.02:
        return "another subject"
    return name_change(alignment, changes)


def alignment_evidence(alignment: Alignment) -> Evidence:
    basis = {
        "frames": "the frames coincide",
        "homography": f"{len(alignment.matches)} points agree on a homography",
        "parallax": f"{len(alignment.matches)} points agree on a fundamental matrix: the camera moved",
        "blocks": "too few points match, so blocks were shifted",
    }[alignment.method]
    shares = " and ".join(f"{share:.0%}" for share in alignment.shares)
    return Evidence(
        "alignment", f"{basis}; {shares} of the frames overlap, zoom {alignment.zoom:.2f}, tilt {alignment.tilt:.1f}°"
    )


def changes_evidence(changes: Changes) -> Evidence:
    return Evidence(
        "change areas",
        f"{changes.share:.0%} of the overlap changed, by saliency; edges correlate at {changes.correlation:.2f}; "
        f"brightness differs by {changes.exposure:.0%}",
    )


def subjects_evidence(subjects: Subjects) -> Evidence:
    finding = (
        f"cells are found nearby at {subjects.found_nearby:.2f}, the least familiar patch at {subjects.strangest:.2f}"
    )
    if subjects.people > 0.02:
        finding += f"; people are found at {subjects.people_found:.2f}, their colours differ by {subjects.clothes:.0f}"
    return Evidence("local analysis", finding)

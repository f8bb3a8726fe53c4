"""Comparing scanned sheets by their prints."""

from collections.abc import Sequence
from dataclasses import replace

from photod.catalog.kinds import PairKind
from photod.catalog.prints import SHARES_A_PRINT, PrintRecord
from photod.duplicates.candidates import shortlist
from photod.duplicates.compare import Judge
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.pair import Comparison
from photod.duplicates.verdict import Evidence, Verdict
from photod.features.description import Pixels
from photod.features.signature import Signature
from photod.media.previews import Previews
from photod.prints.outline import Outline
from photod.prints.read import print_hash, print_preview

SAME_PRINTS = "same prints"


def with_prints(picture: ComparedPicture, records: Sequence[PrintRecord]) -> ComparedPicture:
    def print_of(record: PrintRecord) -> ComparedPicture:
        outline = Outline(*record.outline)
        width, height = outline.size(max(picture.metadata.width, picture.metadata.height))
        return replace(
            picture,
            sha256=print_hash(picture.sha256, outline),
            metadata=replace(picture.metadata, width=width, height=height),
            rotation=record.rotation,
            signature=Signature.from_bytes(record.summary, record.grid),
            fingerprint=record.fingerprint,
            on_sheet=(picture.sha256, outline),
        )

    return replace(picture, prints=tuple(map(print_of, records))) if records else picture


def preview_of(previews: Previews, picture: ComparedPicture) -> Pixels:
    if picture.on_sheet is None:
        return previews.pixels(picture.sha256, picture.path)
    sha256, outline = picture.on_sheet
    return print_preview(previews, sha256, picture.path, outline)


def promising_prints(a: ComparedPicture, b: ComparedPicture) -> list[tuple[ComparedPicture, ComparedPicture]]:
    """The prints of two pictures that are worth comparing. A picture that is no sheet counts as one print."""
    return [(one, other) for one in a.prints or (a,) for other in shortlist(one, b.prints or (b,), set())]


def compare(judge: Judge, a: ComparedPicture, b: ComparedPicture) -> Verdict:
    return examine(judge, a, b).verdict if a.prints or b.prints else judge.compare(a, b)


def examine(judge: Judge, a: ComparedPicture, b: ComparedPicture) -> Comparison:
    """The verdict on two pictures, either of which may be a sheet. Only a whole sheet is a copy of a sheet."""
    if not (a.prints or b.prints) or a.sha256 == b.sha256:
        return judge.examine(a, b)
    if a.sha256 > b.sha256:
        comparison = examine(judge, b, a)
        turn, better = comparison.verdict.turn, comparison.verdict.better
        turn = turn if comparison.verdict.change == "mirrored" else -turn % 360
        return comparison.amended(turn=turn, better=better and better.swapped)
    ours, theirs = a.prints or (a,), b.prints or (b,)
    several = max(len(ours), len(theirs)) > 1
    tried = {two: judge.examine(*two) for two in (promising_prints(a, b) if several else []) or [(ours[0], theirs[0])]}
    alike = [two for two, comparison in tried.items() if comparison.verdict.kind]
    all_alike = ({one for one, _ in alike}, {other for _, other in alike}) == (set(ours), set(theirs))
    # A small copy of a sheet may not be taken for one, or may lose a print.
    may_be_copy = _same_shape(a, b) and (bool(alike) or len(ours) != len(theirs) or not (a.prints and b.prints))
    if may_be_copy and (whole := judge.examine(a, b)).verdict.kind == PairKind.COPY:
        return whole
    (one, other), best = max(tried.items(), key=lambda item: (bool(item[1].verdict.kind), item[1].verdict.score))
    findings = [f"{_name(one, a)} against {_name(other, b)}" for one, other in alike or [(one, other)]]
    best = best.amended(evidence=(*(Evidence("prints", each) for each in findings), *best.verdict.evidence))
    if not (several and alike):
        return best.amended(measures=())  # retraining reads whole pictures
    return best.amended(kind=PairKind.RETAKE, change=SAME_PRINTS if all_alike else SHARES_A_PRINT, turn=0, measures=())


def _same_shape(a: ComparedPicture, b: ComparedPicture) -> bool:
    ours, theirs = (sorted((each.metadata.width, each.metadata.height)) for each in (a, b))
    return abs(ours[0] * theirs[1] / (ours[1] * theirs[0]) - 1) < 0.01


def _name(part: ComparedPicture, whole: ComparedPicture) -> str:
    name = whole.path.name
    return f"print {whole.prints.index(part) + 1} of {len(whole.prints)} on {name}" if whole.prints else name

"""The verdict on two pictures. The cheapest test that can settle it comes first."""

from collections.abc import Callable
from functools import lru_cache

from photod.catalog.kinds import PairKind
from photod.classify.model import Model
from photod.duplicates import copies, documents, edits
from photod.duplicates.align import Alignment, align_points, align_whole
from photod.duplicates.candidates import SAME_LAYOUT
from photod.duplicates.circumstances import dated_apart, far_apart, same_length, two_exposures
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.fingerprint import layout_likeness
from photod.duplicates.pair import Comparison, PreparedPair
from photod.duplicates.prepared_picture import PreparedPicture
from photod.duplicates.residuals import Fault
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.duplicates.retakes import Findings, RetakeJudge
from photod.duplicates.verdict import SURE, Evidence, Verdict
from photod.features.backends import Backend
from photod.features.description import Pixels

KEPT_PICTURES = 32  # a picture's neighbours in a roll, and theirs
ONE_MOTION = 0.02  # the cells of nine crops in ten stray less than this from one motion
_MARK_FAULTS = Fault.DETAIL, Fault.AREA, Fault.TRANSPARENCY


class Judge:
    """Compares pictures, and keeps its work on those it saw last. `previews` gives their small pixels, as displayed."""

    def __init__(
        self,
        backend: Backend,
        model: Model,
        classifier: RetakeClassifier,
        previews: Callable[[ComparedPicture], Pixels],
    ) -> None:
        self._model = model
        self._prepared = lru_cache(KEPT_PICTURES)(lambda picture: PreparedPicture(previews(picture)))
        self._retakes = RetakeJudge(backend, model, classifier, self._prepared)

    def compare(self, a: ComparedPicture, b: ComparedPicture) -> Verdict:
        """Return the kind that `examine` would, without decoding any pixels where the catalog settles it."""
        if self.needs_pixels(a, b):
            return self.examine(a, b).verdict
        return Verdict(None, 0, "unlike")

    def needs_pixels(self, a: ComparedPicture, b: ComparedPicture) -> bool:
        a, b = _by_hash(a, b)
        return _same_layout(a, b) or self._may_be_edit(a, b) or self._may_be_retake(a, b)

    def examine(self, a: ComparedPicture, b: ComparedPicture) -> Comparison:
        comparison = self._judge(self._pair(a, b))
        verdict = comparison.verdict
        # Mirroring and then turning is its own inverse.
        if a.sha256 > b.sha256 and verdict.change != "mirrored":
            return comparison.amended(turn=-verdict.turn % 360, better=verdict.better and verdict.better.swapped)
        return comparison

    def investigate(self, a: ComparedPicture, b: ComparedPicture) -> Findings:
        """Run the retake stages whatever rule applies, as fitting a classifier needs."""
        pair = self._pair(a, b)
        return self._retakes.investigate(pair, align_points(pair.first, pair.second))

    def _pair(self, a: ComparedPicture, b: ComparedPicture) -> PreparedPair:
        a, b = _by_hash(a, b)
        return PreparedPair(a, b, self._prepared(a), self._prepared(b))

    def _may_be_edit(self, a: ComparedPicture, b: ComparedPicture) -> bool:
        if two_exposures(a, b):
            return False
        return not dated_apart(a, b) or _same_layout(a, b) or self._retakes.stored_match(a, b).disorder < ONE_MOTION

    def _may_be_retake(self, a: ComparedPicture, b: ComparedPicture) -> bool:
        return not far_apart(a, b) and self._retakes.screen(a, b) is None

    def _judge(self, pair: PreparedPair) -> Comparison:
        a, b = pair.a, pair.b
        if a.sha256 == b.sha256:
            return pair.conclude(PairKind.EXACT, 1, "none", None, Evidence("bytes", "the files are identical"))
        if not same_length(a, b):
            finding = Evidence("length", "a video can only match a video of its own length")
            return pair.conclude(None, 0, "another length", None, finding)
        whole_files = not (a.on_sheet or b.on_sheet)  # a print on a sheet has no file of its own to be a copy
        turn = copies.whole_frame_turn(pair) if whole_files and self.needs_pixels(a, b) else None
        if turn is None:
            return self._judge_unequal(pair, self._may_be_edit(a, b))
        whole, in_print = align_whole(pair.first, pair.second, turn), self._are_documents(pair)
        check = copies.check_pair(pair, turn, in_print)
        fault, finding = check.fault, Evidence("copy check", check.finding)
        if fault is None:
            change = copies.name_copy(a.metadata, b.metadata, turn)
            return pair.conclude(PairKind.COPY, 1, change, whole, finding).amended(better=check.better)
        if fault == Fault.VIDEO:
            return pair.conclude(PairKind.EDIT, SURE, "re-encoded", whole, finding)
        comparison = self._judge_unequal(pair, may_be_edit=not pair.two_exposures and fault != Fault.NOISE)
        # On pages that lie exactly on each other, the copy check sees smaller marks than any other.
        if in_print and fault in _MARK_FAULTS and comparison.verdict.change == "retouched":
            comparison = _other_marks(pair, whole)
        return comparison.amended(evidence=(finding, *comparison.verdict.evidence))

    def _judge_unequal(self, pair: PreparedPair, may_be_edit: bool) -> Comparison:
        if documents.is_blank(pair.first) or documents.is_blank(pair.second):
            return pair.conclude(None, 0, "blank", None, Evidence("content", "a picture is nearly blank"))
        comparison = self._judge_content(pair, may_be_edit)
        kind, alignment = comparison.verdict.kind, comparison.alignment
        if kind and alignment and self._are_documents(pair):
            seen = pair.in_the_mirror() if comparison.verdict.change == "mirrored" else pair
            unwritten = kind == PairKind.RETAKE and not documents.have_writing(pair)
            if unwritten or not documents.same_marks(seen, alignment):
                return _other_marks(seen, alignment)
        return comparison

    def _judge_content(self, pair: PreparedPair, may_be_edit: bool) -> Comparison:
        alignment = align_points(pair.first, pair.second)
        overlay = edits.find_overlay(pair, alignment) if may_be_edit else None
        if may_be_edit and not (overlay and overlay.is_edit) and _nearer_in_the_mirror(pair):
            mirror = pair.in_the_mirror()
            reflection = edits.find_overlay(mirror, align_points(mirror.first, mirror.second))
            if reflection and reflection.is_edit:
                pair, overlay = mirror, reflection
        if overlay and overlay.is_edit:
            finding = Evidence(
                "one exposure", f"the finest detail is in step in {overlay.agreement:.0%} of the overlap"
            )
            return pair.conclude(PairKind.EDIT, SURE, edits.name_edit(pair, overlay), overlay.alignment, finding)
        # Two scans or two crops of one picture are that, whenever they were made.
        if not (overlay and not overlay.intruded):
            if far_apart(pair.a, pair.b):
                finding = Evidence("time and place", "too far apart for a retake")
                return pair.conclude(None, 0, "another occasion", alignment, finding)
            if not _same_layout(pair.a, pair.b) and (verdict := self._retakes.screen(pair.a, pair.b)):
                return pair.conclude(None, verdict.score, verdict.change, alignment, *verdict.evidence)
        findings = self._retakes.investigate(pair, overlay.alignment if overlay else alignment, trusted=bool(overlay))
        return self._retakes.weigh(pair, findings)

    def _are_documents(self, pair: PreparedPair) -> bool:
        return all(documents.is_document(*each, self._model) for each in ((pair.a, pair.first), (pair.b, pair.second)))


def _by_hash(a: ComparedPicture, b: ComparedPicture) -> tuple[ComparedPicture, ComparedPicture]:
    """Put two pictures in the order in which they are compared, so that the verdict is the same either way round."""
    return (a, b) if a.sha256 <= b.sha256 else (b, a)


@lru_cache(4)
def _same_layout(a: ComparedPicture, b: ComparedPicture) -> bool:
    return bool(layout_likeness(a.fingerprint, [b.fingerprint]).max() >= SAME_LAYOUT)


def _nearer_in_the_mirror(pair: PreparedPair) -> bool:
    direct, mirrored = layout_likeness(pair.a.fingerprint, [pair.b.fingerprint])[0].max(axis=1)
    return bool(mirrored >= min(direct, SAME_LAYOUT))


def _other_marks(pair: PreparedPair, alignment: Alignment) -> Comparison:
    return pair.conclude(None, 0, "other marks", alignment, Evidence("document", "their marks are not the same"))

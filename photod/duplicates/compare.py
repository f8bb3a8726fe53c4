"""The verdict on two pictures. The cheapest test that can settle it comes first."""

from collections.abc import Callable
from functools import lru_cache

from photod.classify.model import Model
from photod.duplicates import copies, documents, edits, wording
from photod.duplicates.align import Alignment, align_blocks, align_quickly, align_thoroughly, align_whole
from photod.duplicates.changes import Changes, find_changes
from photod.duplicates.circumstances import far_apart, seconds_apart
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.measures import measures_of
from photod.duplicates.pair import Comparison, PreparedPair
from photod.duplicates.prepared_picture import PreparedPicture
from photod.duplicates.residuals import Fault
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.duplicates.subjects import Cells, cells_of, follow_subjects
from photod.duplicates.verdict import Evidence, Kind, Verdict
from photod.features.backends import Backend
from photod.features.description import Pixels, turned

KEPT_PICTURES = 24
SURE = 0.99
PLENTY_OF_POINTS = 40
DOUBTFUL = (0.03, 0.85)  # scores that a better alignment may overturn


class Judge:
    """Keeps its work on the pictures that it saw last. `previews` gives a picture's small pixels, as displayed."""

    def __init__(
        self, backend: Backend, model: Model, decision: RetakeClassifier, previews: Callable[[ComparedPicture], Pixels]
    ) -> None:
        self._backend, self._model, self._decision = backend, model, decision
        self._view = lru_cache(KEPT_PICTURES)(lambda shot: PreparedPicture(previews(shot)))
        self._cells = lru_cache(KEPT_PICTURES)(self._describe)

    def compare(self, a: ComparedPicture, b: ComparedPicture) -> Verdict:
        return self.examine(a, b).verdict

    def examine(self, a: ComparedPicture, b: ComparedPicture) -> Comparison:
        comparison = self._judge(self._pair(a, b))
        verdict = comparison.verdict
        # Mirroring and then turning is its own inverse.
        if a.sha256 > b.sha256 and verdict.change != "mirrored":
            return comparison.amended(turn=-verdict.turn % 360, better=verdict.better and verdict.better.swapped)
        return comparison

    def measure(self, a: ComparedPicture, b: ComparedPicture) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """For fitting a decision: its input at first sight and after a thorough alignment, whatever rule applies."""
        pair = self._pair(a, b)
        quick = align_quickly(pair.first, pair.second)
        thorough = (align_thoroughly(pair.first, pair.second) if _is_weak(quick) else None) or quick
        return self._weigh(pair, quick, None).verdict.measures, self._weigh(pair, thorough, None).verdict.measures

    def _pair(self, *shots: ComparedPicture) -> PreparedPair:
        a, b = sorted(shots, key=lambda shot: shot.sha256)
        return PreparedPair(a, b, self._view(a), self._view(b))

    def _judge(self, pair: PreparedPair) -> Comparison:
        if pair.a.sha256 == pair.b.sha256:
            return pair.conclude("exact", 1, "none", None, Evidence("bytes", "the files are identical"))
        turn = copies.whole_frame_turn(pair)
        if turn is None:
            return self._judge_unequal(pair, may_be_edit=not pair.two_exposures)
        whole, in_print = align_whole(pair.first, pair.second, turn), self._are_documents(pair)
        check = copies.check_pair(pair, turn, in_print)
        fault, finding = check.fault, Evidence("copy check", check.finding)
        if fault is None:
            change = copies.name_copy(pair.a.metadata, pair.b.metadata, turn)
            return pair.conclude("copy", 1, change, whole, finding).amended(better=check.better)
        if fault == Fault.VIDEO:
            return pair.conclude("edit", SURE, "re-encoded", whole, finding)
        comparison = self._judge_unequal(pair, may_be_edit=not pair.two_exposures and fault != Fault.NOISE)
        # On pages that lie exactly on each other, the copy check sees smaller marks than any other.
        if (
            in_print
            and fault in (Fault.DETAIL, Fault.AREA, Fault.TRANSPARENCY)
            and comparison.verdict.change == "retouched"
        ):
            comparison = _other_marks(pair, whole)
        return comparison.amended(evidence=(finding, *comparison.verdict.evidence))

    def _judge_unequal(self, pair: PreparedPair, may_be_edit: bool) -> Comparison:
        if documents.is_blank(pair.first) or documents.is_blank(pair.second):
            return pair.conclude(None, 0, "blank", None, Evidence("content", "a picture is nearly blank"))
        quick = align_quickly(pair.first, pair.second)
        comparison = self._judge_aligned(pair, quick, may_be_edit)
        doubtful = DOUBTFUL[0] < comparison.verdict.score < DOUBTFUL[1]
        if doubtful and _is_weak(quick) and (thorough := align_thoroughly(pair.first, pair.second)):
            comparison = self._judge_aligned(pair, thorough, may_be_edit)
        kind, alignment = comparison.verdict.kind, comparison.alignment
        if kind and alignment and self._are_documents(pair):
            seen = pair.in_the_mirror() if comparison.verdict.change == "mirrored" else pair
            if (kind == "retake" and not documents.have_writing(pair)) or not documents.same_marks(seen, alignment):
                return _other_marks(seen, alignment)
        return comparison

    def _judge_aligned(self, pair: PreparedPair, alignment: Alignment | None, may_be_edit: bool) -> Comparison:
        sheet = edits.find_sheet(pair, alignment) if may_be_edit else None
        if may_be_edit and not (sheet and sheet.is_edit):
            mirror = pair.in_the_mirror()
            reflection = edits.find_sheet(mirror, align_quickly(mirror.first, mirror.second))
            if reflection and reflection.is_edit:
                pair, sheet = mirror, reflection
        if sheet and sheet.is_edit:
            finding = Evidence("one exposure", f"the finest detail is in step in {sheet.agreement:.0%} of the overlap")
            return pair.conclude("edit", SURE, edits.name_edit(pair, sheet), sheet.alignment, finding)
        # Two scans or two crops of one picture are that, whenever they were made.
        if far_apart(pair.a, pair.b) and not (sheet and not sheet.intruded):
            finding = Evidence("time and place", "too far apart for a retake")
            return pair.conclude(None, 0, "another occasion", alignment, finding)

        alignment = sheet.alignment if sheet else alignment
        changes = find_changes(pair.first, pair.second, alignment) if alignment else None
        if alignment and changes and _plainly_retaken(alignment, changes):
            change = wording.name_change(alignment, changes)
            return pair.conclude("retake", SURE, change, alignment, wording.changes_evidence(changes))
        return self._weigh(pair, alignment, changes)

    def _weigh(self, pair: PreparedPair, alignment: Alignment | None, changes: Changes | None) -> Comparison:
        a, b = pair.a, pair.b
        # Without points, either both orientations were judged rightly or the camera was held the same way.
        turns = [alignment.turn] if alignment else sorted({(a.rotation - b.rotation) % 360, 0})
        upright = self._cells(a, a.rotation)
        found = {turn: follow_subjects(upright, self._cells(b, (a.rotation - turn) % 360)) for turn in turns}
        turn, subjects = max(found.items(), key=lambda item: item[1].found_nearby)
        alignment = alignment or align_blocks(pair.first, pair.second, turn)
        changes = changes or find_changes(pair.first, pair.second, alignment)

        measures = measures_of(alignment, changes, subjects, seconds_apart(a, b))
        score = float(self._decision.probability(measures)[0])
        kind: Kind | None = "retake" if score >= 0.5 else None
        change = (wording.name_change if kind else wording.name_difference)(alignment, changes)
        evidence = wording.changes_evidence(changes), wording.subjects_evidence(subjects)
        return pair.conclude(kind, score, change, alignment, *evidence).amended(measures=measures)

    def _describe(self, shot: ComparedPicture, rotation: int) -> Cells:
        view = self._view(shot)
        signature = shot.signature
        if rotation != shot.rotation:
            signature = self._backend.sign(self._backend.describe(turned(view.preview, rotation)))
        return cells_of(signature, turned(view.miniature, rotation), self._model.regions(signature))

    def _are_documents(self, pair: PreparedPair) -> bool:
        return all(documents.is_document(*each, self._model) for each in ((pair.a, pair.first), (pair.b, pair.second)))


def _is_weak(alignment: Alignment | None) -> bool:
    return alignment is None or len(alignment.matches) < PLENTY_OF_POINTS


def _plainly_retaken(alignment: Alignment, changes: Changes) -> bool:
    """The same view, in which next to nothing changed: there is nothing to weigh."""
    steady = len(alignment.matches) >= PLENTY_OF_POINTS / 2 and alignment.skew < 0.05
    return steady and min(alignment.shares) > 0.75 and changes.share < 0.015


def _other_marks(pair: PreparedPair, alignment: Alignment) -> Comparison:
    return pair.conclude(None, 0, "other marks", alignment, Evidence("document", "their marks are not the same"))

"""The verdict on two pictures: the cheapest test that can settle it comes first."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from photod.classify.model import Model
from photod.duplicates import copies, documents
from photod.duplicates.align import (
    PLENTY_OF_POINTS,
    Alignment,
    align_blocks,
    align_quickly,
    align_thoroughly,
    align_whole,
)
from photod.duplicates.changes import Changes, find_changes
from photod.duplicates.circumstances import far_apart, seconds_apart
from photod.duplicates.copies import Fault
from photod.duplicates.decide import Decision
from photod.duplicates.edits import Sheet, as_sheets, name_edit
from photod.duplicates.fingerprint import layout_likeness
from photod.duplicates.measures import (
    alignment_evidence,
    changes_evidence,
    measures_of,
    name_change,
    name_difference,
    subjects_evidence,
)
from photod.duplicates.shot import Shot
from photod.duplicates.subjects import Cells, Subjects, cells_of, follow_subjects
from photod.duplicates.verdict import Evidence, Kind, Verdict
from photod.duplicates.view import View
from photod.features.backends import Backend
from photod.features.description import Pixels, turned

KEPT_PICTURES = 24
SITTING_SECONDS = 600  # times that differ by less are two exposures; more may be a corrected clock
ONE_EXPOSURE = 0.7  # the agreement in finest detail that an edit keeps
SURE = 0.99


@dataclass(frozen=True)
class Comparison:
    """A verdict with its working. The views are in the order of their hashes, in which all pairs are compared."""

    verdict: Verdict
    views: tuple[View, View]
    alignment: Alignment | None = None


@dataclass(frozen=True)
class _Pair:
    a: Shot
    b: Shot
    first: View
    second: View

    @property
    def two_exposures(self) -> bool:
        return 0 < (seconds_apart(self.a, self.b) or 0) <= SITTING_SECONDS

    def conclude(
        self, kind: Kind | None, score: float, change: str, alignment: Alignment | None, *evidence: Evidence
    ) -> Comparison:
        if alignment:
            evidence = (alignment_evidence(alignment), *evidence)
        verdict = Verdict(kind, score, change, alignment.turn if alignment else 0, evidence)
        return Comparison(verdict, (self.first, self.second), alignment)


@dataclass(frozen=True)
class _Key:
    """Lets a cache hold a picture's work by its hash."""

    sha256: str
    shot: Shot = field(compare=False)


class Judge:
    def __init__(self, backend: Backend, model: Model, decision: Decision, previews: Callable[[Shot], Pixels]) -> None:
        self._backend, self._model, self._decision = backend, model, decision
        self._views = lru_cache(KEPT_PICTURES)(lambda key: View(previews(key.shot)))
        self._cells = lru_cache(KEPT_PICTURES)(self._describe)

    def compare(self, a: Shot, b: Shot) -> Verdict:
        return self.examine(a, b).verdict

    def examine(self, a: Shot, b: Shot) -> Comparison:
        if a.sha256 > b.sha256:
            comparison = self.examine(b, a)
            verdict = comparison.verdict
            # Mirroring and then turning is its own inverse.
            back = verdict.turn if verdict.change == "mirrored" else -verdict.turn % 360
            return replace(comparison, verdict=replace(verdict, turn=back))
        pair = _Pair(a, b, self._views(_Key(a.sha256, a)), self._views(_Key(b.sha256, b)))
        if a.sha256 == b.sha256:
            return pair.conclude("exact", 1, "none", None, Evidence("bytes", "the files are identical"))
        turn = copies.whole_frame_turn(a, b, pair.first, pair.second)
        if turn is None:
            return self._judge_unequal(pair, None, None)
        whole = align_whole(pair.first, pair.second, turn)
        fault = _copy_fault(pair, turn)
        if fault is None:
            finding = Evidence("copy check", "at full size, only resampling and compression tell them apart")
            return pair.conclude("copy", 1, copies.name_copy(a.metadata, b.metadata, turn), whole, finding)
        comparison = self._judge_unequal(pair, whole, fault)
        evidence = (Evidence("copy check", fault.finding), *comparison.verdict.evidence)
        return replace(comparison, verdict=replace(comparison.verdict, evidence=evidence))

    def _judge_unequal(self, pair: _Pair, whole: Alignment | None, fault: Fault | None) -> Comparison:
        if documents.is_blank(pair.first) or documents.is_blank(pair.second):
            return pair.conclude(None, 0, "blank", None, Evidence("content", "a picture is nearly blank"))
        if fault and fault.change in ("detail", "retouch") and self._are_documents(pair):
            return pair.conclude(None, 0, "other marks", whole, _OTHER_MARKS)
        alignment = align_quickly(pair.first, pair.second)
        may_be_edit = not pair.two_exposures and not (fault and fault.change == "noise")
        sheet = None
        if may_be_edit:
            sheet = _find_sheet(pair.first, pair.second, alignment or whole)
            if not sheet and (mirror := _find_mirror(pair)):
                pair, sheet = replace(pair, first=pair.first.mirrored), mirror
                return self._judge_edit(pair, sheet, mirrored=True)
            if sheet and sheet.nested and not sheet.intruded:
                return self._judge_edit(pair, sheet, mirrored=False)
        # Two scans or two crops of one picture are that, whenever they were made.
        if far_apart(pair.a, pair.b) and not sheet:
            return pair.conclude(
                None, 0, "another occasion", alignment, Evidence("time and place", "too far apart for a retake")
            )
        return self._judge_retake(pair, sheet.alignment if sheet else alignment)

    def _judge_edit(self, pair: _Pair, sheet: Sheet, mirrored: bool) -> Comparison:
        if self._are_documents(pair) and not documents.same_marks(pair.a, pair.b, sheet.alignment, mirrored):
            return pair.conclude(None, 0, "other marks", sheet.alignment, _OTHER_MARKS)
        change = "mirrored" if mirrored else name_edit(pair.first, pair.second, sheet)
        finding = Evidence("one exposure", f"the finest detail is in step in {sheet.agreement:.0%} of the overlap")
        return pair.conclude("edit", SURE, change, sheet.alignment, finding)

    def _are_documents(self, pair: _Pair) -> bool:
        return all(documents.is_document(*each, self._model) for each in ((pair.a, pair.first), (pair.b, pair.second)))

    def _judge_retake(self, pair: _Pair, alignment: Alignment | None) -> Comparison:
        changes = find_changes(pair.first, pair.second, alignment) if alignment else None
        if alignment and changes and _plainly_retaken(alignment, changes):
            comparison = pair.conclude(
                "retake", SURE, name_change(alignment, changes), alignment, changes_evidence(changes)
            )
        else:
            comparison = self._weigh(pair, alignment)
        if comparison.verdict.kind and comparison.alignment and self._are_documents(pair):
            writing = documents.has_writing(pair.first) and documents.has_writing(pair.second)
            if not (writing and documents.same_marks(pair.a, pair.b, comparison.alignment, mirrored=False)):
                return pair.conclude(None, 0, "other marks", comparison.alignment, _OTHER_MARKS)
        return comparison

    def measure(self, a: Shot, b: Shot) -> tuple[float, ...]:
        """The decision's input, even for a pair that would be settled without it: what a decision is fitted to."""
        a, b = sorted((a, b), key=lambda shot: shot.sha256)
        pair = _Pair(a, b, self._views(_Key(a.sha256, a)), self._views(_Key(b.sha256, b)))
        return self._weigh(pair, align_quickly(pair.first, pair.second)).verdict.measures

    def _weigh(self, pair: _Pair, alignment: Alignment | None) -> Comparison:
        if alignment is None or len(alignment.matches) < PLENTY_OF_POINTS:
            alignment = align_thoroughly(pair.first, pair.second) or alignment
        # Without points, either both orientations were judged rightly or the camera was held the same way.
        turns = {alignment.turn} if alignment else {(pair.a.rotation - pair.b.rotation) % 360, 0}
        found = {turn: self._follow(pair, turn) for turn in sorted(turns)}
        turn = max(found, key=lambda turn: found[turn].found_nearby)
        alignment = alignment or align_blocks(pair.first, pair.second, turn)
        changes = find_changes(pair.first, pair.second, alignment)
        measures = measures_of(alignment, changes, found[turn], seconds_apart(pair.a, pair.b))
        score = float(self._decision.probability(measures)[0])
        kind: Kind | None = "retake" if score >= 0.5 else None
        change = (name_change if kind else name_difference)(alignment, changes)
        comparison = pair.conclude(
            kind, score, change, alignment, changes_evidence(changes), subjects_evidence(found[turn])
        )
        return replace(comparison, verdict=replace(comparison.verdict, measures=measures))

    def _follow(self, pair: _Pair, turn: int) -> Subjects:
        a, b = pair.a, pair.b
        return follow_subjects(
            self._cells(_Key(a.sha256, a), a.rotation), self._cells(_Key(b.sha256, b), (a.rotation - turn) % 360)
        )

    def _describe(self, key: _Key, rotation: int) -> Cells:
        view = self._views(key)
        description = self._backend.describe(turned(view.preview, rotation))
        quarters = (key.shot.rotation - rotation) // 90
        regions = {
            name: np.rot90(chances, quarters) for name, chances in self._model.regions(key.shot.signature).items()
        }
        return cells_of(description.embedding, description.grid, turned(view.miniature, rotation), regions)


_OTHER_MARKS = Evidence("document", "the pages do not carry the same marks")


def _copy_fault(pair: _Pair, turn: int) -> Fault | None:
    # The times say that the shutter fired twice. Only untouched pixels overrule them.
    if pair.two_exposures and not np.array_equal(turned(pair.first.preview, turn), pair.second.preview):
        return copies.TWO_EXPOSURES
    pictures = copies.at_one_size(pair.a, pair.b, turn)
    if pictures is None:
        return copies.UNREADABLE
    if pair.two_exposures and not np.array_equal(*pictures):
        return copies.TWO_EXPOSURES
    return copies.find_fault(*pictures, pair.a.metadata, pair.b.metadata)


def _find_sheet(first: View, second: View, rough: Alignment | None) -> Sheet | None:
    sheet = as_sheets(first, second, rough) if rough else None
    return sheet if sheet and sheet.agreement >= ONE_EXPOSURE else None


def _find_mirror(pair: _Pair) -> Sheet | None:
    likeness = layout_likeness(pair.a.fingerprint, [pair.b.fingerprint])[0]
    mirrored = pair.first.mirrored
    rough = align_quickly(mirrored, pair.second)
    if rough is None and likeness[1].max() > 0.95:
        rough = align_whole(mirrored, pair.second, 90 * int(likeness[1].argmax()))
    return _find_sheet(mirrored, pair.second, rough)


def _plainly_retaken(alignment: Alignment, changes: Changes) -> bool:
    return (
        len(alignment.matches) >= 20
        and min(alignment.shares) > 0.75
        and alignment.skew < 0.05
        and changes.share < 0.015
    )

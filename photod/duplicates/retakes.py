"""Runs the retake stages on a pair and weighs what they find."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log, prod

import numpy as np

from photod.catalog.kinds import PairKind
from photod.classify.model import Model
from photod.duplicates import wording
from photod.duplicates.align import Alignment, align_cells
from photod.duplicates.cells import CellMatch, Cells, cells_of, match_cells
from photod.duplicates.changes import Changes, find_changes
from photod.duplicates.circumstances import seconds_apart
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.local_analysis import LocalAnalysis, analyse_changes
from photod.duplicates.measures import MEASURES, STORED_MEASURES, pixel_measures, stored_measures
from photod.duplicates.pair import Comparison, PreparedPair
from photod.duplicates.prepared_picture import PreparedPicture
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.duplicates.verdict import RETAKE_FROM, SURE, Verdict
from photod.features.backends import Backend
from photod.features.description import turned

PROMISING = 0.1  # below this, by the stored grids and the times alone, the pixels seldom make a retake of a pair
TRUSTED_POINTS = 20  # with fewer, the cells' motion is the safer alignment
# Below all three nothing has changed, so the time between the shots is beside the point.
UNCHANGED_PEAK, UNCHANGED_WRITING, UNCHANGED_MOVED = 0.25, 0.1, 0.25
_REMEMBERED = 256


@dataclass(frozen=True)
class Findings:
    match: CellMatch
    alignment: Alignment
    changes: Changes
    local: LocalAnalysis
    measures: tuple[float, ...]

    @property
    def unchanged(self) -> bool:
        """Whether the two show the same thing from the same place, as tripod frames and two scans of a print do."""
        still = self.local.peak < UNCHANGED_PEAK and self.local.writing < UNCHANGED_WRITING
        return still and min(self.alignment.shares) > 1 - UNCHANGED_MOVED


class RetakeJudge:
    def __init__(
        self,
        backend: Backend,
        model: Model,
        classifier: RetakeClassifier,
        prepared: Callable[[ComparedPicture], PreparedPicture],
    ) -> None:
        self._backend, self._model, self._classifier, self._prepared = backend, model, classifier, prepared
        self._cells = lru_cache(_REMEMBERED)(self._describe)
        self._match = lru_cache(4)(self._match_cells)

    @cached_property
    def _screen(self) -> RetakeClassifier:
        return RetakeClassifier.shipped(f"{self._backend.name}-screen")

    def stored_match(self, a: ComparedPicture, b: ComparedPicture) -> CellMatch:
        return self._match(a, b, b.rotation)

    def screen(self, a: ComparedPicture, b: ComparedPicture) -> Verdict | None:
        """Return the verdict if the catalog alone rules out a retake. It cannot where a grid may lie on its side."""
        if a.rotation != b.rotation:
            return None
        measures = self._stored_measures(a, b, b.rotation)
        answers = self._screen.answers([measures[name] for name in STORED_MEASURES])[:, 0].tolist()
        if prod(answers) >= PROMISING:
            return None
        finding = wording.answers_evidence("stored features", answers, seconds_apart(a, b))
        return Verdict(None, prod(answers), wording.name_difference(answers), evidence=(finding,))

    def investigate(self, pair: PreparedPair, alignment: Alignment | None, trusted: bool = False) -> Findings:
        """Run the three stages. `alignment` is by points, unless it is `trusted` for another reason."""
        a, b = pair.a, pair.b
        # Without points, either both orientations were judged rightly or the camera was held the same way.
        rotations = [(a.rotation - alignment.turn) % 360] if alignment else sorted({a.rotation, b.rotation})
        rotation = max(rotations, key=lambda degrees: self._match(a, b, degrees).found_nearby)
        match = self._match(a, b, rotation)
        points = len(alignment.matches) if alignment else 0
        if alignment is None or not (trusted or points >= TRUSTED_POINTS):
            alignment = align_cells(pair.first, pair.second, match.motion, (a.rotation, rotation))
        changes = find_changes(pair.first, pair.second, alignment)
        first, second = (
            np.ascontiguousarray(np.rot90(self._cells(picture, degrees).regions, degrees // 90))
            for picture, degrees in ((a, a.rotation), (b, rotation))
        )
        local = analyse_changes((pair.first, pair.second), (first, second), alignment, changes)
        measures = self._stored_measures(a, b, rotation) | pixel_measures(match, points, alignment, changes, local)
        return Findings(match, alignment, changes, local, tuple(measures[name] for name in MEASURES))

    def weigh(self, pair: PreparedPair, findings: Findings) -> Comparison:
        alignment, changes = findings.alignment, findings.changes
        answers = self._classifier.answers(findings.measures)[:, 0].tolist()
        score, measures = (SURE, ()) if findings.unchanged else (prod(answers), findings.measures)
        evidence = (
            wording.changes_evidence(changes),
            wording.local_evidence(findings.match, findings.local),
            *([wording.answers_evidence("classifier", answers, seconds_apart(pair.a, pair.b))] if measures else []),
        )
        if score >= RETAKE_FROM:
            kind, change = PairKind.RETAKE, wording.name_change(pair.first, pair.second, alignment, changes)
        else:
            kind, change = None, wording.name_difference(answers)
        return pair.conclude(kind, score, change, alignment, *evidence).amended(measures=measures)

    def _stored_measures(self, a: ComparedPicture, b: ComparedPicture, rotation: int) -> dict[str, float]:
        first, second = (log(each.metadata.width / each.metadata.height) for each in (a, b))
        reshaping = abs(first + second if (a.rotation - rotation) % 180 else first - second)
        return stored_measures(self._match(a, b, rotation), reshaping, seconds_apart(a, b))

    def _match_cells(self, a: ComparedPicture, b: ComparedPicture, rotation: int) -> CellMatch:
        return match_cells(self._cells(a, a.rotation), self._cells(b, rotation))

    def _describe(self, picture: ComparedPicture, rotation: int) -> Cells:
        signature = picture.signature
        if rotation != picture.rotation:
            signature = self._backend.sign(self._backend.describe(turned(self._prepared(picture).preview, rotation)))
        return cells_of(signature, self._model.regions(signature))

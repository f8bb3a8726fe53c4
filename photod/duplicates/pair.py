"""Two pictures under comparison, and the result with its working."""

from dataclasses import dataclass, replace
from typing import Self

from photod.catalog.kinds import PairKind
from photod.duplicates.align import Alignment
from photod.duplicates.circumstances import two_exposures
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.prepared_picture import PreparedPicture
from photod.duplicates.verdict import Evidence, Verdict
from photod.duplicates.wording import alignment_evidence


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    pictures: tuple[PreparedPicture, PreparedPicture]  # in the order of their hashes, in which every pair is compared
    alignment: Alignment | None

    def amended(self, **fields: object) -> Self:
        return replace(self, verdict=replace(self.verdict, **fields))  # type: ignore[arg-type]


@dataclass(frozen=True)
class PreparedPair:
    a: ComparedPicture
    b: ComparedPicture
    first: PreparedPicture
    second: PreparedPicture
    mirrored: bool = False  # the first picture is a's mirror image

    @property
    def two_exposures(self) -> bool:
        return two_exposures(self.a, self.b)

    def in_the_mirror(self) -> Self:
        return replace(self, first=self.first.mirrored, mirrored=True)

    def conclude(
        self, kind: PairKind | None, score: float, change: str, alignment: Alignment | None, *evidence: Evidence
    ) -> Comparison:
        if alignment:
            evidence = (alignment_evidence(alignment), *evidence)
        verdict = Verdict(kind, score, change, alignment.turn if alignment else 0, evidence)
        return Comparison(verdict, (self.first, self.second), alignment)

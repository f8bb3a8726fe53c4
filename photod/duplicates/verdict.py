"""What the detector says of two pictures."""

from dataclasses import dataclass
from typing import Literal

from photod.catalog.pairs import Better

Kind = Literal["exact", "copy", "edit", "retake"]


@dataclass(frozen=True)
class Evidence:
    stage: str
    finding: str


@dataclass(frozen=True)
class Verdict:
    kind: Kind | None  # None: not duplicates
    score: float  # 0 to 1: how likely a person is to call the two duplicates
    change: str  # what differs, in a word or two
    turn: int = 0  # the clockwise degrees that take the first picture, as displayed, to the second
    evidence: tuple[Evidence, ...] = ()
    measures: tuple[float, ...] = ()  # the input of the learned decision; empty if it was not asked
    better: Better | None = None  # of copies; `A` is the first picture

"""One group under review, and what the user has marked in it so far."""

from functools import cache

from photod.actions.review.decisions import ReviewDecision, copies_that_follow
from photod.actions.trash_checks import TrashCandidate, TrashChecker
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.catalog.kinds import GroupKind
from photod.errors import PhotodError
from photod.operations.reporting import relation
from photod.text import counted


class GroupMarks:
    """Members are known by their place in the group, which stays the same when another becomes the keeper."""

    def __init__(self, catalog: Catalog, checker: TrashChecker, group: Group) -> None:
        self.group, self.members = group, group.members
        self.keeper = 0
        self.seen: set[int] = set()  # the front end adds each place that it has shown
        self._catalog, self._checker = catalog, checker
        self._kept: dict[int, bool] = {}

        @cache  # a group may have hundreds of files, of which a few are on the screen
        def examine(place: int, keeper: int, merge: bool) -> TrashCandidate:
            return checker.examine(self.members[place], self.members[keeper], group.kind == GroupKind.COPY, merge)

        self._examine = examine

    def candidate(self, place: int, merge: bool = False) -> TrashCandidate:
        return self._examine(place, self.keeper, merge)

    def is_kept(self, place: int, merge: bool = False) -> bool:
        """A file that would be held back starts as kept."""
        if place == self.keeper or self.candidate(place).bar:
            return True
        return self._kept.get(place, bool(self.candidate(place, merge).held))

    def can_merge(self, place: int) -> bool:
        """Whether all that holds this file back can be written to the keeper's sidecar."""
        return place != self.keeper and bool(self.candidate(place).lacking) and not self.candidate(place, True).held

    def pick(self, place: int) -> None:
        """Make this file the keeper. A mark for the trash lapses where it would now lose something else."""
        before = {other: self.candidate(other).held for other, kept in self._kept.items() if not kept}
        self._kept.pop(place, None)
        self.keeper = place
        for other, held in before.items():
            if other != place and self.candidate(other).held not in (held, None):
                del self._kept[other]

    def mark(self, place: int, keep: bool) -> None:
        """Raises PhotodError, with the reason, for a file that cannot go."""
        if place == self.keeper:
            if not keep:
                raise PhotodError("This is the keeper. Pick another keeper first.")
        elif not keep and (bar := self.candidate(place).bar):
            raise PhotodError(f"This one stays: {bar}.")
        else:
            self._kept[place] = keep

    def remark(self, place: int) -> str:
        """Why it is the keeper, or how it relates to the keeper."""
        if place == self.keeper:
            return self.group.reason if place == 0 else "you chose it"
        return str(relation(self._catalog, self.members[self.keeper], self.members[place]))

    def warnings(self, place: int) -> list[str]:
        """Why it starts as kept, and what would go with it."""
        if place == self.keeper:
            return []
        candidate = self.candidate(place)
        along = [companion.path.name for companion in candidate.companions]
        if not candidate.bar and (copies := copies_that_follow(self._catalog, self._checker, candidate)):
            along.append(counted(len(copies), "copy", "copies"))
        return [*filter(None, [candidate.held]), *([f"goes with {', '.join(along)}"] if along else [])]

    def relative_sharpness(self, member: Member) -> float:
        sharpest = max(other.picture.appearance.sharpness for other in self.members)
        return member.picture.appearance.sharpness / (sharpest or 1)

    def first_unseen(self) -> int | None:
        """The first place that must be shown before accepting: no edit or retake may go unseen."""
        unseen = (place for place in range(len(self.members)) if place not in self.seen)
        return next(unseen, None) if self.group.kind == GroupKind.SIMILAR else None

    def decision(self, merge: bool = False) -> ReviewDecision:
        going = [self.candidate(place, merge) for place in range(len(self.members)) if not self.is_kept(place, merge)]
        return ReviewDecision(self.group, self.members[self.keeper], going, merge=merge)

    def keeping_all(self, different: bool) -> ReviewDecision:
        return ReviewDecision(self.group, self.members[self.keeper], different=different)

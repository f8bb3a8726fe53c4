"""One group on the screen, and what the user has marked in it so far."""

from functools import cache

from photod.actions.review_decisions import ReviewDecision, copies_that_follow
from photod.actions.trash_checks import TrashCandidate, examine
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.config import Config
from photod.operations.reporting import relation
from photod.text import counted


class GroupMarks:
    """Members are known by their place in the group, which stays the same when another becomes the keeper."""

    def __init__(self, catalog: Catalog, config: Config, group: Group) -> None:
        self.group, self.members = group, group.members
        self.keeper = self.cursor = 0
        self.seen: set[int] = set()
        self._catalog, self._config = catalog, config
        self._marks: dict[int, bool] = {}

        @cache  # a group may have hundreds of files, of which a few are on the screen
        def spare(place: int, keeper: int) -> TrashCandidate:
            return examine(catalog, config, self.members[place], self.members[keeper], group.kind == "copy")

        self._spare = spare

    def spare(self, place: int) -> TrashCandidate:
        return self._spare(place, self.keeper)

    def is_kept(self, place: int) -> bool:
        """A file that holds something which the keeper lacks starts as kept."""
        if place == self.keeper or self.spare(place).bar:
            return True
        return self._marks.get(place, bool(self.spare(place).losses))

    def pick(self, place: int) -> None:
        self._marks.pop(self.keeper, None)
        self.keeper = self.cursor = place

    def toggle(self) -> str | None:
        """Returns why not, if the mark cannot change."""
        if self.cursor == self.keeper:
            return "This is the keeper. Move to another with the arrow keys, or pick another keeper by its number."
        if bar := self.spare(self.cursor).bar:
            return f"This one stays: {bar}."
        self._marks[self.cursor] = not self.is_kept(self.cursor)
        return None

    def remark(self, place: int) -> str:
        if place == self.keeper:
            return self.group.reason if place == 0 else "you chose it"
        return str(relation(self._catalog, self.members[self.keeper], self.members[place]))

    def warnings(self, place: int) -> list[str]:
        if place == self.keeper:
            return []
        spare = self.spare(place)
        along = [path.name for path in spare.companions]
        if copies := copies_that_follow(self._catalog, self._config, spare):
            along.append(counted(len(copies), "copy", "copies"))
        warnings = [spare.held] if spare.held else []
        return [*warnings, f"goes with {', '.join(along)}"] if along and not spare.bar else warnings

    def relative_sharpness(self, member: Member) -> float:
        return member.picture.appearance.sharpness / (
            max(other.picture.appearance.sharpness for other in self.members) or 1
        )

    def first_unseen(self) -> int | None:
        """No edit or retake may go that was never on the screen."""
        unseen = (place for place in range(len(self.members)) if place not in self.seen)
        return next(unseen, None) if self.group.kind == "similar" else None

    def decision(self) -> ReviewDecision:
        going = [self.spare(place) for place in range(len(self.members)) if not self.is_kept(place)]
        return ReviewDecision(self.group, self.members[self.keeper], going)

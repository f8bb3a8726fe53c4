"""Carrying out what a person decided about one group."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from photod.actions.session import Session
from photod.actions.trash import Mover
from photod.actions.trash_checks import TrashCandidate, examine
from photod.catalog import groups, journal, verdicts
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.config import Config


@dataclass(frozen=True)
class ReviewDecision:
    group: Group
    keeper: Member
    going: Sequence[TrashCandidate] = ()  # the other members are kept
    different: bool = False  # they are not duplicates at all


def carry_out(session: Session, decision: ReviewDecision) -> Mover:
    """Only what did go is recorded as agreed, so a file that could not be moved comes up again."""
    catalog, group, keeper, mover = session.catalog, decision.group, decision.keeper, Mover(session)
    gone = [spare.member for spare in decision.going if _trash(session, mover, spare)]
    if decision.going and not gone:
        return mover
    offered = {spare.member.file_id for spare in decision.going}
    kept = [member.picture.id for member in group.members if member.file_id not in offered]
    with journal.recording(catalog, session.action_id, *verdicts.TABLES):
        for picture_id in {member.picture.id for member in gone} - set(kept):
            verdicts.give(catalog, keeper.picture.id, picture_id, "duplicate")
        for a, b in combinations(set(kept), 2):
            verdicts.give(catalog, a, b, "different" if decision.different else "keep")
        for picture_id in {id_ for id_ in kept if kept.count(id_) > 1}:
            verdicts.give(catalog, picture_id, picture_id, "keep")
        if keeper.file_id != group.keeper.file_id and not decision.different:
            verdicts.choose_keeper(catalog, group.kind, keeper.picture.id, keeper.file_id)
    return mover


def copies_that_follow(catalog: Catalog, config: Config, spare: TrashCandidate) -> list[Member]:
    """A shot that is given up takes its plain copies along, or the best of them would be offered in its place."""
    member = spare.member
    group_id = None if spare.same_picture else verdicts.copy_group_led_by(catalog, member.file_id, member.picture.id)
    group = groups.load(catalog, group_id) if group_id else None
    return [copy for copy in (group.others if group else ()) if not examine(catalog, config, copy, member).held]


def _trash(session: Session, mover: Mover, spare: TrashCandidate) -> bool:
    copies = copies_that_follow(session.catalog, session.config, spare)
    if not mover.trash(spare, picked=bool(spare.losses) or not spare.same_picture):
        return False
    for copy in copies:
        mover.trash(examine(session.catalog, session.config, copy, spare.keeper, same_picture=False), picked=True)
    return True

"""Carrying out what a person decided about one group, and undoing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from photod.actions.session import Session
from photod.actions.trash import Mover, Trashed
from photod.actions.trash_checks import TrashCandidate, TrashChecker
from photod.actions.undo import undo
from photod.catalog import groups, journal, verdicts
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.catalog.kinds import UserVerdict
from photod.text import counted, file_size


@dataclass(frozen=True)
class ReviewDecision:
    group: Group
    keeper: Member
    going: Sequence[TrashCandidate] = ()  # the other members are kept
    different: bool = False  # they are not duplicates at all
    merge: bool = False  # the facts of those that go are first written to the keeper's sidecar


@dataclass(frozen=True)
class ReviewOutcome:
    message: str = ""
    problems: tuple[str, ...] = ()
    action_id: int | None = None  # None if there is nothing to undo
    files: int = 0  # that went to the trash
    size: int = 0


def carry_out(session: Session, decision: ReviewDecision) -> ReviewOutcome:
    """Only what did go is recorded as agreed, so a file that could not be moved comes up again."""
    checker = TrashChecker(session.catalog, session.config)
    mover = Mover(session, checker)
    gone = [one.member for one in decision.going if _trash(session.catalog, checker, mover, one, decision.merge)]
    done = mover.finish()
    if gone or not decision.going:
        _record(session, decision, gone)
    action, message = _described(decision, done)
    session.conclude(action)
    problems = tuple(f"{path.name} was not trashed: {reason}." for path, reason in done.held)
    return ReviewOutcome(message, problems, session.action_id if session.begun else None, len(done.moved), done.size)


def skip(session: Session, group: Group) -> ReviewOutcome:
    verdicts.skip(session.catalog, group.id)
    return ReviewOutcome("Skipped.")


def take_back(session: Session, group: Group, done: ReviewOutcome) -> ReviewOutcome:
    verdicts.unskip(session.catalog, [group.id])
    if done.action_id is None:
        return ReviewOutcome("Back one group.")
    last = journal.newest_first(session.catalog, 1)
    if not last or last[0].id < done.action_id:
        return ReviewOutcome("That had been undone already.")
    if last[0].id > done.action_id:
        return ReviewOutcome(problems=("Another command has acted since; see `photod undo --list`.",))
    undone = undo(session.catalog, session.config, last[0])
    emptied = " The trash has been emptied since, so no file came back." if undone.deleted else ""
    return ReviewOutcome(f"Undid: {last[0].description}.{emptied}", tuple(undone.problems))


def copies_that_follow(catalog: Catalog, checker: TrashChecker, candidate: TrashCandidate) -> list[Member]:
    """A shot that is given up takes its plain copies along, or the best of them would be offered in its place."""
    member = candidate.member
    group_id = None if candidate.is_copy else verdicts.copy_group_led_by(catalog, member.file_id, member.picture.id)
    group = groups.load(catalog, group_id) if group_id else None
    return [copy for copy in (group.others if group else ()) if not checker.examine(copy, member).held]


def _trash(catalog: Catalog, checker: TrashChecker, mover: Mover, candidate: TrashCandidate, merge: bool) -> bool:
    copies = copies_that_follow(catalog, checker, candidate)
    if not mover.trash(candidate, picked=bool(candidate.held) or not candidate.is_copy, merge=merge):
        return False
    for copy in copies:
        mover.trash(checker.examine(copy, candidate.keeper, is_copy=False), picked=True)
    return True


def _record(session: Session, decision: ReviewDecision, gone: Sequence[Member]) -> None:
    catalog, group, keeper = session.catalog, decision.group, decision.keeper
    offered = {candidate.member.file_id for candidate in decision.going}
    kept = [member.picture.id for member in group.members if member.file_id not in offered]
    with journal.recording(catalog, session.action_id, *verdicts.TABLES):
        for picture_id in {member.picture.id for member in gone} - set(kept):
            verdicts.give(catalog, keeper.picture.id, picture_id, UserVerdict.DUPLICATE)
        for a, b in combinations(set(kept), 2):
            verdicts.give(catalog, a, b, UserVerdict.DIFFERENT if decision.different else UserVerdict.KEEP)
        for picture_id in {id_ for id_ in kept if kept.count(id_) > 1}:
            verdicts.give(catalog, picture_id, picture_id, UserVerdict.KEEP)
        if keeper.file_id != group.keeper.file_id and not decision.different:
            verdicts.choose_keeper(catalog, group.kind, keeper.picture.id, keeper.file_id)


def _described(decision: ReviewDecision, done: Trashed) -> tuple[str | None, str]:
    """The journal's entry, and the message."""
    name, count = decision.keeper.path.name, counted(len(done.moved), "file")
    if decision.going:
        merged = "".join(f"; merged into {sidecar.name}" for sidecar in done.sidecars)
        action = f"trash {count}, keeping {name}{merged}" if done.moved or merged else None
        return action, f"Kept {name}{merged}; {count} ({file_size(done.size)}) to the trash."
    if decision.different:
        return f"mark {name} and its group as not duplicates", "Not duplicates: noted."
    return f"keep all in the group of {name}", "Kept them all."

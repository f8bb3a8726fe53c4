"""The review's changes to the disk and the catalog. They are made in order on one thread, so no key waits for them."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from photod.actions.review_decisions import ReviewDecision, carry_out
from photod.actions.session import Session, acting
from photod.actions.undo import undo
from photod.catalog import journal, verdicts
from photod.catalog.database import open_catalog
from photod.config import Config
from photod.errors import PhotodError
from photod.text import counted, file_size


@dataclass(frozen=True)
class ReviewOutcome:
    message: str = ""
    problems: tuple[str, ...] = ()
    action_id: int | None = None
    files: int = 0
    size: int = 0


class ReviewWriter:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._thread = ThreadPoolExecutor(1)

    def decide(self, decision: ReviewDecision) -> Future[ReviewOutcome]:
        return self._submit(lambda session: _decide(session, decision))

    def skip(self, group_id: int) -> Future[ReviewOutcome]:
        def skip(session: Session) -> ReviewOutcome:
            verdicts.skip(session.catalog, group_id)
            return ReviewOutcome("Skipped.")

        return self._submit(skip)

    def undo(self, group_id: int, done: Future[ReviewOutcome]) -> Future[ReviewOutcome]:
        return self._submit(lambda session: _undo(session, group_id, done.result()))

    def close(self) -> None:
        """Waits for what was asked."""
        self._thread.shutdown()

    def _submit(self, job: Callable[[Session], ReviewOutcome]) -> Future[ReviewOutcome]:
        def run() -> ReviewOutcome:
            try:
                with (
                    open_catalog(self._config.catalog) as catalog,
                    acting(catalog, self._config, "review a group (cut short)") as session,
                ):
                    return job(session)
            except (PhotodError, OSError) as error:
                return ReviewOutcome(problems=(str(error),))

        return self._thread.submit(run)


def _decide(session: Session, decision: ReviewDecision) -> ReviewOutcome:
    mover, name = carry_out(session, decision), decision.keeper.path.name
    count, size = len(mover.moved), sum(entry.size for entry in mover.moved)
    if decision.going:
        action = f"trash {counted(count, 'file')}, keeping {name}" if count else None
        message = f"Kept {name}; {counted(count, 'file')} ({file_size(size)}) to the trash."
    elif decision.different:
        action, message = f"mark {name} and its group as not duplicates", "Not duplicates: noted."
    else:
        action, message = f"keep all in the group of {name}", "Kept them all."
    session.conclude(action)
    problems = tuple(f"{path.name} was not trashed: {reason}." for path, reason in mover.held)
    return ReviewOutcome(message, problems, session.action_id if session.begun else None, count, size)


def _undo(session: Session, group_id: int, done: ReviewOutcome) -> ReviewOutcome:
    verdicts.unskip(session.catalog, [group_id])
    if done.action_id is None:
        return ReviewOutcome("Back one group.")
    last = journal.newest_first(session.catalog, 1)
    if not last or last[0].id > done.action_id:
        return ReviewOutcome(problems=("Another command has acted since; see `photod undo --list`.",))
    if last[0].id < done.action_id:
        return ReviewOutcome("That had been undone already.")
    undone = undo(session.catalog, session.config, last[0])
    emptied = " The trash has been emptied since, so no file came back." if undone.deleted else ""
    return ReviewOutcome(f"Undid: {last[0].description}.{emptied}", tuple(undone.problems))

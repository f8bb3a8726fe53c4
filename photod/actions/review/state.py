"""A review under way: the current group, the decisions so far, and their undoing."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache

from PIL import Image

from photod.actions.review import decisions
from photod.actions.review.decisions import ReviewOutcome
from photod.actions.review.marks import GroupMarks
from photod.actions.review.queue import ReviewQueue
from photod.actions.session import Session, acting, prepare
from photod.actions.trash_checks import TrashChecker
from photod.catalog import overview
from photod.catalog.database import Catalog, open_catalog
from photod.catalog.groups import Group, Member
from photod.catalog.kinds import GroupKind
from photod.catalog.selection import Scope
from photod.config import Config
from photod.errors import PhotodError, UnreadablePhoto
from photod.operations.previews import upright_preview
from photod.text import counted, file_size

_GROUPS_AHEAD, _PICTURES_AHEAD = 2, 4
_PICTURES_KEPT = 32


class Review:
    """Show `marks`, change them, then call `accept`, `keep_all` or `skip`; `marks` is then the next group's.

    Decisions are carried out in order on another thread, so none keeps the user waiting. Each returns a future.
    """

    def __init__(self, catalog: Catalog, config: Config, scope: Scope, restart: bool) -> None:
        self._catalog, self._config = catalog, config
        self._checker, self._queue = TrashChecker(catalog, config), ReviewQueue(catalog, scope, restart)
        self._writer, self._painter = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._request = lru_cache(_PICTURES_KEPT)(lambda member: self._painter.submit(self._paint, member))
        self._history: list[tuple[Group, Future[ReviewOutcome]]] = []
        self.backlog = overview.backlog(catalog)  # when it began; with any, more groups may come
        self.marks: GroupMarks | None = None  # None when no group is left
        self.refresh()

    @property
    def position(self) -> tuple[int, int]:
        """The current group's number, and how many there are."""
        return len(self._history) + 1, len(self._history) + len(self._queue)

    @property
    def outcomes(self) -> list[Future[ReviewOutcome]]:
        """Of the decisions that stand, oldest first."""
        return [outcome for _, outcome in self._history]

    def summary(self) -> str:
        done = [outcome.result() for outcome in self.outcomes if outcome.done()]
        decided = counted(sum(outcome.action_id is not None for outcome in done), "group")
        files, size = sum(outcome.files for outcome in done), sum(outcome.size for outcome in done)
        return f"Decided {decided}; {counted(files, 'file')} ({file_size(size)}) went to the trash."

    def refresh(self) -> bool:
        """Bring `marks` up to date, since a decision may take files of the next group along. True if it changed."""
        if (group := self._queue.current()) is None:
            wait(self.outcomes[-1:])
            self._queue.refill()
            group = self._queue.current()
        if group == (self.marks.group if self.marks else None):
            return False
        self.marks = GroupMarks(self._catalog, self._checker, group) if group else None
        return True

    def accept(self, merge: bool = False) -> Future[ReviewOutcome]:
        """Trash the files that are so marked. With `merge`, also those whose facts the keeper's sidecar can take."""
        marks = self._current()
        if marks.first_unseen() is not None:
            raise PhotodError("Some of this group's photos have not been shown yet.")
        decision = marks.decision(merge)
        if merge and not any(candidate.merge for candidate in decision.going):
            held = (marks.candidate(place, True).held for place in range(len(marks.members)) if place != marks.keeper)
            raise PhotodError(f"Nothing to merge: {next(filter(None, held), 'the keeper lacks none of their facts')}.")
        return self._move_on(lambda session: decisions.carry_out(session, decision))

    def keep_all(self, different: bool = False) -> Future[ReviewOutcome]:
        """Never ask about this group again. With `different`, also learn that they are not duplicates."""
        decision = self._current().keeping_all(different)
        return self._move_on(lambda session: decisions.carry_out(session, decision))

    def skip(self) -> Future[ReviewOutcome]:
        group = self._current().group
        return self._move_on(lambda session: decisions.skip(session, group))

    def undo(self) -> ReviewOutcome:
        """Reverse this review's last decision, and make its group the current one. It waits for that."""
        if not self._history:
            return ReviewOutcome("Nothing to undo in this review. `photod undo` reaches earlier ones.")
        group, done = self._history[-1]
        outcome = self._submit(lambda session: decisions.take_back(session, group, done.result())).result()
        if not outcome.problems:
            self._history.pop()
            self._queue.put_back(group)
            self.marks = None
            self.refresh()
        return outcome

    def picture(self, member: Member) -> Image.Image | None:
        """A small upright picture, or None where neither the cache nor the file has it."""
        return self._request(member).result()

    def look_ahead(self) -> list[Future[Image.Image | None]]:
        """Start on the first pictures of the coming groups, and return those of the next."""
        coming = self._queue.upcoming(_GROUPS_AHEAD)
        pictures = [[self._request(member) for member in group.members[:_PICTURES_AHEAD]] for group in coming]
        for group in coming[:1]:  # the checker remembers what it has read
            for member in group.members[1:_PICTURES_AHEAD]:
                self._checker.examine(member, group.keeper, group.kind == GroupKind.COPY)
        return pictures[0] if pictures else []

    def close(self) -> None:
        """Wait for the decisions that were made."""
        self._painter.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _current(self) -> GroupMarks:
        if self.marks is None:
            raise PhotodError("There is no group left to review.")
        return self.marks

    def _move_on(self, job: Callable[[Session], ReviewOutcome]) -> Future[ReviewOutcome]:
        group, outcome = self._current().group, self._submit(job)
        self._history.append((group, outcome))
        self._queue.advance(group)
        self.refresh()
        return outcome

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

        return self._writer.submit(run)

    def _paint(self, member: Member) -> Image.Image | None:
        try:
            return upright_preview(self._config, member.picture, member.path)
        except UnreadablePhoto:
            return None


@contextmanager
def reviewing(catalog: Catalog, config: Config, scope: Scope, restart: bool) -> Iterator[Review]:
    prepare(catalog, config)
    review = Review(catalog, config, scope, restart)
    try:
        yield review
    finally:
        review.close()

"""What lasts from one request to the next: the review, a plan that awaits a yes, and messages."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

from flask import current_app, g

from photod.config import Config
from photod.library import Library

if TYPE_CHECKING:
    from photod.actions.review.state import Review


class Notice(NamedTuple):
    text: str
    is_problem: bool = False


class BrowserSession:
    """A Library belongs to one thread, so changes, plans and the review all run on this one, in order."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.notices: deque[Notice] = deque()
        self.plan: Any = None
        self.step = 0  # counts what was done, so that a page which is out of date cannot decide anything
        self._thread, self._open, self._reviewing = ThreadPoolExecutor(1), ExitStack(), ExitStack()
        self._library = self.run(lambda: self._open.enter_context(Library.open(config=config)))
        self._review: Review | None = None

    def run[Result](self, job: Callable[[], Result]) -> Result:
        return self._thread.submit(job).result()

    def later(self, job: Callable[[], object]) -> None:
        self._thread.submit(job)

    def change[Result](self, operation: Callable[[Library], Result]) -> Result:
        """Run an operation. The review starts afresh after it, since its groups may have changed."""

        def job() -> Result:
            self.end_review()
            return operation(self._library)

        return self.run(job)

    def review(self, restart: bool = False) -> Review:
        """Call this within `run`."""
        if restart:
            self.end_review()
        if self._review is None:
            self._review = self._reviewing.enter_context(self._library.review(restart=restart))
        return self._review

    def end_review(self) -> None:
        self.step += 1
        self._reviewing.close()
        self._review = None

    def close(self) -> None:
        """Wait for the decisions that were made."""
        self.run(self.end_review)
        self.run(self._open.close)
        self._thread.shutdown()


def session() -> BrowserSession:
    return current_app.extensions["photod"]


def library() -> Library:
    """This request's own, for reading."""
    if "library" not in g:
        g.closing = ExitStack()
        g.library = g.closing.enter_context(Library.open(config=session().config))
    return g.library


def tell(text: str, is_problem: bool = False) -> None:
    """Show this on the next page."""
    session().notices.append(Notice(text, is_problem))

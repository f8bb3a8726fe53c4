"""The review screen: a group's photos side by side, and a key for each decision."""

import asyncio
import gc
import subprocess
from collections.abc import Callable
from concurrent.futures import Future
from typing import ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from photod.actions.review.decisions import ReviewOutcome
from photod.actions.review.marks import GroupMarks
from photod.actions.review.state import Review
from photod.errors import PhotodError
from photod.text import counted, printable
from photod.ui import report
from photod.ui.review.cards import Card
from photod.ui.review.help import Help

_MOST_CARDS, _NARROWEST_CARD = 4, 26
_SETTLE = 0.1  # seconds left to the group on the screen, before work starts on the next
_KEYS = (
    "[b]enter[/] accept  [b]m[/] merge  [b]1-9[/] keeper  [b]← →[/] move  [b]space[/] keep too  [b]a[/] keep all  "
    "[b]n[/] not\xa0duplicates  [b]s[/] skip  [b]u[/]\xa0undo  [b]o[/] open  [b]?[/] help  [b]q[/] quit"
)


class DecisionDone(Message):
    def __init__(self, outcome: Future[ReviewOutcome]) -> None:
        super().__init__()
        self.outcome = outcome


class ReviewScreen(App[None]):
    TITLE = "photod review"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { color: $foreground; }  /* the app's own comes too late for the first frame in sixel mode */
    #heading { height: 1; background: $panel; text-wrap: nowrap; }
    #cards, #end { height: 1fr; }
    #end { content-align: center middle; text-align: center; }
    #status { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    #keys { background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept"),
        Binding("m,M", "accept(True)"),
        *(Binding(str(place + 1), f"pick({place})") for place in range(9)),
        Binding("k,K", "pick"),
        Binding("left,h", "move(-1)"),
        Binding("right,l", "move(1)"),
        Binding("space", "mark"),
        Binding("a,A", "keep_all"),
        Binding("n,N", "keep_all(True)"),
        Binding("s,S", "skip"),
        Binding("u,U,ctrl+z", "undo"),
        Binding("o,O", "open"),
        Binding("question_mark,f1", "help"),
        Binding("q,Q,ctrl+c", "quit"),
    ]

    def __init__(self, review: Review, blocks: bool = False) -> None:
        super().__init__()
        self._review, self._cursor = review, 0
        self._cards = [Card(blocks) for _ in range(_MOST_CARDS)]
        self._heading, self._end, self._status = Static(id="heading"), Static(id="end"), Static(id="status")
        self._row = Horizontal(*self._cards, id="cards")

    @property
    def _marks(self) -> GroupMarks:
        assert self._review.marks  # `check_action` sees to that
        return self._review.marks

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._row, self._end, self._status, Static(_KEYS, id="keys"))

    def on_mount(self) -> None:
        gc.freeze()  # a sweep through all that is imported would hold up a frame
        self._say(report.unfinished(self._review.backlog) or "")
        self._show_group()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._review.marks is not None or action in ("undo", "help", "quit")

    def _show_group(self) -> None:
        self._cursor = 0
        self._draw()
        self._look_ahead()

    @work(exclusive=True)
    async def _look_ahead(self) -> None:
        await asyncio.sleep(_SETTLE)
        pictures = self._review.look_ahead()
        across = self._across(len(pictures))
        for picture in pictures[:across]:
            self._cards[0].prepare(await asyncio.shield(asyncio.wrap_future(picture)), self.size.width // across)

    def _across(self, count: int) -> int:
        return max(1, min(count, _MOST_CARDS, self.size.width // _NARROWEST_CARD))

    def _draw(self) -> None:
        marks = self._review.marks
        self._row.display, self._end.display = marks is not None, marks is None
        if marks is None:
            self._heading.update(self.TITLE)
            self._end.update(f"No more groups.\n\n{self._review.summary()}")
            return
        count = len(marks.members)
        across = self._across(count)
        first = min(self._cursor // across * across, count - across)
        for place, card in enumerate(self._cards, first):
            card.display = place < first + across
            if card.display:
                picture = self._review.picture(marks.members[place])
                card.show(marks, place, picture, self.size.width // across, place == self._cursor)
                marks.seen.add(place)
        photos = f"photos {first + 1}-{first + across} of {count}" if across < count else counted(count, "photo")
        number, total = self._review.position
        kind = report.HEADINGS[marks.group.kind]
        self._heading.update(f" [b]{kind}[/]  ·  group {number:,} of {total:,}  ·  {photos}", layout=False)

    def _say(self, text: str, style: str = "") -> None:
        self._status.update(Content.styled(printable(text), style), layout=False)

    def _tell(self, outcome: ReviewOutcome) -> None:
        self._say(" ".join(outcome.problems) or outcome.message, "bold $error" if outcome.problems else "")

    def _decide(self, decide: Callable[[], Future[ReviewOutcome]]) -> None:
        try:
            outcome = decide()
        except PhotodError as error:
            self._say(str(error))
        else:
            outcome.add_done_callback(lambda _: self.post_message(DecisionDone(outcome)))
            self._show_group()

    def on_decision_done(self, done: DecisionDone) -> None:
        if done.outcome in self._review.outcomes:
            self._tell(done.outcome.result())
        if self._review.refresh():
            self._show_group()

    def action_accept(self, merge: bool = False) -> None:
        if (unseen := self._marks.first_unseen()) is None:
            self._decide(lambda: self._review.accept(merge))
        else:
            self._cursor = unseen
            self._say("More of this group. Enter accepts once you have seen them all.")
            self._draw()

    def action_keep_all(self, different: bool = False) -> None:
        self._decide(lambda: self._review.keep_all(different))

    def action_skip(self) -> None:
        self._decide(self._review.skip)

    def action_undo(self) -> None:
        self._tell(self._review.undo())
        self._show_group()

    def action_pick(self, place: int | None = None) -> None:
        if (place or 0) < len(self._marks.members):
            self._cursor = self._cursor if place is None else place
            self._marks.pick(self._cursor)
            self._draw()

    def action_move(self, step: int) -> None:
        self._cursor = (self._cursor + step) % len(self._marks.members)
        self._draw()

    def action_mark(self) -> None:
        self._say("")
        try:
            self._marks.mark(self._cursor, keep=not self._marks.is_kept(self._cursor))
        except PhotodError as error:
            self._say(str(error))
        self._draw()

    def action_open(self) -> None:
        path, quiet = self._marks.members[self._cursor].path, subprocess.DEVNULL
        try:
            subprocess.Popen(["xdg-open", path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
        except OSError:
            self._say("There is no xdg-open here to start a viewer with.", "bold $error")
        else:
            self._say(f"Asked the system's viewer to open {path.name}.")

    def action_help(self) -> None:
        self.push_screen(Help())

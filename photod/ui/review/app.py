"""The review screen: a group's photos side by side, and a key for each decision."""

import asyncio
import gc
import subprocess
from concurrent.futures import Future
from typing import ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from photod.actions.review_decisions import ReviewDecision
from photod.catalog.database import Catalog
from photod.catalog.groups import Group
from photod.catalog.overview import backlog
from photod.config import Config
from photod.text import counted, file_size, printable
from photod.ui import report
from photod.ui.review.cards import Card
from photod.ui.review.help import Help
from photod.ui.review.marks import GroupMarks
from photod.ui.review.queue import Queue
from photod.ui.review.writer import ReviewOutcome, ReviewWriter

_MOST_CARDS, _NARROWEST_CARD = 4, 26
_SETTLE = 0.1  # seconds left to the group on the screen, before work starts on the next
_KEYS = (
    "[b]enter[/] accept  [b]1-9[/] keeper  [b]← →[/] move  [b]space[/] keep too  [b]a[/] keep all  "
    "[b]n[/] not\xa0duplicates  [b]s[/] skip  [b]u[/] undo  [b]o[/] open  [b]?[/] help  [b]q[/] quit"
)


class Done(Message):
    def __init__(self, outcome: Future[ReviewOutcome]) -> None:
        super().__init__()
        self.outcome = outcome


class Review(App[None]):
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

    def __init__(
        self, catalog: Catalog, config: Config, queue: Queue, writer: ReviewWriter, blocks: bool = False
    ) -> None:
        super().__init__()
        self._catalog, self._config, self._queue, self._writer = catalog, config, queue, writer
        self._cards = [Card(blocks) for _ in range(_MOST_CARDS)]
        self._heading, self._end, self._status = Static(id="heading"), Static(id="end"), Static(id="status")
        self._row = Horizontal(*self._cards, id="cards")
        self.marks: GroupMarks | None = None
        self.history: list[tuple[Group, Future[ReviewOutcome]]] = []

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._row, self._end, self._status, Static(_KEYS, id="keys"))

    async def on_mount(self) -> None:
        gc.freeze()  # a sweep through all that is imported would hold up a frame
        self._say(report.unfinished(backlog(self._catalog)) or "")
        await self._take_next()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.marks is not None or action in ("undo", "help", "quit")

    async def _take_next(self) -> None:
        if (group := self._queue.current()) is None:
            if self.history:
                await asyncio.wrap_future(self.history[-1][1])
            self._queue.refill()
            group = self._queue.current()
        self.marks = GroupMarks(self._catalog, self._config, group) if group else None
        self._draw()
        self._look_ahead()

    @work(exclusive=True)
    async def _look_ahead(self) -> None:
        await asyncio.sleep(_SETTLE)
        pictures = self._queue.look_ahead()
        across = self._across(len(pictures))
        for picture in pictures[:across]:
            self._cards[0].prepare(await asyncio.shield(asyncio.wrap_future(picture)), self.size.width // across)

    def _across(self, count: int) -> int:
        return max(1, min(count, _MOST_CARDS, self.size.width // _NARROWEST_CARD))

    def _draw(self) -> None:
        marks = self.marks
        self._row.display, self._end.display = marks is not None, marks is None
        if marks is None:
            self._heading.update(self.TITLE)
            self._end.update(f"No more groups.\n\n{self.summary()}")
            return
        count = len(marks.members)
        across = self._across(count)
        first = min(marks.cursor // across * across, count - across)
        for place, card in enumerate(self._cards, first):
            card.display = place < first + across
            if card.display:
                card.show(marks, place, self._queue.picture(marks.members[place]), self.size.width // across)
                marks.seen.add(place)
        photos = f"photos {first + 1}-{first + across} of {count}" if across < count else counted(count, "photo")
        number, total = len(self.history) + 1, len(self.history) + len(self._queue)
        kind = report.HEADINGS[marks.group.kind]
        self._heading.update(f" [b]{kind}[/]  ·  group {number:,} of {total:,}  ·  {photos}", layout=False)

    def summary(self) -> str:
        outcomes = [outcome.result() for _, outcome in self.history if outcome.done()]
        decided = counted(sum(outcome.action_id is not None for outcome in outcomes), "group")
        files, size = sum(outcome.files for outcome in outcomes), sum(outcome.size for outcome in outcomes)
        return f"Decided {decided}; {counted(files, 'file')} ({file_size(size)}) went to the trash."

    def _say(self, text: str, style: str = "") -> None:
        self._status.update(Content.styled(printable(text), style), layout=False)

    def _tell(self, outcome: ReviewOutcome) -> None:
        self._say(" ".join(outcome.problems) or outcome.message, "bold $error" if outcome.problems else "")

    async def _move_on(self, marks: GroupMarks, outcome: Future[ReviewOutcome]) -> None:
        self.history.append((marks.group, outcome))
        outcome.add_done_callback(lambda _: self.post_message(Done(outcome)))
        self._queue.advance(marks.group)
        await self._take_next()

    async def on_done(self, done: Done) -> None:
        if any(outcome is done.outcome for _, outcome in self.history):
            self._tell(done.outcome.result())
        if self.marks and self._queue.current() != self.marks.group:  # some of it went along, as companions
            await self._take_next()

    async def action_accept(self) -> None:
        assert self.marks
        if (unseen := self.marks.first_unseen()) is not None:
            self.marks.cursor = unseen
            self._say("More of this group. Enter accepts once you have seen them all.")
            self._draw()
        else:
            await self._move_on(self.marks, self._writer.decide(self.marks.decision()))

    async def action_keep_all(self, different: bool = False) -> None:
        assert self.marks
        decision = ReviewDecision(self.marks.group, self.marks.members[self.marks.keeper], different=different)
        await self._move_on(self.marks, self._writer.decide(decision))

    async def action_skip(self) -> None:
        assert self.marks
        await self._move_on(self.marks, self._writer.skip(self.marks.group.id))

    async def action_undo(self) -> None:
        if not self.history:
            self._say("Nothing to undo in this review. `photod undo` reaches earlier ones.")
            return
        group, done = self.history[-1]
        outcome = await asyncio.wrap_future(self._writer.undo(group.id, done))
        self._tell(outcome)
        if not outcome.problems:
            self.history.pop()
            self._queue.put_back(group)
            await self._take_next()

    def action_pick(self, place: int | None = None) -> None:
        assert self.marks
        if (place or 0) < len(self.marks.members):
            self.marks.pick(self.marks.cursor if place is None else place)
            self._draw()

    def action_move(self, step: int) -> None:
        assert self.marks
        self.marks.cursor = (self.marks.cursor + step) % len(self.marks.members)
        self._draw()

    def action_mark(self) -> None:
        assert self.marks
        self._say(self.marks.toggle() or "")
        self._draw()

    def action_open(self) -> None:
        assert self.marks
        path, quiet = self.marks.members[self.marks.cursor].path, subprocess.DEVNULL
        try:
            subprocess.Popen(["xdg-open", path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
        except OSError:
            self._say("There is no xdg-open here to start a viewer with.", "bold $error")
        else:
            self._say(f"Asked the system's viewer to open {path.name}.")

    def action_help(self) -> None:
        self.push_screen(Help())

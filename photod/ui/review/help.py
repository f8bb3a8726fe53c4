"""The list of keys."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Static

_TEXT = """\
[b]enter[/]   accept: the files marked [$error]trash[/] go to the trash, with their companions
[b]m[/]       merge, then accept: dates, places, captions, names, keywords and
        ratings that the keeper lacks are first written to its sidecar
[b]1-9[/]     make that photo the keeper ([b]k[/]: the highlighted one)
[b]← →[/]     highlight another photo
[b]space[/]   keep the highlighted photo too, or mark it for the trash again
[b]a[/]       keep all: they are duplicates, but never ask again
[b]n[/]       not duplicates: never ask again, and learn from it
[b]s[/]       skip, until the other groups are done
[b]u[/]       undo the last decision, and again the one before
[b]o[/]       open the highlighted photo in the system's viewer
[b]q[/]       quit; the next review starts here

A file that holds something its keeper lacks starts as [$success]keep[/], as does
a similar shot from another day or camera, or a doubtful one.
Sharpness is given against the sharpest photo of the group.
Nothing is deleted until you run [b]photod trash --empty[/].

[dim]Press any key.[/]"""


class Help(ModalScreen[None]):
    DEFAULT_CSS: ClassVar[str] = """
    Help { align: center middle; background: $background; }
    Help > Static { width: auto; }
    """

    def compose(self) -> ComposeResult:
        yield Static(_TEXT)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.dismiss()

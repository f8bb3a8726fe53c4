"""One photo of a group: its picture, its facts, and what will become of it."""

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from photod.actions.review.marks import GroupMarks
from photod.text import file_size, printable
from photod.ui import report
from photod.ui.review.pictures import Blocks, Picture, picture_widget

_BAR, _BORDERS = 8, 2


class Card(Vertical):
    DEFAULT_CSS = """
    Card { border: round $foreground 35%; border-title-style: bold; border-title-color: $error; }
    Card.kept { border-title-color: $success; }
    Card.current { border: heavy $accent; }
    Card > Container { height: 1fr; align: center middle; }
    Card > .facts { height: 5; text-wrap: nowrap; text-overflow: ellipsis; }
    Card > .notes { height: 3; color: $warning; text-overflow: ellipsis; }
    """

    def __init__(self, blocks: bool) -> None:
        super().__init__()
        self._picture = picture_widget(blocks)
        self._facts, self._notes = Static(classes="facts"), Static(classes="notes")

    def compose(self) -> ComposeResult:
        yield Container(self._picture)
        yield self._facts
        yield self._notes

    def prepare(self, picture: Picture, width: int) -> None:
        if isinstance(self._picture, Blocks):
            self._picture.prepare(picture, width - _BORDERS)

    def show(self, marks: GroupMarks, place: int, picture: Picture, width: int, is_current: bool) -> None:
        self.styles.width, width = width, width - _BORDERS
        member, kept = marks.members[place], marks.is_kept(place)
        self.border_title = f"{place + 1}  {'KEEPER' if place == marks.keeper else 'keep' if kept else 'trash'}"
        self.set_class(kept, "kept")
        self.set_class(is_current, "current")
        if self._picture.image is not picture:
            self._picture.image = picture
        sharpness = marks.relative_sharpness(member)
        filled = round(_BAR * sharpness)
        lines = [
            (_end_of(printable(member.path.name), width), "bold"),
            (_end_of(printable(member.path.parent), width), "dim"),
            (f"{report.dimensions(member)}  {file_size(member.size)}  {member.picture.metadata.format}", ""),
            (report.taken(member), ""),
            (f"sharpness {'━' * filled}{'╌' * (_BAR - filled)} {sharpness:.0%}", ""),
        ]
        self._facts.update(Content("\n").join(Content.styled(*line) for line in lines), layout=False)
        notes = marks.warnings(place) + ([] if picture else ["cannot be read now"])
        notes = ["m merges it", *notes] if marks.can_merge(place) else notes
        remark = Content.styled(printable(marks.remark(place)), "$text-primary")
        self._notes.update(Content("\n").join([remark, Content(printable("; ".join(notes)))]), layout=False)


def _end_of(text: str, width: int) -> str:
    """Names of copies differ at the end."""
    if cell_len(text) <= width:
        return text
    text = text[-width:]
    while text and cell_len(text) >= width:
        text = text[1:]
    return f"…{text}"

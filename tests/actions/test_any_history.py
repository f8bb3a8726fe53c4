"""Random scans, imports, moves, verdicts, trashing, kills and undos never lose a picture."""

import random
import shutil

import pytest
from click.testing import CliRunner

from photod.actions.review.decisions import ReviewDecision, carry_out
from photod.actions.session import acting
from photod.actions.trash_checks import TrashChecker
from photod.catalog import selection
from photod.catalog.database import open_catalog
from photod.cli import photod
from tests.actions.helpers import TRASH, copy, interrupted, on_disk
from tests.photos import photo, save


class History:
    def __init__(self, library, seed):
        self.library, self.random, self.count = library, random.Random(seed), 0
        self.subjects = {}  # by hash: the photo that a file shows, or whose video it is
        for name in ("cat", "coffee", "rocket"):
            best = save(name, library.folder / name / "IMG.jpg")
            save(photo(name).reduce(2), library.folder / name / "small.jpg")
            copy(best, library.folder / name / "again.jpg")
            self.subjects |= {sha: name for path, sha in on_disk(library).items() if path.startswith(name)}
        for name in ("IMG.MOV", "again.MOV"):
            (library.folder / "cat" / name).write_text("clip")
        self.subjects[on_disk(library)["cat/IMG.MOV"]] = "clip"

    def attempt(self, *words):
        """It may refuse, or be killed, but must not crash."""
        if self.random.random() < 0.4:
            interrupted(self.library, self.random.randrange(14), *words, full_disk=self.random.random() < 0.2)
        else:
            assert CliRunner().invoke(photod, self.library.arguments(*words), catch_exceptions=False).exit_code < 2

    def some_photo(self):
        names = sorted(name for name in on_disk(self.library) if name.endswith("jpg"))
        return self.library.folder / self.random.choice(names)

    def new_place(self):
        self.count += 1
        (folder := self.library.folder / self.random.choice("abc")).mkdir(exist_ok=True)
        return folder / f"{self.count}.jpg"

    def scan(self):
        self.library.scan()

    def move(self):
        self.some_photo().rename(self.new_place())

    def duplicate(self):
        for _ in range(3):
            shutil.copy(self.some_photo(), self.new_place())
        self.scan()

    def delete_by_hand(self):
        """Someone removes a file, the keeper perhaps, knowing that there is a copy somewhere or in the trash."""
        path, visible = self.some_photo(), on_disk(self.library)
        self.library.run("trash", "--list")  # a killed move may have left one file under two names
        hashes = [*on_disk(self.library).values(), *on_disk(self.library, trashed=True).values()]
        if hashes.count(visible[self.library.name(path)]) > 1 and len(visible) > 3:
            path.unlink()

    def decide(self):
        config = self.library.config
        with open_catalog(config.catalog) as catalog, acting(catalog, config, "review") as session:
            for group in selection.loaded(catalog, selection.group_ids(catalog, selection.Scope())[:1]):
                keeper, *others = self.random.sample(group.members, len(group.members))
                spares = [TrashChecker(catalog, config).examine(other, keeper) for other in others]
                going = [spare for spare in spares if not spare.held and self.random.random() < 0.8]
                carry_out(session, ReviewDecision(group, keeper, going, different=not going))

    def trash(self):
        self.attempt("trash", "--copies", "--yes")

    def restore(self):
        self.attempt("trash", "--restore", self.some_photo().parent)

    def empty(self):
        self.attempt("trash", "--empty", "--yes")

    def file_away(self):
        source = self.some_photo().parent
        if not source.is_relative_to(filed := self.library.folder / "filed"):
            self.attempt("import", source, "--into", filed, "--yes", *self.random.choice([[], ["--move"]]))

    def undo(self):
        self.attempt("undo")


@pytest.mark.parametrize("seed", range(4))
def test_no_picture_is_ever_lost(library, seed):
    library.configure("workers = 1")
    home = History(library, seed)
    originals = {sha for name, sha in on_disk(library).items() if "IMG" in name}
    home.scan()
    steps = [home.scan, home.move, home.duplicate, home.delete_by_hand, home.decide, home.restore, home.empty]
    for step in home.random.choices(
        [*steps, home.trash, home.undo, home.file_away], [1, 2, 2, 2, 2, 2, 3, 5, 4, 4], k=35
    ):
        shown = {home.subjects.get(sha) for sha in on_disk(library).values()} - {None}
        step()
        visible, trashed = (set(on_disk(library, trashed).values()) for trashed in (False, True))
        assert originals <= visible | trashed, step
        if step != home.delete_by_hand:
            assert shown <= {home.subjects.get(sha) for sha in visible}, step

    listed = {row["trash_path"] for row in library.json("trash", "--list")}
    assert listed == {str(library.folder / name) for name in on_disk(library, trashed=True)}
    if listed:
        library.run("trash", "--restore", library.folder)
    home.scan()
    assert originals <= set(on_disk(library).values())
    present = {name for name, status in library.photos().items() if status == "present"}
    assert present == {name for name in on_disk(library) if name.endswith("jpg") and TRASH not in name}

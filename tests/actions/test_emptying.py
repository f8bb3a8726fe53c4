"""Emptying the trash looks at the files again, whatever was decided when they went."""

import os
from pathlib import Path

import pytest

from photod import Library
from tests.actions.helpers import copy, on_disk
from tests.photos import photo, save

EMPTY = ("trash", "--empty", "--yes")


@pytest.fixture
def small(library):
    library.configure("workers = 1")
    save("cat", library.folder / "phone" / "cat.jpg")
    return save(photo("cat").resize((300, 200)), library.folder / "album" / "cat.jpg")


def _trash_by_hand(library):
    with Library.open(config=library.config) as opened, opened.review() as review:
        review.marks.mark(1, keep=False)
        assert review.accept().result().problems == ()


def test_a_forgotten_keeper_vouches_for_nothing(library, small):
    library.scan()
    library.run("trash", "--copies", "--yes")
    library.run("forget", library.folder / "phone")
    assert "no longer in the catalog" in library.run(*EMPTY).stdout
    assert len(on_disk(library, trashed=True)) == 1


def test_what_an_earlier_release_trashed_in_bulk_is_accounted_for(library, small):
    small.write_bytes(small.read_bytes() + b"SoundShot_000RIFF")
    library.scan()
    _trash_by_hand(library)
    library.change("update trash set picked = 0, given_up = null, role = null")
    assert "lacks its embedded sound" in library.run(*EMPTY).stdout
    library.change("update trash set picked = 1")
    assert f"Lost with {small}: its embedded sound." in library.run(*EMPTY).stdout
    assert on_disk(library, trashed=True) == {}


def test_a_picked_file_is_spared_if_more_would_be_lost_than_was_said(library, small):
    os.setxattr(small, "user.xdg.tags", b"pets")
    for path in (small, library.folder / "phone" / "cat.jpg"):
        path.with_suffix(".MOV").write_text("clip")
    library.scan()
    _trash_by_hand(library)
    assert "the extended attribute user.xdg.tags." in library.run("trash", "--empty", input="n\n").stdout
    (library.folder / "phone" / "cat.MOV").unlink()
    assert "no longer has the video cat.MOV" in library.run(*EMPTY).stdout
    assert len(on_disk(library, trashed=True)) == 2


def test_a_keeper_that_goes_while_the_question_stands_spares_its_copy(library, small):
    library.scan()
    with Library.open(config=library.config) as opened:
        opened.trash(opened.plan_trash())
        plan = opened.plan_emptying()
        (library.folder / "phone" / "cat.jpg").unlink()
        assert [path for path, _ in opened.empty_trash(plan).spared] == [entry.original_path for entry in plan.entries]
    assert len(on_disk(library, trashed=True)) == 1


def test_a_file_that_a_link_leads_to_stays(library, small):
    (link := library.folder / "favourite.jpg").symlink_to(Path("album/cat.jpg"))
    library.scan()
    assert f"the link {link} leads to it" in library.run("trash", "--copies", "--yes").stdout
    link.unlink()
    library.run("trash", "--copies", "--yes")
    link.symlink_to(small)
    assert "leads to where it was" in library.run(*EMPTY).stdout


def test_a_record_that_two_photos_share_goes_with_the_second(library):
    for name, subject in (("a.jpg", "cat"), ("a-edited.jpg", "coffee")):
        copy(save(subject, library.folder / "best" / name), library.folder / "Takeout" / name)
    (library.folder / "Takeout" / "a.jpg.json").write_text('{"photoTakenTime": {"timestamp": "0"}}')
    library.configure(f'workers = 1\nprefer = "{library.folder}/best"')
    library.scan()
    library.run("trash", "--copies", "--yes")
    assert "Deleted 3 files" in library.run(*EMPTY).stdout

"""Decisions and the trash, while other programs save, move and rename the files."""

import shutil
from pathlib import Path

import pytest

from photod.actions import xmp_writer
from tests.actions.helpers import copy, interrupted, on_disk
from tests.photos import photo, save


def notes(library):
    return {library.name(path): text for path, text in library.query("select path, text from photo_annotations")}


def test_undo_reaches_a_file_saved_again_and_a_copy_that_came_later(library):
    path = save("coffee", library.folder / "a.jpg")
    library.scan()
    library.run("annotate", path, "-m", "Lisbon")
    library.run("annotate", path, "--remove")
    library.run("tag", path, "--add", "breakfast")
    library.run("rotate", path, "180")
    save("coffee", path, camera="Q1")
    library.scan()
    save(photo("coffee").rotate(-90, expand=True), library.folder / "b.jpg")
    library.scan()
    assert library.photos("rotation") == {"a.jpg": 180, "b.jpg": 90}

    library.run("undo")
    assert "user" not in library.photos("rotation_source").values()
    assert "breakfast" in library.tags("a.jpg") & library.tags("b.jpg")
    library.run("undo")
    assert "breakfast" not in library.tags("a.jpg") | library.tags("b.jpg")
    library.run("undo")
    assert notes(library) == {"a.jpg": "Lisbon", "b.jpg": "Lisbon"}
    library.run("undo")
    assert notes(library) == {}


def test_what_was_withdrawn_does_not_return_with_a_files_earlier_bytes(library):
    path = save(photo("coffee").rotate(90, expand=True), library.folder / "a.jpg")
    library.scan()
    library.run("tag", path, "--add", "tea,cup")
    library.run("annotate", path, "-m", "Porto")
    library.run("rotate", path, "90", "--apply", "--yes")
    library.run("undo")
    assert library.photos("rotation") == {"a.jpg": 90}
    library.run("tag", path, "--remove", "tea")
    library.run("annotate", path, "--remove")
    library.run("rotate", "--apply", "--yes")
    assert library.tags("a.jpg") & {"tea", "cup"} == {"cup"}
    assert (notes(library), library.photos("rotation")) == ({}, {"a.jpg": 0})


def test_a_file_that_was_both_moved_and_given_metadata_keeps_its_decisions(library):
    path = save("coffee", library.folder / "a.jpg")
    library.scan()
    library.run("annotate", path, "-m", "Lisbon")
    path.unlink()
    save("coffee", library.folder / "2020" / "b.jpg", taken_at="2020:01:01 10:00:00")
    library.scan()
    assert notes(library) == {"2020/b.jpg": "Lisbon"}


def test_renumbering_does_not_hand_one_shots_decisions_to_its_retake(library):
    first, second = save("motorcycle", library.folder / "1.jpg"), save("motorcycle again", library.folder / "2.jpg")
    library.scan()
    library.run("annotate", second, "-m", "blurred")
    second.rename(library.folder / "3.jpg")
    first.rename(second)
    library.scan()
    assert notes(library) == {"3.jpg": "blurred"}


@pytest.fixture
def before_trashing(library):
    copy(save("cat", library.folder / "album" / "cat.jpg"), library.folder / "album" / "old" / "cat copy.jpg")
    library.scan()
    before = on_disk(library)
    library.run("trash", "--copies", "--yes")
    return before


def test_a_file_fetched_from_the_trash_by_hand_is_no_longer_in_it(library, before_trashing):
    (row,) = library.json("trash", "--list")
    Path(row["trash_path"]).rename(row["path"])
    library.scan()
    assert library.json("trash", "--list") == []
    library.run("undo")
    assert library.photos() == dict.fromkeys(before_trashing, "present")


def test_the_trash_follows_its_renamed_folder(library, before_trashing):
    (library.folder / "album").rename(library.folder / "pets")
    library.scan()
    library.run("undo")
    assert library.photos() == {"pets/cat.jpg": "present", "pets/old/cat copy.jpg": "present"}
    assert set(on_disk(library)) == set(library.photos())


def test_a_backups_copy_of_the_trash_is_not_taken_for_it(library, before_trashing):
    shutil.copytree(library.folder / "album", library.folder / "backup")
    (library.folder / "album").rename(library.home / "unplugged")
    library.scan()
    assert "Spared 1 file" in library.run("trash", "--empty", "--yes").stdout
    assert len(on_disk(library, trashed=True)) == 1


def test_emptying_follows_a_sidecar_that_photod_rotated(library):
    keeper = save("cat", library.folder / "cat.webp")
    (sidecar := library.folder / "cat.xmp").write_bytes(xmp_writer.merged(b"", {"dc:subject": ["Tom"]}))
    for path in (keeper, sidecar):
        copy(path, library.folder / "old" / path.name)
    library.scan()
    library.run("trash", "--copies", "--yes")
    library.run("rotate", keeper, "90", "--apply", "--yes")
    assert "Deleted 2 files" in library.run("trash", "--empty", "--yes").stdout


def test_a_rotation_that_wrote_nothing_leaves_nothing_to_undo(library):
    path = save("coffee", library.folder / "a.jpg")
    library.scan()
    library.run("rotate", path, "90")
    before = on_disk(library), library.json("undo", "--list")
    assert interrupted(library, 0, "rotate", "--apply", "--yes", full_disk=True)
    assert (on_disk(library), library.json("undo", "--list")) == before

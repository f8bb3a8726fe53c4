"""`check`: never call an unsafe card safe."""

import os

import pytest

from tests.actions.helpers import copy
from tests.photos import save


def fill(library, card):
    copy(save("cat", card / "DCIM/IMG_1.JPG"), library.folder / "cat.jpg")
    (card / "DCIM/CANONMSC").mkdir()
    (card / "DCIM/CANONMSC/M100.CTG").write_text("index")
    library.scan()
    return card


@pytest.fixture
def folder(library):
    return fill(library, library.home / "card")


def doubts(library, folder):
    rows = library.run("check", folder, "--csv", code=1).stdout.splitlines()[1:]
    return {row.split(",")[1].rpartition("/")[2]: row.split(",")[0] for row in rows}


def test_a_plain_folder_is_covered_but_nothing_is_said_of_formatting(library, folder):
    said = library.run("check", folder).stdout
    assert "verified copy" in said
    assert "format" not in said
    assert set(library.photos()) == {"cat.jpg"}


def test_only_a_whole_volume_is_safe_to_format(library, mount):
    card = fill(library, mount(library.home / "card"))
    assert "Safe to format" in library.run("check", card).stdout
    assert "format" not in library.run("check", card / "DCIM").stdout


def test_a_copy_on_the_same_card_or_on_another_does_not_count(library, mount):
    one, other = mount(library.home / "one"), mount(library.home / "other")
    photo = save("cat", one / "DCIM/100/IMG_1.JPG")
    copy(photo, one / "DCIM/101/IMG_1.JPG")
    copy(photo, other / "DCIM/100/IMG_1.JPG")
    library.scan(one, other)
    assert doubts(library, one / "DCIM/100") == doubts(library, other) == {"IMG_1.JPG": "no copy"}


def test_every_kind_of_file_needs_a_copy(library, folder):
    save("rocket", folder / ".hidden/IMG_2.JPG")
    for name in ("MVI_3.MOV", "memo.wav", "IMG_1.JPG.xmp", "IMG_1.WAV"):
        (folder / "DCIM" / name).write_text(name)
    copy(folder / "DCIM/IMG_1.WAV", library.folder / "cat.WAV")
    assert doubts(library, folder) == dict.fromkeys(["IMG_2.JPG", "MVI_3.MOV", "memo.wav", "IMG_1.JPG.xmp"], "no copy")


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[::-1])])
def test_a_copy_that_is_gone_or_changed_does_not_count_and_nor_does_the_folder_itself(library, folder, harm):
    library.scan(folder)
    harm(library.folder / "cat.jpg")
    assert doubts(library, folder) == {"IMG_1.JPG": "no copy"}


def test_a_copy_that_photod_has_rotated_counts(library, folder):
    library.run("rotate", library.folder / "cat.jpg", 90, "--apply", "--yes")
    assert (library.folder / "cat.jpg").read_bytes() != (folder / "DCIM/IMG_1.JPG").read_bytes()
    library.run("check", folder)


def test_an_entry_that_cannot_be_read_is_a_doubt_and_a_problem(library, folder):
    descriptor = os.open(folder / "DCIM", os.O_RDONLY)
    for _ in range(18):  # past the longest path that can be opened
        os.mkdir("d" * 250, dir_fd=descriptor)
        parent, descriptor = descriptor, os.open("d" * 250, os.O_RDONLY, dir_fd=descriptor)
        os.close(parent)
    os.close(descriptor)
    assert doubts(library, folder) == {"d" * 250: "unchecked"}
    library.scan(folder)
    assert ["too long" in reason for reason in library.problems().values()] == [True]


def test_an_empty_mount_point_is_not_called_safe(library, folder):
    (library.home / "empty").mkdir()
    assert "mounted" in library.run("check", library.home / "empty", code=1).stderr

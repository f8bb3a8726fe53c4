"""relocate and forget."""

import shutil

import pytest

from tests.photos import save


@pytest.fixture
def card(library):
    card = library.home / "card"
    shutil.copy(save("cat", card / "DCIM/IMG_1.JPG"), library.folder / "cat.jpg")
    (card / "DCIM/CANONMSC").mkdir()
    (card / "DCIM/CANONMSC/M100.CTG").write_text("index")
    library.scan()
    return card


@pytest.mark.parametrize("scanned_first", [False, True])
def test_relocate_brings_decisions_and_the_trash_along(library, scanned_first):
    shutil.copy(save("cat", library.folder / "cat.jpg"), library.folder / "cat copy.jpg")
    library.scan()
    library.run("rotate", library.folder / "cat.jpg", 90)
    library.run("trash", "--copies", "--yes")
    ids = set(library.photos("id").values())
    old, library.folder = library.folder, library.home / "new disk"
    shutil.copytree(old, library.folder)
    if scanned_first:
        library.scan()
    assert "other contents" not in library.run("relocate", old, library.folder).stdout
    shutil.rmtree(old)
    library.run("undo")
    assert library.photos("rotation") == {"cat.jpg": 90, "cat copy.jpg": 90}
    assert set(library.photos("id").values()) == ids
    assert (library.folder / "cat copy.jpg").exists()


def test_relocate_to_the_wrong_folder_changes_nothing(library, card):
    assert "are not in" in library.run("relocate", library.folder, card, code=1).stderr
    assert library.photos() == {"cat.jpg": "present"}


def test_forget_drops_one_folder_and_keeps_decisions(library, card):
    save("rocket", library.home / "card2/rocket.jpg")
    library.scan(card, library.home / "card2")
    library.run("rotate", library.home / "card2/rocket.jpg", 180)
    library.run("forget", card)
    assert (len(library.photos()), library.groups()) == (2, [])
    library.run("forget", library.home / "card2")
    assert set(library.photos()) == {"cat.jpg"}
    library.scan(library.home / "card2")
    assert sorted(library.photos("rotation").values()) == [0, 180]

"""`import`: everything ends up once, in the right place, verified."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.filing.layout import TakenNames, folder_for, numbered
from tests.actions.helpers import copy, interrupted, on_disk
from tests.photos import photo, save
from tests.videos import film

MAY = "2024:05:01 09:00:00"


@pytest.fixture(autouse=True)
def one_worker(library):
    library.configure("workers = 1")


@pytest.fixture
def card(library):
    return library.home / "card"


def small(name, path, taken_at=MAY, **fields):
    return save(photo(name).reduce(2), path, taken_at=taken_at, **fields)


def text(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    return path


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def bring(library, *words, **options):
    return library.run("import", *words, "--into", library.folder, "--yes", **options).stdout


def test_a_card_is_filed_by_date_with_companions_and_catalogued(library, card):
    small("cat", card / "DCIM/100/IMG_1.JPG")
    film(card / "DCIM/100/IMG_1.MOV")
    text(card / "DCIM/100/IMG_1.WAV", "memo")
    film(card / "DCIM/100/MVI_2.MP4", "rocket", creation_time="2023-07-15T12:00:00Z")
    save("coffee", card / "Attic box/scan.jpg")
    text(card / "Attic box/broken.jpg", "no picture")
    text(card / "notes.txt", "not a photo")
    os.utime(card / "Attic box/scan.jpg", (1e9, 1e9))
    before = contents(card)
    assert "notes.txt" in bring(library, card)
    places = {"IMG": "2024/2024-05", "MVI": "2023/2023-07", "sca": "undated/Attic box", "bro": "undated/Attic box"}
    names = {name: Path(name).name for name in before if name != "notes.txt"}
    assert contents(library.folder) == {f"{places[own[:3]]}/{own}": before[name] for name, own in names.items()}
    assert contents(card) == before
    assert (library.folder / "undated/Attic box/scan.jpg").stat().st_mtime == 1e9
    assert set(library.photos()) == {"2024/2024-05/IMG_1.JPG", "undated/Attic box/scan.jpg"}
    assert list(library.problems()) == ["undated/Attic box/broken.jpg"]
    assert "nothing new" in bring(library, card)
    assert len(library.json("undo", "--list")) == 1
    (card / "notes.txt").unlink()
    library.run("check", card)


def test_a_dry_run_and_a_no_write_nothing(library, card):
    small("cat", card / "IMG_1.JPG")
    assert "2024/2024-05/IMG_1.JPG" in bring(library, card, "--dry-run")
    library.run("import", card, "--into", library.folder, input="n\n")
    assert list(library.folder.iterdir()) == []
    assert "--into" in library.run("import", card, code=2).stderr


def test_names_that_clash_are_numbered_along_with_their_companions(library, card):
    text(library.folder / "2024/2024-05/img_1.mov", "a stranger's clip")
    for folder, (name, subject) in enumerate([("IMG_1.JPG", "cat"), ("img_1.jpg", "rocket")]):
        text(small(subject, card / str(folder) / name).with_name(f"{name}.xmp"), subject)
    bring(library, card)
    filed = contents(library.folder / "2024/2024-05")
    assert set(filed) == {"img_1.mov", "IMG_1-2.JPG", "IMG_1-2.JPG.xmp", "img_1-3.jpg", "img_1-3.jpg.xmp"}
    assert (filed["IMG_1-2.JPG.xmp"], filed["img_1-3.jpg.xmp"]) == (b"cat", b"rocket")


def test_namesakes_from_one_folder_keep_their_names(library, card):
    small("cat", card / "IMG_1.JPG")
    small("rocket", card / "IMG_1.webp")
    bring(library, card)
    assert set(on_disk(library)) == {"2024/2024-05/IMG_1.JPG", "2024/2024-05/IMG_1.webp"}


def test_a_library_that_is_its_own_source_under_another_mount_loses_nothing(library, card):
    small("cat", library.folder / "IMG_1.JPG")
    card.mkdir()
    if subprocess.run(["mount", "--bind", library.folder, card], capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    try:
        assert "the same file" in bring(library, card, "--move")
    finally:
        subprocess.run(["umount", card], check=True)
    assert set(on_disk(library)) == {"IMG_1.JPG"}


def test_what_the_library_holds_is_skipped_though_moved_unscanned_or_rotated(library, card):
    small("cat", card / "a/IMG_1.JPG")
    copy(small("rocket", card / "a/IMG_2.JPG"), card / "b/again.JPG")
    bring(library, card)
    assert set(on_disk(library)) == {"2024/2024-05/IMG_1.JPG", "2024/2024-05/IMG_2.JPG"}
    library.run("rotate", library.folder / "2024/2024-05/IMG_2.JPG", 90, "--apply", "--yes")
    (library.folder / "2024/2024-05/IMG_1.JPG").rename(library.folder / "pet.jpg")
    before = on_disk(library)
    bring(library, card)
    assert on_disk(library) == before


def test_unscanned_files_of_one_size_are_told_apart(library, card):
    for name in ("cat", "rocket", "coffee"):
        save(photo(name).resize((240, 180)), card / f"{name}.tif")
    assert len({path.stat().st_size for path in card.iterdir()}) == 1
    copy(card / "cat.tif", library.folder / "pet.tif")
    copy(card / "rocket.tif", library.folder / "launch.tif")
    bring(library, card)
    assert sorted(Path(path).name for path in on_disk(library)) == ["coffee.tif", "launch.tif", "pet.tif"]


def test_a_late_companion_joins_its_photo_and_one_that_differs_is_not_lost(library, card):
    photo = copy(small("cat", card / "one/IMG_1.JPG"), library.folder / "album/pet.jpg")
    library.scan()
    text(card / "one/IMG_1.JPG.xmp", "first")
    bring(library, card)
    assert set(on_disk(library)) == {"album/pet.jpg", "album/pet.jpg.xmp"}
    text(copy(photo, card / "two/IMG_1.JPG").with_name("IMG_1.JPG.xmp"), "second")
    bring(library, card)
    assert contents(library.folder)["2024/2024-05/IMG_1.JPG.xmp"] == b"second"
    assert "nothing new" in bring(library, card)


def test_a_trashed_copy_comes_back_only_when_its_keeper_is_lost(library, card):
    keeper = save("cat", library.folder / "big.jpg")
    copy(save(photo("cat").reduce(2), card / "small.jpg", quality=80), library.folder / "small.jpg")
    library.scan()
    library.run("trash", "--copies", "--yes")
    library.run("trash", "--empty", "--yes")
    assert "you have trashed" in bring(library, card, "--move")
    assert (set(on_disk(library)), set(contents(card))) == ({"big.jpg"}, {"small.jpg"})
    keeper.unlink()
    bring(library, card)
    assert set(on_disk(library)) == {"undated/card/small.jpg"}


def test_moving_tidies_keeps_the_folders_searchable_and_is_undone(library, card):
    text(small("cat", card / "Lisbon trip/IMG_1.JPG").with_suffix(".AAE"), "edits")
    copy(small("rocket", card / "old/IMG_2.JPG"), library.folder / "had.jpg")
    library.scan(library.folder, card / "Lisbon trip")
    before = contents(card), on_disk(library), library.photos()
    bring(library, card, "--move")
    assert list(card.iterdir()) == []
    assert set(library.photos()) == {"had.jpg", "2024/2024-05/IMG_1.JPG"}
    assert [library.name(row["path"]) for row in library.json("search", "trip")] == ["2024/2024-05/IMG_1.JPG"]
    library.run("undo")
    assert (contents(card), on_disk(library), library.photos()) == before
    assert [path.name for path in library.folder.iterdir()] == ["had.jpg"]


def test_a_source_stays_if_the_librarys_copy_has_rotted_or_it_lies_behind_a_link(library, card):
    source = small("cat", card / "IMG_1.JPG")
    bring(library, card)
    filed = library.folder / "2024/2024-05/IMG_1.JPG"
    times = filed.stat()
    filed.write_bytes(filed.read_bytes()[:-1] + b"\0")
    os.utime(filed, ns=(times.st_atime_ns, times.st_mtime_ns))
    outside = small("rocket", library.home / "elsewhere/IMG_2.JPG")
    (card / "link").symlink_to(outside.parent)
    data = source.read_bytes()
    bring(library, card, "--move")
    assert data in [*contents(library.folder).values(), *contents(card).values()]
    assert outside.exists()


def test_undo_keeps_a_copy_whose_card_has_been_formatted(library, card):
    small("cat", card / "IMG_1.JPG")
    bring(library, card)
    shutil.rmtree(card)
    assert "its source" in library.run("undo", code=1).stderr
    assert set(on_disk(library)) == {"2024/2024-05/IMG_1.JPG"}


def test_the_layout_and_a_date_that_the_user_corrected_decide_the_folder(library, card):
    library.configure(f'workers = 1\nlibrary = "{library.folder}"\nlayout = "{{camera}}/{{year}}-{{month}}-{{day}}"')
    source = small("cat", card / "IMG_1.JPG", "2000:01:01 00:10:00", camera="Pocket/1")
    library.scan(card)
    library.run("annotate", source, "--date", "2016-03-05")
    library.run("import", card, "--yes")
    assert set(on_disk(library)) == {"Pocket 1/2016-03-05/IMG_1.JPG"}


def test_a_full_disk_loses_nothing_and_leaves_no_part_of_a_file(library, card, mount):
    mount(library.folder, "64k")
    for number, name in enumerate(("cat", "rocket", "coffee")):
        save(name, card / f"IMG_{number}.JPG", taken_at=MAY)
    before = contents(card)
    assert "No space" in bring(library, card, "--move", code=1)
    assert sorted([*contents(card).values(), *contents(library.folder).values()]) == sorted(before.values())


@pytest.mark.parametrize("full_disk", [False, True])
def test_after_a_kill_at_any_step_the_next_run_finishes_and_undo_reverses_it_all(library, full_disk):
    inbox, filed = library.folder / "inbox", library.folder / "filed"
    text(text(inbox / "trip/IMG_20240501_1.MOV", "a video that cannot be decoded").with_suffix(".xmp"), "sidecar")
    before, words = contents(inbox), ("import", inbox, "--into", filed, "--move", "--yes")
    library.scan(inbox)
    for step in range(0, 60, 2):
        stopped = interrupted(library, step, *words, full_disk=full_disk)
        assert set(before.values()) <= set(contents(library.folder).values())
        library.run(*words)
        assert contents(library.folder) == {
            f"filed/2024/2024-05/{Path(name).name}": data for name, data in before.items()
        }
        while library.json("undo", "--list"):
            library.run("undo")
        assert (contents(inbox), contents(filed)) == (before, {})
        if not stopped:
            break
    assert 4 < step < 58


@given(st.lists(st.sampled_from(["a.jpg", "A.JPG", "a.mov", "a-2.jpg", "é.jpg", "e\u0301.jpg"])))
def test_no_two_files_get_one_stem_in_any_case(names):
    taken, given_out = TakenNames(), []
    for name in map(Path("/no/such/folder").joinpath, names):
        free = next(path for stem in numbered(name.stem) if taken.are_free([path := name.with_stem(stem)], [], name))
        taken.take(free)
        given_out.append(free.stem.lower().replace("e\u0301", "é"))
    assert len(set(given_out)) == len(names)


def test_a_date_that_is_only_a_year_stops_at_the_years_folder():
    assert folder_for("{year}/{year}-{month}", "1974", None, Path("/scans/a.jpg")) == Path("1974")

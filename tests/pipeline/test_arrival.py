"""How files come, move and go, seen through `photod scan`."""

import csv
import io
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from photod.catalog.database import open_catalog
from photod.pipeline.matching import Matching
from tests.media.files import dng
from tests.photos import photo, save


def test_a_scan_records_metadata_rotation_tags_and_duplicates(library):
    save("pagoda", library.folder / "a.jpg", taken_at="2024:05:01 09:00:00", camera="Pixel 7", gps=(39.9, -116.3))
    save(photo("astronaut").rotate(90, expand=True), library.folder / "sideways.jpg")
    save(photo("pagoda").resize((480, 320)), library.folder / "small.jpg", quality=75)
    library.scan()
    row = library.query(
        "select width, height, taken_at, round(lat, 1), round(lon, 1), camera from photos order by path"
    )[0]
    assert row == (640, 427, "2024-05-01T09:00:00", 39.9, -116.3, "Pixel 7")
    assert library.photos("rotation") == {"a.jpg": 0, "sideways.jpg": 90, "small.jpg": 0}
    assert "outdoor" in library.tags("a.jpg")
    assert "people" in library.tags("sideways.jpg")
    assert library.groups() == [("copy", "a.jpg", "small.jpg")]
    shown = library.run("show", library.folder / "a.jpg", "--picture", library.home / "regions.png").stdout
    assert "outdoor" in shown
    assert "small.jpg" in shown
    assert Image.open(library.home / "regions.png").width > 100
    assert "Analysed 0 photos" in library.scan().stdout


def test_a_drawing_never_replaces_a_file(library):
    path = save("cat", library.folder / "cat.jpg")
    before = path.read_bytes()
    library.scan()
    assert "exists already" in library.run("show", path, "--picture", path, code=1).stderr
    assert path.read_bytes() == before


def test_bad_files_are_listed_with_their_cause_and_the_rest_goes_on(library):
    whole = save("cat", library.folder / "cat.jpg").read_bytes()
    (library.folder / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    (library.folder / "empty.jpg").touch()
    (library.folder / "notes.jpg").write_text("These are not the pixels you are looking for.")
    assert "3 files could not be read" in library.scan().stdout
    assert library.photos() == {"cat.jpg": "present"}
    problems = library.problems()
    assert "cut short" in problems["cut.jpg"]
    assert "empty" in problems["empty.jpg"]
    assert "not an image" in problems["notes.jpg"]
    assert len(library.json("status", "--problems")) == 3
    assert "cut short" in library.run("show", library.folder / "cut.jpg", code=1).stderr

    assert "cut.jpg" not in library.scan().stderr, "an unchanged problem was tried again"
    (library.folder / "cut.jpg").write_bytes(whole)
    (library.folder / "empty.jpg").unlink()
    library.scan()
    assert set(library.problems()) == {"notes.jpg"}
    assert library.pairs() == {("cat.jpg", "cut.jpg"): "exact"}


def test_a_keeper_that_gets_cut_short_is_no_longer_a_keeper(library):
    keeper = save("cat", library.folder / "a.jpg")
    shutil.copy(keeper, library.folder / "b.jpg")
    library.scan()
    os.truncate(keeper, 5000)
    library.scan()
    assert library.photos() == {"a.jpg": "missing", "b.jpg": "present"}
    assert library.groups() == []


@pytest.mark.parametrize("move", [shutil.move, lambda old, new: (shutil.copytree(old, new), shutil.rmtree(old))])
def test_a_moved_folder_is_the_same_photos_and_is_not_analysed_again(library, move):
    save("cat", library.folder / "old/cat.jpg")
    library.scan()
    before = library.photos("id")
    move(library.folder / "old", library.folder / "new")
    assert "Analysed 0 photos" in library.scan().stdout
    assert library.photos("id") == {"new/cat.jpg": before["old/cat.jpg"]}
    assert library.photos() == {"new/cat.jpg": "present"}


def test_two_files_that_swap_names_keep_their_own_pictures(library):
    a, b = save("cat", library.folder / "a.jpg"), save("rocket", library.folder / "b.jpg")
    library.scan()
    before = library.photos("sha256")
    a.rename(library.home / "spare")
    b.rename(a)
    (library.home / "spare").rename(b)
    library.scan()
    assert library.photos("sha256") == {"a.jpg": before["b.jpg"], "b.jpg": before["a.jpg"]}


def test_an_unplugged_drive_is_not_forgotten(library):
    drive = library.folder / "drive"
    shutil.copy(save("cat", drive / "a.jpg"), drive / "b.jpg")
    library.scan(drive)
    before = library.photos("id"), library.groups(), library.tags("drive/a.jpg")
    drive.rename(library.home / "away")
    drive.mkdir()
    library.scan(drive)
    assert set(library.photos().values()) == {"missing"}
    assert library.groups() == []
    drive.rmdir()
    (library.home / "away").rename(drive)
    assert "Analysed 0 photos" in library.scan(drive).stdout
    assert (library.photos("id"), library.groups(), library.tags("drive/a.jpg")) == before


def test_a_copy_that_arrives_while_its_original_is_away_is_confirmed_when_it_returns(library):
    original = save("coffee", library.folder / "original.jpg")
    library.scan()
    original.rename(library.home / "away.jpg")
    save(photo("coffee").resize((450, 300)), library.folder / "small.jpg")
    library.scan()
    (library.home / "away.jpg").rename(original)
    library.scan()
    assert library.groups() == [("copy", "original.jpg", "small.jpg")]


def test_a_card_that_was_taken_out_does_not_cost_every_later_command_a_comparison(library):
    save("coffee", library.home / "card/original.jpg")
    library.scan(library.home / "card")
    shutil.rmtree(library.home / "card")
    save(photo("coffee").resize((450, 300)), library.folder / "small.jpg")
    library.scan()
    assert list(library.pairs().values()) == ["edit"]
    with open_catalog(library.catalog) as catalog:
        matching = Matching(catalog)
        matching.reopen_provisional()
        assert not matching.waiting


def test_links_and_overlapping_folders_never_make_a_file_its_own_duplicate(library):
    cat = save("cat", library.folder / "inner/cat.jpg")
    save("rocket", library.home / "elsewhere/rocket.jpg")
    (library.folder / "hard.jpg").hardlink_to(cat)
    (library.folder / "soft.jpg").symlink_to(cat)
    (library.folder / "dangling.jpg").symlink_to("nowhere")
    (library.folder / "itself.jpg").symlink_to("itself.jpg")
    (library.folder / "inner/loop").symlink_to(library.folder)
    (library.folder / "inner/everything").symlink_to("/")
    (library.folder / "linked").symlink_to(library.home / "elsewhere")
    library.scan(library.folder, library.folder / "inner")
    assert set(library.photos()) == {"hard.jpg", "inner/cat.jpg", str(library.home / "elsewhere/rocket.jpg")}
    assert (library.pairs(), library.groups(), library.problems()) == ({}, [], {})


def test_what_is_not_a_photo_or_is_excluded_is_skipped_quietly(library):
    library.configure(f'exclude = ["drafts", "*.small.jpg", "{library.folder}/2019/work/"]')
    cat = save("cat", library.folder / "cat.jpg")
    for name in ["@eaDir/a.jpg", ".thumbnails/a.jpg", "._cat.JPG", ".Trash-1000/a.jpg", "notes.txt", "a/drafts/a.jpg",
                 "a.small.jpg", "2019/work/a.jpg"]:  # fmt: skip
        (library.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(cat, library.folder / name)
    os.mkfifo(library.folder / "pipe.jpg")
    assert library.scan().stderr == ""
    assert (set(library.photos()), library.problems()) == ({"cat.jpg"}, {})


def test_odd_names_are_ingested_and_shown_as_text(library):
    names = [
        "a b.jpg",
        "line\nbreak.jpg",
        "[red]x.jpg",
        "<b>.jpg",
        "=1+1.jpg",
        "\x1b[2Jx.jpg",
        "'; drop table files.jpg",
    ]
    names += [os.fsdecode(b"caf\xe9.jpg"), os.fsdecode(b"caf\xe8.jpg"), "caf\uefe9.jpg"]
    cat = save("cat", library.folder / "cat.jpg")
    for name in names:
        shutil.copy(cat, library.folder / name)
    (library.folder / os.fsdecode(b"\x1b[31m\xff.jpg")).touch()
    scanned = library.scan()
    assert len(library.photos()) == len(names) + 1
    assert "Analysed 0 photos" in library.scan().stdout
    shown = library.run("show", cat).stdout
    assert "\x1b" not in shown + scanned.stderr
    assert all(text in shown for text in ["[red]x.jpg", r"line\nbreak.jpg", r"caf\xe9.jpg", r"\x1b[2Jx.jpg"])
    (row,) = csv.DictReader(io.StringIO(library.run("status", "--problems", "--csv").stdout))
    assert row["path"].endswith(r"\x1b[31m\xff.jpg")
    assert all(Path(row["path"]).exists() for row in library.json("show", cat)[0]["duplicates"])


def test_a_wrong_or_upper_case_extension_is_read_by_content(library):
    photo("cat").save(library.folder / "really-png.JPG", "PNG")
    library.scan()
    assert library.photos("format") == {"really-png.JPG": "PNG"}


def test_a_raw_file_and_its_jpeg_are_not_duplicates(library):
    save("pagoda", library.folder / "IMG_1.JPG")
    (library.folder / "IMG_1.DNG").write_bytes(dng(photo("pagoda"), photo("pagoda")))
    library.scan()
    assert library.photos("format") == {"IMG_1.JPG": "JPEG", "IMG_1.DNG": "RAW"}
    assert library.pairs() == {}


def test_verify_finds_rotted_bytes(library):
    path = save("cat", library.folder / "cat.jpg")
    shutil.copy(path, library.folder / "good.jpg")
    library.scan()
    data, stat = bytearray(path.read_bytes()), path.stat()
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    library.change(
        "update files set ctime_ns = ? where path = ?", path.stat().st_ctime_ns, str(path)
    )  # as rot leaves it
    library.scan()
    assert library.problems() == {}
    library.run("scan", library.folder, "--verify", code=1)
    assert "bytes have changed" in library.problems()["cat.jpg"]
    library.scan()
    assert (set(library.problems()), library.groups()) == ({"cat.jpg"}, [])
    shutil.copy(library.folder / "good.jpg", path)
    library.run("scan", library.folder, "--verify")
    assert (library.problems(), library.photos()["cat.jpg"]) == ({}, "present")


def test_decisions_pass_to_a_file_saved_again_and_to_a_turned_copy(library):
    path = save("coffee", library.folder / "coffee.jpg")
    library.scan()
    library.change("insert into user_tags select picture_id, 'breakfast', 1 from files")
    library.change("insert into user_rotations select picture_id, 180 from files")
    save("coffee", path, taken_at="2020:01:01 10:00:00")
    library.scan()
    save(photo("coffee").rotate(-90, expand=True), library.folder / "turned.jpg")
    library.scan()
    assert library.photos("rotation") == {"coffee.jpg": 180, "turned.jpg": 90}
    assert "breakfast" in library.tags("coffee.jpg") & library.tags("turned.jpg")
    save("rocket", path)
    library.scan()
    assert "breakfast" not in library.tags("coffee.jpg")

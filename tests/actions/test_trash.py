import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from tests.actions.helpers import TRASH, copy, interrupted, names_in, on_disk
from tests.commands import eventually
from tests.media.files import dng
from tests.photos import photo, save


@pytest.fixture
def twins(library):
    """cat.jpg is the keeper, and `old/cat copy.jpg` its copy."""
    keeper = save("cat", library.folder / "cat.jpg")
    return keeper, copy(keeper, library.folder / "old" / "cat copy.jpg")


def test_copies_are_listed_asked_about_trashed_and_brought_back(library, twins):
    save(photo("cat").resize((360, 240)), library.folder / os.fsdecode(b"[red]\xff\n.jpg"))
    for name in ("motorcycle", "motorcycle again"):
        save(name, library.folder / f"{name}.jpg")
    library.scan()
    before, groups = on_disk(library), library.groups()
    assert r"[red]\xff\n.jpg" in library.run("trash", "--copies", input="n\n").stdout
    assert "--yes" in library.run("trash", "--copies", input="", code=1).stderr
    assert on_disk(library) == before

    inode = twins[1].stat().st_ino
    library.run("trash", "--copies", input="y\n")
    library.scan()
    assert set(on_disk(library)) == {"cat.jpg", "motorcycle.jpg", "motorcycle again.jpg"}
    assert sorted(library.photos().values()) == ["present"] * 3 + ["trashed"] * 2
    listed = {row["path"]: Path(row["trash_path"]) for row in library.json("trash", "--list")}
    assert listed[str(twins[1])].stat().st_ino == inode
    assert listed[str(twins[1])].is_relative_to(library.folder / TRASH)

    shutil.rmtree(twins[1].parent)
    library.run("undo")
    assert (on_disk(library), library.groups(), on_disk(library, trashed=True)) == (before, groups, {})
    assert "nothing to undo" in library.run("undo", code=1).stderr


def test_a_restored_file_stays_until_the_restoring_is_undone(library, twins):
    library.scan()
    library.run("trash", "--copies", "--yes")
    assert "nothing from" in library.run("trash", "--restore", twins[0], code=1).stderr
    library.run("trash", "--restore", twins[1].parent)
    assert "nothing to trash" in library.run("trash", "--copies", "--yes").stdout
    assert [row["description"] for row in library.json("undo", "--list")] == ["restore 1 file", "trash 1 file"]
    library.run("undo")
    assert not twins[1].exists()
    library.run("undo")
    assert library.groups() == [("copy", "cat.jpg", "old/cat copy.jpg")]


def test_nothing_goes_when_the_keeper_or_the_copy_is_not_what_was_catalogued(library, twins):
    library.scan()
    data = twins[0].read_bytes()
    for path, said in zip(twins, ("the keeper has changed", "it has changed"), strict=True):
        times = path.stat()
        path.write_bytes(data[:-9] + bytes(9))
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert said in library.run("trash", "--copies", "--yes", code=1).stdout
        path.write_bytes(data)
    twins[0].unlink()
    assert "the keeper is no longer there" in library.run("trash", "--copies", "--yes").stdout
    twins[0].symlink_to(twins[1])
    assert "the keeper is no longer there" in library.run("trash", "--copies", "--yes").stdout
    assert twins[1].exists()
    assert library.json("undo", "--list") == []


def test_emptying_spares_a_file_until_its_keeper_is_found_again(library, twins):
    library.scan()
    library.run("trash", "--copies", "--yes")
    moved = twins[0].rename(library.folder / "moved.jpg")
    assert "has gone or changed" in library.run("trash", "--empty", "--yes").stdout
    library.scan(library.folder, library.folder / TRASH)  # a file in the trash must not vouch for itself
    data = moved.read_bytes()
    moved.write_bytes(data[:-9])
    assert "spared" in library.run("trash", "--empty", "--yes").stdout
    moved.write_bytes(data)
    library.run("trash", "--empty", input="n\n")
    assert len(on_disk(library, trashed=True)) == 1
    assert "Deleted 1 file" in library.run("trash", "--empty", input="y\n").stdout
    assert (list(on_disk(library)), on_disk(library, trashed=True)) == (["moved.jpg"], {})
    assert library.photos() == {"moved.jpg": "present"}
    assert "cannot come back" in library.run("undo").stdout


def test_emptying_follows_a_keeper_that_gave_way_to_a_better_one_and_was_rotated(library):
    save(photo("coffee").resize((300, 200)), library.folder / "small.jpg")
    save(photo("coffee").resize((450, 300)), library.folder / "medium.jpg")
    library.scan()
    library.run("trash", "--copies", "--yes")
    best = save("coffee", library.folder / "large.jpg")
    library.scan()
    library.run("trash", "--copies", "--yes")
    library.run("rotate", best, "90", "--apply", "--yes")
    assert "Deleted 2 files" in library.run("trash", "--empty", "--yes").stdout


def test_a_copy_that_holds_something_more_is_held_back_with_the_reason(library):
    folder, small = library.folder, photo("coffee").resize((450, 300))
    keeper = save("coffee", folder / "a.jpg")
    for name in ("live.MOV", "noted.jpg.xmp", "raw.CR2"):
        copy(keeper, folder / "more" / f"{name.partition('.')[0]}.jpg")
        (folder / "more" / name).write_text("the only one")
    save(small, folder / "gps.jpg", gps=(48.1, 11.5))
    small.save(folder / "caption.jpg", quality=92, exif=_captioned())
    small.save(folder / "signed.tif", copyright="All rights reserved")
    small.save(folder / "layered.tif", tiffinfo={37724: b"Adobe Photoshop Document Data Block\0"})
    small.save(folder / "hdr.jpg", "MPO", quality=92, save_all=True, append_images=[small.convert("L")])
    small.save(folder / "pages.tif", save_all=True, append_images=[photo("rocket")])
    (folder / "motion.jpg").write_bytes(save(small, folder / "motion.jpg").read_bytes() + b"\0\0\0\x18ftypmp42....")
    for suffix in (".wav", ".aae"):  # which make it the keeper
        keeper.with_suffix(suffix).write_text("its own")
    library.scan()
    before = on_disk(library)
    lines = library.run("trash", "--copies", "--yes").stdout.splitlines()
    reasons = {"live": "video live.MOV", "noted": "sidecar noted.jpg.xmp", "raw": "RAW file raw.CR2", "gps": "GPS"}
    reasons |= {"caption": "caption", "pages": "further pages", "motion": "embedded video"}
    reasons |= {"signed": "copyright", "layered": "layers", "hdr": "gain map"}
    for name, reason in reasons.items():
        assert any(line.startswith("held") and f"/{name}." in line and reason in line.split("(")[1] for line in lines)
    assert on_disk(library) == before


def _captioned():
    tags = Image.Exif()
    tags[0x010E] = "Breakfast in Trieste"
    return tags


def test_companions_move_together_when_the_keeper_has_the_same(library):
    shot = library.folder / "a"
    save("cat", shot / "IMG_1.JPG")
    (shot / "IMG_1.DNG").write_bytes(dng(photo("cat")))
    (shot / "IMG_1.DNG.xmp").write_text("developed")
    (shot / "IMG_1.MOV").write_bytes(bytes(2**19))
    second = shutil.copytree(shot, library.folder / "backup" / "a")
    library.scan()
    before = on_disk(library)
    (second / "IMG_1.MOV").write_bytes(bytes(2**19 - 1) + b"!")
    assert "only this one has the video IMG_1.MOV" in library.run("trash", "--copies", "--yes").stdout
    (second / "IMG_1.MOV").write_bytes(bytes(2**19))

    library.run("trash", "--copies", "--yes")
    assert on_disk(library) == {name: sha for name, sha in before.items() if name.startswith("a/")}
    (shot / "IMG_1.MOV").rename(library.home / "away")
    assert "Spared 4 files" in library.run("trash", "--empty", "--yes").stdout
    (library.home / "away").rename(shot / "IMG_1.MOV")
    library.run("trash", "--restore", second / "IMG_1.JPG")
    assert on_disk(library) == before


def test_a_video_that_another_photo_shares_stays(library, twins):
    for path in twins:
        path.with_suffix(".MOV").write_text("clip")
    save("rocket", twins[1].with_suffix(".png"))
    library.scan()
    library.run("trash", "--copies", "--yes")
    assert sorted(names_in(twins[1].parent)) == ["cat copy.MOV", "cat copy.png"]


def test_folders_can_be_preferred_protected_and_singled_out(library, twins):
    for folder in ("best", "safe", "other"):
        copy(twins[0], library.folder / folder / "cat.jpg")
    library.scan()
    library.configure(f'prefer = "{library.folder}/best"\nprotect = "{library.folder}/safe"')
    library.run("trash", "--copies", "--yes", "--under", library.folder / "other")
    assert len(on_disk(library)) == 4
    assert "its folder is protected" in library.run("trash", "--copies", "--yes").stdout
    assert set(on_disk(library)) == {"best/cat.jpg", "safe/cat.jpg"}


def test_a_keeper_on_another_file_system_counts_only_in_a_preferred_folder(library):
    if not os.access("/dev/shm", os.W_OK) or Path("/dev/shm").stat().st_dev == library.folder.stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as card:
        keeper = save("cat", library.folder / "IMG_1.JPG")
        save("coffee", library.folder / "IMG_2.JPG")
        second = copy(keeper, Path(card) / "IMG_1.JPG")
        library.scan(library.folder, card)
        assert library.groups() == [("copy", "IMG_1.JPG", str(second))]
        assert "another file system" in library.run("trash", "--copies", "--yes").stdout
        library.configure(f'prefer = "{library.folder}"')
        library.run("trash", "--copies", "--yes")
        assert names_in(card) == [TRASH]


def test_undo_overwrites_nothing_and_can_be_tried_again(library, twins):
    library.scan()
    library.run("trash", "--copies", "--yes")
    newcomer = save("rocket", twins[1]).read_bytes()
    library.scan()
    assert sorted(library.photos().values()) == ["present", "present", "trashed"]
    assert library.json("trash", "--list")[0]["trash_path"] in library.run("undo", code=1).stderr
    assert twins[1].read_bytes() == newcomer
    twins[1].rename(library.folder / "rocket.jpg")
    library.run("undo")
    library.scan()
    assert library.photos() == dict.fromkeys(("cat.jpg", "old/cat copy.jpg", "rocket.jpg"), "present")
    assert library.groups() == [("copy", "cat.jpg", "old/cat copy.jpg")]


def test_the_trash_of_an_unplugged_drive_is_not_forgotten(library, twins):
    library.scan()
    library.run("trash", "--copies", "--yes")
    library.folder.rename(library.home / "unplugged")
    assert "spared" in library.run("trash", "--empty", "--yes").stdout
    assert "plugged in" in library.run("undo", code=1).stderr
    library.run("undo", "--skip")
    assert not library.folder.exists()
    (library.home / "unplugged").rename(library.folder)
    library.run("trash", "--restore", twins[1])
    assert twins[1].exists()


@pytest.mark.parametrize("full_disk", [False, True])
def test_stopped_at_any_step_each_file_is_in_its_place_or_in_the_trash(library, twins, full_disk):
    for path in twins:
        path.with_suffix(".MOV").write_text("clip")
    library.scan()
    before, step = on_disk(library), 0
    while interrupted(library, step, "trash", "--copies", "--yes", full_disk=full_disk):
        assert sorted([*on_disk(library).values(), *on_disk(library, trashed=True).values()]) == sorted(before.values())
        while library.json("undo", "--list"):
            library.run("undo")
        assert on_disk(library) == before
        step += 1
    assert step > 5
    step = 0
    while interrupted(library, step, "undo", full_disk=full_disk):
        if library.json("undo", "--list"):
            library.run("undo")
        assert (on_disk(library), on_disk(library, trashed=True)) == (before, {})
        library.run("trash", "--copies", "--yes")
        step += 1
    assert step > 3
    assert set(library.photos().values()) == {"present"}


def test_trashing_and_undoing_beside_the_daemon(library, twins):
    for number in range(20):
        copy(twins[0], library.folder / "old" / f"{number}.jpg")
    library.configure("settle_seconds = 0.05\nworkers = 1")
    before = on_disk(library)
    library.scan()
    daemon = library.start("watch", library.folder)
    try:
        save("rocket", library.folder / "first.jpg")
        eventually(lambda: "first.jpg" in library.photos())
        for _ in range(4):
            library.run("trash", "--copies", "--yes")
            library.run("undo")
        library.run("trash", "--copies", "--yes")
        save("coffee", library.folder / "last.jpg")
        eventually(lambda: "last.jpg" in library.photos())
        assert sorted(library.photos().values()) == ["present"] * 3 + ["trashed"] * 21
        library.run("undo")
        eventually(lambda: library.photos() == dict.fromkeys([*before, "first.jpg", "last.jpg"], "present"))
    finally:
        daemon.terminate()
        daemon.wait()


def test_without_hard_links_files_still_come_back_and_overwrite_nothing(library, twins):
    def as_on_fat(event, arguments):
        if event == "os.link" and str(arguments[0]).startswith(str(library.folder)):
            raise PermissionError

    sys.addaudithook(as_on_fat)
    library.scan()
    before = on_disk(library)
    library.run("trash", "--copies", "--yes")
    twins[1].write_text("new")
    assert "something else has that name" in library.run("undo", code=1).stderr
    twins[1].unlink()
    library.run("undo")
    assert on_disk(library) == before


def test_keeping_identical_files_does_not_hide_a_later_copy(library):
    copy(save("coffee", library.folder / "a.jpg"), library.folder / "b.jpg")
    library.scan()
    library.change("insert into verdicts select id, id, 'keep' from pictures")
    save(photo("coffee").resize((450, 300)), library.folder / "small.jpg")
    library.scan()
    assert library.groups() == [("copy", "a.jpg", "small.jpg")]


def test_a_small_file_named_as_the_next_frame_is_held_back(library):
    for name, small in (("cat", "IMG_0101.jpg"), ("coffee", "IMG_0500-small.jpg")):
        save(name, library.folder / name / f"{small[:7]}0.jpg", quality=95)
        save(photo(name).reduce(2), library.folder / name / small, quality=80)
    library.scan()
    assert "the frame before or after" in library.run("trash", "--copies", "--yes").stdout
    assert set(on_disk(library)) == {"cat/IMG_0100.jpg", "cat/IMG_0101.jpg", "coffee/IMG_0500.jpg"}

import json
import os

import pytest

from photod.media.companions import MAX_CLIP_BYTES, CompanionFinder, Role

LONG = "a_very_long_name_that_goes_past_the_limit_of_takeout"
NAMED_AFTER = [
    ("IMG_1.JPG", "IMG_1.CR2", Role.RAW),
    ("IMG_1.CR2", "img_1.jpg", Role.TWIN),
    ("PXL_1.RAW-01.MP.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng", Role.RAW),
    ("IMG_1.HEIC", "IMG_1.mov", Role.CLIP),
    ("IMG_1.HEIC", "IMG_1_HEVC.MOV", Role.CLIP),
    ("IMG_1.HEIC", "IMG_1.HEIC.MOV", Role.CLIP),
    ("PXL_1.MP.jpg", "PXL_1.MP", Role.CLIP),
    ("PXL_1.MP.jpg", "PXL_1.mp4", Role.CLIP),
    ("PXL_1.MP~2.jpg", "PXL_1.MP~2", Role.CLIP),
    ("PXL_1.MP(1).jpg", "PXL_1(1).MP", Role.CLIP),
    ("MVIMG_1.jpg", "MVIMG_1", Role.CLIP),
    ("IMG_1.JPG", "IMG_1.xmp", Role.XMP),
    ("IMG_1.JPG", "IMG_1.JPG.XMP", Role.XMP),
    ("IMG_1.CR2", "IMG_1_01.CR2.xmp", Role.EDITS),
    ("IMG_1.JPG", "IMG_1.AAE", Role.EDITS),
    ("IMG_1.JPG", "IMG_O1.aae", Role.EDITS),
    ("ABCD1234.JPG", "ABCDO1234.AAE", Role.EDITS),
    ("IMG_1.JPG", "IMG_1.JPG.out.pp3", Role.EDITS),
    ("DSC_1.NEF", "NKSC_PARAM/DSC_1.NEF.nksc", Role.EDITS),
    ("DSC_1.NEF", "CaptureOne/Settings153/DSC_1.NEF.cos", Role.EDITS),
    ("IMG_1.JPG", "IMG_1.WAV", Role.SOUND),
    ("IMG_1.JPG", "SND_1.WAV", Role.SOUND),
    ("MVI_1.AVI", "MVI_1.THM", Role.PREVIEW),
    ("GX010001.MP4", "GL010001.LRV", Role.PREVIEW),
    ("C0001.MP4", "C0001M01.XML", Role.OTHER),
    ("IMG_1.JPG", "IMG_1.txt", Role.OTHER),
    ("IMG_1.JPG", "IMG_1.JPG_original", Role.OTHER),
    ("a.jpg", "a.json", Role.TAKEOUT),
    ("a.mp4", "a.mp4.json", Role.TAKEOUT),
    ("a.jpg", "a.jpg.supplemental-metadata.json", Role.TAKEOUT),
    ("a(1).jpg", "a.jpg(1).json", Role.TAKEOUT),
    ("a(1).jpg", "a(1).jpg.json", Role.TAKEOUT),
    ("a(1).jpg", "a.jpg.supplemental-metadata(1).json", Role.TAKEOUT),
    ("x" * 30 + ".jpg", "x" * 30 + ".jpg.supplementa.json", Role.TAKEOUT),
    ("x" * 41 + ".jpg", "x" * 41 + ".jpg..json", Role.TAKEOUT),
    ("x" * 44 + ".jpg", "x" * 44 + ".j.json", Role.TAKEOUT),
    ("a-edited.jpg", "a.HEIC.json", Role.TAKEOUT),
    ("a-modifie\u0301.jpg", "a.jpg.json", Role.TAKEOUT),
    ("a-編集済み(1).jpg", "a.jpg(1).json", Role.TAKEOUT),
]


def make(folder, *names, **titles):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    for name, title in titles.items():
        (folder / name).write_text(json.dumps({"title": title}))


def found(path):
    return {str(one.path.relative_to(path.parent)): one.role for one in CompanionFinder().companions(path)}


@pytest.mark.parametrize(("photo", "companion", "role"), NAMED_AFTER)
def test_companions_are_found_under_their_makers_names(tmp_path, photo, companion, role):
    make(tmp_path, photo, companion, "IMG_10.CR2", "IMG_10.xmp")
    assert found(tmp_path / photo) == {companion: role}
    assert CompanionFinder().owners(tmp_path / companion) == [tmp_path / photo]


@pytest.mark.parametrize("rename", ["{stem}-2{suffix}", "beach{suffix}", "{stem}{suffix}"])
@pytest.mark.parametrize(("photo", "companion", "role"), NAMED_AFTER)
def test_a_renamed_photo_keeps_its_companion(tmp_path, photo, companion, role, rename):
    make(tmp_path, photo, companion)
    old = tmp_path / photo
    new = tmp_path / "new" / rename.format(stem=old.stem, suffix=old.suffix)
    (moved,) = CompanionFinder().renamed(old, new).values()
    make(tmp_path, new, moved)
    assert found(new) == {str(moved.relative_to(new.parent)): role}


def test_the_sidecars_of_a_twin_move_along_but_do_not_describe(tmp_path):
    make(tmp_path, "a.JPG", "a.NEF", "a.NEF.xmp", "a.xmp", "a.JPG.xmp", "a.png", "a.png.xmp", "a.JPG.part")
    finder, photo = CompanionFinder(), tmp_path / "a.JPG"
    assert list(found(photo)) == ["a.JPG.xmp", "a.NEF", "a.NEF.xmp", "a.xmp"]
    assert [one.path.name for one in finder.describing(photo)] == ["a.JPG.xmp", "a.xmp"]
    assert finder.xmp_sidecars(photo) == [tmp_path / "a.JPG.xmp"]
    assert finder.renamed(photo, tmp_path / "b.JPG")[tmp_path / "a.NEF.xmp"] == tmp_path / "b.NEF.xmp"


def test_names_that_differ_in_case_keep_their_own_sidecars(tmp_path):
    make(tmp_path, "A.JPG", "A.JPG.xmp", "A.JPG.json", "a.jpg", "a.jpg.xmp", "a.jpg.json")
    assert list(found(tmp_path / "a.jpg")) == ["a.jpg.json", "a.jpg.xmp"]


def test_a_long_video_is_no_clip(tmp_path):
    make(tmp_path, "a.jpg", "a.mov", "b.jpg", "b.mov", "c.mov", "c.mp4")
    os.truncate(tmp_path / "b.mov", MAX_CLIP_BYTES + 1)
    assert [CompanionFinder().is_clip(tmp_path / f"{stem}.mov") for stem in "abc"] == [True, False, False]


def test_clipped_and_numbered_records_go_to_their_own_photos(tmp_path):
    marks = ["", "(1)", "(2)"]
    make(tmp_path, *(f"{LONG[:47]}{mark}.jpg" for mark in marks))
    make(tmp_path, **{f"{LONG[:46]}{mark}.json": f"{LONG}-{mark}.jpg" for mark in marks[::2]})
    assert [list(found(tmp_path / f"{LONG[:47]}{mark}.jpg")) for mark in marks] == [
        [f"{LONG[:46]}.json"],
        [],
        [f"{LONG[:46]}(2).json"],
    ]


def test_the_title_decides_between_photos_whose_records_are_cut_to_one_name(tmp_path):
    start = LONG[:46]
    make(tmp_path, f"{start}a.jpg", f"{start}b.jpg", f"{start}c.jpg")
    make(tmp_path, **{f"{start}.json": f"{start}bb.jpg", f"{start}(1).json": f"{start}aa.jpg"})
    assert [list(found(tmp_path / f"{start}{end}.jpg")) for end in "abc"] == [
        [f"{start}(1).json"],
        [f"{start}.json"],
        [],
    ]


@pytest.mark.parametrize("photo", ["a(1).jpg", "a-night.jpg", "a.png", "a.jpg.png", "b.jpg", "a-edited(1).jpg"])
def test_no_photo_is_described_by_anothers_record(tmp_path, photo):
    make(tmp_path, "a.jpg", photo, **{"a.jpg.json": "a.jpg", "b.json": "b.png"})
    assert CompanionFinder().describing(tmp_path / photo) == []


def test_a_folder_is_listed_once_while_its_files_go(tmp_path, monkeypatch):
    make(tmp_path, *(f"{number}.{suffix}" for number in range(5) for suffix in ("jpg", "xmp")))
    listed, scandir, finder = [], os.scandir, CompanionFinder()
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    for number in range(5):
        (sidecar,) = finder.companions(tmp_path / f"{number}.jpg")
        sidecar.path.unlink()
        finder.removed([sidecar.path])
        assert finder.companions(tmp_path / f"{number}.jpg") == []
    assert listed == [tmp_path]

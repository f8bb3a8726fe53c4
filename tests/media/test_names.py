import pytest

from photod.media.names import companions, is_photo_name, is_raw_name, is_sidecar_name, is_skipped_folder, is_video_name


@pytest.mark.parametrize("name", ["a.JPG", "a.b.Heic", "a.hif", "a.jfif", "a.CR3", "new\nline.png", "\udcff.tif"])
def test_photos_are_known_in_any_case(name):
    assert is_photo_name(name)


@pytest.mark.parametrize("name", ["._a.jpg", ".a.jpg", ".jpg", "jpg", "a.jpg.part", "a.mov", "a.jpg.xmp", ""])
def test_hidden_unfinished_and_other_files_are_not_photos(name):
    assert not is_photo_name(name)


def test_raw_video_and_sidecar_names_are_told_apart():
    names = ["a.NEF", "a.MOV", "a.jpg.xmp", "a.jpg"]
    for kind, wanted in zip((is_raw_name, is_video_name, is_sidecar_name), names, strict=False):
        assert list(filter(kind, names)) == [wanted]


def test_bins_and_other_programs_bundles_are_skipped():
    skipped = ["@eaDir", ".thumbnails", "#recycle", "$RECYCLE.BIN", "Cat Previews.lrdata", "Photos.photoslibrary"]
    assert list(filter(is_skipped_folder, [*skipped, "Recycling day", "2024"])) == skipped


def test_companions_are_the_files_of_the_same_shot(tmp_path):
    same = ["IMG_1.AAE", "IMG_1.CR2", "IMG_1.JPG.supplemental-metadata.json", "IMG_1.JPG.xmp", "IMG_1.mov", "IMG_1.xmp"]
    for name in [*same, "IMG_1.JPG", "IMG_10.CR2", "IMG_1.png"]:
        (tmp_path / name).touch()
    assert [path.name for path in companions(tmp_path / "IMG_1.JPG")] == same
    assert tmp_path / "IMG_1.JPG" in companions(tmp_path / "IMG_1.CR2")


@pytest.mark.parametrize(
    ("name", "record"), [("a(1).jpg", "a.jpg(1).json"), ("x" * 30 + ".jpg", "x" * 30 + ".jpg.supplementa.json")]
)
def test_takeout_records_are_found_under_their_mangled_names(tmp_path, name, record):
    (tmp_path / record).touch()
    assert companions(tmp_path / name) == [tmp_path / record]


def test_the_longest_possible_name_has_no_companions(tmp_path):
    assert companions(tmp_path / ("x" * 251 + ".jpg")) == []

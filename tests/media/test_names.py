import pytest

from photod.media.names import is_photo_name, is_raw_name, is_sidecar_name, is_skipped_folder, is_video_name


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

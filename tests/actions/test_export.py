import numpy as np
import pytest
from PIL import Image

from photod.actions import xmp_writer
from photod.catalog.database import open_catalog
from photod.media.read import read_photo
from photod.organize.annotations import add_note
from tests.actions.helpers import copy, exiftool, names_in, needs_exiftool, on_disk
from tests.commands import Household
from tests.media.files import dng, encoded
from tests.photos import exif, photo, save
from tests.videos import film

NOTE = "Ada & <b>/co"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Household(tmp_path_factory.mktemp("export").resolve())
    folder = library.folder
    photo("coffee").save(folder / "a.jpg", xmp=xmp_writer.merged(b"", {"dc:subject": ["theirs"], "xmp:Label": "Red"}))
    copy(folder / "a.jpg", folder / "same.jpg")
    save(photo("astronaut").rotate(90), folder / "more" / "a.jpg", taken_at="2019:05:01 09:00:00")
    save(photo("rocket").rotate(90, expand=True), folder / "tagged.jpg", orientation=6, camera="X100")
    shot = exif("2024:05:01 09:00:00", gps=(-33.5, 18.25)).tobytes()
    (folder / "phone.heic").write_bytes(encoded(photo("pagoda"), "HEIF", exif=shot))
    (folder / "raw.dng").write_bytes(dng(photo("cat")))
    photo("flower").save(folder / "pages.tif", save_all=True, append_images=[photo("cat")])
    photo("motorcycle").save(folder / "plain.png")
    library.scan()
    with open_catalog(library.catalog) as catalog:
        add_note(catalog, "picture", library.photos("picture_id").values(), "who", NOTE)
    return library


def test_every_format_comes_out_upright_and_nothing_is_overwritten(library, tmp_path):
    before = on_disk(library)
    (tmp_path / "plain.png").write_text("mine")
    library.run("export", tmp_path)
    subjects = {"a.jpg": "coffee", "a-2.jpg": "astronaut", "tagged.jpg": "rocket", "phone.jpg": "pagoda"}
    subjects |= {"plain-2.png": "motorcycle"}
    names = {*subjects, "raw.jpg", "plain.png", "pages.tif", "pages.tif.xmp"}
    assert set(names_in(tmp_path)) == names
    for name, subject in subjects.items():
        with Image.open(tmp_path / name) as image:
            assert image.getexif().get(0x0112, 1) == 1
            assert np.abs(np.asarray(image, int) - photo(subject)).mean() < 12
        assert NOTE in read_photo(tmp_path / name).metadata.keywords
    assert (tmp_path / "a.jpg").read_bytes().endswith((library.folder / "a.jpg").read_bytes()[-20_000:])
    assert (tmp_path / "pages.tif").read_bytes() == (library.folder / "pages.tif").read_bytes()
    assert "7 already there" in library.run("export", tmp_path).stderr
    assert (set(names_in(tmp_path)), (tmp_path / "plain.png").read_text(), on_disk(library)) == (
        names,
        "mine",
        before,
    )


def test_a_rating_in_a_sidecar_comes_along(tmp_path):
    library = Household(tmp_path.resolve())
    save("cat", library.folder / "cat.jpg")
    (library.folder / "cat.jpg.xmp").write_bytes(xmp_writer.merged(b"", {"xmp:Rating": "4"}))
    library.scan()
    library.run("export", tmp_path / "out")
    assert read_photo(tmp_path / "out/cat.jpg").metadata.rating == 4


def test_names_clips_and_videos(tmp_path):
    library = Household(tmp_path.resolve())
    folder, out = library.folder, tmp_path / "out"
    save(photo("cat").resize((300, 200)), folder / "a/IMG_1.JPG")
    best = save("cat", folder / "b/img_1.jpg")
    save("coffee", folder / "c/IMG_1-2.jpg")
    clip, video = film(folder / "b/img_1.MOV"), film(folder / "d/IMG_1-2.mp4", "rocket")
    library.scan()
    library.run("annotate", video, "--date", "1999")
    library.run("export", out)
    names = {"img_1.jpg", "img_1.MOV", "IMG_1-2.jpg", "IMG_1-3.JPG", "IMG_1-2-2.mp4", "IMG_1-2-2.mp4.xmp"}
    assert set(names_in(out)) == names
    assert (out / "img_1.jpg").read_bytes().endswith(best.read_bytes()[-20_000:])
    assert [(out / name).read_bytes() for name in ("img_1.MOV", "IMG_1-2-2.mp4")] == [
        clip.read_bytes(),
        video.read_bytes(),
    ]
    assert "Exported 0 photos; 4 already there" in library.run("export", out).stderr
    video.write_bytes(video.read_bytes() + b"more")
    assert "has changed" in library.run("export", tmp_path / "again", video, code=1).stderr
    assert not names_in(tmp_path / "again")


def test_a_selection_by_path_pipe_date_and_tag(library, tmp_path):
    def exported(*words, **options):
        target = tmp_path / str(len(names_in(tmp_path)))
        library.run("export", target, *words, **options)
        return sorted(names_in(target))

    assert exported(library.folder / "more", library.folder / "raw.dng") == ["a.jpg", "raw.jpg"]
    assert exported("-", input=f"\ufeff{library.folder}/plain.png\r\n\r\n") == ["plain.png"]
    assert exported("--from", "2019", "--to", "May 2019") == ["a.jpg"]
    assert "phone.jpg" in exported("--tag", min(library.tags("phone.heic")).upper())
    assert "nothing was exported" in library.run("export", tmp_path / "none", "-", input="", code=1).stderr
    library.run("export", tmp_path / "none", "--tag", "' or 1 --", code=1)
    library.run("export", tmp_path / "none", "--from", "2020", "--to", "2019", code=2)
    assert not (tmp_path / "none").exists()


@needs_exiftool
def test_exiftool_finds_the_tags_where_digikam_and_lightroom_look(library, tmp_path):
    library.run("export", tmp_path)
    found = exiftool(tmp_path / "phone.jpg", "XMP:all", "EXIF:DateTimeOriginal", "GPSPosition", "Warning")
    tags = library.tags("phone.heic")
    assert tags
    assert set(found["Subject"]) == {*tags, NOTE}
    assert set(found["HierarchicalSubject"]) == {*tags, f"who|{NOTE}"}
    assert set(found["TagsList"]) == {*tags, "who/Ada & <b>\u2215co"}
    assert (found["DateTimeOriginal"], found["GPSPosition"]) == ("2024:05:01 09:00:00", "-33.5 18.25")
    assert "Warning" not in found
    kept = exiftool(tmp_path / "a.jpg", "Subject", "Label")
    assert ("theirs" in kept["Subject"], kept["Label"]) == (True, "Red")
    assert NOTE in exiftool(tmp_path / "plain.png", "Subject")["Subject"]

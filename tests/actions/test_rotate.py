import os
from datetime import datetime

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from photod.actions import xmp_writer
from photod.media.read import read_image
from photod.media.xmp import read_sidecar
from tests.actions.helpers import copy, exiftool, interrupted, needs_exiftool, on_disk
from tests.media.files import dng
from tests.photos import photo, save


def test_a_correction_reaches_the_copies_and_touches_no_file(library):
    original = save("coffee", library.folder / "a.jpg")
    save(photo("coffee").rotate(-90, expand=True), library.folder / "turned.jpg")
    library.scan()
    before, detected = on_disk(library), library.photos("rotation")
    library.run("rotate", original, "-90")
    assert library.photos("rotation") == {"a.jpg": 270, "turned.jpg": 180}
    assert library.query("select described_rotation from pictures order by 1") == [(180,), (270,)]
    library.run("undo")
    assert (library.photos("rotation"), on_disk(library)) == (detected, before)
    for words in ([original], ["90"], [original, "45"], [original, "90", "--aply"], []):
        library.run("rotate", *words, code=2)
    assert "not in the catalog" in library.run("rotate", library.folder / "b.jpg", "90°", code=1).stderr


def test_detected_rotations_show_in_other_viewers_and_undo_restores_the_same_bytes(library):
    names = {"astronaut": "a.jpg", "rocket": "b.png", "pagoda": "c.tif"}
    for name, file in names.items():
        photo(name).rotate(90, expand=True).save(library.folder / file)
    save("coffee", library.folder / "upright.jpg")
    (library.folder / "a.jpg").chmod(0o640)
    library.scan()
    before, stat = on_disk(library), (library.folder / "a.jpg").stat()
    assert library.run("rotate", "--apply", input="n\n").stdout.count("90°") == 3
    assert on_disk(library) == before

    library.run("rotate", "--apply", "--yes")
    for name, file in names.items():
        with (library.folder / file).open("rb") as stream:
            assert np.abs(np.asarray(ImageOps.exif_transpose(Image.open(stream)), int) - photo(name)).mean() < 5
    assert set(library.photos("rotation").values()) == {0}
    assert (library.folder / "a.jpg").stat().st_mode == stat.st_mode
    assert "nothing to rotate" in library.run("rotate", "--apply").stdout

    (library.folder / "b.png").rename(library.folder / "moved.png")
    library.scan()
    library.run("undo")
    before["moved.png"] = before.pop("b.png")
    assert (on_disk(library), library.photos("rotation")["a.jpg"]) == (before, 90)
    assert (library.folder / "a.jpg").stat().st_mtime_ns == stat.st_mtime_ns


def test_other_formats_get_a_sidecar_once(library):
    webp = save("coffee", library.folder / "a.webp")
    (raw := library.folder / "b.dng").write_bytes(dng(photo("cat")))
    theirs = xmp_writer.merged(b"", {"dc:subject": ["theirs"]})
    (library.folder / "b.xmp").write_bytes(theirs)
    library.scan()
    before = on_disk(library)
    library.run("rotate", webp, raw, "right", "--apply", "--yes")
    assert read_sidecar(library.folder / "a.webp.xmp").orientation == 6
    sidecar = read_sidecar(library.folder / "b.xmp")
    assert (sidecar.orientation, sidecar.keywords) == (6, ("theirs",))
    library.scan()
    assert "nothing to rotate" in library.run("rotate", "--apply").stdout
    library.run("rotate", raw, "0", "--apply", "--yes")
    assert read_sidecar(library.folder / "b.xmp").orientation == 1
    for _ in range(3):
        library.run("undo")
    assert on_disk(library) == before


def test_changed_protected_and_read_only_files_are_left_alone(library):
    first = save(photo("astronaut").rotate(90), library.folder / "a.jpg")
    copy(first, library.folder / "safe" / "a.jpg")
    copy(first, library.folder / "locked.jpg").chmod(0o444)
    changed = copy(first, library.folder / "changed.jpg")
    library.configure(f'protect = "{library.folder}/safe"')
    library.scan()
    save("cat", changed)
    before = on_disk(library)
    said = library.run("rotate", "--apply", "--yes").stdout
    assert all(reason in said for reason in ("protected", "read-only", "has changed", "Rotated 1 photo"))
    assert [name for name, sha in on_disk(library).items() if sha != before[name]] == ["a.jpg"]
    edited = save("rocket", first).read_bytes()
    assert "has changed since" in library.run("undo", code=1).stderr
    assert first.read_bytes() == edited


@pytest.mark.parametrize("full_disk", [False, True])
def test_stopped_at_any_step_the_file_is_whole_and_undo_works(library, full_disk):
    path = save(photo("astronaut").rotate(90), library.folder / "a.jpg")
    library.scan()
    before, step = on_disk(library), 0
    while interrupted(library, step, "rotate", "--apply", "--yes", full_disk=full_disk):
        Image.open(path).load()
        while library.json("undo", "--list"):
            library.run("undo")
        assert on_disk(library) == before
        step += 1
    assert step > 3


@needs_exiftool
def test_exiftool_reads_the_new_tag_and_finds_no_fault(library):
    path = save("coffee", library.folder / "a.jpg", taken_at="2024:05:01 09:00:00", gps=(48.5, 11.25))
    library.scan()
    tags = ("Orientation", "DateTimeOriginal", "GPSLatitude", "Warning")
    before = exiftool(path, *tags)
    library.run("rotate", path, "270", "--apply", "--yes")
    assert exiftool(path, *tags) == before | {"Orientation": 8}


def test_heif_and_avif_are_turned_in_the_container_whatever_their_exif_says(library):
    pillow_heif.register_heif_opener()
    small = photo("coffee").resize((300, 200))
    for name, orientation in {"plain.heic": 1, "mirrored.heic": 5, "plain.avif": 1, "mirrored.avif": 2}.items():
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        small.save(library.folder / name, exif=exif.tobytes())
    tag = b"\x01\x12\0\x03\0\0\0\x01\0"
    data = (library.folder / "plain.heic").read_bytes()
    assert tag + b"\x01" in data
    (library.folder / "disputed.heic").write_bytes(data.replace(tag + b"\x01", tag + b"\x06"))
    os.utime(library.folder / "plain.heic", (0, datetime(2400, 1, 1).timestamp()))
    library.scan()
    before, shown = on_disk(library), {path: np.asarray(read_image(path)) for path in library.folder.glob("[!.]*")}
    for path in shown:
        library.run("rotate", path, "90")
        library.run("rotate", path, "--apply", "--yes")
        assert np.array_equal(read_image(path), np.rot90(shown[path], -1))
    assert on_disk(library).keys() == before.keys()
    while library.json("undo", "--list"):
        library.run("undo")
    assert on_disk(library) == before

import json
import os

import pytest

from tests.actions.helpers import copy, exiftool, interrupted, needs_exiftool, on_disk
from tests.media.additions import packet
from tests.photos import exif, photo, save

RECORD = {
    "title": "cat.jpg",
    "description": "Tom <& friends>\nat home",
    "photoTakenTime": {"timestamp": "1685620800"},
    "geoData": {"latitude": 48.85, "longitude": 2.35, "altitude": 35.5},
    "people": [{"name": "Ada"}],
    "favorited": True,
}
MERGE = ("trash", "--copies", "--merge", "--yes")


@pytest.fixture
def keeper(library):
    """Takeout has a smaller copy of it, with a record."""
    library.configure("workers = 1")
    save(photo("cat").resize((300, 200)), library.folder / "Takeout" / "cat.jpg")
    (library.folder / "Takeout" / "cat.jpg.json").write_text(json.dumps(RECORD))
    return save("cat", library.folder / "cat.jpg")


def found(library, *words):
    return [library.name(path) for path in library.run("search", *words, "--paths").stdout.splitlines()]


def test_a_takeout_folds_into_the_library_and_undo_reverses_both_halves(library, keeper):
    library.scan()
    before = on_disk(library)
    assert "--merge can try" in library.run("trash", "--copies", "--yes").stdout
    library.run(*MERGE)
    assert set(on_disk(library)) == {"cat.jpg", "cat.jpg.xmp"}
    assert found(library, "friends", "Ada", "--near", "48.85,2.35", "--date", "2023") == ["cat.jpg"]
    library.run("undo")
    assert on_disk(library) == before
    assert library.query("select count(*) from sidecar_facts") == [(1,)]


@needs_exiftool
def test_other_programs_read_the_merged_facts_beside_what_the_sidecar_had(library, keeper):
    sidecar = keeper.with_suffix(".xmp")
    sidecar.write_bytes(packet("<dc:subject><rdf:Bag><rdf:li>pets</rdf:li></rdf:Bag></dc:subject>", 'new:Own="1"'))
    small, tags = library.folder / "small.jpg", exif(camera="Q1")
    tags[0x0131] = "GIMP"  # so that it is not the camera's own file
    photo("cat").resize((300, 200)).save(small, quality=92, exif=tags)
    small.with_suffix(".xmp").write_bytes(packet("<dc:subject><rdf:Bag><rdf:li>tabby</rdf:li></rdf:Bag></dc:subject>"))
    library.scan()
    library.run(*MERGE)
    assert set(on_disk(library)) == {"cat.jpg", "cat.xmp"}
    assert exiftool(
        sidecar, "Description", "Subject", "PersonInImage", "Rating", "Own", "Model", "DateTimeOriginal"
    ) == {
        "Description": RECORD["description"],
        "Subject": ["pets", "tabby"],
        "PersonInImage": "Ada",
        "Rating": 5,
        "Own": 1,
        "Model": "Q1",
        "DateTimeOriginal": "2023:06:01 14:00:00+02:00",
    }


def test_undo_after_emptying_leaves_the_facts_in_their_only_home(library, keeper):
    library.scan()
    library.run(*MERGE)
    library.run("trash", "--empty", "--yes")
    assert "cannot come back" in library.run("undo").stdout
    assert found(library, "friends") == ["cat.jpg"]


def test_emptying_spares_a_file_whose_merged_facts_have_gone(library, keeper):
    library.scan()
    library.run(*MERGE)
    (library.folder / "cat.jpg.xmp").unlink()
    assert "lacks its caption" in library.run("trash", "--empty", "--yes").stdout
    assert len(on_disk(library, trashed=True)) == 2


def test_conflicts_and_what_a_sidecar_cannot_take_hold_a_file_back(library, keeper):
    sidecar = library.folder / "cat.jpg.xmp"
    library.scan()
    for content, reason in [
        (packet(attributes='dc:description="Felix"'), "another caption"),
        (packet(attributes='exif:DateTimeOriginal="2001-01-01T10:00:00"'), "another date"),
        (packet(attributes='exif:GPSLatitude="1,0N" exif:GPSLongitude="1,0E"'), "another GPS position"),
        (b"<damaged", "cannot be added to"),
    ]:
        sidecar.write_bytes(content)
        assert reason in library.run(*MERGE).stdout
        assert sidecar.read_bytes() == content
    sidecar.unlink()
    os.setxattr(library.folder / "Takeout" / "cat.jpg", "user.xdg.tags", b"pets")
    assert "only this one has the extended attribute" in library.run(*MERGE).stdout
    assert (sidecar.exists(), on_disk(library, trashed=True)) == (False, {})


def test_of_two_copies_that_disagree_only_one_is_merged(library, keeper):
    other = copy(library.folder / "Takeout" / "cat.jpg", library.folder / "other" / "cat.jpg")
    other.with_suffix(".json").write_text(json.dumps(RECORD | {"description": "Felix"}))
    library.scan()
    assert "another caption" in library.run(*MERGE).stdout
    assert len(on_disk(library, trashed=True)) == 2


def test_a_merge_that_is_killed_at_any_step_can_be_undone(library, keeper):
    library.scan()
    before, step = on_disk(library), 0
    while interrupted(library, step, *MERGE):
        while library.json("undo", "--list"):
            library.run("undo")
        assert on_disk(library) == before
        step += 2
    assert step > 5

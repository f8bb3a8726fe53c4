from PIL import Image

from photod.catalog import files
from photod.catalog.database import open_catalog
from photod.classify.tags import TAGS
from photod.organize.annotations import annotations_of
from photod.organize.pyramid import levels_of_tag
from tests.organize.found import found
from tests.photos import photo, save


def test_the_colour_blue_and_a_blue_mood_are_different_searches(library):
    save(Image.new("RGB", (300, 200), (30, 70, 200)), library.folder / "wall.png", taken_at="2024:01:01 10:00:00")
    grey = save(photo("cat").convert("L"), library.folder / "cat.jpg", taken_at="2020:01:01 10:00:00")
    library.scan()
    library.run("annotate", grey, "--level", "abstract scene", "-m", "Feeling blue")
    assert found(library, "color:blue") == ["wall"]
    assert found(library, "mood:blue") == found(library, "type:black-and-white") == ["cat"]
    assert found(library, "blue") == ["cat", "wall"]  # what a person wrote comes before what is newer
    listed = {(row["level"], row["text"], row["source"]) for row in library.json("annotate", grey)}
    assert {("mood", "Feeling blue", "photo"), ("composition", "horizontal", "computed")} <= listed
    assert "the levels are" in library.run("annotate", grey, "--level", "vibe", "-m", "x", code=2).stderr


def test_notes_pass_to_copies_and_to_a_file_that_is_saved_again(library):
    path = save("cat", library.folder / "cat.jpg")
    library.scan()
    library.run("annotate", path, "-m", "Tom's 5th 🎂", "--date", "2019")
    save("cat", path, quality=70)
    save(photo("cat").resize((300, 200)), library.folder / "small.jpg")
    library.scan()
    assert library.query("select level, text from photo_annotations") == [("occasion", "Tom's 5th 🎂")] * 2
    assert set(library.photos("date").values()) == {"2019"}
    assert found(library, "🎂") == found(library, "tom\u2019s") == ["cat"]
    library.run("annotate", library.folder / "small.jpg", "--remove", "-m", "tom's 5th 🎂")
    assert found(library, "tom") == []
    assert "no such note" in library.run("annotate", path, "--remove", code=1).stderr
    library.run("undo")
    assert found(library, "tom") == ["cat"]


def test_a_note_on_an_event_holds_for_its_photos_and_is_exported(trip, tmp_path):
    tower = trip.folder / "Portugal2024/tower.jpg"
    trip.run("annotate", "--event", tower, "--level", "mood", "-m", "windy <&>")
    trip.run("annotate", tower, "--level", "who", "-m", "Rosa")
    trip.run("events", "rename", tower, "Porto")
    assert found(trip, "mood:windy") == ["rocket", "tower"]
    with open_catalog(trip.catalog) as catalog:
        assert annotations_of(catalog, files.at(catalog, tower).picture_id) == [
            ("who", "Rosa", "photo"),
            ("occasion", "Porto", "event"),
            ("mood", "windy <&>", "event"),
        ]
    trip.run("export", tmp_path / "out")
    assert any(b"windy &lt;&amp;&gt;" in path.read_bytes() for path in (tmp_path / "out").rglob("tower*"))


def test_every_built_in_tag_has_one_level():
    assert all(len(levels_of_tag(tag)) == 1 for tag in TAGS)

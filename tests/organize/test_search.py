import os
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from photod.catalog import search
from photod.catalog.database import open_catalog
from photod.errors import PhotodError
from photod.organize.search import excluded, parse_distance, parse_place, terms
from tests.organize.found import found, xmp
from tests.photos import photo, save


def test_words_find_names_and_tags_whatever_their_case_accents_or_number(trip):
    assert found(trip, "CAFE") == found(trip, "cafe\u0301 brasileira") == ["Café Brasileira"]
    assert found(trip, "portugal") == ["rocket", "tower", "flower", "Café Brasileira", "cat"]
    assert found(trip, "portugal", "cats") == found(trip, "cat.JPG") == ["cat"]
    assert found(trip, '"brasileira cafe"') == found(trip, "portugal", "portrait") == []
    assert "portrait" in found(trip, "people")
    assert "portrait" in found(trip, "object:people")
    assert found(trip, "scene:people") == []
    assert "portrait" not in found(trip, "--not", "people")
    assert found(trip, "portugal", "--not", "cat, towers", "--not", "cafe brasileira") == ["rocket", "flower"]


def test_filters_narrow_by_date_camera_and_distance(trip):
    lisbon = ["flower", "Café Brasileira", "cat"]
    assert found(trip, "--date", "1 May 2024") == found(trip, "--from", "2024", "--to", "2024-05-02") == lisbon
    assert found(trip, "--camera", "pixel") == found(trip, "2023", "house") == ["portrait"]
    assert found(trip, "--camera", "%") == []
    assert (
        found(trip, "--near", "38.72, -9.13") == found(trip, "--near", trip.folder / "Portugal2024/cat.jpg") == lisbon
    )
    assert found(trip, "--near", "38.72,-9.13", "--within", "500m") == []
    assert len(found(trip, "--near", "38.72,-9.13", "--within", "200 miles")) == 5
    assert "3 April 2024 or 4 March 2024" in trip.run("search", "--date", "3/4/2024", code=2).stderr
    assert "does not say where" in trip.run("search", "--near", trip.folder / "house/portrait.jpg", code=1).stderr


def test_any_text_is_searched_for_as_text(trip):
    assert found(trip, "cat OR flower") == found(trip, "names:cat") == found(trip, "ca*") == []
    pieces = [*"\"*^:(){}+-,'%_\\\0 ", "AND", "NOT", "NEAR", "cat", "mood:", "東", "🎂", "\udcff", "\u0301"]

    with open_catalog(trip.catalog) as catalog:

        @given(st.lists(st.sampled_from(pieces)).map("".join) | st.text())
        def a_photo_is_either_found_or_left_by_its_exclusion(text):
            with suppress(PhotodError):
                for term in terms(catalog, [text]) + excluded(catalog, [text]):
                    have, lack = (
                        search.newest_first(catalog, search.Query(**{side: [term]}), -1)
                        for side in ("terms", "without")
                    )
                    assert sorted(have + lack) == [1, 2, 3, 4, 5, 6]

        a_photo_is_either_found_or_left_by_its_exclusion()


def test_the_index_follows_renames_and_sidecars(library):
    path = save("cat", library.folder / "inbox/a.jpg")
    photo("coffee").save(library.folder / "b.jpg", xmp=xmp("東京旅行", face="Julie Øster").encode())
    library.scan()
    assert found(library, "東京") == found(library, "who:julie oster") == ["b"]
    assert found(library, "july") == []

    path.parent.rename(library.folder / "pets")
    sidecar = library.folder / "pets/a.jpg.xmp"
    library.scan()
    assert (found(library, "inbox"), found(library, "pets")) == ([], ["a"])
    sidecar.write_text(xmp("Whiskers"))
    library.scan()
    assert found(library, "whiskers") == ["a"]
    sidecar.write_text(xmp("Tom"))
    library.scan()
    assert (found(library, "whiskers"), found(library, "tom")) == ([], ["a"])
    sidecar.unlink()
    library.scan()
    assert found(library, "tom") == []


def test_copies_appear_once_and_a_trashed_copy_still_lends_its_folder_name(library):
    original = save("cat", library.folder / "camera/cat.jpg", taken_at="2020:01:01 10:00:00")
    save(photo("cat").resize((300, 200)), library.folder / "for grandma/small.jpg")
    (library.folder / "favourites").mkdir()
    (library.folder / "favourites/cat (copy).jpg").write_bytes(original.read_bytes())
    library.scan()
    assert found(library) == found(library, "grandma") == ["cat"]
    assert found(library, "--like", original) == []
    library.run("trash", "--copies", "--yes")
    library.scan()
    assert sorted(library.photos().values()) == ["present", "trashed", "trashed"]
    assert found(library, "grandma") == found(library, "favourites") == ["cat"]
    assert found(library, "photod trash") == []
    library.run("trash", "--empty", "--yes")
    library.scan()
    assert list(library.photos()) == ["camera/cat.jpg"]
    assert found(library, "grandma") == found(library, "favourites") == ["cat"]


def test_like_takes_a_photo_from_the_catalog_or_from_anywhere(trip, tmp_path):
    outside = save(photo("cat").crop((40, 20, 400, 280)), tmp_path / "outside.jpg")
    rows = trip.json("search", "--like", outside, "--limit", "3")
    assert len(rows) == 3
    assert rows[0]["path"].endswith("cat.jpg")
    assert rows[0]["score"] > rows[1]["score"] >= rows[2]["score"]
    assert found(trip, "--like", outside, "--camera", "pixel") == ["portrait"]
    (tmp_path / "notes.txt").write_text("no photo")
    assert "not an image" in trip.run("search", "--like", tmp_path / "notes.txt", code=1).stderr

    def imported(*words):
        process = trip.start(
            *words, env={"PYTHONPROFILEIMPORTTIME": "1"}, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        listing, log = process.communicate()
        assert "rocket.jpg" in listing
        return log

    assert "onnxruntime" not in imported("search", "--like", trip.folder / "Portugal2024/cat.jpg")
    assert "numpy" not in imported("search", "rocket")


def test_colour_and_composition_are_different_likenesses(library):
    def drawn(name, ground, figure, box):
        image = Image.new("RGB", (400, 300), ground)
        ImageDraw.Draw(image).ellipse(box, figure)
        return save(image, library.folder / f"{name}.png", orientation=1)

    example = drawn("example", (20, 50, 170), (240, 220, 40), (130, 80, 270, 220))
    drawn("hues", (20, 50, 170), (240, 220, 40), (0, 240, 400, 290))
    drawn("shape", (110, 10, 10), (250, 250, 250), (125, 75, 275, 225))
    library.scan()
    assert found(library, "--like", example, "--by", "colour") == ["hues", "shape"]
    assert found(library, "--like", example, "--by", "composition") == ["shape", "hues"]
    assert sorted(found(library, "composition:centred")) == ["example", "shape"]
    assert found(library, "colour:red") == ["shape"]


def test_odd_names_reach_a_pipe_whole_and_the_terminal_as_text(library):
    odd = save("cat", library.folder / os.fsdecode(b"two\nlines \x1b[31m \xff.jpg"))
    plain = save("coffee", library.folder / "[red]plain.jpg")
    library.scan()
    assert library.run("search", "lines", "-0").stdout_bytes == os.fsencode(odd) + b"\0"
    assert library.run("search", "plain", "--paths").stdout == f"{plain}\n"
    assert "use -0" in library.run("search", "--paths", code=1).stderr
    for options in ((), ("--csv",), ("--thumbnails",)):
        listing = library.run("search", *options).stdout
        assert r"two\nlines \x1b[31m \xff.jpg" in listing
        assert "[red]plain.jpg" in listing


@pytest.mark.parametrize(
    "typed", ["-33.5,-70.25", "(\u221233.5, -70.25)", "33°30'00\"S 70°15'00\"W", "S33.5 W70.25", "70.25°w, 33.5°s"]
)
def test_a_place_is_read_as_maps_write_it(typed):
    assert parse_place(typed) == (-33.5, -70.25)


@pytest.mark.parametrize(
    ("parse", "typed"),
    [(parse_place, "Lisbon"), (parse_place, "48,85,2,35"), (parse_place, "120,30"), (parse_distance, "1,500m")],
)
def test_an_unclear_place_or_distance_gets_a_message(parse, typed):
    with pytest.raises(PhotodError, match=typed):
        parse(typed)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photod.classify.taught.boxes import Box, parse_box
from photod.classify.taught.selection import pick
from tests.learning.albums import shot, tagged, tags_at
from tests.photos import photo, save


def test_five_examples_tag_the_catalog_and_new_arrivals(albums):
    cats = albums.shots["cat"]
    assert "to find about" in albums.run("teach", "Chelsea", *cats[:5]).stdout
    assert tagged(albums, "Chelsea") == set(cats)
    assert tags_at(albums, cats[7])["Chelsea"] == "taught"
    arrival = save(shot("cat", np.random.default_rng(99)), albums.folder / "new.jpg")
    save("astronaut", albums.folder / "other.jpg")
    albums.scan()
    assert tagged(albums, "Chelsea") == {*cats, arrival}
    assert len(albums.json("search", "chelsea")) == len(cats) + 1


def test_a_tag_is_refined_listed_forgotten_and_each_step_undone(albums):
    cats, flowers = albums.shots["cat"], albums.shots["flower"]
    albums.run("teach", "alive", *cats[:4])
    albums.run("teach", "alive", *flowers[:4], "--not", albums.shots["coffee"][0])
    assert tagged(albums, "alive") == {*cats, *flowers}
    (listed,) = albums.json("teach", "--list")
    assert (listed["examples"], listed["counter_examples"], listed["found"]) == (8, 1, 8)
    albums.run("teach", "alive", "--forget")
    assert tagged(albums, "alive") == set()
    assert albums.json("teach", "--list") == []
    for expected in ({*cats, *flowers}, set(cats), set()):
        albums.run("undo")
        assert tagged(albums, "alive") == expected


def test_removing_a_taught_tag_from_photos_frees_their_like(albums):
    cats, flowers = albums.shots["cat"], albums.shots["flower"]
    albums.run("teach", "pet", *cats[:4], *flowers[:3])
    assert flowers[7] in tagged(albums, "pet")
    albums.run("tag", *flowers[:3], "--remove", "pet")
    assert tagged(albums, "pet") == set(cats)


def test_the_least_sure_photos_leave_the_list_once_settled(albums):
    albums.run("teach", "odd", *(shots[0] for shots in albums.shots.values()))
    unsure = albums.json("teach", "odd")
    assert unsure and all(0.2 <= row["confidence"] < 0.8 for row in unsure)
    assert unsure[0]["path"] not in [row["path"] for row in albums.json("teach", "odd", "--not", unsure[0]["path"])]


@pytest.mark.parametrize("features", ["network", "classic"])
def test_a_catalog_of_one_photo_can_be_taught(library, features):
    cat = save("cat", library.folder / "cat.jpg")
    library.run("scan", library.folder, "--features", features)
    assert "5 examples or more" in library.run("teach", "cat", cat).stdout
    library.run("teach", "face", "--box", cat, "100,50,200,200")
    save(photo("cat").crop((10, 10, 440, 290)), library.folder / "again.jpg")
    save("rocket", library.folder / "rocket.jpg")
    library.scan()
    assert "cat" in library.tags("again.jpg") - library.tags("rocket.jpg")


def collage(library, name, backdrop, **places):
    """Each thing is pasted with its top left corner at so many percent across and down, and is 35% wide."""
    image = photo(backdrop).resize((400, 400), Image.Resampling.BILINEAR)
    for thing, (x, y) in places.items():
        image.paste(photo(thing).resize((210, 140)).crop((35, 0, 175, 140)), (4 * x, 4 * y))
    path = save(image, library.folder / f"{name}.jpg")
    return path, {thing: f"{x}%,{y}%,35%,35%" for thing, (x, y) in places.items()}


def test_boxes_teach_a_thing_and_parts_teach_where_they_lie(albums):
    backdrops = ["pagoda", "rocket", "motorcycle", "astronaut"]
    examples = [
        collage(albums, f"example {k}", backdrop, cat=(15 * k, 5 + 3 * k), flower=(15 * k, 47 + 3 * k))
        for k, backdrop in enumerate(backdrops)
    ]
    same, _ = collage(albums, "same", "rocket", cat=(60, 12), flower=(60, 55))
    swapped, _ = collage(albums, "swapped", "rocket", cat=(30, 58), flower=(30, 8))
    bare, _ = collage(albums, "bare", "rocket", flower=(30, 50))
    albums.scan()
    albums.run("teach", "puss", *(word for path, boxes in examples for word in ("--box", path, boxes["cat"])))
    assert tagged(albums, "puss") & {same, swapped, bare, *albums.shots["pagoda"]} == {same, swapped}
    words = [word for path, boxes in examples for part in boxes for word in ("--box", path, f"{part}={boxes[part]}")]
    assert "flower: " in albums.run("teach", "totem", *words).stdout
    assert tagged(albums, "totem") == {same, *(path for path, _ in examples)}


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["sea", "A"], 1, "built in"),
        (["x", "--not", "A"], 1, "needs an example"),
        (["x", "A", "--not", "A"], 1, "both an example and a counter-example"),
        (["x", "A", "--not", "B", "B"], 2, "--not takes one"),
        (["A", "B"], 2, "name comes before"),
        (["x", "--forget"], 1, "no tag 'x' has been taught"),
        (["x", "--box", "A", "10,10,9000,20"], 1, "reaches outside"),
        (["x", "--box", "A", "10,10,0,20"], 1, "too small"),
        (["x", "--box", "A", "left"], 1, "not a box"),
        (["x", "--box", "A", "ear=9,9,50,50", "--box", "B", "9,9,50,50"], 1, "name all of them or none"),
        (["x", "--box", "A", "ear=9,9,50,50", "--box", "B", "eye=9,9,50,50"], 1, "a box for every part"),
    ],
)
def test_a_wrong_lesson_is_named_and_changes_nothing(albums, words, code, message):
    paths = dict(zip("AB", albums.shots["cat"], strict=False))
    assert message in albums.run("teach", *(paths.get(word, word) for word in words), code=code).stderr
    assert (
        albums.query("select tag from user_tags union select tag from taught_boxes union select id from actions") == []
    )


def test_a_box_may_be_typed_in_pixels_percent_or_shares():
    texts = ["Head=100,50,200,100", "head = 25%, 25%, 50%, 50%", "head=.25,0.25,.5,.5", "head=100px,25%,200px,50%"]
    assert {parse_box(text, 400, 200) for text in texts} == {Box("head", 0.25, 0.25, 0.75, 0.75)}


@given(st.integers(0, 7), st.integers(0, 7), st.sampled_from([0, 90, 180, 270]))
def test_a_box_turns_with_its_picture(x, y, degrees):
    marked = np.zeros((8, 8))
    marked[y, x] = 1
    ((row, column),) = np.argwhere(np.rot90(marked, -degrees // 90))
    box = Box("", x / 8, y / 8, (x + 1) / 8, (y + 1) / 8).turned(degrees)
    assert box == Box("", column / 8, row / 8, (column + 1) / 8, (row + 1) / 8)


def test_another_method_is_picked_for_a_steady_lead_and_not_for_one_lucky_example():
    usual = np.full(5, 2.0)
    assert pick({"usual": usual, "lucky": np.array([2, 2, 2, 2, -3.0])}, 0.2) == "usual"
    assert pick({"usual": usual, "steady": np.array([1, 1.2, 0.8, 1, 1])}, 0.2) == "steady"

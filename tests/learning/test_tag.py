import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.classify.corrections import check_change, corrected, labels_of
from photod.classify.tags import TAGS
from photod.errors import PhotodError
from tests.learning.albums import tagged, tags_at
from tests.photos import photo, save


def test_indoor_takes_away_what_contradicts_it_until_undone(albums):
    pagoda = albums.shots["pagoda"][0]
    before = tags_at(albums, pagoda)
    assert "outdoor" in before
    albums.run("tag", pagoda, "--add", " Indoor ")
    after = tags_at(albums, pagoda)
    assert after["indoor"] == "user"
    assert not {"outdoor", "manmade", "natural", "sky"} & set(after)
    albums.run("undo")
    assert tags_at(albums, pagoda) == before


def test_a_tag_reaches_copies_old_and_new(library):
    image = photo("astronaut")
    original = save(image, library.folder / "a.jpg")
    save(image.resize((400, 400)), library.folder / "b.jpg")
    library.scan()
    library.run("tag", original, "--add", "Eileen,work", "--remove", "people")
    save(image.resize((350, 350)), library.folder / "c.jpg")
    library.scan()
    for name in ("a.jpg", "b.jpg", "c.jpg"):
        assert {"Eileen", "work", "people"} & library.tags(name) == {"Eileen", "work"}


def test_a_folder_is_tagged_and_a_name_keeps_its_first_spelling(albums):
    name = 'Zoë\'s "cat"; --[red]'
    albums.run("tag", albums.shots["cat"][0].parent, "--add", name)
    albums.run("tag", albums.shots["cat"][0], "--remove", name.upper().replace("Ë", "E\u0308"))
    assert tagged(albums, name) == set(albums.shots["cat"][1:])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--add", "indoor", "--add", "natural"], "cannot be both"),
        (["--add", "sea", "--remove", "SEA"], "both added and removed"),
        (["--remove", "sunst"], "did you mean 'sunset'"),
        (["--add", "x" * 101], "1 to 100 characters"),
        (["--add", "a\x1b[2J"], "control codes"),
        (["elsewhere.jpg", "--add", "sea"], "not in the catalog"),
    ],
)
def test_a_wrong_correction_is_named_and_changes_nothing(albums, words, message):
    assert message in albums.run("tag", albums.shots["cat"][0], *words, code=1).stderr
    assert albums.query("select * from user_tags") == []


def test_indoor_is_no_sample_of_natural_or_manmade():
    labels = labels_of(corrected({}, ["indoor"], []))
    assert labels["place"] == labels["sea"] == 0
    assert "setting" not in labels


def test_taking_indoor_back_reopens_what_it_ruled_out():
    assert corrected(corrected({}, ["indoor"], []), ["outdoor"], []) == {"indoor": False, "outdoor": True}


def test_the_sea_may_be_seen_from_a_room():
    said = corrected(corrected({}, ["sea"], []), ["indoor"], [])
    assert said["sea"] and said["indoor"]


some_tags = st.sets(st.sampled_from(TAGS), max_size=2)


@given(st.lists(st.tuples(some_tags, some_tags), max_size=6))
def test_any_history_of_corrections_obeys_the_last_and_stays_possible(history):
    said = {}
    for add, remove in history:
        try:
            check_change(add, remove)
        except PhotodError:
            continue
        said = corrected(said, add, remove)
        present = {tag for tag in said if said[tag]}
        assert add <= present and not remove & present
        check_change(present, [])

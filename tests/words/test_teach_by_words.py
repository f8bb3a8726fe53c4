import numpy as np

from photod.catalog.taught import expected_precision
from photod.classify.taught.whole import learn_whole
from tests.learning.albums import shot, tagged
from tests.photos import save


def test_a_name_alone_starts_a_tag_that_arrivals_get_once_they_are_indexed(indexed):
    assert "words: cat" in indexed.run("teach", "cat").stdout
    assert tagged(indexed, "cat") == set(indexed.showing["cat"])
    arrival = save(shot("cat", np.random.default_rng(99)), indexed.folder / "new.jpg")
    indexed.scan()
    assert arrival not in tagged(indexed, "cat")
    indexed.run("index")
    assert arrival in tagged(indexed, "cat")
    assert "did you mean 'cat'" in indexed.run("teach", "catt", code=1).stderr


def test_words_are_changed_corrected_forgotten_and_each_step_undone(indexed):
    cats, rockets = indexed.showing["cat"], indexed.showing["rocket"]
    indexed.run("teach", "Favourites", "--words", "a rocket")
    indexed.run("teach", "favourites", "--words", "a cat")
    indexed.run("tag", cats[0], "--remove", "favourites")
    assert cats[0] not in tagged(indexed, "Favourites")
    indexed.run("teach", "favourites", "--forget")
    assert tagged(indexed, "Favourites") == set()
    indexed.run("undo")
    for expected in (cats, rockets, []):
        indexed.run("undo")
        assert tagged(indexed, "Favourites") == set(expected)


def test_a_name_counts_only_where_it_describes_the_examples(indexed):
    cats = indexed.showing["cat"]
    indexed.run("teach", "Rocket", *cats[:4])
    indexed.run("teach", "my-cat", *cats[:4])
    assert tagged(indexed, "Rocket") == tagged(indexed, "my-cat") == set(cats)
    assert [tag["methods"].get("words") for tag in indexed.json("teach", "--list")] == [None, "my cat"]


def test_an_example_newer_than_the_index_is_embedded_and_nothing_else(indexed):
    example = save(shot("flower", np.random.default_rng(7)), indexed.folder / "a.jpg")
    save("astronaut", indexed.folder / "b.jpg")
    indexed.scan()
    assert "it judges 1 photo far better" in indexed.run("teach", "dahlia", example).stdout
    assert tagged(indexed, "dahlia") == {example, *indexed.showing["flower"]}


def test_a_tag_is_learned_again_once_the_library_is_indexed(indexed):
    indexed.configure("search_by_words = false")
    assert "once `photod index` has run" in indexed.run("teach", "pet", "--words", "cat", code=1).stderr
    indexed.run("teach", "cat", indexed.showing["cat"][0])
    assert "words" not in indexed.json("teach", "--list")[0]["methods"]
    indexed.configure("search_by_words = true")
    indexed.run("index")
    assert indexed.json("teach", "--list")[0]["methods"]["words"] == "cat"
    assert tagged(indexed, "cat") == set(indexed.showing["cat"])


def test_examples_from_five_other_clusters_do_not_claim_those_clusters():
    rng = np.random.default_rng(0)
    places, thing = rng.normal(size=(20, 200)), rng.normal(size=200)
    library = np.repeat(places, 20, axis=0) + rng.normal(size=(400, 200))
    examples = places[:5] + 0.6 * thing + rng.normal(size=(5, 200))
    rule = learn_whole(examples, examples[:0], [library], {"all": np.array([[0, 200, 1]])}).rule
    assert (rule.odds(library) > 0).sum() <= 2


def test_less_is_promised_for_a_rare_thing_until_look_alikes_are_refused():
    cases = (10, 40, 0), (10, 4, 0), (10, 4, 20), (1000, 4, 0)
    crowded, rare, settled, common = (expected_precision(n, 0.9 * n, near, 10_000, no) for n, near, no in cases)
    assert crowded < 0.4 < rare < 0.6 < settled < common < 0.9

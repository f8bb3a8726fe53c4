import signal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from photod import Library
from photod.features.weights import SIGLIP, SiglipFiles
from photod.features.word_embedding import WIDTH, embeddings_to_bytes, products, word_embeddings_from
from photod.features.word_matching import matches
from photod.organize.word_search import embed
from tests.commands import eventually
from tests.organize.found import xmp
from tests.photos import photo, save


def found(library, *words):
    return [Path(row["path"]) for row in library.json("search", *words)]


@pytest.mark.parametrize(
    ("words", "subject"),
    [
        (["cat"], "cat"),  # which over a third of the library shows
        (["Katze"], "cat"),
        (["猫"], "cat"),
        (["a cup of coffee on a saucer"], "coffee"),
        (["A", "red", "motorbike", ",", "parked", "in", "a", "garage."], "motorcycle"),
    ],
)
def test_words_find_what_photos_show_and_stop_there(indexed, words, subject):
    assert set(found(indexed, *words)) == set(indexed.showing[subject])
    assert found(indexed, *words, "--exact") == []


def test_an_absent_thing_finds_nothing_and_the_hint_works(indexed):
    result = indexed.run("search", "penguin")
    assert (result.stdout, "--nearest" in result.stderr) == ("", True)
    scores = [row["score"] for row in indexed.json("search", "penguin", "--nearest", "--limit", "5")]
    assert len(scores) == 5 and scores == sorted(scores, reverse=True) and scores[0] < 0
    assert "goes with words" in indexed.run("search", "--nearest", code=2).stderr


def test_exact_matches_come_first_and_a_limit_keeps_the_order(indexed):
    rocket = indexed.showing["rocket"][0]
    indexed.run("annotate", rocket, "-m", "The cat hated the noise")
    everything = found(indexed, "cat")
    assert everything[0] == rocket and set(everything[1:]) == set(indexed.showing["cat"])
    assert [found(indexed, "cat", "--limit", limit) for limit in (1, 3)] == [everything[:1], everything[:3]]


def test_filters_places_folders_and_years_narrow_what_photos_show(indexed):
    cats = indexed.showing["cat"]
    assert found(indexed, "cat", "--date", "2001-05-07") == [cats[2]]
    assert found(indexed, "cat", "Lisbon") == [cats[0]]
    assert found(indexed, "crete", "cat") == [cats[1]]
    assert set(found(indexed, "cat", "2001")) == set(cats)
    assert found(indexed, "cat", "2002") == []
    assert set(found(indexed, "cat", "--like", indexed.showing["coffee"][0])) == set(cats)


def test_a_face_name_narrows_even_where_it_is_an_ordinary_word(indexed):
    bills = save("cat", indexed.folder / "a.jpg")
    (indexed.folder / "a.jpg.xmp").write_text(xmp(face="Bill"))
    indexed.scan()
    indexed.run("index")
    assert len(found(indexed, "bill", "cat")) == 1
    assert found(indexed, "bill", "cat") == found(indexed, "who:bill", "cat") == [bills]


def test_not_leaves_out_what_photos_show(indexed):
    unwanted = {*indexed.showing["cat"], *indexed.showing["rocket"]}
    assert set(found(indexed, "--not", "cat,rocket")) == set(found(indexed)) - unwanted
    assert found(indexed, "kitten", "--not", "cat") == []


def test_search_follows_arrivals_copies_turns_and_removals(indexed):
    with Library.open(config=indexed.config) as library:  # as a web page holds it

        def astronauts():
            return [each.path.name for each in library.search("astronaut")]

        original = save("astronaut", indexed.folder / "a.jpg")
        copy = save(photo("astronaut").resize((400, 400), Image.Resampling.LANCZOS), indexed.folder / "b.jpg")
        indexed.scan()
        assert astronauts() == []
        assert "2 photos could be searched by text and tags only" in indexed.run("search", "astronaut").stderr
        assert "Indexed 2 photos" in indexed.run("index").stdout
        assert astronauts() == ["a.jpg"]
        original.unlink()
        indexed.scan()
        assert astronauts() == ["b.jpg"]
        indexed.run("rotate", copy, "180")
        assert library.search("astronaut").unindexed == 1
        copy.unlink()
        indexed.scan()
        assert astronauts() == []


def test_events_are_named_by_what_their_photos_show(indexed):
    names = dict(indexed.query("select path, name from photo_events"))
    assert names[str(indexed.showing["cat"][2])].endswith(": cat")


def test_search_never_downloads_and_index_names_the_ways_out(indexed, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(indexed.home / "cache"))
    result = indexed.run("search", "cat")
    assert (result.stdout, "16 photos could be searched by text" in result.stderr) == ("", True)
    assert not (indexed.home / "cache").exists()
    indexed.configure('search_by_words = true\nmodel_folder = "models"')
    message = indexed.run("index", code=1).stderr
    assert f"models/{SIGLIP.name}/tokenizer.model" in message and "search_by_words = false" in message


def test_a_damaged_tower_is_named(indexed, monkeypatch):
    whole = SiglipFiles.in_cache()
    monkeypatch.setenv("XDG_CACHE_HOME", str(indexed.home / "cache"))
    damaged = SiglipFiles.in_cache()
    damaged.text.parent.mkdir(parents=True)
    for path in vars(damaged).values():
        path.touch()
    damaged.text.write_bytes(whole.text.read_bytes())  # without its weights
    assert f"{damaged.text} is damaged" in indexed.run("search", "cat", code=1).stderr


def test_one_setting_turns_it_off(indexed):
    indexed.configure("search_by_words = false")
    save("astronaut", indexed.folder / "a.jpg")
    indexed.scan()
    assert "is off" in indexed.run("index").stdout
    assert indexed.run("search", "cat").stderr == "No photos match.\n"
    assert indexed.query("select count(*) from word_embeddings") == [(16,)]


def test_a_killed_backfill_goes_on_newest_first(indexed):
    sql = "select picture_id, embedding from word_embeddings"
    before = dict(indexed.query(sql))
    indexed.change("delete from analysers where name = 'words'")
    assert "16 photos could be searched" in indexed.run("search", "cat").stderr
    process = indexed.start("index")
    eventually(lambda: indexed.query(sql))
    process.send_signal(signal.SIGKILL)
    process.wait()
    done = indexed.query("select picture_id in (select picture_id from word_embeddings) from photos order by date desc")
    assert done == sorted(done, reverse=True)
    indexed.run("index")
    assert dict(indexed.query(sql)) == before


def test_the_towers_agree_with_the_original(indexed):
    """reference.npz holds outputs of the published weights, from a plain float32 forward pass in NumPy."""
    from photod.features.siglip import PictureTower

    tower = PictureTower(SiglipFiles.in_cache())
    with np.load(Path(__file__).with_name("reference.npz")) as reference:
        for name in ("cat", "pagoda"):
            assert tower.embed(np.asarray(photo(name).resize((448, 448)))) @ reference[name] > 0.98
        assert embed("Zwei  Hunde am Strand") @ reference["sentence"] > 0.998


@settings(max_examples=10)
@given(st.text(max_size=300))
def test_any_text_has_an_embedding(indexed_once, text):
    assert np.linalg.norm(embed(text + "\udcff")) == pytest.approx(1, abs=1e-4)


@given(st.integers(0, 1000))
def test_a_stored_embedding_is_small_and_scores_as_the_original(seed):
    vectors = np.random.default_rng(seed).normal(size=(3, WIDTH)).astype(np.float32) / WIDTH**0.5
    stored = [embeddings_to_bytes(vector) for vector in vectors]
    assert len(stored[0]) < 800
    assert np.abs(word_embeddings_from(stored) - vectors).max() < 1e-3
    assert np.abs(products(b"".join(stored), vectors) - vectors @ vectors.T).max() < 3e-3


def test_a_few_matches_must_be_stronger_in_a_large_library_and_many_need_not():
    def count(size, *strengths):
        return len(matches(np.r_[strengths, np.full(size, -8.0)]))

    assert (count(100, 1, 1), count(100_000, 1, 1), count(100_000, 6, 6, 1), count(100_000, *[1] * 200)) == (
        2,
        0,
        2,
        200,
    )

"""`photod compare`, and the judge's promises whatever the pictures."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from photod.classify.model import Model
from photod.duplicates.candidates import MOST_CANDIDATES, shortlist
from photod.duplicates.compare import Judge
from photod.duplicates.fingerprint import CODE_BYTES, CODE_RADII, fingerprint, index_codes, layout_likeness
from photod.duplicates.measures import MEASURES, STORED_MEASURES
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.duplicates.uncatalogued import read_for_comparison
from photod.features.backends import open_backend
from photod.media.read import read_photo
from tests.duplicates.made import before, grainy
from tests.photos import SOURCES, photo, save

NAMES = st.sampled_from(sorted(SOURCES))
TURNS = st.sampled_from([0, 90, 180, 270])


class Bench:
    def __init__(self, folder):
        self.folder, self.previews = folder, {}
        self.backend, self.model = open_backend("network", None), Model.shipped("network")

    def shot(self, image, suffix="jpg", **fields):
        path = save(image, self.folder / f"{len(list(self.folder.iterdir()))}.{suffix}", **fields)
        shot = read_for_comparison(path, self.backend, self.model)
        self.previews[shot.sha256] = read_photo(path).pixels
        return shot

    def compare(self, a, b):
        judge = Judge(
            self.backend, self.model, RetakeClassifier.shipped("network"), lambda shot: self.previews[shot.sha256]
        )
        return judge.compare(a, b)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("pictures"))


def test_compare_explains_each_stage_and_draws_it_without_a_catalog(library):
    a, b = save("motorcycle", library.folder / "a.jpg"), save("motorcycle again", library.folder / "b.jpg")
    text = library.run("compare", a, b, "--picture", library.home / "why.png").stdout
    assert text.split()[:2] == ["verdict", "retake"]
    assert all(stage in text for stage in ("alignment", "change areas", "local analysis"))
    drawn = Image.open(library.home / "why.png")
    assert drawn.width > 4 * drawn.height
    assert not library.catalog.exists()


def test_compare_gives_json_for_identical_and_for_unrelated_files(library):
    a, b = save("cat", library.folder / "a.jpg"), save("rocket", library.folder / "b.jpg")
    assert library.json("compare", a, a)[0]["kind"] == "exact"
    (row,) = library.json("compare", a, b)
    assert (row["kind"], row["path_b"]) == (None, str(b))
    assert row["score"] < 0.05


def test_compare_names_the_file_that_it_cannot_read(library):
    (library.folder / "notes.jpg").write_text("not a photo")
    result = library.run("compare", save("cat", library.folder / "a.jpg"), library.folder / "notes.jpg", code=1)
    assert "notes.jpg could not be read" in result.stderr


@pytest.mark.parametrize(
    ("change", "second"),
    [
        ("no change", lambda image: image),
        ("shift", lambda image: photo("pagoda").crop((100, 20, 640, 400))),
        ("zoom", lambda image: image.crop((40, 28, 500, 352)).resize(image.size)),
        ("framing", lambda image: photo("pagoda").crop((110, 0, 460, 427))),
        ("exposure", lambda image: ImageEnhance.Brightness(image).enhance(0.6)),
        ("blur", lambda image: image.filter(ImageFilter.GaussianBlur(1.5))),
    ],
)
def test_a_retake_is_named_by_what_changed(bench, change, second):
    image = photo("pagoda").crop((20, 20, 560, 400))
    a = bench.shot(grainy(image, 1, 2), taken_at="2024:05:01 09:00:00")
    b = bench.shot(grainy(second(image), 2, 2), taken_at="2024:05:01 09:00:04")
    verdict = bench.compare(a, b)
    assert (verdict.kind, verdict.change) == ("retake", change)


def test_a_person_who_moved_is_a_retake_and_another_subject_before_the_backdrop_is_not(bench):
    backdrop, person = photo("pagoda"), photo("astronaut").crop((40, 0, 380, 480))
    first = bench.shot(grainy(before(backdrop, person, 180), 1, 2))
    moved = bench.compare(first, bench.shot(grainy(before(backdrop, person, 230), 2, 2)))
    other = bench.compare(first, bench.shot(grainy(before(backdrop, photo("cat").crop((100, 0, 350, 300)), 180), 3, 2)))
    assert (moved.kind, moved.change) == ("retake", "subject moved")
    assert (other.kind, other.change) == (None, "another subject")
    assert len(moved.measures) == len(MEASURES)


@pytest.mark.parametrize("mishap", [lambda path: path.unlink(), lambda path: save("rocket", path)])
def test_a_copy_whose_file_is_gone_or_changed_is_at_best_an_edit(bench, mishap):
    a, b = bench.shot("cat"), bench.shot("cat", quality=70)
    assert bench.compare(a, b).kind == "copy"
    b = replace(b, path=save("cat", bench.folder.parent / "fleeting.jpg", quality=70))
    mishap(b.path)
    assert bench.compare(a, b).kind == "edit"


@settings(max_examples=12)
@given(NAMES, TURNS, st.floats(0.5, 1), st.integers(50, 95))
def test_a_turned_resized_recompressed_picture_is_a_copy_with_its_turn(bench, name, turn, scale, quality):
    original = bench.shot(name)
    image = ImageOps.scale(Image.open(original.path), scale).rotate(-turn, expand=True)
    copy = bench.shot(image, quality=quality)
    forth, back = bench.compare(original, copy), bench.compare(copy, original)
    assert (forth.kind, forth.turn, back.turn) == ("copy", turn, -turn % 360)
    assert shortlist(original, [copy], set()) == [copy]


@settings(max_examples=8)
@given(NAMES, NAMES, TURNS)
def test_the_order_of_the_pictures_changes_only_the_sense_of_the_turn(bench, first, second, turn):
    a, b = bench.shot(first), bench.shot(grainy(photo(second), 0, 3).rotate(turn, expand=True))
    forth, back = bench.compare(a, b), bench.compare(b, a)
    assert forth == replace(back, turn=-back.turn % 360)
    assert bool(shortlist(a, [b], set())) == bool(shortlist(b, [a], set()))
    assert bool(forth.kind) == (first.split()[0] == second.split()[0])


@settings(max_examples=25)
@given(*[st.sampled_from([1, 2, 9, 33, 40, 300, 3000])] * 2, st.booleans(), st.sampled_from(["png", "jpg"]))
def test_two_different_pictures_of_any_shape_are_judged_and_are_not_copies(bench, width, height, one_size, suffix):
    size = width, min(height, 90_000 // width)
    image = photo("cat").resize(size)
    other = ImageEnhance.Brightness(image).enhance(0.93 if max(size) > 2 else 0.5)
    a, b = (
        bench.shot(image, suffix),
        bench.shot(other if one_size else other.resize((2 * size[0], 2 * size[1])), suffix),
    )
    assert bench.compare(a, b).kind not in ("exact", "copy")


@settings(max_examples=15)
@given(NAMES, TURNS, st.booleans(), st.sampled_from([0, 25, 60]))
def test_the_layout_code_survives_turns_mirrors_and_frames(bench, name, turn, mirror, frame):
    signature, image = bench.shot(name).signature, photo(name)
    changed = ImageOps.expand(ImageOps.mirror(image) if mirror else image, frame, "white").rotate(turn, expand=True)
    codes = [index_codes(fingerprint(np.asarray(each), signature)) for each in (image, changed)]
    assert tuple(map(len, codes[0])) == CODE_BYTES
    assert (int.from_bytes(codes[0][1]) ^ int.from_bytes(codes[1][1])).bit_count() <= CODE_RADII[1] / 2


def test_a_turned_copy_of_a_few_lights_in_the_dark_is_a_candidate(bench):
    night = Image.new("RGB", (600, 400), (3, 3, 3))
    night.paste((230, 40, 40), (150, 300, 190, 315))
    night.paste((23, 23, 23), (400, 60, 402, 62))
    a, b = bench.shot(night), bench.shot(night.rotate(180), quality=60)
    assert layout_likeness(a.fingerprint, [b.fingerprint]).max() > 0.99


def test_the_shortlist_is_capped_and_leaves_out_other_scenes(bench):
    frames = [bench.shot(photo("pagoda").crop((left, 0, 560 + left, 420))) for left in range(0, 60, 5)]
    others = [bench.shot(name) for name in ("cat", "rocket", "flower")]
    assert len(shortlist(frames[0], frames[1:] + others, set())) == MOST_CANDIDATES
    assert shortlist(frames[0], others, {shot.sha256 for shot in others}) == []


def test_a_stored_classifier_learns_from_new_verdicts_as_if_it_had_the_old_pairs():
    rng, questions = np.random.default_rng(0), [0, 0, 1]
    measures = rng.normal(size=(1200, 3))
    answers = measures @ [[2, 0], [-1, 0], [0, 2]] + 1 + rng.logistic(size=(1200, 2))
    retake = (answers > 0).all(axis=1)
    early = RetakeClassifier.fit(measures[:600], questions, retake[:600])
    updated = RetakeClassifier.from_bytes(early.to_bytes()).updated(measures[600:], retake[600:])
    whole = RetakeClassifier.fit(measures, questions, retake)
    errors = [np.abs(each.probability(measures) - whole.probability(measures)).max() for each in (early, updated)]
    assert errors[1] < min(0.02, errors[0])
    assert whole.probability([9, -9, -3]) < 0.05  # no yes to one question makes up for a no to the other


@pytest.mark.parametrize("features", ["network", "classic"])
def test_the_shipped_classifiers_were_fitted_to_the_present_measures(features):
    for name, measures in {features: MEASURES, f"{features}-screen": STORED_MEASURES}.items():
        assert RetakeClassifier.shipped(name).questions.tolist() == list(measures.values())

import io
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw, ImageFont
from skimage import data

from photod.classify.analysis import analyse
from photod.classify.model import Model
from photod.classify.orientation import CAMERA, SCANNED, orient
from photod.classify.picture import draw_regions
from photod.classify.tags import OUTDOOR_ONLY
from photod.errors import PhotodError
from photod.features.backends import open_backend
from photod.features.description import turned
from photod.features.signature import Signature, features_from
from photod.learn.fit import update_head
from tests.photos import SOURCES, photo

TURNS = (0, 90, 180, 270)


@pytest.fixture(scope="module")
def backend():
    return open_backend("network", None)


@pytest.fixture(scope="module")
def model():
    return Model.shipped("network")


@pytest.fixture(scope="module")
def run(backend, model):
    return lambda image, metadata=None, **rest: analyse(np.asarray(image), metadata, backend, model, **rest)


@pytest.fixture(scope="module")
def upright(run):
    return {name: run(photo(name)) for name in SOURCES}


def letter(size, paper, ink):
    image = Image.new("RGB", size, paper)
    lines = [f"{number}. Please find enclosed the invoice for order {number * 7919}" for number in range(14)]
    ImageDraw.Draw(image).text((20, 20), "\n".join(lines), ink, ImageFont.load_default(15), spacing=9)
    return image


@pytest.mark.parametrize("name", ["astronaut", "coffee", "rocket", "motorcycle", "pagoda"])
def test_a_scan_is_set_upright_and_described_that_way(run, upright, name):
    assert upright[name].rotation == 0
    for degrees in TURNS[1:]:
        analysis = run(turned(np.asarray(photo(name)), degrees))
        assert analysis.rotation == 360 - degrees
        assert (analysis.signature, analysis.tags) == (upright[name].signature, upright[name].tags)


def test_the_users_rotation_wins(run):
    analysis = run(photo("pagoda"), rotation=180)
    assert (analysis.rotation, analysis.rotation_confidence) == (180, 1)
    assert analysis.signature == run(photo("pagoda").rotate(180), rotation=0).signature


def test_photos_get_the_tags_that_are_true_of_them(upright):
    assert {"outdoor", "sky", "vegetation"} <= set(upright["pagoda"].tags)
    assert "people" in upright["astronaut"].tags
    assert "indoor" in upright["motorcycle"].tags
    for name in ("cat", "coffee", "flower"):
        assert not {"people", "sky", "sea", "desert", "mountain", "sunset"} & set(upright[name].tags)


@pytest.mark.parametrize(
    "page",
    [letter((452, 640), "white", "black"), letter((640, 400), "#1e1e2e", "#cdd6f4"), Image.fromarray(data.page())],
    ids=["letter", "dark screen", "scanned book"],
)
def test_a_page_is_only_text_and_is_never_turned(run, page):
    analysis = run(page.convert("RGB"))
    assert (analysis.rotation, list(analysis.tags)) == (0, ["text"])


@pytest.mark.parametrize(("level", "noise"), [(0, 0), (6, 2), (255, 0), (240, 3), (128, 60)])
def test_a_blank_frame_has_no_tags_and_is_never_turned(run, level, noise):
    analysis = run(np.random.default_rng(0).normal(level, noise, (375, 500, 3)).clip(0, 255).astype(np.uint8))
    assert (analysis.rotation, analysis.tags) == (0, {})


def test_tags_from_stored_summaries_equal_those_at_ingest(model, upright):
    stored = [Signature.from_bytes(analysis.signature.summary_bytes()) for analysis in upright.values()]
    assert Model.from_bytes(model.to_bytes()).tags(stored * 70) == [each.tags for each in upright.values()] * 70
    assert model.tags([]) == []


@given(st.sampled_from(list(SOURCES)), st.sampled_from(list(SOURCES)), st.floats(0, 1))
def test_tags_never_contradict_the_hierarchy(model, upright, first, second, share):
    a, b = upright[first].signature, upright[second].signature
    blend = (share * getattr(a, part) + (1 - share) * getattr(b, part) for part in ("embedding", "pooled", "grid"))
    (tags,) = model.tags([Signature.of(*blend)])
    assert "indoor" not in tags or not {"outdoor", *OUTDOOR_ONLY} & set(tags)
    assert len({"manmade", "natural"} & set(tags)) <= ("outdoor" in tags)
    assert all(0.3 <= confidence <= 1 for confidence in tags.values())


def test_a_correction_moves_one_head_without_the_training_photos(model, upright):
    signature = upright["pagoda"].signature
    features = features_from([signature.summary_bytes()])
    before = model.head("setting").judge(features).posteriors[1, 0]
    updated = model.with_head("setting", update_head(model.head("setting"), features, np.array([1]), np.array([300.0])))
    assert updated.head("setting").judge(features).posteriors[1, 0] > before + 0.05
    assert updated.tags([signature])[0]["sky"] == upright["pagoda"].tags["sky"]


def test_regions_lie_where_the_things_are_and_are_drawn_there(model, upright):
    pagoda, astronaut = (model.regions(upright[name].signature) for name in ("pagoda", "astronaut"))
    assert pagoda["sky"][:3, 7:].min() > 0.5 > pagoda["sky"][8:].max()
    assert pagoda["vegetation"][10:, 7:].mean() > 0.5 > pagoda["vegetation"][:3].max()
    assert astronaut["people"][2:5, 4:6].min() > 0.5 > astronaut["people"][:3, 9:].max()
    pixels = np.asarray(photo("pagoda"))
    changed = (np.asarray(draw_regions(pixels, {"sky": pagoda["sky"]}))[: len(pixels)] != pixels).any(axis=2)
    assert changed[:80, 400:].all()
    assert not changed[300:].any()


@given(arrays(float, (4, 4), elements=st.floats(-15, 15)), st.sampled_from([SCANNED, CAMERA]))
def test_the_cascade_answers_with_a_turn_it_has_seen_and_looks_at_none_twice(scores, policy):
    looks = []
    quarters, chance = orient(lambda k: looks.append(k) or scores[k], policy)
    assert quarters in looks
    assert len(set(looks)) == len(looks)
    assert quarters == 0 or chance >= policy.least


@pytest.mark.parametrize(
    ("lying", "strength", "policy", "looked", "answer"),
    [(0, 6, SCANNED, [0], 0), (1, 9, SCANNED, [0, 3], 3), (2, 4, CAMERA, [0], 0), (3, 12, CAMERA, [0, 1], 1)],
)
def test_the_cascade_spends_a_second_look_only_on_the_likely_turn(lying, strength, policy, looked, answer):
    looks = []
    assert orient(lambda k: looks.append(k) or strength * np.eye(4)[(lying + k) % 4], policy)[0] == answer
    assert looks == looked


def test_the_classic_features_run_through_the_same_code():
    backend, model, pixels = open_backend("classic", None), Model.shipped("classic"), np.asarray(photo("pagoda"))
    analysis = analyse(pixels, None, backend, model)
    assert (model.backend_name, analysis.rotation) == ("classic", 0)
    assert {"outdoor", "sky"} <= set(analysis.tags)
    assert model.turns(backend.describe(turned(pixels, 180))).argmax() == 2


def test_damaged_or_pickled_heads_are_refused(model):
    pickled = io.BytesIO()
    np.savez(pickled, format=np.array([object()]))
    for content in (b"", b"not heads", model.to_bytes()[:-2000], pickled.getvalue()):
        with pytest.raises(PhotodError, match="not heads"):
            Model.from_bytes(content)


def test_analysis_loads_no_training_library():
    script = "import sys, photod.classify.analysis; print({'sklearn', 'scipy', 'skimage'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

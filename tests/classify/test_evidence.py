from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.classify.calibration import Calibration, TagEvidence, exposure_terms
from photod.classify.model import Model
from photod.classify.orientation import CAMERA, SCANNED, UNSENSED, policy_for
from photod.classify.tags import HEADS
from photod.features.backends import open_backend
from photod.features.signature import features_from
from photod.learn.records import stacked
from photod.media.metadata import Metadata
from tests.photos import photo

SEA = HEADS.index("sea")
SURE = np.eye(768, dtype=np.float32)[0]
LOG_ODDS = st.integers(-8, 8).map(lambda whole: whole + 0.1)  # no sum of three is a tie


def shot(exposure_time, f_number=2.0, iso=100, size=(4000, 3000), **rest):
    return Metadata("JPEG", *size, exposure_time=exposure_time, f_number=f_number, iso=iso, **rest)


@pytest.fixture(scope="module")
def model():
    return Model.shipped("network")


@pytest.fixture(scope="module")
def rocket():
    """A floodlit launch pad at dusk."""
    backend = open_backend("network", None)
    return backend.sign(backend.describe(np.asarray(photo("rocket"))))


def log_odds(model, signature, head, metadata=None, embedding=None):
    features = features_from([signature.summary_bytes()])
    return model.predict(features, TagEvidence.of([metadata], [embedding])).log_odds[HEADS.index(head), 0]


def with_opinion(model, signature, own, opinion):
    """A model whose `sea` head gives the picture `own` log-odds, to which the embedding SURE adds `opinion`."""
    neutral = Calibration.neutral()
    weights = neutral.before.copy()
    weights[1] = own - model.head("sea").judge(features_from([signature.summary_bytes()])).log_odds[0]
    sea = Calibration(weights, weights, SURE * opinion, neutral.bar)
    return replace(model, calibration=stacked([sea if name == "sea" else neutral for name in HEADS]))


def retrained(model, change):
    head = model.head("sea")
    return Model.from_bytes(
        model.with_head("sea", replace(head, priors=head.priors + np.float32([0, change]))).to_bytes()
    )


@pytest.mark.parametrize(
    ("metadata", "terms"),
    [
        (shot(1 / 125, 16), (1, 0, 0)),
        (shot(1 / 8, iso=3200), (0, 1, 1)),
        (shot(1 / 125, 16, flash=True), (0, 0, 0)),
        (shot(None), (0, 0, 0)),
        (shot(1 / 60, 0), (0, 0, 0)),
        (None, (0, 0, 0)),
    ],
    ids=["sunny", "night", "flash", "no time", "manual lens", "no metadata"],
)
def test_exposure_says_how_bright_the_scene_was(metadata, terms):
    assert exposure_terms(metadata) == terms


def test_a_dark_picture_exposed_for_daylight_is_not_night(model, rocket):
    day, night = shot(1 / 500, 8), shot(1 / 8, iso=800)
    assert log_odds(model, rocket, "night", day) + 1.5 < log_odds(model, rocket, "night", night)
    assert log_odds(model, rocket, "sea", day) == log_odds(model, rocket, "sea", night)


def test_the_second_opinion_counts_only_for_indexed_pictures(model, rocket):
    model = with_opinion(model, rocket, own=-2, opinion=5)
    plain, indexed = model.tags([rocket] * 2, TagEvidence.of([None] * 2, [None, SURE]))
    assert "sea" not in plain
    assert indexed["sea"] == pytest.approx(0.953, abs=0.002)


@given(LOG_ODDS, LOG_ODDS, LOG_ODDS)
def test_the_second_opinion_never_takes_back_what_retraining_changed(model, rocket, own, opinion, change):
    after = retrained(with_opinion(model, rocket, own, opinion), change)
    alone, indexed = (log_odds(after, rocket, "sea", embedding=embedding) for embedding in (None, SURE))
    assert alone == pytest.approx(own + change, abs=0.01)
    if (alone > 0) != (own > 0):
        assert (indexed > 0) == (alone > 0)
    else:
        assert indexed == pytest.approx(own + opinion + change, abs=0.01)


@pytest.mark.parametrize(
    ("metadata", "policy"),
    [
        (shot(1 / 60, camera_oriented=True), CAMERA),
        (shot(1 / 60, size=(3000, 4000)), CAMERA),
        (shot(1 / 60), UNSENSED),
        (Metadata("JPEG", 3000, 4000, camera="Epson Perfection V600"), SCANNED),
        (None, SCANNED),
    ],
)
def test_how_readily_a_picture_is_turned_depends_on_what_made_it(metadata, policy):
    assert policy_for("network", metadata) is policy
